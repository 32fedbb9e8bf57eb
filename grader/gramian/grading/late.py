"""Late work: extensions, and the penalty. The same code runs on Gradescope."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from ..assignment.deadline import Late
from ..assignment.folder import GRADEBOOK, Assignment
from ..gradebook.decisions import WAIVED, Decision, Extension, in_force
from ..gradebook.flags import Flag, Note
from ..gradebook.standing import figure
from ..gradebook.store import Gradebook, filed
from .result import Result


@dataclass(frozen=True)
class Timing:
    """Times are in ISO format, and empty where unknown."""

    sent: str
    extensions: Sequence[str] = ()
    # The platform says that it was late, and not by how much.
    marked_late: bool = False
    # Other work of the student's has a time or was late, so this may have come later still.
    may_be_late: bool = False


class Lateness(NamedTuple):
    # None where that cannot be told.
    minutes: int | None
    # Of the points available.
    percent: float
    notes: list[Note]


def _span(minutes: int) -> str:
    """A length of time in words, without days, which differ in length when the clocks change."""
    amounts = {"hour": minutes // 60, "minute": minutes % 60}
    return " ".join(f"{n} {unit}{'s' if n > 1 else ''}" for unit, n in amounts.items() if n)


def _untimed(policy: Late, timing: Timing) -> list[Note]:
    if policy.penalises and (timing.marked_late or timing.may_be_late):
        text = "This may have been late, but its time is not known. Nothing was taken off."
        return [Note(Flag.LATE_UNKNOWN, text, f"{text} Give the time with --times.", review=True)]
    return [Note(Flag.LATE, "The platform marked this as late.")] if timing.marked_late else []


def lateness(policy: Late, timing: Timing) -> Lateness:
    if WAIVED in timing.extensions:
        return Lateness(0 if timing.sent else None, 0, [])
    if not timing.sent or not policy.due:
        return Lateness(None, 0, _untimed(policy, timing))
    due = max([policy.due, *map(datetime.fromisoformat, filter(None, timing.extensions))])
    sent = datetime.fromisoformat(timing.sent)
    minutes, percent = policy.minutes_late(sent, due), policy.percent(sent, due)
    if not minutes:
        return Lateness(0, 0, [])
    grace = " after the grace period" if policy.grace_minutes else ""
    text = f"Due {policy.local(due)} and sent {policy.local(sent)}: {_span(minutes)} late{grace}."
    if not percent:
        return Lateness(minutes, 0, [Note(Flag.LATE, text, early=True)])
    cost = f"{figure(percent)}%"
    text += f" The penalty is {cost} of the points available."
    return Lateness(minutes, percent, [Note(Flag.LATE, text, early=True, about=cost)])


def penalised(result: Result, late: Lateness) -> Result:
    """A penalty takes no score below zero."""
    penalty = min(result.max_score * late.percent / 100, result.so_far)
    return replace(result, penalty=penalty, minutes_late=late.minutes)


def extension_in(decisions: Iterable[Decision]) -> str:
    """A time in ISO format, WAIVED or nothing."""
    return next((extension.until for extension in in_force(decisions, Extension)), "")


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
    own_work = (receipt for receipt in receipts if receipt.readable and not receipt.rehearsal)
    arrived = {filed(receipt.sender, assignment.directory) for receipt in own_work}
    if any(until == WAIVED and name not in arrived for name, until in granted.items()):
        return True
    # Extensions that were granted on Gradescope come with the submissions.
    times = [*granted.values(), *filter(None, (receipt.envelope.due for receipt in receipts))]
    given = [datetime.fromisoformat(time) for time in times if time != WAIVED]
    return any(not policy.minutes_late(now, due) for due in [policy.due, *given] if due)
