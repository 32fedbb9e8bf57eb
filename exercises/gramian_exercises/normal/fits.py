"""Whole-number data whose best line, and so whose errors, are whole numbers too."""

from functools import cache
from itertools import product
from typing import Any

import numpy as np

from gramian import require

from ..design.features import draw_weights

LARGEST_ERROR = 6


@cache
def _balanced(n: int) -> Any:
    """Small vectors whose entries add up to 0, with at most one zero among them."""
    free = np.array(list(product(range(-LARGEST_ERROR, LARGEST_ERROR + 1), repeat=n - 1)))
    every = np.column_stack([free, -free.sum(axis=1)])
    return every[(abs(every[:, -1]) <= LARGEST_ERROR) & ((every == 0).sum(axis=1) <= 1)]


def draw_fit(rng: np.random.Generator, n: int) -> tuple[Any, Any]:
    """x and y. The errors are orthogonal to both columns, which makes the drawn line the best."""
    x = np.sort(rng.choice(np.arange(-1, 7), n, replace=False))
    errors = _balanced(n)[_balanced(n) @ x == 0]
    require(len(errors), "no small errors are orthogonal to these x")
    w0, w1 = draw_weights(rng, 2)
    return x, w0 + w1 * x + rng.choice(errors)
