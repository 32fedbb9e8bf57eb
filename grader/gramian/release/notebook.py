"""A paper as a notebook: the handout, and the same with solutions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from ..assignment.roster import Student
from ..assignment.settings import Settings
from ..authoring.code import literal
from ..authoring.typeset import data_in_view
from ..variants.paper import Paper, Section
from ..variants.stamp import Stamp
from .checks import checks_cell
from .texts import render

Cell = dict[str, Any]
LOCKED = {"editable": False, "deletable": False}
# What hides a cell's source in JupyterLab, Notebook 7 and VS Code, and in Colab.
COLLAPSED = {"jupyter": {"source_hidden": True}, "cellView": "form"}


def text_cell(name: str, text: str) -> Cell:
    return {"cell_type": "markdown", "id": name[:64], "metadata": LOCKED, "source": text.strip()}


def code_cell(name: str, code: str, **metadata: Any) -> Cell:
    fields: Cell = {"execution_count": None, "outputs": [], "source": code}
    return {"cell_type": "code", "id": name[:64], "metadata": metadata, **fields}


def points_in_words(points: float) -> str:
    return f"{round(points, 2):g} point{'' if points == 1 else 's'}"


def as_markdown(text: str) -> str:
    """Text that stays text: entities mean nothing to Markdown, HTML or MathJax."""
    escaped = re.sub(r"[<>&*_`\[\]\\#|!~]", lambda sign: f"&#{ord(sign[0])};", text)
    return escaped.replace("$", "<span>\\$</span>")


def question_cells(number: int, section: Section) -> Iterator[tuple[Cell, list[Cell]]]:
    """Each cell of the handout, with the cells that take its place among the solutions."""
    name, alone = section.exercise.name, len(section.items) == 1
    total = points_in_words(sum(item.points for item in section.items))
    if section.question.before:
        yield (cell := text_cell(f"before-{name}", section.question.before)), [cell]
    heading = f"## {number}. {section.exercise.title} ({total})"
    opening = "\n\n".join([heading, section.illustrated, data_in_view(section.given)])
    yield (cell := text_cell(f"question-{name}", opening)), [cell]
    for position, item in enumerate(section.items, 1):
        part = item.part
        assert part
        label = f"### {number}.{position} `{part.name}` ({points_in_words(item.points)})"
        prompt = f"{'' if alone else label}\n\n{part.prompt}\n\n{part.instructions}"
        yield (cell := text_cell(f"prompt-{part.name}", prompt)), [cell]
        stub = code_cell(f"answer-{part.name}", part.stub, tags=[f"answer:{part.name}"])
        why = [text_cell(f"why-{part.name}", f"**Solution.** {part.why}")] if part.why else []
        yield stub, [*why, stub | {"source": next(part.attempts()).code}]
        check = code_cell(f"check-{part.name}", f'grader.check("{part.name}")', **LOCKED)
        yield check, [check]


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    # Ours, under "gramian".
    metadata: dict[str, Any]

    def as_file(self) -> bytes:
        kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
        metadata = {
            "kernelspec": kernel,
            "language_info": {"name": "python"},
            "gramian": self.metadata,
        }
        whole = {"cells": self.cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
        return to_json(whole, indent=1) + b"\n"


def _opening(settings: Settings, paper: Paper, student: Student) -> Cell:
    total = points_in_words(sum(item.points for item in paper.items))
    name = as_markdown(student.name or student.id)
    return text_cell("opening", render("opening.md", settings=settings, name=name, total=total))


def readdressed(handout: Notebook, settings: Settings, paper: Paper, student: Student) -> Notebook:
    return Notebook([_opening(settings, paper, student), *handout.cells[1:]], handout.metadata)


def notebooks(
    settings: Settings, paper: Paper, student: Student, stamp: Stamp
) -> tuple[Notebook, Notebook]:
    """The handout, and its solutions."""
    given = {name: literal(value) for name, value in paper.given.items()}
    start = [
        _opening(settings, paper, student),
        code_cell("checks", checks_cell(paper), **LOCKED, **COLLAPSED),
        code_cell("data", render("data.py", stamp=stamp, given=given), **LOCKED),
    ]
    end = [
        text_cell("handing-in", render("closing.md", settings=settings)),
        code_cell("export", render("export.py"), **LOCKED),
    ]
    pairs = [
        pair for i, section in enumerate(paper.sections, 1) for pair in question_cells(i, section)
    ]
    warning = text_cell("staff-only", "**Solutions. For staff only.**")
    metadata = {"handout": str(stamp)}
    return (
        Notebook([*start, *(cell for cell, _ in pairs), *end], metadata),
        Notebook(
            [warning, *start, *(cell for _, cells in pairs for cell in cells), *end], metadata
        ),
    )
