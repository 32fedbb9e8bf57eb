"""Drawing numbers that are pleasant by hand."""

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

import numpy as np

from gramian import require
from gramian_reference import Array

T = TypeVar("T")


def pick(rng: np.random.Generator, options: Iterable[T]) -> T:
    listed = list(options)
    return listed[rng.integers(len(listed))]


def nonzero(rng: np.random.Generator, largest: int, size: Any = None, smallest: int = 1) -> Any:
    """Integers of either sign, from `smallest` to `largest` in size."""
    return rng.integers(smallest, largest + 1, size) * rng.choice([-1, 1], size)


def distinct(rng: np.random.Generator, largest: int, count: int, smallest: int = 1) -> Any:
    """The same, with no two of equal size, so that neither a swap nor a sign goes unnoticed."""
    sizes = rng.choice(np.arange(smallest, largest + 1), count, replace=False)
    return sizes * rng.choice([-1, 1], count)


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
