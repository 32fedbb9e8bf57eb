"""Vectors of small integers that meet a linear condition.

`distinct`, `nonzero` and `pick` are here too, since instructors' copies of the first release's
modules import them from here. Anything new takes them from `gramian`.
"""

from functools import cache
from typing import Any

import numpy as np

from gramian import distinct, nonzero, pick, require
from gramian_reference import Array

__all__ = ["balanced", "distinct", "nonzero", "orthogonal_to", "pick"]


def orthogonal_to(rng: np.random.Generator, X: Array) -> Any:
    """A vector of small integers, not all zero, that is orthogonal to every column of X."""
    grid = np.indices([7] * len(X)).reshape(len(X), -1).T - 3
    found = grid[~(grid @ X).any(axis=1) & grid.any(axis=1)]
    require(len(found), "no small vector is orthogonal to the columns")
    return rng.choice(found)


@cache
def balanced(n: int, largest: int) -> Any:
    """As rows, all vectors of `n` integers up to `largest` in size that add up to 0."""
    free = np.indices([2 * largest + 1] * (n - 1)).reshape(n - 1, -1).T - largest
    every = np.column_stack([free, -free.sum(axis=1)])
    return every[abs(every[:, -1]) <= largest]
