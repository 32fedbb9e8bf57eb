"""One student's result, with the questions and answers that it was worked out from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..answers.calls import Answer, Case
from ..assignment.scale import Scale
from ..authoring.cases import CaseOutline
from ..authoring.marks import Mark, Outcome
from ..gradebook.decisions import Reading
from ..gradebook.flags import Note
from ..gradebook.standing import Override, Status, Stop, figure
from ..intake.notebook import Notebook
from ..people.roster import Student
from ..variants.paper import Item, Section


@dataclass(frozen=True)
class Marked:
    section: Section
    item: Item
    answer: Answer
    mark: Mark
    stop: Stop | None = None
    # False for a part that was added after this handout, and that the student never saw.
    counts: bool = True
    # It decides the score, and leaves `mark` as the grader found it.
    override: Override | None = None

    @property
    def awaits(self) -> bool:
        return self.mark.outcome is Outcome.AWAITING and self.counts and not self.override

    @property
    def outcomes(self) -> list[tuple[CaseOutline, Case]]:
        """Each test case and how it went, if the part is judged by tests."""
        return self.item.part.outcomes(self.answer) if self.item.part else []

    @property
    def score(self) -> float | None:
        if self.override:
            return self.override.score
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
    # Points taken off for lateness.
    penalty: float = 0.0
    minutes_late: int | None = None
    # A total that a person set, in place of the sum of the parts.
    total: Override | None = None
    notebook: Notebook | None = None
    # Each that staff could choose, with its notebook's name and its automatic score.
    readings: dict[Reading, tuple[str, float]] = field(default_factory=dict)
    reading: Reading | None = None
    scale: Scale = field(default_factory=Scale)

    @property
    def earned(self) -> float:
        """The points of the parts that have a mark, before the scale."""
        return sum(part.score or 0 for part in self.parts)

    @property
    def possible(self) -> float:
        return sum(part.item.points for part in self.parts if part.counts)

    @property
    def so_far(self) -> float:
        return self.total.score if self.total else self.scale.total(self.earned, self.possible)

    @property
    def scaling(self) -> str:
        """How the parts became the score, unless it is their sum."""
        said = f"The tests gave {figure(self.earned)} of {figure(self.possible)}"
        if (needed := self.scale.score_threshold) is not None:
            return f"{said}. The score is all or nothing, and takes {figure(100 * needed)}%."
        if self.scale.out_of(self.possible) != self.possible:
            return f"{said}, which is scaled to {figure(self.max_score)}."
        return ""

    @property
    def raw_score(self) -> float | None:
        is_marked = self.parts and self.status in (Status.GRADED, Status.REVIEW)
        return self.so_far if self.total or is_marked else None

    @property
    def score(self) -> float | None:
        return None if self.raw_score is None else self.raw_score - self.penalty


def status_of(parts: Sequence[Marked], notes: Sequence[Note]) -> Status:
    if any(p.counts and not p.override and p.mark.outcome is Outcome.GRADER_FAULT for p in parts):
        return Status.ERROR
    return Status.REVIEW if any(note.review for note in notes) else Status.GRADED
