"""Late work: extensions, and the penalty. The same code runs on Gradescope."""

from collections.abc import Iterable
from datetime import datetime

from ..assignment.folder import GRADEBOOK, Assignment
from .gradebook import EXTENSION, Decision, Gradebook

# An extension without an end: whenever the work came, it costs nothing.
WAIVED = "waived"


def extension_in(decisions: Iterable[Decision]) -> str:
    """A time in ISO format, WAIVED or nothing."""
    return ["", *(d.value or "" for d in decisions if d.subject == EXTENSION)][-1]


def extensions(assignment: Assignment) -> dict[str, str]:
    if not (assignment.folder / GRADEBOOK).exists():
        return {}
    with Gradebook(assignment.folder / GRADEBOOK) as book:
        decided = book.decisions(assignment.directory)
    return {name: until for name in decided if (until := extension_in(decided[name]))}


def still_open(assignment: Assignment, now: datetime) -> bool:
    """Whether the deadline or any extension, with its grace period, has yet to pass."""
    policy = assignment.settings.late
    given = [datetime.fromisoformat(t) for t in extensions(assignment).values() if t != WAIVED]
    return any(not policy.minutes_late(now, due) for due in [policy.due, *given] if due)
