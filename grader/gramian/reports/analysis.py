"""How each part went: its difficulty, its discrimination and its mistakes."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..authoring.marks import Outcome
from ..gradebook.standing import PartStanding, Standing

# With fewer students, a correlation is mostly noise.
FEWEST = 20
WEAK = 0.2


class Slip(NamedTuple):
    name: str
    students: int
    # As one of those students read it. An outcome that is no named mistake has none.
    feedback: str


class PartSummary(NamedTuple):
    name: str
    students: int
    # Of those, how many have no mark yet. While any have none, there is no mean.
    unmarked: int
    mean: float | None
    discrimination: float | None
    slips: list[Slip]

    @property
    def is_weak(self) -> bool:
        """Whether it discriminates poorly even with two standard errors in its favour."""
        found = self.discrimination
        return found is not None and found + 2 / self.students**0.5 < WEAK


def _discrimination(pairs: Sequence[tuple[float, float]]) -> float | None:
    if len(pairs) < FEWEST:
        return None
    # Rounded, so that shares which are all equal do not correlate through their last bits.
    own, rest = ([round(pair[side], 9) for pair in pairs] for side in (0, 1))
    return statistics.correlation(own, rest) if len(set(own)) > 1 < len(set(rest)) else None


def _slips_in(part: PartStanding) -> dict[str, str]:
    """Why it lost marks: each reason's name and its feedback."""
    if part.score is None or (part.override and part.score >= part.points):
        return {}
    if part.mistakes:
        return {mistake.name: mistake.feedback for mistake in part.mistakes}
    if part.override:
        return {"marked down by staff": ""}
    if part.outcome in (None, Outcome.CORRECT, Outcome.FOLLOWS):
        return {}
    assert part.outcome
    return {"wrong in another way" if part.outcome is Outcome.WRONG else part.outcome.value: ""}


def _slips(parts: Sequence[PartStanding]) -> list[Slip]:
    counts: Counter[str] = Counter()
    feedback: dict[str, str] = {}
    for made in map(_slips_in, parts):
        counts.update(list(made))
        feedback |= made
    slips = [Slip(slip, count, feedback[slip]) for slip, count in counts.most_common()]
    return sorted(slips, key=lambda slip: not slip.feedback)


def part_summaries(names: Sequence[str], rows: Sequence[Standing]) -> list[PartSummary]:
    """Discrimination is the correlation of credit on a part with the share earned on the rest."""
    totals = []
    for row in rows:
        scored = [part for part in row.parts.values() if part.score is not None]
        totals.append((sum(p.score or 0 for p in scored), sum(p.points for p in scored)))
    summaries = []
    for name in names:
        credits, pairs = [], []
        for row, (earned, possible) in zip(rows, totals, strict=True):
            if (part := row.parts.get(name)) and part.score is not None and part.points:
                credits.append(part.score / part.points)
                if (others := possible - part.points) > 1e-9:
                    pairs.append((credits[-1], (earned - part.score) / others))
        if asked := [row.parts[name] for row in rows if name in row.parts]:
            unmarked = sum(part.score is None for part in asked)
            mean = statistics.fmean(credits) if credits and not unmarked else None
            discrimination = None if unmarked else _discrimination(pairs)
            summaries.append(
                PartSummary(name, len(asked), unmarked, mean, discrimination, _slips(asked))
            )
    return summaries
