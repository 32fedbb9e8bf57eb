"""Entering a batch in the gradebook, and reading off who has which submission."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..assignment.folder import Assignment
from ..assignment.roster import Student
from ..intake.parcel import Batch
from ..intake.submission import Submission, read_submission
from ..variants.stamp import alias, read_stamp
from .gradebook import Gradebook, Receipt
from .ownership import Submitter, handout_of
from .result import Note


class Entry(NamedTuple):
    """A row to come: a student or an unknown sender, and the submission that counts."""

    student: Student
    submitter: Submitter
    receipt: Receipt | None
    notes: list[Note]


def _made_for(
    submission: Submission, assignment: Assignment, claims: dict[str, Student]
) -> Student | None:
    owners = set()
    for notebook in submission.notebooks:
        handout, stamp = handout_of(notebook, assignment.issued), read_stamp(notebook.stamp)
        if handout and stamp:
            issued_to = assignment.directory.find(
                str(assignment.issued.student_of(handout.variant))
            )
            owners.add(issued_to or claims.get(stamp.claim))
    return owners.pop() if len(owners) == 1 else None


def receive(batch: Batch, assignment: Assignment, parts: Collection[str], book: Gradebook) -> None:
    class_id = assignment.issued.class_id
    claims = {alias(class_id, name): s for s in assignment.roster for name in s.names}
    taken = {sender for parcel in batch.parcels for sender in parcel.senders}
    # A file that still has the handout's name, as downloaded or exported, names no submitter.
    unnamed = re.compile(
        rf"{re.escape(assignment.settings.name)}([\W_\d]|copy|spare|(?<=\d)T)*", re.I
    )
    for parcel in batch.parcels:
        submission = read_submission(parcel.files(), class_id, parts)
        for sender in parcel.senders:
            if unnamed.fullmatch(sender.id) and not assignment.directory.find(sender.id):
                owner = _made_for(submission, assignment, claims)
                # A second copy of somebody's notebook may be a classmate's, and displaces nothing.
                if owner and owner not in taken:
                    taken.add(sender := owner)
            book.receive(sender, parcel.envelope, submission)
    book.commit()


def _counting(receipts: list[Receipt], book: Gradebook) -> tuple[Receipt, list[Note]]:
    """The latest counts, but an unreadable one does not silently replace one that was graded."""
    if all(receipt.envelope.time for receipt in receipts):
        receipts = sorted(receipts, key=lambda receipt: receipt.envelope.time)
    latest, notes = receipts[-1], []
    readable = [receipt for receipt in receipts if receipt.readable]
    if readable and not latest.readable:
        problem = book.submission(latest).problem
        text = f"The latest submission could not be read ({problem}), so this is the one before it."
        latest, notes = readable[-1], [Note("later-unreadable", text, review=True)]
    if latest.envelope.over_limit:
        text = (
            "This was sent after the last attempt allowed, and Gradescope kept the earlier score."
        )
        notes.append(Note("over-attempts", text, review=True))
    if faulted := ", ".join(latest.envelope.faulted):
        text = f"The grader failed on {faulted} on Gradescope, where the score is provisional."
        notes.append(Note("provisional-on-gradescope", text))
    return latest, notes


def _entry(
    student: Student, receipts: list[Receipt], assignment: Assignment, book: Gradebook
) -> Entry:
    counting, notes = _counting(receipts, book) if receipts else (None, [])
    # The id that it was received under still counts if the roster's has since been corrected.
    names = [student.id, *([counting.sender.id, *counting.envelope.names] if counting else ())]
    return Entry(student, Submitter.named(assignment, names), counting, notes)


def entries(assignment: Assignment, book: Gradebook) -> Iterator[Entry]:
    """The roster in its order, then students who have left it, and senders who match nobody."""
    received: dict[str, list[Receipt]] = defaultdict(list)
    for receipt in book.receipts():
        known = map(assignment.directory.find, receipt.sender.names)
        received[next(filter(None, known), receipt.sender).id.casefold()].append(receipt)
    claimed: set[str] = set()
    for student in assignment.roster:
        receipts = received.pop(student.id.casefold(), [])
        claimed.update(receipt.digest for receipt in receipts if receipt.readable)
        yield _entry(student, receipts, assignment, book)
    for receipts in received.values():
        entry = _entry(receipts[-1].sender, receipts, assignment, book)
        # A file that has since been renamed counts for its sender, and needs no row of its own.
        if (
            not receipts[-1].envelope.names
            and not entry.submitter.variants
            and receipts[-1].digest in claimed
        ):
            continue
        text = "This name is not on the current roster."
        advice = "" if entry.submitter.variants else " Add it, or rename the file, and grade again."
        entry.notes.append(Note("not-on-roster", text, text + advice))
        yield entry
