"""Which of a student's submissions is the latest."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from ..gradebook.decisions import Decision, SentAt, in_force
from ..gradebook.store import Receipt
from ..intake.parcel import Envelope


def times_given_since(receipt: Receipt, decisions: Iterable[Decision]) -> list[datetime]:
    """The times that staff have given to other work since this came, if this has none."""
    envelope = receipt.envelope
    if envelope.time or envelope.serial or envelope.as_of:
        return []
    others = (sent for sent in in_force(decisions, SentAt) if sent.work != receipt.work)
    return [datetime.fromisoformat(sent.time) for sent in others if sent.at > receipt.received]


def with_times(receipts: Iterable[Receipt], decisions: Sequence[Decision]) -> list[Receipt]:
    """The receipts with staff's times, which outrank the platform's."""
    given = {sent.work: sent.time for sent in reversed(in_force(decisions, SentAt))}

    def timed(receipt: Receipt) -> Envelope:
        if receipt.work in given:
            return replace(receipt.envelope, time=given[receipt.work])
        # It was sent before it was received, and so before any time that is later than that.
        received = datetime.fromisoformat(receipt.received)
        if any(time > received for time in times_given_since(receipt, decisions)):
            return replace(receipt.envelope, as_of=receipt.received)
        return receipt.envelope

    return [receipt._replace(envelope=timed(receipt)) for receipt in receipts]


def _is_later(one: Envelope, other: Envelope) -> bool:
    """Whether that is known, by an order that both have a place in."""
    if one.serial and other.serial:
        return one.serial > other.serial
    # A student can make an earlier upload the active one, which only a later download shows.
    times = one.as_of or one.time, other.as_of or other.time
    return all(times) and datetime.fromisoformat(times[0]) > datetime.fromisoformat(times[1])


def _is_same_upload(one: Receipt, other: Receipt) -> bool:
    """The same work, unless a platform shows that it was sent twice."""
    first, second = one.envelope, other.envelope
    is_ordered = _is_later(first, second) or _is_later(second, first)
    return one.work == other.work and not (is_ordered and _is_listed(first) and _is_listed(second))


def _is_listed(envelope: Envelope) -> bool:
    """Whether it came by a platform, and not as a plain file."""
    return bool(envelope.serial or envelope.as_of or envelope.names or envelope.marked_late)


def _uploads(receipts: Sequence[Receipt]) -> list[Receipt]:
    """Each upload once, as first seen. A copy by no platform keeps what was known of it."""
    uploads: list[Receipt] = []
    for receipt in receipts:
        same = [n for n, upload in enumerate(uploads) if _is_same_upload(upload, receipt)]
        if not same:
            uploads.append(receipt)
        elif _is_listed(receipt.envelope):
            uploads[same[-1]] = receipt
        else:
            for n in same:
                uploads[n] = receipt._replace(envelope=uploads[n].envelope)
    return uploads


def latest(receipts: Sequence[Receipt]) -> Receipt:
    """The last new upload in this order of receipt, of those not known to precede one before."""
    uploads = _uploads(receipts)
    return next(
        upload
        for n, upload in reversed(list(enumerate(uploads)))
        if not any(_is_later(earlier.envelope, upload.envelope) for earlier in uploads[:n])
    )


def own_work(receipts: list[Receipt]) -> list[Receipt]:
    """The receipts that are not rehearsals, unless there is nothing else."""
    return [receipt for receipt in receipts if not receipt.rehearsal] or receipts
