"""One student's result."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from ..answers.calls import Answer
from ..assignment.roster import Student
from ..authoring.marks import Mark, Outcome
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


@dataclass(frozen=True)
class Marked:
    section: Section
    item: Item
    answer: Answer
    mark: Mark
    stop: Stop | None = None
    # False for a part that was added after this handout, and left unanswered.
    counts: bool = True

    @property
    def awaits(self) -> bool:
        return self.mark.outcome is Outcome.AWAITING

    @property
    def score(self) -> float | None:
        credit = self.mark.credit
        return None if credit is None or not self.counts else credit * self.item.points


@dataclass(frozen=True)
class Result:
    student: Student
    status: Status
    max_score: float
    parts: list[Marked] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    stops: list[Stop] = field(default_factory=list)
    file: str = ""

    @property
    def score(self) -> float | None:
        if self.status not in (Status.GRADED, Status.REVIEW) or not self.parts:
            return None
        return sum(part.score or 0 for part in self.parts)


def figure(number: float | None) -> str:
    """A score as people write one."""
    return "" if number is None else f"{number:.4f}".rstrip("0").rstrip(".")
