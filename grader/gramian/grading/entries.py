"""Reading off the gradebook who has which submission, and what staff have said about it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..assignment.folder import Assignment
from ..errors import GramianError, suggest
from ..gradebook.decisions import Decision, Link, Withdrawal, renamed
from ..gradebook.flags import Flag, Note
from ..gradebook.store import Gradebook, Receipt, filed
from ..intake.submission import Submission
from ..people.roster import Directory, Student
from .order import latest, own_work, times_given_since, with_times
from .ownership import Submitter


class Entry(NamedTuple):
    """A student or an unmatched sender, with all that marking needs to know of them."""

    student: Student
    submitter: Submitter
    # The submission that counts.
    receipt: Receipt | None
    # It changes whenever something different is sent, whether or not that can be read.
    work: str
    # Whether other work of theirs has a time or is marked late, so that this may be late.
    may_be_late: bool
    notes: list[Note]
    # All that they sent, and all that staff have said, oldest first.
    receipts: list[Receipt]
    decisions: list[Decision]


def links(decisions: list[Decision]) -> list[Link]:
    """The links that are in force."""
    found: list[Link] = []
    for link in (decision for decision in decisions if isinstance(decision, Link)):
        found = [kept for kept in found if kept.sender != link.sender or not link.withdrawn]
        found += [] if link.withdrawn else [link]
    return found


def _not_withdrawn(decisions: list[Decision]) -> list[Decision]:
    """The decisions that stand, without withdrawals, which would end somebody else's."""
    kept: list[Decision] = []
    for decision in decisions:
        if isinstance(decision, Withdrawal):
            kept = [earlier for earlier in kept if earlier.subject != decision.subject]
        else:
            kept.append(decision)
    return kept


def _follow_links(
    received: dict[str, list[Receipt]], decided: dict[str, list[Decision]], directory: Directory
) -> None:
    """Give each student the work of the unmatched senders who are they, and its marks."""
    for name, decisions in list(decided.items()):
        linked = [link for link in links(decisions) if not directory.find(link.sender)]
        for link in linked:
            theirs = received.pop(link.sender, [])
            moved = [receipt for receipt in theirs if link.work in ("", receipt.work)]
            received[name] = sorted([*received[name], *moved], key=lambda receipt: receipt.number)
            if len(moved) < len(theirs):
                received[link.sender] = [receipt for receipt in theirs if receipt not in moved]
        senders = {link.sender for link in linked}
        inherited = [d for sender in senders for d in _not_withdrawn(decided[sender])]
        if inherited:
            decided[name] = sorted([*decisions, *inherited], key=lambda decision: decision.at)


def _passed_over(rehearsal: Submission) -> Iterator[Note]:
    """A note if a student's own latest upload is a solution or a blank handout."""
    text = "The latest upload is {}, so this is the one before it."
    if any(notebook.is_solution for notebook in rehearsal.notebooks):
        yield Note(Flag.SOLUTION, text.format("a solution notebook"), review=True)
    elif not any(notebook.simulated for notebook in rehearsal.notebooks):
        yield Note(Flag.LATER_BLANK, text.format("a blank handout"), review=True)


def _counting(receipts: list[Receipt], book: Gradebook) -> tuple[Receipt, Receipt, list[Note]]:
    """The submission that counts, and the latest. No rehearsal displaces a student's own work."""
    own, notes = own_work(receipts), []
    counting = last = latest(own)
    if not last.readable and (readable := [receipt for receipt in own if receipt.readable]):
        problem = book.submission(last).problem
        text = f"The latest submission could not be read ({problem}), so this is the one before it."
        counting = latest(readable)
        notes.append(Note(Flag.LATER_UNREADABLE, text, review=True))
    newest = latest(receipts)
    if (
        newest.rehearsal
        and not last.rehearsal
        and (newest.envelope.serial or newest.envelope.as_of)
    ):
        notes += _passed_over(book.submission(newest))
    if counting.envelope.over_limit:
        text = (
            "This was sent after the last attempt allowed, and Gradescope kept the earlier score."
        )
        notes.append(Note(Flag.OVER_ATTEMPTS, text, review=True))
    if faulted := ", ".join(counting.envelope.faulted):
        text = f"The grader failed on {faulted} on Gradescope, where the score is provisional."
        notes.append(Note(Flag.PROVISIONAL, text))
    return counting, last, notes


def _is_timed(receipt: Receipt) -> bool:
    return not receipt.rehearsal and bool(receipt.envelope.time or receipt.envelope.marked_late)


def _entry(
    student: Student,
    receipts: list[Receipt],
    decisions: list[Decision],
    assignment: Assignment,
    book: Gradebook,
) -> Entry:
    if not receipts:
        submitter = Submitter.named(assignment, [student.id])
        return Entry(student, submitter, None, "", False, [], [], decisions)
    receipts = with_times(receipts, decisions)
    counting, last, notes = _counting(receipts, book)
    if times_given_since(counting, decisions):
        text = "It is not certain which of your submissions is the latest, so staff will look."
        staff = "Earlier work was given a time after this came. Give this one its time too"
        notes.append(Note(Flag.ORDER_UNKNOWN, text, f"{staff}, with regrade --times.", review=True))
    for link in links(decisions):
        if link.work == counting.work:
            staff = f'This came as "{link.sender}", and {link.by} said whose it is.'
            notes.append(Note(Flag.RENAMED, "This first came under another name.", staff))
    # The id that it was received under still counts if the roster's has since been corrected.
    names = [student.id, counting.sender.id, *counting.envelope.names]
    work, may_be_late = counting.work[:16] + last.work[:16], any(map(_is_timed, receipts))
    submitter = Submitter.named(assignment, names)
    return Entry(student, submitter, counting, work, may_be_late, notes, receipts, decisions)


def _unmatched(entry: Entry, assignment: Assignment) -> list[Note]:
    belongs = f"`gramian override {assignment.folder} '{entry.student.id}' --belongs-to ID`"
    if doubt := entry.receipts[-1].envelope.ambiguous:
        text = "It is not certain who sent this, so staff will look at it."
        staff = f"This may be from {' or '.join(doubt)}, and counts for nobody until {belongs}."
        return [Note(Flag.AMBIGUOUS_SENDER, text, staff, review=True)]
    if not assignment.roster:
        return []
    text = staff = "This name is not on the current roster."
    if not entry.submitter.variants:
        staff += f" Add it and regrade, or say whose work this is with {belongs}."
    return [Note(Flag.NOT_ON_ROSTER, text, staff, review=not assignment.source.has_handouts)]


def _entries(assignment: Assignment, book: Gradebook) -> Iterator[Entry]:
    directory, renames = assignment.directory, assignment.issued.renames
    received: dict[str, list[Receipt]] = defaultdict(list)
    for receipt in book.receipts():
        received[filed(receipt.sender, directory)].append(receipt)
    decided = book.decisions(directory)
    for decisions in decided.values():
        decisions[:] = [renamed(decision, renames) for decision in decisions]
    _follow_links(received, decided, directory)
    own = {student: received.pop(student.id.casefold(), []) for student in assignment.roster}
    others = [
        _entry(receipts[-1].sender, receipts, decided[name], assignment, book)
        for name, receipts in received.items()
        if receipts
    ]
    # A file that staff have renamed has lost its time, which the unmatched sender's copy has.
    timed = {r.work for entry in others for r in entry.receipts if _is_timed(r) and own}
    for student, receipts in own.items():
        entry = _entry(student, receipts, decided[student.id.casefold()], assignment, book)
        yield (
            entry._replace(may_be_late=True)
            if entry.receipt and entry.receipt.work in timed
            else entry
        )
    for entry in others:
        yield entry._replace(notes=[*entry.notes, *_unmatched(entry, assignment)])


def read_entries(assignment: Assignment, book: Gradebook) -> dict[str, Entry]:
    """Everybody by `filed` id: the roster, then those who have left it or match nobody."""
    return {entry.student.id.casefold(): entry for entry in _entries(assignment, book)}


def find_entry(entries: Mapping[str, Entry], name: str, directory: Directory) -> Entry:
    if entry := entries.get(filed(Student(name), directory)):
        return entry
    near = suggest(name, (entry.student.id for entry in entries.values()))
    hint = near if near.endswith("?") else ""
    raise GramianError(f'no student has the id or email "{name}"{hint}')
