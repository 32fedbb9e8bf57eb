"""One student's result."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from ..answers.calls import Answer
from ..assignment.otter.options import Scale
from ..assignment.roster import Student
from ..authoring.marks import Mark, Outcome
from ..intake.notebook import Notebook
from ..variants.paper import Item, Section


class Status(Enum):
    GRADED = "graded"
    REVIEW = "review"
    MISSING = "missing"
    UNREADABLE = "unreadable"
    ERROR = "error"


class Note(NamedTuple):
    """Something beyond the marks, in plain text. `staff` stands in for `text` in the report.

    An `early` note depends on no key and no hidden input, so a student can see it at once.
    """

    flag: str
    text: str
    staff: str = ""
    review: bool = False
    early: bool = False


class Stop(NamedTuple):
    """An error or a limit, placed as the student would look for it."""

    message: str
    where: str = ""
    code: str = ""
    hint: str = ""


class Override(NamedTuple):
    """A person's mark, in today's points. The student sees the comment."""

    score: float
    comment: str
    by: str


@dataclass(frozen=True)
class Marked:
    section: Section
    item: Item
    answer: Answer
    mark: Mark
    stop: Stop | None = None
    # False for a part that was added after this handout, and left unanswered.
    counts: bool = True
    # It decides the score, and leaves `mark` as the grader found it.
    override: Override | None = None
    # A digest of all the answers in its section, under which to recall what follows from them.
    answers: str = ""

    @property
    def awaits(self) -> bool:
        return self.mark.outcome is Outcome.AWAITING and not self.override

    @property
    def score(self) -> float | None:
        if self.override:
            return self.override.score
        credit = self.mark.credit
        return None if credit is None or not self.counts else credit * self.item.points


class Reading(NamedTuple):
    """A way to mark a submission: which notebook, and whether on the variant it was made for."""

    notebook: int
    as_made: bool = False


@dataclass(frozen=True)
class Result:
    student: Student
    status: Status
    max_score: float
    parts: list[Marked] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    stops: list[Stop] = field(default_factory=list)
    file: str = ""
    # Points taken off for lateness.
    penalty: float = 0.0
    simulated: bool = False
    # A total that a person set, in place of the sum of the parts.
    override: Override | None = None
    notebook: Notebook | None = None
    # Each that staff could choose, with its notebook's name and its automatic score.
    readings: dict[Reading, tuple[str, float]] = field(default_factory=dict)
    reading: Reading | None = None
    scale: Scale = field(default_factory=Scale)

    @property
    def earned(self) -> float:
        """By the parts that have a mark, before the scale."""
        return sum(part.score or 0 for part in self.parts)

    @property
    def possible(self) -> float:
        return sum(part.item.points for part in self.parts if part.counts)

    @property
    def so_far(self) -> float:
        return (
            self.override.score if self.override else self.scale.total(self.earned, self.possible)
        )

    @property
    def scaling(self) -> str:
        """How the parts became the score, unless it is their sum."""
        said = f"The tests gave {figure(self.earned)} of {figure(self.possible)}"
        if (needed := self.scale.score_threshold) is not None:
            return f"{said}. The score is all or nothing, and takes {figure(100 * needed)}%."
        scaled = self.scale.out_of(self.possible) != self.possible
        return f"{said}, which is scaled to {figure(self.max_score)}." * scaled

    @property
    def pending(self) -> bool:
        """Whether a person has yet to decide something."""
        return any(note.review for note in self.notes)

    @property
    def score(self) -> float | None:
        return None if self.raw_score is None else self.raw_score - self.penalty

    @property
    def raw_score(self) -> float | None:
        is_marked = self.parts and self.status in (Status.GRADED, Status.REVIEW)
        return self.so_far if self.override or is_marked else None


def status_of(parts: Sequence[Marked], notes: Sequence[Note]) -> Status:
    if any(p.counts and not p.override and p.mark.outcome is Outcome.GRADER_FAULT for p in parts):
        return Status.ERROR
    return Status.REVIEW if any(note.review for note in notes) else Status.GRADED


def figure(number: float | None) -> str:
    """A score as people write one."""
    return "" if number is None else f"{number:.4f}".rstrip("0").rstrip(".")
