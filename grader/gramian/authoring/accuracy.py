"""What numeric and function parts share: a stated tolerance, and mistakes told apart by value."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..answers.forms import NEGLIGIBLE, Array, is_close
from ..answers.values import Plain
from .exercise import require
from .marks import Mistake

TOLERANCE = 1e-3
# A mistake must miss the key by this many tolerances, or rounding it could earn full marks.
MARGIN = 3

BROADCAST = Mistake(
    "broadcast to a square",
    "This is an $n \\times n$ array where a vector belongs. Combining shapes `(n, 1)` and `(n,)` "
    "makes numpy pair every entry with every other. Keep both flat, for instance with `.ravel()`.",
)


def as_key(value: Any, name: str) -> Array:
    key = np.asarray(value, dtype=float)
    if key.ndim > 2 or key.size == 0:
        raise ValueError(f'the key of "{name}" must be a number, a vector or a matrix')
    if not np.isfinite(key).all():
        raise ValueError(f'the key of "{name}" holds NaN or infinity')
    return key


def check_tolerance(tolerance: float) -> None:
    if not 0 < tolerance < 1:
        raise ValueError("a tolerance is a fraction of the key, above 0 and below 1")


def digits_needed(tolerance: float) -> int:
    return math.ceil(math.log10(5 / tolerance))


def tolerance_in_words(tolerance: float) -> str:
    return f"within {tolerance * 100:g}% of the exact value (or {NEGLIGIBLE:f}, if that is more)"


def is_broadcast(given: Array | None, key: Array) -> bool:
    return given is not None and key.ndim == 1 and given.shape == (len(key), len(key))


def require_apart(
    name: str, mistake: Mistake, values: list[Array], keys: list[Array], tolerance: float
) -> None:
    """A mistake must clearly miss at least one of the keys."""
    alike = all(is_close(v, key, MARGIN * tolerance) for v, key in zip(values, keys, strict=True))
    require(not alike, f'on "{name}", the mistake "{mistake.name}" gives the key')


def worthless(keys: list[Array], tolerance: float) -> Iterator[tuple[str, list[Plain]]]:
    """Answers that must earn nothing, one in place of each key."""
    yield "junk", ["junk"] * len(keys)
    yield "NaN", [np.full(key.shape, np.nan).tolist() for key in keys]
    if not all(is_close(np.zeros(key.shape), key, tolerance) for key in keys):
        yield "zero", [np.zeros(key.shape).tolist() for key in keys]
