"""Mistakes, outcomes and marks."""

from dataclasses import dataclass
from enum import Enum


@dataclass(frozen=True)
class Mistake:
    """A way of going wrong: a distractor, its feedback in Markdown and its share of the points."""

    name: str
    feedback: str
    credit: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.credit < 1:
            raise ValueError(f'the credit for "{self.name}" must be at least 0 and less than 1')


class Outcome(Enum):
    """What became of an answer."""

    CORRECT = "correct"
    FOLLOWS = "follows from an earlier answer"
    MISTAKE = "named mistake"
    WRONG = "wrong"
    WRONG_FORM = "wrong form"
    NOT_ATTEMPTED = "not attempted"
    RAISED = "raised an error"
    OVER_LIMIT = "over a limit"
    AWAITING = "awaiting a person"
    GRADER_FAULT = "grader fault"


@dataclass(frozen=True)
class Mark:
    """An answer's outcome, and its `credit`: a share of the points, or None while unknown.

    `detail` is plain text, and may quote the student.
    """

    outcome: Outcome
    credit: float | None = 0.0
    detail: str = ""
    mistake: Mistake | None = None

    @classmethod
    def of(cls, mistake: Mistake, detail: str = "") -> "Mark":
        """The mark for making this mistake."""
        return cls(Outcome.MISTAKE, mistake.credit, detail, mistake)


CORRECT = Mark(Outcome.CORRECT, 1.0)
WRONG = Mark(Outcome.WRONG)
