"""`gramian history`: all that the gradebook holds about one student, in order."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from ..assignment.deadline import Late
from ..grading.changes import in_brief
from ..grading.gradebook import CASE, EXTENSION, SENDER, TIME, Decision, Gradebook, Receipt
from ..grading.late import WAIVED
from ..grading.register import Entry
from ..grading.result import figure
from .publish import publishing


def _local(time: str, policy: Late) -> str:
    return policy.local(datetime.fromisoformat(time))


def _received(receipt: Receipt, book: Gradebook, policy: Late) -> str:
    submission, time = book.submission(receipt), receipt.envelope.time
    names = ", ".join(notebook.name for notebook in submission.notebooks)
    sent = f", sent {_local(time, policy)}" if time else ""
    return f"received {names or f'nothing readable ({submission.problem})'}{sent}"


def _decided(decision: Decision, policy: Late) -> str:
    subject, value = decision.subject, decision.value
    if subject == SENDER:
        what = f'{"moved here" if value else "gave back"} the work of "{decision.basis[0]}"'
    elif value is None:
        what = f"withdrew the decision on {subject}"
    elif subject == CASE:
        number, as_made = value["reading"]
        what = f"accepted notebook {number + 1}{' on the variant it was made for' * as_made}"
    elif value == WAIVED:
        what = "waived the late penalty"
    elif subject in (EXTENSION, TIME):
        what = f"set {subject} to {_local(value, policy)}"
    else:
        what = f"set {subject} to {' of '.join(map(figure, value))}"
    return f"{decision.by or 'staff'} {what}" + (
        f": {decision.comment}" if decision.comment else ""
    )


def _events(entry: Entry, book: Gradebook, policy: Late) -> Iterator[tuple[str, str]]:
    for receipt in entry.receipts:
        yield receipt.received, _received(receipt, book, policy)
    for decision in entry.decisions:
        yield decision.at, _decided(decision, policy)
    for at, state, why in book.standings(entry.student.id):
        yield at, f"result {in_brief(state)}" + (f" ({'; '.join(why)})" if why else "")


def history(folder: Path, name: str) -> list[str]:
    with publishing(folder) as publisher:
        policy = publisher.assignment.settings.late
        events = sorted(
            _events(publisher.desk.find(name), publisher.book, policy), key=lambda e: e[0]
        )
    return [f"{_local(at, policy)}  {event}" for at, event in events]
