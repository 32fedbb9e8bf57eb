"""A key with its round-off taken for zero, and the absolute tolerance that suits its scale."""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from ..answers.forms import NEGLIGIBLE, Array, allowance, is_close, is_typed, without_round_off
from .givens import Givens

# An entry below this share of the largest given is tried for round-off.
SUSPECT = 1e-10
# Below this share of its neighbours or of the givens, an entry is no larger than round-off.
ROUND_OFF = 1e-14
# Round-off changes by more than this share of itself when a given's last digits change.
UNSTEADY, SMOOTH = 0.05, 1e-6
# A student's round-off may be this many times the key's.
HEADROOM = 100


class Key(NamedTuple):
    """A key's value, and the `absolute` miss that is always allowed beside it.

    `unclear` is an entry that may or may not be round-off. `is_stated` says that the author chose
    `absolute`.
    """

    value: Array
    absolute: float
    unclear: float | None = None
    is_stated: bool = False

    def accepts(self, given: Array | None, tolerance: float) -> bool:
        """Whether `given` is within the relative tolerance or the absolute one."""
        return is_close(given, self.value, tolerance, self.absolute)

    def beside(self, other: Array) -> "Key":
        """A mistaken or followed-through value, with the key's allowance unless that swamps it."""
        if self.is_stated:
            return self._replace(value=other)
        value = without_round_off(other, max(map(abs, self.value.ravel().data)))
        smallest = min(filter(None, map(abs, value.ravel().data)), default=math.inf)
        return Key(value, self.absolute if smallest > 2 * self.absolute else allowance(value))

    def accepts_as(self, given: Array | None, other: Array, tolerance: float) -> bool:
        """Whether `given` matches a mistaken or followed-through value."""
        # No allowance is wider than this, and most values are far outside it.
        if not is_close(given, other, tolerance, max(self.absolute, NEGLIGIBLE)):
            return False
        if not all(map(math.isfinite, other.ravel().data)):
            return False
        return is_close(given, other, tolerance, 0) or self.beside(other).accepts(given, tolerance)

    def require_clear(self, name: str) -> None:
        """Raise if the key has an entry that may or may not be round-off."""
        if self.unclear is not None:
            raise ValueError(
                f'the key of "{name}" holds {self.unclear:.3g}, which may be round-off; give it '
                "absolute_tolerance=0 if that value is meant, or else the size that counts as zero"
            )


def _round_off(raw: Array, most: Array, trials: Iterable[Iterable[Array]]) -> Array:
    """How large each entry gets if it is unsteady and stays below its `most`, and else zero."""
    found = np.zeros(raw.shape)
    for readings in trials:
        seen: list[Array] = []
        for reading in readings:
            if reading.shape != raw.shape or not np.isfinite(reading).all():
                break
            seen.append(reading)
            size, spread = np.abs(seen).max(axis=0), np.ptp(seen, axis=0)
            unsteady = (spread > UNSTEADY * size) & (size < most)
            found = np.where(unsteady, np.maximum(size, found), found)
            if np.all((found > 0) | (most == 0)):
                return found
            # An entry that follows this given smoothly will not begin to jump.
            is_smooth = (spread > 0) & (spread < SMOOTH * size)
            if len(seen) > 2 and np.all(is_smooth | (found > 0) | (most == 0)):
                break
    return found


def _power_of_ten(value: float) -> float:
    """The smallest power of ten that is not below the value."""
    return float(10.0 ** math.ceil(math.log10(value)))


def _allowance_for_zero(sizes: list[float]) -> float:
    """The absolute tolerance of a key of zeros, which has no scale but that of its givens."""
    least = _power_of_ten(min(HEADROOM * ROUND_OFF * max(sizes), NEGLIGIBLE))
    return max(allowance(np.array([0, min(sizes)])), least)


def settle(
    raw: Array, absolute: float | None, givens: Givens | None, read: Callable[[Any], Array]
) -> Key:
    """The Key for a value as it was computed, with its round-off taken for zero.

    `absolute` is the author's tolerance, if any. `read` finds this key in the work on other givens.
    """
    if absolute is not None:
        return Key(np.where(np.abs(raw) <= absolute / HEADROOM, 0.0, raw), absolute, is_stated=True)
    scales = (givens and givens.sizes) or [1.0]
    scale = max(scales)
    limit = max(NEGLIGIBLE, SUSPECT * scale)
    # Among large givens, a key that came out as exactly zero may not do so for a student.
    is_zero_suspect = ROUND_OFF * scale > NEGLIGIBLE
    sizes = [abs(entry) for entry in raw.ravel().data]
    if any(sizes) and all(size >= limit or not (size or is_zero_suspect) for size in sizes):
        return Key(raw, allowance(raw))

    size = np.abs(raw)
    small = (size < limit) & (size % 1 > 0)
    typed = np.zeros(raw.shape, dtype=bool)
    typed[small] = [entry < NEGLIGIBLE and is_typed(entry) for entry in size[small].tolist()]
    # Far below round-off may lie its square, or a constant of nature.
    share = size / (size.max() or 1)
    dwarfed = (share > ROUND_OFF / 1e5) & (share < ROUND_OFF) & (without_round_off(raw) == 0)
    suspects = small & ~typed & ~dwarfed
    tried = suspects | ((size == 0) & is_zero_suspect)
    noise = np.zeros(raw.shape)
    if givens and tried.any():
        noise = _round_off(raw, np.where(tried, HEADROOM * limit, 0), givens.nudged(read))
    # A tiny key is to be expected from a tiny given.
    beside = min(scales) if min(scales) < NEGLIGIBLE else min(scale, 1e3)
    is_tiny = size < HEADROOM * ROUND_OFF * beside
    unclear = (suspects & (noise == 0) & is_tiny) | (typed & dwarfed)
    value = np.where(dwarfed | unclear | (noise > 0), 0.0, raw)

    allowed = allowance(value) if value.any() else _allowance_for_zero(scales)
    needed = _power_of_ten(HEADROOM * noise.max()) if noise.any() else 0
    if needed > allowed:
        swamped = (value != 0) & (size < HEADROOM * needed)
        allowed = allowed if swamped.any() else needed
        unclear = unclear | swamped
    return Key(value, allowed, float(raw[unclear][0]) if unclear.any() else None)
