"""Drawing numbers that are pleasant by hand, and writing them with the right signs."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from gramian import require, tex
from gramian_reference import Array

T = TypeVar("T")


def pick(rng: np.random.Generator, options: Iterable[T]) -> T:
    listed = list(options)
    return listed[rng.integers(len(listed))]


def nonzero(rng: np.random.Generator, largest: int, size: Any = None, smallest: int = 1) -> Any:
    """Integers of either sign, from `smallest` to `largest` in size."""
    return rng.integers(smallest, largest + 1, size) * rng.choice([-1, 1], size)


def distinct(rng: np.random.Generator, largest: int, count: int, smallest: int = 1) -> Any:
    """The same, with no two of equal size."""
    sizes = rng.choice(np.arange(smallest, largest + 1), count, replace=False)
    return sizes * rng.choice([-1, 1], count)


def orthogonal_to(rng: np.random.Generator, X: Array) -> Any:
    """A vector of small integers, not all zero, that is orthogonal to every column of X."""
    grid = np.indices([7] * len(X)).reshape(len(X), -1).T - 3
    found = grid[~(grid @ X).any(axis=1) & grid.any(axis=1)]
    require(len(found), "no small vector is orthogonal to the columns")
    return rng.choice(found)


def ratio(numerator: float, denominator: float = 1) -> str:
    """LaTeX for a simple fraction, in lowest terms."""
    top, bottom = Fraction(numerator / denominator).limit_denominator(10**5).as_integer_ratio()
    sign = "-" if top < 0 else ""
    return str(top) if bottom == 1 else rf"{sign}\frac{{{abs(top)}}}{{{bottom}}}"


def factor(value: float) -> str:
    """LaTeX for a number that follows an operator."""
    return f"({tex(value)})" if value < 0 else tex(value)


def row(values: Iterable[float]) -> str:
    """LaTeX for a vector within a line of text."""
    return rf"({', '.join(tex(value) for value in values)})"


def combination(weights: Iterable[float], symbols: Sequence[str]) -> str:
    """LaTeX for a weighted sum. An empty symbol makes a constant term."""
    terms = [
        f"{'-' if w < 0 else '+'} {'' if abs(w) == 1 and symbol else tex(abs(w))} {symbol}"
        for w, symbol in zip(weights, symbols, strict=True)
        if w
    ]
    return " ".join(" ".join(terms).removeprefix("+").split()) or "0"
