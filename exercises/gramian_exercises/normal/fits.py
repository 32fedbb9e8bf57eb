"""Whole-number data whose best line, and so whose errors, are whole numbers too."""

from typing import Any

import numpy as np

from gramian import distinct, require
from gramian_exercises.small_numbers import balanced

LARGEST_ERROR = 6


def draw_fit(rng: np.random.Generator, n: int) -> tuple[Any, Any]:
    """x and y. The errors are orthogonal to both columns, which makes the drawn line the best."""
    x = np.sort(rng.choice(np.arange(-1, 7), n, replace=False))
    errors = balanced(n, LARGEST_ERROR)
    errors = errors[errors @ x == 0]
    errors = errors[(errors == 0).sum(axis=1) <= 1]
    require(len(errors), "no small errors are orthogonal to these x")
    w0, w1 = distinct(rng, 6, 2)
    return x, w0 + w1 * x + rng.choice(errors)
