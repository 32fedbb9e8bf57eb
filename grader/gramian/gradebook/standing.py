"""A student's standing: the one record of their result, from which every output is written."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from ..authoring.marks import Mistake, Outcome
from ..people.roster import Student
from .flags import Flag, Note


class Status(Enum):
    GRADED = "graded"
    REVIEW = "review"
    MISSING = "missing"
    UNREADABLE = "unreadable"
    ERROR = "error"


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
class PartStanding:
    points: float
    # None while it is undecided.
    score: float | None = None
    # What the grader found, whatever staff then decided. None if nothing was marked.
    outcome: Outcome | None = None
    # The one that the grader's credit is for comes first.
    mistakes: list[Mistake] = field(default_factory=list)
    detail: str = ""
    stop: Stop | None = None
    changed_later: bool = False
    override: Override | None = None

    @property
    def verdict(self) -> str:
        if self.override:
            return "marked by staff"
        return (
            self.mistakes[0].name if self.mistakes else self.outcome.value if self.outcome else ""
        )


@dataclass(frozen=True)
class QuestionStanding:
    exercise: str
    title: str
    family: str
    parts: list[str]


@dataclass(frozen=True)
class Exhibits:
    """What evidence of copying needs to know of a student."""

    # The variant that they were marked on, and the one that was issued to them.
    marked_on: str = ""
    issued: str = ""
    # Of the parts that they were marked on, by the labels of `Part.copyable`.
    keys: dict[str, list[float]] = field(default_factory=dict)
    # By label, its exercise and a wrong answer that nothing on their own paper explains.
    wrong: dict[str, tuple[str, list[float]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Standing:
    student: Student
    status: Status
    max_score: float
    raw_score: float | None = None
    # Points taken off for lateness.
    penalty: float = 0.0
    # In ISO format. Empty if it is not known.
    sent: str = ""
    # Past the deadline, its grace period and any extension. None if that is not known.
    minutes_late: int | None = None
    notes: list[Note] = field(default_factory=list)
    # Those that count towards the score.
    parts: dict[str, PartStanding] = field(default_factory=dict)
    questions: list[QuestionStanding] = field(default_factory=list)
    # A total that a person set, in place of the sum of the parts.
    total: Override | None = None
    # The submission that it is for.
    work: str = ""
    exhibits: Exhibits = field(default_factory=Exhibits)

    @property
    def score(self) -> float | None:
        return None if self.raw_score is None else self.raw_score - self.penalty

    @property
    def flags(self) -> str:
        return " ".join(note.label for note in self.notes if note.flag)

    def has(self, flag: Flag) -> bool:
        return any(note.flag is flag for note in self.notes)

    @property
    def is_marked(self) -> bool:
        """Whether a notebook of theirs has been marked."""
        return any(part.outcome for part in self.parts.values())

    @property
    def awaits_a_person(self) -> bool:
        return self.status in (Status.REVIEW, Status.UNREADABLE, Status.ERROR)


@dataclass(frozen=True)
class PartFeedback:
    """What a student is told about one part, in Markdown."""

    name: str
    prompt: str = ""
    # What to call its mistake while the key is held back.
    discreet: Mistake | None = None
    compared: dict[str, str] = field(default_factory=dict)
    why: str = ""
    solution: str = ""
    # What sketch.html draws.
    chart: dict[str, Any] | None = None


@dataclass(frozen=True)
class QuestionFeedback:
    title: str
    story: str
    data: str
    # Each picture's description and address.
    pictures: list[tuple[str, str]]
    parts: list[PartFeedback]
    # Whether it is an instructor's own notebook, which has its own headings and numbers.
    is_document: bool = False


@dataclass(frozen=True)
class Feedback:
    """What a student's page shows beyond their standing. It is stored with it."""

    file: str = ""
    # How the parts became the score, unless it is their sum.
    scaling: str = ""
    stops: list[Stop] = field(default_factory=list)
    questions: list[QuestionFeedback] = field(default_factory=list)


def figure(number: float | None) -> str:
    """A score as people write one."""
    return "" if number is None else f"{number:.4f}".rstrip("0").rstrip(".")
