"""Senders who matched nobody, until the roster was corrected or their file was renamed.

A link is a decision filed under the student, whose basis is the stranger's id. Its value is CERTAIN
where a platform's account shows them to be one person, and otherwise the digest of their one work.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..assignment.roster import Directory, Student
from .gradebook import CERTAIN, SENDER, Decision, Gradebook, Receipt, filed

BY = "the grader"


class Arrival(NamedTuple):
    sender: Student
    digest: str
    # The id that the platform's account would be given if the roster lacked them.
    as_stranger: str


def links(decided: Mapping[str, Sequence[Decision]]) -> dict[tuple[str, str], str]:
    """Those in force, by student and stranger."""
    latest = {
        (name, decision.basis[0]): decision.value
        for name, own in decided.items()
        for decision in own
        if decision.subject == SENDER
    }
    return {pair: value for pair, value in latest.items() if value}


def _renamed(
    gone: Sequence[Receipt], known: Sequence[tuple[Arrival, bool]]
) -> list[tuple[Student, Receipt]]:
    """Where one file has gone, and its code has come from one student who could have sent it."""
    alike, copies = defaultdict(list), Counter(receipt.digest for receipt in gone)
    for arrival, is_new in known:
        alike[arrival.digest].append((arrival.sender, is_new))
    found = []
    for receipt in gone:
        doubt = receipt.envelope.ambiguous
        owners = [s for s, new in alike[receipt.digest] if (s.id in doubt if doubt else new)]
        # Somebody with a name, from a platform or an earlier roster, is more than a file's name.
        is_named = receipt.sender.name or receipt.sender.email or receipt.envelope.names
        if receipt.readable and not is_named and len(owners) == copies[receipt.digest] == 1:
            found.append((owners[0], receipt))
    return found


def identify(
    directory: Directory, book: Gradebook, before: Sequence[Receipt], arrivals: Sequence[Arrival]
) -> None:
    """Link strangers to the students whom a new batch shows them to be."""
    decided, earlier = book.decisions(directory), {filed(r.sender, directory): r for r in before}
    had = {(filed(receipt.sender, directory), receipt.digest) for receipt in before}
    linked, present = links(decided), {filed(arrival.sender, directory) for arrival in arrivals}
    strangers = {name for name in (*earlier, *decided) if not directory.find(name)}
    known = [
        (arrival, (name, arrival.digest) not in had)
        for arrival in arrivals
        if directory.find(name := filed(arrival.sender, directory))
    ]
    for (name, stranger), value in linked.items():
        if value != CERTAIN and {name, stranger} <= present:
            book.decide(Student(name), Decision(SENDER, None, [stranger], by=BY))
    for (sender, _, otherwise), _ in known:
        pair = filed(sender, directory), otherwise.casefold()
        if pair[1] in strangers and linked.get(pair) != CERTAIN:
            book.decide(sender, Decision(SENDER, CERTAIN, [pair[1]], by=BY))
            linked[pair] = CERTAIN
    done = {(stranger, value) for (_, stranger), value in linked.items()}
    gone = [
        earlier[name]
        # Equal code is too little to move a person's mark on, so whoever has one keeps their row.
        for name in sorted(strangers - present - decided.keys())
        if not done & {(name, CERTAIN), (name, earlier[name].digest)}
    ]
    for owner, receipt in _renamed(gone, known):
        book.decide(owner, Decision(SENDER, receipt.digest, [receipt.sender.id.casefold()], by=BY))


def moved(
    received: Mapping[str, list[Receipt]],
    decided: Mapping[str, Sequence[Decision]],
    directory: Directory,
) -> tuple[dict[str, list[Receipt]], dict[str, str]]:
    """Everybody's receipts once the links are followed, and whose were only taken to be renamed."""
    after, renamed = dict(received), dict[str, str]()
    for (name, stranger), value in links(decided).items():
        theirs = received.get(stranger, [])
        if theirs and not directory.find(stranger) and value in (CERTAIN, theirs[-1].digest):
            theirs = [receipt for receipt in theirs if value in (CERTAIN, receipt.digest)]
            after[name] = sorted([*after.get(name, []), *theirs], key=lambda r: r.number)
            after.pop(stranger, None)
            renamed |= {} if value == CERTAIN else {name: theirs[-1].sender.id}
    return after, renamed
