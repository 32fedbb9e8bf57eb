"""Entering a batch in the gradebook, and reading off who has which submission."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..assignment.folder import Assignment
from ..assignment.roster import Student
from ..intake.batch import Batch, Directory
from ..intake.submission import Submission, read_submission
from .gradebook import Gradebook, Receipt
from .ownership import handout_of
from .result import Note


class Entry(NamedTuple):
    """A row to come: a student or an unknown sender, and the submission that counts."""

    student: Student
    variant: str | None
    receipt: Receipt | None
    notes: list[Note]


def _made_for(submission: Submission, assignment: Assignment) -> str | None:
    handouts = [handout_of(notebook, assignment.issued) for notebook in submission.notebooks]
    variants = {handout.variant for handout in handouts if handout}
    return assignment.issued.student_of(variants.pop()) if len(variants) == 1 else None


def receive(batch: Batch, assignment: Assignment, parts: Collection[str], book: Gradebook) -> None:
    directory, class_id = Directory(assignment.roster), assignment.issued.class_id
    # A file that still has the handout's name, as downloaded or exported, names no submitter.
    unnamed = re.compile(rf"{re.escape(assignment.settings.name)}([\W_\d]|copy|(?<=\d)T)*", re.I)
    senders: dict[str, list[str]] = defaultdict(list)
    for name in batch.sent:
        owner = None
        if not directory.find(name) and unnamed.fullmatch(name):
            owner = _made_for(read_submission(batch.files(name), class_id, parts), assignment)
        student = directory.find(owner or name)
        # A nameless copy of a student's notebook may be a classmate's, so it displaces nothing.
        displaces = owner and student and student.id in batch.sent
        senders[student.id if student and not displaces else name].append(name)
    for sender, names in senders.items():
        files = (file for name in names for file in batch.files(name))
        book.receive(
            directory.find(sender) or Student(sender), read_submission(files, class_id, parts)
        )
    book.commit()


def _counting(receipts: list[Receipt], book: Gradebook) -> tuple[Receipt, list[Note]]:
    """The latest counts, but an unreadable one does not silently replace one that was graded."""
    latest = receipts[-1]
    readable = [receipt for receipt in receipts if receipt.readable]
    if latest.readable or not readable:
        return latest, []
    problem = book.submission(latest).problem
    text = f"The latest submission could not be read ({problem}), so this is the one before it."
    return readable[-1], [Note("later-unreadable", text, review=True)]


def entries(assignment: Assignment, book: Gradebook) -> Iterator[Entry]:
    """The roster in its order, then students who have left it, and senders who match nobody."""
    directory, issued = Directory(assignment.roster), assignment.issued
    received: dict[str, list[Receipt]] = defaultdict(list)
    for receipt in book.receipts():
        received[(directory.find(receipt.sender.id) or receipt.sender).id.casefold()].append(
            receipt
        )
    claimed: set[str] = set()
    for student in assignment.roster:
        variant, receipts = issued.variant_of(student.id), received.pop(student.id.casefold(), [])
        claimed.update(receipt.digest for receipt in receipts if receipt.readable)
        counting, notes = _counting(receipts, book) if receipts else (None, [])
        if not variant:
            text = "No notebook has been built for this student yet."
            notes.append(Note("not-issued", text, review=True))
        yield Entry(student, variant, counting, notes)
    for receipts in received.values():
        counting, notes = _counting(receipts, book)
        if variant := issued.variant_of(counting.sender.id):
            notes.append(Note("left-roster", "This student is not on the current roster."))
        elif counting.digest in claimed:
            # It has since been renamed, and counts for its sender.
            continue
        else:
            text = "The file's name matches nobody on the roster."
            owner = _made_for(book.submission(counting), assignment)
            advice = f" It was made for {owner}." if owner else ""
            staff = f"{text}{advice} Rename it to the sender's id and grade again."
            notes.append(Note("unknown-sender", text, staff, review=True))
        yield Entry(counting.sender, variant, counting, notes)
