"""The class report."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence

from ..grading.evidence import Evidence
from ..grading.result import Status
from .analysis import FEWEST, part_summaries
from .attention import attention
from .families import comparisons
from .feedback import page_name
from .grades import Row
from .markup import page

BINS = 10
COMMONEST = 5


def _is_sound(row: Row) -> bool:
    """Whether its marks say something about the questions, as those on another's paper do not."""
    doubts = [n for n in row.notes if n.review and not n.flag.startswith(("awaiting", "late-"))]
    return row.status in (Status.GRADED, Status.REVIEW) and row.score is not None and not doubts


def report_page(
    title: str,
    rows: Sequence[Row],
    points: Mapping[str, float],
    total: float,
    ignored: Sequence[str],
    evidence: Sequence[Evidence] = (),
) -> str:
    sound = list(filter(_is_sound, rows))
    scores = [row.score or 0 for row in sound]
    shares = [(row.score or 0) / row.max_score for row in sound if row.max_score]
    bins = Counter(min(int(share * BINS + 1e-9), BINS - 1) for share in shares)
    parts = part_summaries(list(points), sound)
    named = [(part, slip) for part in parts for slip in part.slips if slip.feedback]
    compared = comparisons(sound)
    return page(
        "report.html",
        title=title,
        rows=rows,
        attention=attention(rows),
        evidence=evidence,
        ignored=ignored,
        simulated=sum(row.simulated for row in rows),
        counts=Counter(row.status.value for row in rows),
        scored=len(sound),
        provisional=sum(row.pending for row in sound),
        penalised=sum(row.penalty > 0 for row in sound),
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        quartiles=statistics.quantiles(scores, method="inclusive") if len(scores) > 1 else None,
        total=total,
        bins=[bins[number] for number in range(BINS)],
        parts=parts,
        fewest=FEWEST,
        commonest=sorted(named, key=lambda pair: -pair[1].students)[:COMMONEST],
        compared=compared,
        harder=[(c.title, family) for c in compared for family in c.families if family.harder],
        page_name=page_name,
    )
