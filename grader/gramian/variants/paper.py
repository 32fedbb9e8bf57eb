"""A student's paper: stored givens, posed by the exercises as they stand today."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Any

from ..answers.values import Bounds, plain
from ..authoring.bank import Bank
from ..authoring.cells import Cell
from ..authoring.exercise import DocumentCell, Exercise, Problem
from ..authoring.part import Part
from ..authoring.picture import Picture
from ..authoring.quoting import quoted
from .frozen import WHOLE, Draw, thaw
from .issued import Handout, Issued
from .question import Question


@dataclass(frozen=True)
class Item:
    """A part and its points. One that could not be posed has a `fault` in place of a `part`."""

    name: str
    points: float
    part: Part | None
    fault: str = ""
    in_handout: bool = True
    # What the notebook calls it, if the part has been renamed since.
    former_name: str = ""

    @property
    def variable(self) -> str:
        return self.former_name or self.name


@dataclass(frozen=True)
class Section:
    question: Question
    exercise: Exercise
    items: list[Item]
    story: str = ""
    given: Mapping[str, Any] = field(default_factory=dict)
    pictures: Sequence[Picture] = ()
    family: str = ""
    variant: str = ""
    # Its key in the record, and its givens as they are stored there.
    draw_key: str = ""
    givens: str = ""
    between: Mapping[str, Sequence[Cell]] = field(default_factory=dict)
    document: Sequence[DocumentCell] = ()

    @property
    def illustrated(self) -> str:
        """The pictures share a paragraph, and so stand side by side where there is room."""
        pictures = "\n".join(picture.markdown for picture in self.pictures)
        return f"{self.story}\n\n{pictures}" if pictures else self.story

    @property
    def drawn(self) -> list[tuple[str, str]]:
        """Each picture's description and address."""
        return [(picture.description, picture.address) for picture in self.pictures]

    @property
    def parts(self) -> list[Part]:
        return [item.part for item in self.items if item.part]


@dataclass(frozen=True)
class Paper:
    handout: Handout
    sections: list[Section]

    @property
    def items(self) -> list[Item]:
        return [item for section in self.sections for item in section.items]

    @property
    def parts(self) -> list[Part]:
        return [part for section in self.sections for part in section.parts]

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for s in self.sections for name, value in s.given.items()}


def fingerprint(problem: Problem) -> str:
    """A digest of the notebook's data, less the last digits, which differ between machines."""
    written = ascii(plain(list(problem.given.values()), Bounds(10**7)))
    if re.search(r"\.\d{9}", written):
        written = re.sub(r"\d+\.\d{9,}", lambda number: f"{float(number[0]):.7f}", written)
    return hashlib.sha256(written.encode()).hexdigest()[:16]


def prompt_digest(part: Part) -> str:
    return hashlib.sha256(ascii(part.prompt).encode()).hexdigest()[:8]


def _require_own_prompts(problem: Problem, issued: Mapping[str, str]) -> None:
    """Raise if a prompt has moved from one issued part to another, as when names are swapped."""
    today = {part.name: prompt_digest(part) for part in problem.parts if part.name in issued}
    changed = [name for name in today if today[name] != issued[name]]
    for name, other in permutations(changed, 2):
        if today[name] == issued[other]:
            raise ValueError(
                f'"{name}" now has the prompt that was issued as "{other}", so answers would be '
                "marked against the wrong key; restore each prompt's name"
            )


def _as_solved(cell: DocumentCell, draw: Draw) -> DocumentCell:
    """The cell with what the solution showed on this draw: its quotes, and whether it fails."""
    whole = draw.layouts[WHOLE]
    if cell.number in dict(whole.get("failures", ())):
        return cell._replace(fails=True)
    quotes = whole.get("quotes", {}).get(str(cell.number))
    return cell.holding(quoted(cell.source, quotes)) if quotes else cell


def arrange(
    question: Question, exercise: Exercise, problem: Problem, draw: Draw, *, fresh: bool = False
) -> Section:
    """A `fresh` draw has only just taken its fingerprint from this very problem."""
    if not fresh and fingerprint(problem) != draw.data:
        raise ValueError("the notebook's data is not what was issued")
    if not fresh:
        _require_own_prompts(problem, draw.prompts)
    points = question.points_for({part.name: part.points for part in problem.parts})
    items = [
        Item(part.name, points[part.name], part.laid_out(draw.layouts[part.name]))
        for part in problem.parts
        if part.name in draw.layouts
    ]
    shown = problem.story, problem.given, problem.pictures
    document = [_as_solved(cell, draw) for cell in problem.document]
    own_cells: dict[str, Any] = {"between": problem.between, "document": document}
    return Section(question, exercise, items, *shown, problem.family, **own_cells)


def _posed(question: Question, exercise: Exercise, draw: Draw) -> Section:
    """An exercise that raises leaves each of its parts with a fault."""
    try:
        return arrange(question, exercise, exercise.pose(**thaw(draw.givens)), draw)
    except Exception as error:
        points, fault = question.points_for(draw.points), exercise.blame(error)
        broken = [Item(name, points[name], None, fault) for name in draw.points]
        return Section(question, exercise, broken)


def _sections(
    questions: Sequence[Question], bank: Bank, issued: Issued, handout: Handout
) -> Iterator[Section]:
    latest = issued.latest(handout.variant)
    for question in questions:
        exercise = bank[question.exercise]
        entry = handout.questions.get(exercise.name)
        printed = entry[1] if entry else []
        if sum(name in handout.questions for name in question.pool) < question.pick:
            entry = entry or latest.questions.get(exercise.name)
        if not entry or not (draw := issued.draw(handout.variant, entry[0])):
            continue
        section = _posed(question, exercise, draw)
        former = {name: handout.variables.get(name, "") for name in printed}
        items = [
            replace(item, in_handout=item.name in printed, former_name=former.get(item.name, ""))
            for item in section.items
        ]
        yield replace(
            section, items=items, variant=handout.variant, draw_key=entry[0], givens=draw.givens
        )


def pose_paper(
    questions: Sequence[Question], bank: Bank, issued: Issued, handout: Handout
) -> Paper:
    """The questions on that handout's own givens. Those added since use the latest build's."""
    return Paper(handout, list(_sections(questions, bank, issued, handout)))
