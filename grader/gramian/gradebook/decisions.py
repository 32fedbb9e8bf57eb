"""What staff can decide. Decisions are only ever added: a later one overrides or withdraws."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import datetime, timezone
from typing import ClassVar, Literal, NamedTuple, TypeVar

from ..variants.issued import Rename

# An extension without an end: whenever the work came, it costs nothing.
WAIVED = "waived"


def timestamp() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="microseconds")


class Reading(NamedTuple):
    """A way to mark a submission: which notebook, and whether on the variant it was made for."""

    notebook: int
    as_made: bool = False


@dataclass(frozen=True)
class _Signed:
    _: KW_ONLY
    comment: str = ""
    by: str = ""
    at: str = field(default_factory=timestamp)


@dataclass(frozen=True)
class PartMark(_Signed):
    """A score for the part that is its `subject`.

    It holds while the question is the same, and so is either the notebook or the answer.
    """

    subject: str
    score: float
    points: float
    # Empty if it was given before questions were recorded.
    question: str
    notebook: str
    answer: str
    # The parts of a paper that no build issued, by which to know one that is new since.
    parts: list[str] = field(default_factory=list, compare=False)
    kind: Literal["mark"] = "mark"


# The subjects of the other decisions have a space in them, which no part's name has.
@dataclass(frozen=True)
class Total(_Signed):
    """A score in place of the sum of the parts."""

    subject: ClassVar[str] = "the total"
    score: float
    points: float
    work: str
    kind: Literal["total"] = "total"


@dataclass(frozen=True)
class Ruling(_Signed):
    """A decision that a submission in doubt is to be read this way, in spite of these flags."""

    subject: ClassVar[str] = "the case"
    reading: Reading
    flags: list[str]
    work: str
    kind: Literal["ruling"] = "ruling"


@dataclass(frozen=True)
class Extension(_Signed):
    subject: ClassVar[str] = "the due date"
    # A time in ISO format, or WAIVED.
    until: str
    kind: Literal["extension"] = "extension"


@dataclass(frozen=True)
class SentAt(_Signed):
    """The time at which one submission was sent, in ISO format."""

    subject: ClassVar[str] = "the time"
    time: str
    work: str
    kind: Literal["time"] = "time"


@dataclass(frozen=True)
class Link(_Signed):
    """A decision that an unmatched sender's `work`, or else all of theirs, is the student's."""

    subject: ClassVar[str] = "the sender"
    sender: str
    work: str = ""
    withdrawn: bool = False
    kind: Literal["link"] = "link"


@dataclass(frozen=True)
class Withdrawal(_Signed):
    """A decision that ends every earlier one on its subject."""

    subject: str
    kind: Literal["withdrawal"] = "withdrawal"


Decision = PartMark | Total | Ruling | Extension | SentAt | Link | Withdrawal
Kind = TypeVar("Kind", bound=Decision)


def in_force(decisions: Iterable[Decision], kind: type[Kind], part: str = "") -> list[Kind]:
    """The decisions of one kind, or marks on one part, newest first, back to a withdrawal."""
    subject = part or vars(kind)["subject"]
    found: list[Kind] = []
    for decision in decisions:
        if decision.subject == subject:
            found = [decision, *found] if isinstance(decision, kind) else []
    return found


def renamed(decision: Decision, renames: list[Rename]) -> Decision:
    """The decision under the name that its part has today."""
    if not isinstance(decision, PartMark | Withdrawal):
        return decision
    subject = decision.subject
    for old, new, at in renames:
        subject = new if subject == old and decision.at < at else subject
    return replace(decision, subject=subject)
