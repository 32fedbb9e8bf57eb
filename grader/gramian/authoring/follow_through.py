"""When right work from a wrong earlier answer deserves the marks."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

import numpy as np

from ..answers.forms import NEGLIGIBLE, Array, squeezed

# A coarser rounding than this is not allowed for: typing it would make a guess count.
MAX_ROUNDING = 0.05
MAX_SIZE_RATIO = 20


def is_plausible(given: Array, key: Array) -> bool:
    """False for a placeholder such as [0, 0], [0, 1] or [1, 1], which makes later work trivial."""
    if not np.isfinite(given).all():
        return False
    size, key_size = np.abs(given).max(), np.abs(key).max()
    needless_zeros = (np.abs(given) <= NEGLIGIBLE) & (np.abs(key) > NEGLIGIBLE)
    return bool(
        needless_zeros.mean() < 0.5
        and not np.isin(np.abs(given), (0, 1)).all()
        and (key_size <= NEGLIGIBLE or 1 / MAX_SIZE_RATIO <= size / key_size <= MAX_SIZE_RATIO)
    )


def _rounding(value: float) -> float:
    """How far a number could have been from `value` before it was typed."""
    last_place = min(int(Decimal(repr(value)).normalize().as_tuple().exponent), 0)
    return min(0.5 * 10.0**last_place, MAX_ROUNDING * abs(value))


def is_within_rounding(
    given: Array | None,
    recompute: Callable[[Mapping[str, Array]], Array],
    basis: Mapping[str, Array],
    rounded: Sequence[str],
    tolerance: float,
) -> bool:
    """Whether `given` follows from some values that round to the earlier answers as typed."""
    centre = recompute(basis)
    if given is None or given.shape != squeezed(centre.shape):
        return False
    given = given.reshape(centre.shape)
    slack = tolerance * np.abs(centre)
    for name in rounded:
        for index, entry in np.ndenumerate(basis[name]):
            step, effects = _rounding(float(entry)), []
            if step <= 1e-9 * abs(entry):
                continue
            for sign in (-1, 1):
                moved = basis[name].copy()
                moved[index] += sign * step
                effects.append(np.abs(recompute({**basis, name: moved}) - centre))
            slack = slack + np.maximum(*effects)
    return bool(np.isfinite(slack).all() and (np.abs(given - centre) <= slack).all())
