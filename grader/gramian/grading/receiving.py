"""Entering a batch of submissions, and the times that they were sent, in the gradebook."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, timezone

from ..assignment.folder import Assignment
from ..gradebook.decisions import Link, SentAt
from ..gradebook.store import Gradebook, Receipt, filed
from ..intake.parcel import Batch
from ..intake.submission import Submission
from ..media import medium_of
from ..people.roster import Student
from ..variants.stamp import alias, read_stamp
from .entries import Entry, links
from .order import latest, own_work
from .ownership import handout_of


def _made_for(
    submission: Submission, assignment: Assignment, claims: Mapping[str, Student]
) -> Student | None:
    owners = set()
    for notebook in submission.notebooks:
        handout, stamp = handout_of(notebook, assignment.issued), read_stamp(notebook.stamp)
        if handout and stamp:
            issued_to = str(assignment.issued.student_of(handout.variant))
            owners.add(assignment.directory.find(issued_to) or claims.get(stamp.claim))
    return owners.pop() if len(owners) == 1 else None


def _link_accounts(batch: Batch, assignment: Assignment, book: Gradebook) -> None:
    """Link the senders who once matched nobody to the students whom a platform shows them to be."""
    directory, decided = assignment.directory, book.decisions(assignment.directory)
    senders = {filed(receipt.sender, directory) for receipt in book.receipts()}
    unmatched = {name for name in senders if not directory.find(name)}
    for parcel in batch.parcels:
        for student, otherwise in parcel.ids_if_unmatched.items():
            link, own = (
                Link(otherwise.casefold(), by="the grader"),
                decided[filed(student, directory)],
            )
            is_linked = any((kept.sender, kept.work) == (link.sender, "") for kept in links(own))
            if link.sender in unmatched and directory.find(student.id) and not is_linked:
                book.decide(student, link)
                own.append(link)


def receive(batch: Batch, assignment: Assignment, book: Gradebook) -> dict[str, Receipt]:
    """Enter a batch. Returns the last that it holds from each sender, under their `filed` id."""
    directory, class_id = assignment.directory, assignment.issued.class_id
    claims = {alias(class_id, name): s for s in assignment.roster for name in s.names}
    taken = {sender for parcel in batch.parcels for sender in parcel.senders}
    # A file that still has the handout's name, as downloaded or exported, names no submitter.
    name = re.escape(assignment.settings.name)
    unnamed = re.compile(rf"{name}([\W_\d]|copy|spare|(?<=\d)T)*", re.IGNORECASE)
    earlier: dict[str, list[Receipt]] = defaultdict(list)
    for receipt in book.receipts():
        earlier[filed(receipt.sender, directory)].append(receipt)
    medium, arrived = medium_of(assignment), {}
    for parcel in batch.parcels:
        submission = medium.read_submission(parcel.files(), assignment, book.keep_file)
        for sender in parcel.senders:
            if unnamed.fullmatch(sender.id) and not directory.find(sender.id):
                owner = _made_for(submission, assignment, claims)
                # A second copy of somebody's notebook may be a classmate's, and displaces nothing.
                if owner and owner not in taken:
                    taken.add(sender := owner)
            own = earlier[filed(sender, directory)]
            own.append(book.receive(sender, parcel.envelope, submission, own))
            arrived[filed(sender, directory)] = own[-1]
    _link_accounts(batch, assignment, book)
    return arrived


def _was_sent_again(work: str, time: datetime, owners: set[str], entry: Entry) -> bool:
    """Whether it had this time once, and has since been sent again after some other work."""
    times = {
        r.work: datetime.fromisoformat(r.envelope.time) for r in entry.receipts if r.envelope.time
    }
    return work in owners and any(time < other < times.get(work, time) for other in times.values())


def receive_times(
    times: Mapping[str, datetime],
    entries: Mapping[str, Entry],
    arrived: Mapping[str, Receipt],
    book: Gradebook,
) -> None:
    """A time is that of the student's work in this batch, or else of their latest.

    One that belongs to other work of theirs already is from an earlier table, and stays with it.
    """
    for name, time in times.items():
        entry = entries.get(name.casefold())
        if not entry or not entry.receipt:
            continue
        receipt = arrived.get(name.casefold()) or latest(own_work(entry.receipts))
        known = [(given.work, given.time) for given in entry.decisions if isinstance(given, SentAt)]
        known += [(r.work, r.envelope.time) for r in entry.receipts if r.envelope.time]
        rehearsals = {r.work for r in entry.receipts if r.rehearsal}
        owners = {work for work, at in known if datetime.fromisoformat(at) == time} - rehearsals
        written = time.astimezone(timezone.utc).isoformat()
        is_kept = any((r.work, r.envelope.time) == (receipt.work, written) for r in entry.receipts)
        is_stale = name.casefold() in arrived and _was_sent_again(receipt.work, time, owners, entry)
        if not is_kept and not is_stale and owners <= {receipt.work}:
            book.decide(entry.student, SentAt(written, receipt.work))
