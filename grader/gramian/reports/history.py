"""`gramian history`: all that the gradebook holds about one student, in order."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from ..assignment.deadline import Late
from ..gradebook.changes import in_brief
from ..gradebook.decisions import (
    WAIVED,
    Decision,
    Extension,
    Link,
    PartMark,
    Ruling,
    SentAt,
    Total,
    Withdrawal,
)
from ..gradebook.standing import figure
from ..gradebook.store import Gradebook, Receipt
from ..grading.entries import Entry, find_entry
from ..grading.pipeline import graded_class


def _local(time: str, policy: Late) -> str:
    return policy.local(datetime.fromisoformat(time))


def _received(receipt: Receipt, book: Gradebook, policy: Late) -> str:
    submission, time = book.submission(receipt), receipt.envelope.time
    names = ", ".join(notebook.name for notebook in submission.notebooks)
    sent = f", sent {_local(time, policy)}" if time else ""
    return f"received {names or f'nothing readable ({submission.problem})'}{sent}"


def _decided(decision: Decision, policy: Late) -> str:
    match decision:
        case Link(sender, withdrawn=withdrawn):
            return f'{"gave back" if withdrawn else "moved here"} the work of "{sender}"'
        case Withdrawal(subject):
            return f"withdrew the decision on {subject}"
        case Ruling(reading):
            variant = " on the variant it was made for" if reading.as_made else ""
            return f"accepted notebook {reading.notebook + 1}{variant}"
        case Extension(until) if until == WAIVED:
            return "waived the late penalty"
        case Extension(time) | SentAt(time):
            return f"set {decision.subject} to {_local(time, policy)}"
        case PartMark() | Total():
            return (
                f"set {decision.subject} to {figure(decision.score)} of {figure(decision.points)}"
            )


def _events(entry: Entry, book: Gradebook, policy: Late) -> Iterator[tuple[str, str]]:
    for receipt in entry.receipts:
        yield receipt.received, _received(receipt, book, policy)
    for decision in entry.decisions:
        comment = f": {decision.comment}" if decision.comment else ""
        yield decision.at, f"{decision.by or 'staff'} {_decided(decision, policy)}{comment}"
    for at, summary, why in book.summaries(entry.student):
        yield at, f"result {in_brief(summary)}" + (f" ({'; '.join(why)})" if why else "")


def history(folder: Path, name: str) -> list[str]:
    with graded_class(folder) as grading:
        policy = grading.assignment.settings.late
        entry = find_entry(grading.entries(), name, grading.assignment.directory)
        events = sorted(_events(entry, grading.book, policy), key=lambda event: event[0])
    return [f"{_local(at, policy)}  {event}" for at, event in events]
