"""What numeric and function parts share: a stated tolerance, and mistakes told apart by value."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..answers.forms import NEGLIGIBLE, Array
from ..answers.values import Bounds, Plain, plain
from .exercise import require
from .marks import Mistake
from .scale import Key

TOLERANCE = 1e-3
# A mistake must miss the key by this many tolerances, or rounding it could earn full marks.
MARGIN = 3
# The limit on an answer's size is the assignment's, and is met when its solutions are run.
UNBOUNDED = Bounds(10**8)

BROADCAST = Mistake(
    "broadcast to a square",
    "This is an $n \\times n$ array where a vector belongs. Combining shapes `(n, 1)` and `(n,)` "
    "makes numpy pair every entry with every other. Keep both flat, for instance with `.ravel()`.",
)


def as_numbers(value: Any) -> Array:
    """An author's value as an array of floats. Raises unless it holds only real numbers."""
    array = np.asarray(value)
    if array.dtype.kind in "biuf":
        return array.astype(float, copy=False)
    # A cast alone would drop an imaginary part, and fail on a sparse matrix.
    try:
        return np.asarray(plain(value, UNBOUNDED), dtype=float)
    except (TypeError, ValueError):
        raise ValueError(
            f"a key or a mistake holds only real numbers, not {value!r:.40}; for other data, "
            "use a Value or a ValueFunction"
        ) from None


def as_key(value: Any, name: str) -> Array:
    """An author's key as an array. Raises unless it is a finite number, vector or matrix."""
    key = as_numbers(value)
    if key.ndim > 2 or key.size == 0:
        raise ValueError(f'the key of "{name}" must be a number, a vector or a matrix')
    if not np.isfinite(key).all():
        raise ValueError(f'the key of "{name}" holds NaN or infinity')
    return key


def check_tolerance(tolerance: float, absolute: float | None) -> None:
    """Raise unless both tolerances are in range."""
    if absolute is not None and not 0 <= absolute < math.inf:
        raise ValueError("an absolute tolerance is a finite number, 0 or above")
    if not 0 < tolerance < 1:
        raise ValueError("a tolerance is a fraction of the key, above 0 and below 1")


def digits_needed(tolerance: float) -> int:
    """How many significant digits are sure to be within the tolerance."""
    return math.ceil(math.log10(5 / tolerance))


def tolerance_in_words(tolerance: float, absolute: float) -> str:
    """The tolerance as students are told it, such as "within 0.1% of the exact value"."""
    relative = f"within {tolerance * 100:g}% of the exact value"
    written = f"{absolute:f}" if absolute == NEGLIGIBLE else f"{absolute:g}"
    return f"{relative} (or {written}, if that is more)" if absolute else relative


def is_broadcast(given: Array | None, key: Array) -> bool:
    """Whether `given` is n × n where the key is a vector of n entries."""
    return given is not None and key.ndim == 1 and given.shape == (len(key), len(key))


def require_apart(
    name: str, mistake: Mistake, values: list[Array], keys: list[Key], tolerance: float
) -> None:
    """Draw again unless the mistake's values clearly miss at least one of the keys."""
    alike = all(key.accepts(v, MARGIN * tolerance) for v, key in zip(values, keys, strict=True))
    require(not alike, f'on "{name}", the mistake "{mistake.name}" gives the key')


def worthless(keys: list[Key], tolerance: float) -> Iterator[tuple[str, list[Plain]]]:
    """Answers that must earn nothing, but could on unlucky givens: one in place of each key."""
    if not all(key.accepts(np.zeros(key.value.shape), tolerance) for key in keys):
        yield "zero", [np.zeros(key.value.shape).tolist() for key in keys]
