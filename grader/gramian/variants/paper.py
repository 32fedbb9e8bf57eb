"""A student's paper: stored givens, posed by the exercises as they stand today."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from ..answers.values import Bounds, plain
from ..authoring.bank import Bank
from ..authoring.exercise import Exercise, Problem
from ..authoring.part import Part
from ..authoring.picture import Picture
from .frozen import Draw, thaw
from .issued import Handout, Issued
from .question import Question

Found = TypeVar("Found")


@dataclass(frozen=True)
class Item:
    """A part and its points. One that could not be posed has a `fault` in place of a `part`."""

    name: str
    points: float
    part: Part | None
    fault: str = ""
    in_handout: bool = True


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
    # Each part's points as the exercise has them, before the assignment has its say.
    usual: dict[str, float] = field(default_factory=dict)
    # See `recall`.
    memo: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def illustrated(self) -> str:
        """The pictures share a paragraph, and so stand side by side where there is room."""
        pictures = "\n".join(picture.markdown for picture in self.pictures)
        return f"{self.story}\n\n{pictures}" if pictures else self.story

    @property
    def parts(self) -> list[Part]:
        return [item.part for item in self.items if item.part]


def recall(section: Section, key: str, work_out: Callable[[], Found]) -> Found:
    """Plain data that follows from the exercise, the draw and what `key` names, and not points.

    It may come from an earlier run, by way of JSON.
    """
    if key not in section.memo:
        section.memo[key] = work_out()
    found: Found = section.memo[key]
    return found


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
    """Of the notebook's data, less the last digits, which differ from machine to machine."""
    written = ascii(plain(list(problem.given.values()), Bounds(10**7)))
    if re.search(r"\.\d{9}", written):
        written = re.sub(r"\d+\.\d{9,}", lambda number: f"{float(number[0]):.7f}", written)
    return hashlib.sha256(written.encode()).hexdigest()[:16]


def arrange(
    question: Question, exercise: Exercise, problem: Problem, draw: Draw, *, fresh: bool = False
) -> Section:
    """A `fresh` draw has only just taken its fingerprint from this very problem."""
    if not fresh and fingerprint(problem) != draw.data:
        raise ValueError("the notebook's data is not what was issued")
    usual = {part.name: part.points for part in problem.parts}
    points = question.points_for(usual)
    items = [
        Item(part.name, points[part.name], part.laid_out(draw.layouts[part.name]))
        for part in problem.parts
        if part.name in draw.layouts
    ]
    shown = problem.story, problem.given, problem.pictures
    return Section(question, exercise, items, *shown, problem.family, usual=usual)


def pose_section(
    question: Question, exercise: Exercise, draw: Draw, variant: str, printed: Collection[str]
) -> Section:
    """`printed` names the parts that were in the handout."""
    try:
        section = arrange(question, exercise, exercise.pose(**thaw(draw.givens)), draw)
    except Exception as error:
        points, fault = question.points_for(draw.points), exercise.blame(error)
        broken = [Item(name, points[name], None, fault) for name in draw.points]
        section = Section(question, exercise, broken)
    items = [Item(i.name, i.points, i.part, i.fault, i.name in printed) for i in section.items]
    return replace(section, items=items, variant=variant)


Poser = Callable[[Question, Exercise, Draw, str, Collection[str]], Section]


def _sections(
    questions: Sequence[Question], bank: Bank, issued: Issued, handout: Handout, pose: Poser
) -> Iterator[Section]:
    latest = issued.latest(handout.variant)
    for question in questions:
        exercise = bank[question.exercise]
        entry = handout.questions.get(exercise.name)
        if sum(name in handout.questions for name in question.pool) < question.pick:
            entry = entry or latest.questions.get(exercise.name)
        if not entry or not (draw := issued.draw(handout.variant, entry[0])):
            continue
        printed = entry[1] if exercise.name in handout.questions else []
        yield pose(question, exercise, draw, handout.variant, printed)


def pose_paper(
    questions: Sequence[Question],
    bank: Bank,
    issued: Issued,
    handout: Handout,
    pose: Poser = pose_section,
) -> Paper:
    """The questions on that handout's own givens. Those added since use the latest build's."""
    return Paper(handout, list(_sections(questions, bank, issued, handout, pose)))
