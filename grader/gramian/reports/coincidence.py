"""Which of a class's keys a number matches to the digits given, and how easily that happens."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..answers.forms import Array

SMALL = 100
# An answer that fits more keys than this points to nobody.
MAX_SHARING = 5
# Nor does one with so many keys around it. The limit keeps the work per answer constant.
MAX_NEARBY = 500
# As shares of a number: the coarsest rounding that counts, and the most by which solvers differ.
COARSEST, FINEST = 5e-3, 1e-9
# Agreeing with a key to within this share of it is no coincidence: answers are all of a size.
WINDOW = 0.2
MAX_DENOMINATOR = 1000


class Match(NamedTuple):
    """What bears on the chance that an answer fits one given classmate's key."""

    # The share of the class's keys that it fits.
    share: float
    # The chance that two variants have the very same key.
    repeats: float
    # The share of the class's keys that have much the same leading digits.
    nearby: float
    # Given those, for each entry whose later digits are as good as random, the chance of them.
    digits: dict[str, float]


def _is_whole(values: Array) -> bool:
    return bool((np.abs(values - values.round()) <= FINEST).all())


def is_small_integer(given: Array) -> bool:
    return given.size == 1 and _is_whole(given) and abs(given.item()) < SMALL


def _last_place(given: Array) -> Array:
    """The unit of each entry's last digit that is not a zero."""
    places = [int(Decimal(repr(v)).normalize().as_tuple().exponent) for v in given.tolist()]
    return np.array([10.0**place for place in places])


def leeway(given: Array) -> Array:
    """How far each entry can be from a key that it gives to all its digits."""
    is_exact = _is_whole(given) and (np.abs(given) < SMALL).all()
    rounding = 0 if is_exact else np.minimum(_last_place(given) / 2, COARSEST * np.abs(given))
    return np.asarray(rounding + FINEST * np.maximum(np.abs(given), 1e-3))


def _denominator(value: float) -> int | None:
    near = Fraction(value).limit_denominator(MAX_DENOMINATOR)
    return near.denominator if abs(near - value) <= 1e-12 * max(abs(value), 1) else None


def _grain(key: float) -> float:
    """How far apart keys of this sort lie. 0.333333 has many digits, but it is only a third."""
    if denominator := _denominator(key):
        return 1 / denominator if denominator >= SMALL else math.inf
    is_root = abs(key) < SMALL and _denominator(key * key)
    return math.inf if is_root else 1e-13 * abs(key)


class Keys:
    """One part's keys, one to a paper. That of a paper without the part is empty."""

    def __init__(self, keys: Sequence[Sequence[float]]) -> None:
        self.count = sum(map(bool, keys))
        alike = Counter(tuple(f"{v:.9g}" for v in np.round(key, 12) + 0.0) for key in keys if key)
        self.repeats = sum(n * (n - 1) for n in alike.values()) / max(self.count, 1) ** 2
        by_length = defaultdict(list)
        for number, key in enumerate(keys):
            by_length[len(key)].append(number)
        self.tables = {}
        for length, numbers in by_length.items():
            table = np.array([keys[number] for number in numbers])
            # With irrational weights, different keys have different sums, which can be sorted.
            weights = np.log(np.arange(length) + 2.5)
            order = np.argsort(sums := table @ weights)
            spread = table.std(axis=0)
            self.tables[length] = (
                sums[order],
                weights,
                table[order],
                np.take(numbers, order),
                spread,
            )

    def matches(self, given: Array) -> Iterator[tuple[int, Match]]:
        """The papers whose key this is, by their numbers."""
        if len(given) not in self.tables:
            return
        sums, weights, table, numbers, spread = self.tables[len(given)]

        def around(distance: Array) -> range:
            return range(
                *np.searchsorted(sums, [(given + s * distance) @ weights for s in (-1, 1)])
            )

        if len(rows := around(allowed := leeway(given))) > MAX_NEARBY:
            return
        fits = rows.start + np.flatnonzero((np.abs(table[rows] - given) <= allowed).all(axis=1))
        for row in fits if len(fits) <= MAX_SHARING else ():
            key = table[row]
            typed = np.minimum(_last_place(given), 2 * allowed)
            grains = np.array(list(map(_grain, key.tolist())))
            steps = np.max([typed, 2 * np.abs(key - given), grains], axis=0)
            windows = np.minimum(WINDOW * np.abs(key), spread)
            digits = {
                f"{abs(entry):.9g}": step / window
                for entry, step, window in zip(key, steps, windows, strict=True)
                if step < window
            }
            nearby = len(around(np.maximum(windows, allowed))) / self.count
            yield int(numbers[row]), Match(len(fits) / self.count, self.repeats, nearby, digits)
