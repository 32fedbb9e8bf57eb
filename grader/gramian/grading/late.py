"""Late work: extensions, and the penalty. The same code runs on Gradescope."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ..assignment.deadline import Late
from ..assignment.folder import GRADEBOOK, Assignment
from .gradebook import EXTENSION, Decision, Gradebook, filed
from .result import Note, Result, figure

# An extension without an end: whenever the work came, it costs nothing.
WAIVED = "waived"
UNKNOWN = "late-unknown"


@dataclass(frozen=True)
class Timing:
    """Times are in ISO format, and empty where unknown."""

    sent: str
    extensions: Sequence[str] = ()
    # The platform says that it was late, and not by how much.
    marked_late: bool = False
    replaces_timed: bool = False


def _span(minutes: int) -> str:
    amounts = {"day": minutes // 1440, "hour": minutes % 1440 // 60, "minute": minutes % 60}
    return " ".join(f"{n} {unit}{'s' * (n > 1)}" for unit, n in amounts.items() if n)


def lateness(policy: Late, timing: Timing) -> tuple[float, list[Note]]:
    """The percentage to take off, and what there is to say about it."""
    if WAIVED in timing.extensions:
        return 0, []
    if not timing.sent or not policy.due:
        if policy.penalises and (timing.marked_late or timing.replaces_timed):
            text = "This may have been late, but its time is not known. Nothing was taken off."
            return 0, [Note(UNKNOWN, text, f"{text} Give the time with --times.", review=True)]
        return 0, [Note("late", "The platform marked this as late.")] if timing.marked_late else []
    due = max([policy.due, *map(datetime.fromisoformat, filter(None, timing.extensions))])
    sent = datetime.fromisoformat(timing.sent)
    if not (minutes := policy.minutes_late(sent, due)):
        return 0, []
    percent, grace = (
        policy.percent(sent, due),
        " after the grace period" * bool(policy.grace_minutes),
    )
    text = f"Due {policy.local(due)} and sent {policy.local(sent)}: {_span(minutes)} late{grace}."
    if not percent:
        return 0, [Note("late", text, early=True)]
    cost = f"The penalty is {figure(percent)}% of the points available."
    return percent, [Note(f"late:{figure(percent)}%", f"{text} {cost}", early=True)]


def penalised(result: Result, percent: float) -> Result:
    """A penalty takes no score below zero."""
    return replace(result, penalty=min(result.max_score * percent / 100, result.so_far))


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
    """Whether the deadline or any extension, with its grace period, has yet to pass.

    A waiver has no end, so it is open until that student's work is in.
    """
    policy, granted, receipts = assignment.settings.late, extensions(assignment), []
    if (assignment.folder / GRADEBOOK).exists():
        with Gradebook(assignment.folder / GRADEBOOK) as book:
            receipts = book.receipts()
    arrived = {filed(r.sender, assignment.directory) for r in receipts if r.readable}
    if any(until == WAIVED and name not in arrived for name, until in granted.items()):
        return True
    # Extensions that were granted on Gradescope come with the submissions.
    times = [*granted.values(), *filter(None, (receipt.envelope.due for receipt in receipts))]
    given = [datetime.fromisoformat(time) for time in times if time != WAIVED]
    return any(not policy.minutes_late(now, due) for due in [policy.due, *given] if due)
