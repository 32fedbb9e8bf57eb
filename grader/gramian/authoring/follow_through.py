"""When right work from a wrong earlier answer deserves the marks."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal

import numpy as np

from ..answers.forms import NEGLIGIBLE, Array, is_close, squeezed
from .accuracy import TOLERANCE

# Rounding may account for this share of an earlier answer, and of what follows from it. Any more
# would make a guess count, and near a singular matrix any answer at all.
MAX_ROUNDING = 0.05
MAX_SIZE_RATIO = 20
MAX_COINCIDENCE = 12


def is_plausible(given: Array, key: Array) -> bool:
    """Whether an answer is more than a placeholder such as [0, 1], which makes later work easy."""
    if not np.isfinite(given).all():
        return False
    size, key_size = np.abs(given).max(), np.abs(key).max()
    is_idle = np.isin(given, (0, 1))
    needless_zeros = (np.abs(given) <= np.minimum(NEGLIGIBLE, np.abs(key) / 100)) & (key != 0)
    worked_out = np.isclose(given, key, rtol=TOLERANCE, atol=0) & ~is_idle
    return bool(
        (needless_zeros.mean() < 0.5 or needless_zeros.sum() <= worked_out.sum())
        and not is_idle.all()
        and (not key_size or 1 / MAX_SIZE_RATIO <= size / key_size <= MAX_SIZE_RATIO)
    )


def repeats(value: Array, givens: Iterable[Array]) -> bool:
    """Whether a value is one of the givens. A number must be so exactly, as chance comes near."""
    return any(
        is_close(value, given, TOLERANCE if value.size > 1 else 1e-12, 0) for given in givens
    )


def is_trivial(result: Array, key: Array, starts: Iterable[Array], givens: list[Array]) -> bool:
    """Whether a result needs no work: zeros, the identity, or one of the givens over again."""
    if np.abs(result).max(initial=0) <= NEGLIGIBLE * np.abs(key).max():
        return True
    if result.ndim == 2 and is_close(result, np.eye(len(result)), TOLERANCE, NEGLIGIBLE):
        return True
    # Honest work on small whole numbers often ends on one that is also given.
    if result.size == 1 and abs(result.item()) in range(MAX_COINCIDENCE + 1):
        return repeats(result, givens) and all(repeats(start, givens) for start in starts)
    return repeats(result, givens)


def _rounding(value: float) -> float:
    """How far a number could have been from `value` before it was typed."""
    last_place = min(int(Decimal(repr(value)).normalize().as_tuple().exponent), 0)
    return min(0.5 * 10.0**last_place, MAX_ROUNDING * abs(value))


def _is_exact(typed: Array, key: Array) -> Array:
    """Which entries were not rounded: the key's own, and whole ones where the key is whole."""
    is_whole = (typed == np.round(typed)) & (np.abs(key - np.round(key)) <= 1e-9).all()
    return np.asarray(is_whole | (np.abs(typed - key) <= 1e-9 * np.minimum(np.abs(key), 1)))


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
