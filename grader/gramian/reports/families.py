"""Whether any family of a question's variants was harder than the rest."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..gradebook.standing import Standing

# The chance of calling any family harder, in a whole report, when none is.
LEVEL = 0.05
DEALS = 20_000
# Credit is rounded to this many steps for the test, whose cost then does not grow with the class.
STEPS = 24


class Family(NamedTuple):
    name: str
    students: int
    mean: float
    # The mean of everybody else on that question.
    others: float
    harder: bool


class Contrast(NamedTuple):
    title: str
    families: list[Family]


def chance_so_low(own: Sequence[float], others: Sequence[float], deals: int = DEALS) -> float:
    """A permutation test: how often a family of this size, dealt at random, does as badly.

    Variants were dealt at random, so it holds for any size of class and any shape of scores.
    """
    steps = np.rint(np.r_[own, others] * STEPS)
    values, counts = np.unique(steps, return_counts=True)
    dealt = np.random.default_rng(0).multivariate_hypergeometric(counts, len(own), deals)
    return (1 + int((dealt @ values <= steps[: len(own)].sum()).sum())) / (1 + deals)


def _is_harder(own: Sequence[float], others: Sequence[float], level: float) -> bool:
    # A few deals are enough to dismiss most families.
    if chance_so_low(own, others, DEALS // 40) > level + 0.05:
        return False
    return chance_so_low(own, others) <= level


def comparisons(rows: Sequence[Standing]) -> list[Contrast]:
    """The families of each question that had several, the lowest mean first."""
    credits: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    counted = set()
    for row in rows:
        # The members of a group share one paper, and are one observation.
        if (variant := row.exhibits.marked_on) and variant in counted:
            continue
        counted.add(variant)
        for question in row.questions:
            parts = [part for name in question.parts if (part := row.parts[name]).score is not None]
            if question.family and (points := sum(part.points for part in parts)):
                credit = sum(part.score or 0 for part in parts) / points
                credits[question.exercise, question.title][question.family].append(credit)
    several = {key: families for key, families in credits.items() if len(families) > 1}
    tests = sum(map(len, several.values()))
    compared = []
    for (_, title), families in several.items():
        found = []
        for name, own in families.items():
            others = [credit for key in families if key != name for credit in families[key]]
            harder = _is_harder(own, others, LEVEL / tests)
            found.append(
                Family(name, len(own), sum(own) / len(own), sum(others) / len(others), harder)
            )
        compared.append(Contrast(title, sorted(found, key=lambda family: family.mean)))
    return compared
