"""Reading what a notebook's process sends, as hostile input."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from ..answers.calls import Answer, Case, Fault
from ..answers.values import LONGEST_LABEL, MOST_LABELS, Bounds, Labels, plain, text
from .protocol import BYTES_PER_ENTRY, MESSAGE_LENGTH, PREFIX, Report

_REPORT = TypeAdapter(Report)
# Room for a report's other fields.
OVERHEAD = 1 << 20
MAX_ERRORS, MAX_CASES = 200, 1_000


def longest_line(bounds: Bounds) -> int:
    return 2 * bounds.entries * BYTES_PER_ENTRY + OVERHEAD


def _fault(fault: Fault, cells: int) -> Fault:
    placed = fault.cell is not None and fault.line is not None and 0 <= fault.cell < cells
    return Fault(fault.message[:600], *((fault.cell, fault.line) if placed else (None, None)))


def _labels(labels: Labels) -> Labels:
    return tuple(tuple(text(n, LONGEST_LABEL) for n in axis[:MOST_LABELS]) for axis in labels[:2])


def _answer(answer: Answer, calls: int, cells: int, bounds: Bounds) -> Answer:
    each = bounds._replace(entries=bounds.entries // max(calls, 1))
    made = tuple(
        replace(
            call,
            # Snapshots come as text, which the length of a line bounds.
            value=text(call.value) if isinstance(call.value, str) else plain(call.value, each),
            fault=call.fault and _fault(call.fault, cells),
            labels=_labels(call.labels),
        )
        for call in answer.calls[:calls]
    )
    read = tuple(name[:80] for name in answer.globals_read[:8])
    cases = tuple(
        Case(case.passed, case.message[:MESSAGE_LENGTH], case.limit, case.given)
        for case in answer.cases[:MAX_CASES]
    )
    value, labels = plain(answer.value, bounds), _labels(answer.labels)
    return Answer(value, made, read, answer.changed_later, cases, labels)


def decode(line: bytes, calls: Mapping[str, int], cells: int, bounds: Bounds) -> Report | None:
    """A piece of a report, cut down to the parts and calls that were asked for; None for junk."""
    if not line.startswith(PREFIX) or len(line) > longest_line(bounds):
        return None
    # Each of these costs far more memory than its one byte, once it is parsed.
    if sum(map(line.count, (b",", b"[", b"{"))) > 4 * bounds.entries + OVERHEAD // 8:
        return None
    try:
        report = _REPORT.validate_json(line[len(PREFIX) :])
    except ValidationError:
        return None
    named = {name: answer for name, answer in report.answers.items() if name in calls}
    errors = sorted(cell for cell in report.errors if 0 <= cell < cells)[:MAX_ERRORS]
    return Report(
        {name: _answer(answer, calls[name], cells, bounds) for name, answer in named.items()},
        {cell: _fault(report.errors[cell], cells) for cell in errors},
        {name[:80]: digest[:16] for name, digest in list(report.data.items())[:1000]},
        report.done,
        tuple(name[:120] for name in report.replaced[:50]),
        dict([(cell, n) for cell, n in report.chained.items() if 0 <= cell < cells][:MAX_ERRORS]),
    )
