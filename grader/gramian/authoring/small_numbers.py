"""Draws of choices, and of numbers that are pleasant to work with by hand."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def pick(rng: np.random.Generator, options: Iterable[T]) -> T:
    """One of the options, as it is: `rng.choice` would turn it into a numpy value."""
    listed = list(options)
    return listed[rng.integers(len(listed))]


def nonzero(rng: np.random.Generator, largest: int, size: Any = None, smallest: int = 1) -> Any:
    """An integer of either sign, from `smallest` to `largest` in size, or an array of `size`."""
    return rng.integers(smallest, largest + 1, size) * rng.choice([-1, 1], size)


def distinct(rng: np.random.Generator, largest: int, count: int, smallest: int = 1) -> Any:
    """An array of `count` such integers, no two equal in size, so that a swap or a sign shows."""
    sizes = rng.choice(np.arange(smallest, largest + 1), count, replace=False)
    return sizes * rng.choice([-1, 1], count)
