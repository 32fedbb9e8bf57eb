"""A paper as a notebook: the handout, and the same with solutions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from ...assignment.settings import Settings
from ...authoring.cells import Cell, Code, tidied
from ...authoring.code import literal
from ...authoring.kinds.written import Written
from ...authoring.typeset import data_in_view
from ...intake.prose import SOLUTIONS_BANNER
from ...people.roster import Student
from ...release.pins import versions_in_words
from ...templating import renderer
from ...variants.paper import Paper, Section
from ...variants.stamp import Stamp
from .cells import (
    COLLAPSED,
    LOCKED,
    MOST_DATA_SHOWN,
    JsonCell,
    code_cell,
    points_in_words,
    text_cell,
)
from .document import document_answers, document_cells
from .public_checks import checks_cell
from .wording import instructions, stub

render = renderer(__package__)

# It stands for the student's name, until `addressed` or the start notebook fills that in.
UNNAMED = "YOUR-EMAIL-OR-ID"


def _escaped(text: str) -> str:
    """The text with its signs as entities, which mean nothing to Markdown, HTML or MathJax."""
    escaped = re.sub(r"[<>&*_`\[\]\\#|!~]", lambda sign: f"&#{ord(sign[0])};", text)
    return escaped.replace("$", "<span>\\$</span>")


def _restorations(paper: Paper) -> dict[str, list[str]]:
    """The data to restore before each part, which trying an earlier example may overwrite."""
    found, tried = {}, set[str]()
    for section in (section for section in paper.sections if not section.document):
        for part in (part for part in section.parts if not isinstance(part, Written)):
            own = set(re.findall(r"\w+", stub(part)))
            if names := sorted(tried.intersection(section.given) - own):
                found[part.name] = names
            tried = tried.difference(names) | own
    return found


def _between(cells: Sequence[Cell], place: str) -> Iterator[JsonCell]:
    """An author's own cells."""
    for number, cell in enumerate(cells):
        name, is_code = f"cell-{number}-{place}", isinstance(cell, Code)
        yield code_cell(name, cell.source, **LOCKED) if is_code else text_cell(name, cell.source)


def _question(number: int, section: Section, restored: dict[str, list[str]]) -> Iterator[JsonCell]:
    name, alone = section.exercise.name, len(section.items) == 1
    total = points_in_words(sum(item.points for item in section.items))
    if section.question.before:
        yield text_cell(f"before-{name}", section.question.before)
    if section.question.code_before:
        yield code_cell(f"code-{name}", tidied(section.question.code_before), **LOCKED)
    heading = f"## {number}. {section.exercise.title}" + (f" ({total})" if section.items else "")
    opening = "\n\n".join([heading, section.illustrated, data_in_view(section.given)])
    yield text_cell(f"question-{name}", opening)
    for position, (item, part) in enumerate(zip(section.items, section.parts, strict=True), 1):
        label = f"### {number}.{position} `{part.name}` ({points_in_words(item.points)})"
        hint = render("hint.md", hint=part.hint) if part.hint else ""
        asked = "\n\n".join(filter(None, [part.prompt, hint]))
        prompt = f"{'' if alone else label}\n\n{asked}\n\n{instructions(part)}"
        if part.name in restored:
            code = render("restore.py", names=restored[part.name]).strip()
            yield code_cell(f"data-{part.name}", code, **LOCKED)
        yield from _between(section.between.get(part.name, ()), f"before-{part.name}")
        yield text_cell(f"prompt-{part.name}", prompt)
        tags = [f"answer:{part.name}"]
        if isinstance(part, Written):
            yield text_cell(f"answer-{part.name}", stub(part)) | {"metadata": {"tags": tags}}
        else:
            yield code_cell(f"answer-{part.name}", tidied(part.starter) or stub(part), tags=tags)
            yield code_cell(f"check-{part.name}", f'grader.check("{part.name}")', **LOCKED)
    yield from _between(section.between.get("", ()), f"after-{name}")


def paper_cells(paper: Paper, checks: str, stamp: object) -> list[JsonCell]:
    """The two set-up cells, and every question."""
    given = {name: literal(value) for name, value in paper.given.items()}
    restored = _restorations(paper)
    kept = sorted({name for names in restored.values() for name in names})
    data = render("data.py", stamp=stamp, given=given, kept=kept)
    shown = COLLAPSED if len(data) > MOST_DATA_SHOWN else {}
    cells = [code_cell("checks", checks, **LOCKED, **COLLAPSED)]
    own_data = code_cell("data", data, **LOCKED, **shown)
    if paper.sections[0].document:
        # A document has its own data, and may use any name, so that of other questions follows it.
        cells.append(
            code_cell("stamp", render("data.py", stamp=stamp, given={}, kept=[]), **LOCKED)
        )
        cells += [*document_cells(paper.sections[0]), *([own_data] if given else [])]
    else:
        cells.append(own_data)
    for number, section in enumerate((s for s in paper.sections if not s.document), 1):
        cells += _question(number, section, restored)
    return cells


def part_answered(cell: JsonCell) -> str:
    """The name of the part whose answer cell this is, or nothing."""
    return str(cell["metadata"].get("tags", [""])[0]).removeprefix("answer:")


@dataclass(frozen=True)
class NotebookDocument:
    """A notebook that Gramian writes."""

    cells: list[JsonCell]
    # It goes under "gramian" in the file's metadata.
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


def addressed(file: bytes, student: Student) -> bytes:
    """The notebook with the student's name filled in."""
    name = to_json(_escaped(student.name or student.id))[1:-1]
    return file.replace(UNNAMED.encode(), name, 1)


def handout_notebook(settings: Settings, paper: Paper, stamp: Stamp) -> NotebookDocument:
    total = points_in_words(sum(item.points for item in paper.items))
    versions = versions_in_words(settings)
    about = {"name": UNNAMED, "total": total, "versions": versions}
    has_document = bool(paper.sections[0].document)
    opening = render("opening.md", settings=settings, has_document=has_document, **about)
    cells = [
        text_cell("opening", opening),
        *paper_cells(paper, checks_cell(paper), stamp),
        text_cell("handing-in", render("closing.md", settings=settings)),
        code_cell("export", render("export.py"), **LOCKED),
    ]
    return NotebookDocument(cells, {"handout": str(stamp)})


def answered(handout: NotebookDocument, paper: Paper, answers: Mapping[str, str]) -> list[JsonCell]:
    """The handout's cells, with an attempt in the answer cell of each part."""
    sources = {f"answer-{name}"[:64]: answer for name, answer in answers.items()}
    for section in paper.sections:
        sources |= document_answers(section, answers) if section.document else {}
    return [cell | {"source": sources.get(cell["id"], cell["source"])} for cell in handout.cells]


def solved(handout: NotebookDocument, paper: Paper) -> NotebookDocument:
    reasons = {part.name: part.why for part in paper.parts}
    solutions = {part.name: next(part.attempts()).code for part in paper.parts}
    cells = [text_cell("staff-only", SOLUTIONS_BANNER)]
    for cell in answered(handout, paper, solutions):
        if why := reasons.pop(part_answered(cell), ""):
            cells.append(
                text_cell(f"why-{cell['id'].removeprefix('answer-')}", f"**Solution.** {why}")
            )
        cells.append(cell)
    return NotebookDocument(cells, handout.metadata)
