"""Which of a class's keys a number matches to the digits given, and how easily that happens."""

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
# An honest wrong answer is taken to fall in a window of this share of a classmate's key anyway.
WINDOW = 0.2
MAX_DENOMINATOR = 1000


class Match(NamedTuple):
    """Three views of the chance that an answer fits one given classmate's key."""

    # The share of the class's keys that it fits.
    share: float
    # The chance that two variants have the very same key.
    repeats: float
    # For each entry whose later digits are as good as random, the chance of hitting them.
    digits: dict[str, float]


def _is_whole(values: Array) -> bool:
    return bool((np.abs(values - values.round()) <= FINEST).all())


def is_small_integer(given: Array) -> bool:
    return given.size == 1 and _is_whole(given) and abs(given.item()) < SMALL


def _last_place(given: Array) -> Array:
    places = [int(Decimal(repr(v)).normalize().as_tuple().exponent) for v in given.tolist()]
    return np.array([10.0 ** min(place, 0) for place in places])


def leeway(given: Array) -> Array:
    """How far each entry can be from a key that it gives to all its digits."""
    rounding = 0 if _is_whole(given) else np.minimum(_last_place(given) / 2, COARSEST * abs(given))
    return np.asarray(rounding + FINEST * np.maximum(np.abs(given), 1e-3))


def _is_simple(key: float) -> bool:
    """A fraction, or the root of one, has many digits but few rivals: 0.333333 is only a third."""
    return any(
        abs(Fraction(value).limit_denominator(MAX_DENOMINATOR) - value) <= 1e-12 * max(value, 1)
        for value in (abs(key), *([key * key] if abs(key) < SMALL else []))
    )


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
        allowed = leeway(given)
        low, high = np.searchsorted(sums, [(given + s * allowed) @ weights for s in (-1, 1)])
        if high - low > MAX_NEARBY:
            return
        fits = low + np.flatnonzero((np.abs(table[low:high] - given) <= allowed).all(axis=1))
        for row in fits if len(fits) <= MAX_SHARING else ():
            key = table[row]
            step = np.max([_last_place(given), 2 * np.abs(key - given), 1e-13 * np.abs(key)], 0)
            windows = np.minimum(WINDOW * np.abs(key), spread)
            digits = {
                f"{abs(entry):.9g}": width / window
                for entry, width, window in zip(key.tolist(), step, windows, strict=True)
                if width < window and not _is_simple(entry)
            }
            yield int(numbers[row]), Match(len(fits) / self.count, self.repeats, digits)
