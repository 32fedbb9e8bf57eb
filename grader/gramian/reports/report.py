"""The class report."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence

from ..gradebook.flags import Flag
from ..gradebook.standing import Standing, Status
from .analysis import FEWEST, part_summaries
from .attention import attention
from .copying import Evidence
from .families import comparisons
from .feedback import page_name
from .markup import page

BINS = 10
COMMONEST = 5


def _is_sound(row: Standing) -> bool:
    """Whether its marks say something about the questions, as those on another's paper do not."""
    harmless = Flag.AWAITING, Flag.LATE_UNKNOWN
    return row.score is not None and all(n.flag in harmless for n in row.notes if n.review)


def _marked_out_of(row: Standing) -> float:
    """The student's own maximum, less the parts that have yet to be marked."""
    unmarked = [] if row.total else [part for part in row.parts.values() if part.score is None]
    return row.max_score - sum(part.points for part in unmarked)


def report_page(
    title: str,
    rows: Sequence[Standing],
    points: Mapping[str, float],
    ignored: Sequence[str],
    evidence: Sequence[Evidence] = (),
) -> str:
    sound = list(filter(_is_sound, rows))
    scored = [(row.score or 0, out_of) for row in sound if (out_of := _marked_out_of(row)) > 1e-9]
    shares, maxima = [score / out_of for score, out_of in scored], {round(m, 6) for _, m in scored}
    sound = [row for row in sound if row.is_marked]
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
        simulated=sum(row.has(Flag.SIMULATED) for row in rows),
        counts=Counter(row.status.value for row in rows),
        waiting=sum(row.awaits_a_person for row in rows),
        scored=len(scored),
        provisional=sum(row.status is Status.REVIEW for row in sound),
        penalised=sum(row.penalty > 0 for row in rows if _is_sound(row)),
        mean=statistics.fmean(shares) if shares else None,
        median=statistics.median(shares) if shares else None,
        quartiles=statistics.quantiles(shares, method="inclusive") if len(shares) > 1 else None,
        total=maxima.pop() if len(maxima) == 1 else None,
        bins=[bins[number] for number in range(BINS)],
        parts=parts,
        fewest=FEWEST,
        commonest=sorted(named, key=lambda pair: -pair[1].students)[:COMMONEST],
        compared=compared,
        harder=[(c.title, family) for c in compared for family in c.families if family.harder],
        page_name=page_name,
    )
