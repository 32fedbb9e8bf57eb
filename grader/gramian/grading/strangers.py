"""Senders who matched nobody, until the roster was corrected or their file was renamed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ..assignment.folder import Assignment
from ..assignment.roster import Student
from .gradebook import SENDER, Decision, Gradebook, Receipt, filed


def settled(decided: Mapping[str, Sequence[Decision]]) -> set[tuple[str, str]]:
    """Each stranger whose work now counts for a student, with that work's digest."""
    return {(d.value, d.basis[0]) for own in decided.values() for d in own if d.subject == SENDER}


def identify(
    assignment: Assignment,
    book: Gradebook,
    before: Sequence[Receipt],
    senders: Iterable[tuple[Student, str, str]],
) -> None:
    """Hand a stranger's row, with staff's decisions, to whoever a new batch shows them to be.

    Each of its `senders` comes with their work's digest, and the id they would have as a stranger.
    """
    directory = assignment.directory
    had = {(filed(receipt.sender, directory), receipt.digest) for receipt in before}
    earlier = {filed(receipt.sender, directory): receipt for receipt in before}
    by_id, by_work = defaultdict(list), defaultdict(list)
    for sender, digest, otherwise in senders:
        earlier.pop(name := filed(sender, directory), None)
        if directory.find(name):
            by_id[otherwise.casefold()].append(sender)
            by_work[digest].append((sender, (name, digest) not in had))
    done = settled(book.decisions(directory))
    for name, receipt in earlier.items():
        if directory.find(name) or (name, receipt.digest) in done:
            continue
        owners, why, doubt = by_id[name], "", receipt.envelope.ambiguous
        if not (owners or receipt.envelope.names or assignment.issued.variant_of(name)):
            # The file has gone. Who it might have been from, or who newly sent it, has its code.
            alike = [s for s, new in by_work[receipt.digest] if (s.id in doubt if doubt else new)]
            owners = alike if receipt.readable and len(alike) == 1 else []
            why = f'The same code came as "{receipt.sender.id}", which is taken to be renamed.'
        for owner in owners:
            book.decide(owner, Decision(SENDER, name, [receipt.digest], why, "the grader"))
