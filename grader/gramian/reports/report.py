"""The class report."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ..authoring.marks import Outcome
from ..grading.result import Status
from .feedback import page_name
from .grades import Row
from .markup import page

URGENCY = [Status.ERROR, Status.REVIEW, Status.UNREADABLE, Status.GRADED, Status.MISSING]
BINS = 10


def _part(name: str, rows: Sequence[Row]) -> dict[str, Any]:
    marks = [row.parts[name].mark for row in rows if name in row.parts]
    credits = [mark.credit for mark in marks if mark.credit is not None]
    slips = Counter(
        mark.mistake.name if mark.mistake else mark.outcome.value
        for mark in marks
        if mark.outcome is not Outcome.CORRECT
    )
    mean = statistics.fmean(credits) if credits else None
    return {"name": name, "mean": mean, "slips": slips.most_common()}


def report_page(
    title: str,
    rows: Sequence[Row],
    points: Mapping[str, float],
    total: float,
    ignored: Sequence[str],
) -> str:
    graded = [row for row in rows if row.status is Status.GRADED]
    scores = [row.score or 0 for row in graded]
    shares = [(row.score or 0) / row.max_score for row in graded if row.max_score]
    bins = Counter(min(int(share * BINS + 1e-9), BINS - 1) for share in shares)
    attention = [
        row
        for row in sorted(rows, key=lambda row: URGENCY.index(row.status))
        if row.status not in (Status.GRADED, Status.MISSING)
        or any(note.flag != "simulated" for note in row.notes)
    ]
    return page(
        "report.html",
        title=title,
        rows=rows,
        attention=attention,
        ignored=ignored,
        simulated=sum(note.flag == "simulated" for row in rows for note in row.notes),
        counts=Counter(row.status.value for row in rows),
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        total=total,
        bins=[bins[number] for number in range(BINS)],
        parts=[_part(name, graded) for name in points],
        page_name=page_name,
    )
