"""Entering a batch in the gradebook, and reading off who has which submission."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timezone
from typing import NamedTuple

from ..assignment.folder import Assignment
from ..assignment.roster import Student
from ..intake.parcel import Batch
from ..intake.submission import Submission, read_submission
from ..variants.stamp import alias, read_stamp
from .gradebook import TIME, Decision, Gradebook, Receipt, filed
from .ownership import Submitter, handout_of
from .result import Note
from .strangers import Arrival, identify, moved


class Entry(NamedTuple):
    """A row to come: a student or an unknown sender, and the submission that counts."""

    student: Student
    submitter: Submitter
    receipt: Receipt | None
    notes: list[Note]
    # All that they sent, oldest first, and all that staff have said about it.
    receipts: list[Receipt]
    decisions: list[Decision]

    @property
    def work(self) -> str:
        """It changes whenever something different is sent, whether or not that can be read."""
        return f"{self.receipt.digest[:16]}{self.receipts[-1].digest[:16]}" if self.receipt else ""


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


def receive(batch: Batch, assignment: Assignment, book: Gradebook) -> None:
    class_id = assignment.issued.class_id
    claims = {alias(class_id, name): s for s in assignment.roster for name in s.names}
    taken = {sender for parcel in batch.parcels for sender in parcel.senders}
    # A file that still has the handout's name, as downloaded or exported, names no submitter.
    unnamed = re.compile(
        rf"{re.escape(assignment.settings.name)}([\W_\d]|copy|spare|(?<=\d)T)*", re.I
    )
    before, arrived = book.receipts(), []
    for parcel in batch.parcels:
        submission = read_submission(parcel.files(), assignment)
        for sender in parcel.senders:
            if unnamed.fullmatch(sender.id) and not assignment.directory.find(sender.id):
                owner = _made_for(submission, assignment, claims)
                # A second copy of somebody's notebook may be a classmate's, and displaces nothing.
                if owner and owner not in taken:
                    taken.add(sender := owner)
            book.receive(sender, parcel.envelope, submission)
            arrived.append(Arrival(sender, submission.digest, parcel.as_strangers.get(sender, "")))
    identify(assignment.directory, book, before, arrived)
    book.commit()


def receive_times(times: Mapping[str, datetime], assignment: Assignment, book: Gradebook) -> None:
    """Each is the time of the student's latest submission, and of no later one."""
    directory, decided = assignment.directory, book.decisions(assignment.directory)
    latest = {filed(receipt.sender, directory): receipt for receipt in book.receipts()}
    for name, time in times.items():
        if receipt := latest.get(name.casefold()):
            given = Decision(TIME, time.astimezone(timezone.utc).isoformat(), [receipt.digest])
            earlier = [(d.value, d.basis) for d in decided[name.casefold()] if d.subject == TIME]
            if (given.value, given.basis) not in earlier[-1:]:
                book.decide(receipt.sender, given)
    book.commit()


def _timed(receipts: list[Receipt], decisions: list[Decision]) -> list[Receipt]:
    """In order. A time from staff outranks the platform's; the same work again keeps its time."""
    given = {d.basis[0]: d.value for d in decisions if d.subject == TIME}
    known = {r.digest: r.envelope.time for r in receipts if r.envelope.time}
    times = [given.get(r.digest) or r.envelope.time or known.get(r.digest, "") for r in receipts]
    late = {r.digest for r in receipts if r.envelope.marked_late}
    timed = [
        r._replace(envelope=replace(r.envelope, time=time, marked_late=r.digest in late))
        for r, time in zip(receipts, times, strict=True)
    ]
    if not all(times):
        return timed
    return sorted(timed, key=lambda receipt: datetime.fromisoformat(receipt.envelope.time))


def _counting(receipts: list[Receipt], book: Gradebook) -> tuple[Receipt, list[Note]]:
    """The latest counts, but an unreadable one does not silently replace one that was graded."""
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
    student: Student,
    receipts: list[Receipt],
    decisions: list[Decision],
    assignment: Assignment,
    book: Gradebook,
) -> Entry:
    receipts = _timed(receipts, decisions)
    counting, notes = _counting(receipts, book) if receipts else (None, [])
    # The id that it was received under still counts if the roster's has since been corrected.
    names = [student.id, *([counting.sender.id, *counting.envelope.names] if counting else ())]
    return Entry(student, Submitter.named(assignment, names), counting, notes, receipts, decisions)


def entries(assignment: Assignment, book: Gradebook) -> Iterator[Entry]:
    """The roster in its order, then students who have left it, and senders who match nobody."""
    received: dict[str, list[Receipt]] = defaultdict(list)
    for receipt in book.receipts():
        received[filed(receipt.sender, assignment.directory)].append(receipt)
    decided = book.decisions(assignment.directory)
    received, renamed = moved(received, decided, assignment.directory)
    for student in assignment.roster:
        name = student.id.casefold()
        entry = _entry(student, received.pop(name, []), decided[name], assignment, book)
        if name in renamed:
            staff = f'The same code came as "{renamed[name]}", which is taken to be renamed.'
            entry.notes.append(Note("renamed", "This first came under another name.", staff))
        yield entry
    for name, receipts in received.items():
        entry = _entry(receipts[-1].sender, receipts, decided[name], assignment, book)
        if doubt := receipts[-1].envelope.ambiguous:
            text = "It is not certain who sent this, so staff will look at it."
            staff = (
                f"This may be from {' or '.join(doubt)}, and counts for nobody yet. Correct the "
                "roster, or name the file after the sender's id, and grade again."
            )
            entry.notes.append(Note("ambiguous-sender", text, staff, review=True))
        elif assignment.roster:
            text = "This name is not on the current roster."
            advice = " Add it, or rename the file, and grade again." * (
                not entry.submitter.variants
            )
            doubted = bool(assignment.suite)
            entry.notes.append(Note("not-on-roster", text, text + advice, review=doubted))
        yield entry
