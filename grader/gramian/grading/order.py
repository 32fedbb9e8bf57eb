"""Which of a student's submissions is the latest."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from ..gradebook.decisions import Decision, SentAt, in_force
from ..gradebook.store import Receipt
from ..intake.parcel import Envelope


def with_times(receipts: Iterable[Receipt], decisions: Iterable[Decision]) -> list[Receipt]:
    """A time from staff outranks the platform's."""
    given = {sent.work: sent.time for sent in reversed(in_force(decisions, SentAt))}
    return [
        receipt._replace(envelope=replace(receipt.envelope, time=given[receipt.work]))
        if receipt.work in given
        else receipt
        for receipt in receipts
    ]


def _is_later(new: Envelope, old: Envelope) -> bool | None:
    """By whichever order is known of both, or None. Of equals, the one that came later wins."""
    if new.serial and old.serial:
        return new.serial >= old.serial
    # A student can make an earlier upload the active one, which only a later download shows.
    times = new.as_of or new.time, old.as_of or old.time
    if all(times):
        return datetime.fromisoformat(times[0]) >= datetime.fromisoformat(times[1])
    return None


def _again(receipt: Receipt, current: Receipt) -> Receipt:
    """The same work once more. A copy that comes by no platform keeps what was known of it."""
    new, old = receipt.envelope, current.envelope
    is_from_platform = new.serial or new.as_of or new.names or new.marked_late
    return receipt._replace(envelope=new if is_from_platform else old)


def latest(receipts: Sequence[Receipt]) -> Receipt:
    """Of those received in this order. Where no order is known, work not seen before is newer."""
    current, works, uploads = receipts[0], set(), set()
    for receipt in receipts:
        envelope = receipt.envelope
        upload = receipt.work, envelope.serial, envelope.as_of, envelope.time
        is_later = _is_later(envelope, current.envelope)
        if receipt.work == current.work:
            current = current if is_later is False else _again(receipt, current)
        elif receipt.work not in works if is_later is None else is_later and upload not in uploads:
            current = receipt
        works.add(receipt.work)
        uploads.add(upload)
    return current
