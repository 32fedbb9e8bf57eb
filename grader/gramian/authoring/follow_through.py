"""When right work from a wrong earlier answer deserves the marks."""

from collections.abc import Callable, Mapping
from decimal import Decimal

import numpy as np

from ..answers.forms import NEGLIGIBLE, Array, squeezed
from .accuracy import TOLERANCE

# Rounding may account for this share of an earlier answer, and of what follows from it. Any more
# would make a guess count, and near a singular matrix any answer at all.
MAX_ROUNDING = 0.05
MAX_SIZE_RATIO = 20


def is_plausible(given: Array, key: Array) -> bool:
    """False for a placeholder such as [0, 0], [0, 1] or [1, 1], which makes later work trivial."""
    if not np.isfinite(given).all():
        return False
    size, key_size = np.abs(given).max(), np.abs(key).max()
    is_idle = np.isin(given, (0, 1))
    needless_zeros = (np.abs(given) <= NEGLIGIBLE) & (np.abs(key) > NEGLIGIBLE)
    worked_out = np.isclose(given, key, rtol=TOLERANCE) & ~is_idle
    return bool(
        (needless_zeros.mean() < 0.5 or needless_zeros.sum() <= worked_out.sum())
        and not is_idle.all()
        and (key_size <= NEGLIGIBLE or 1 / MAX_SIZE_RATIO <= size / key_size <= MAX_SIZE_RATIO)
    )


def _rounding(value: float) -> float:
    """How far a number could have been from `value` before it was typed."""
    last_place = min(int(Decimal(repr(value)).normalize().as_tuple().exponent), 0)
    return min(0.5 * 10.0**last_place, MAX_ROUNDING * abs(value))


def _is_exact(typed: Array, key: Array) -> Array:
    """Which entries were not rounded: the key's own, and whole ones where the key is whole."""
    is_whole = (typed == np.round(typed)) & (np.abs(key - np.round(key)) <= 1e-9).all()
    return np.asarray(is_whole | (np.abs(typed - key) <= 1e-9))


def is_within_rounding(
    given: Array | None,
    recompute: Callable[[Mapping[str, Array]], Array],
    basis: Mapping[str, Array],
    rounded: Mapping[str, Array],
    tolerance: float,
) -> bool:
    """Whether `given` follows from some values that round to the earlier answers as typed.

    `rounded` has the key of each earlier answer that is known only as typed.
    """
    centre = recompute(basis)
    if given is None or given.shape != squeezed(centre.shape):
        return False
    given = given.reshape(centre.shape)
    slack = np.zeros(centre.shape)
    for name, key in rounded.items():
        exact = _is_exact(basis[name], key)
        for index, entry in np.ndenumerate(basis[name]):
            step, effects = _rounding(float(entry)), []
            if exact[index] or step <= 1e-9 * abs(entry):
                continue
            for sign in (-1, 1):
                moved = basis[name].copy()
                moved[index] += sign * step
                effects.append(np.abs(recompute({**basis, name: moved}) - centre))
            slack = slack + np.maximum(*effects)
    slack = tolerance * np.abs(centre) + np.minimum(slack, MAX_ROUNDING * np.abs(centre).max())
    return bool(np.isfinite(slack).all() and (np.abs(given - centre) <= slack).all())
