"""Small numbers for work by hand, and that work written as LaTeX."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from gramian import tex


def nonzero(rng: np.random.Generator, high: int, size: Any = None, low: int = 1) -> Any:
    """Integers of either sign whose absolute values run from `low` to `high`."""
    return rng.integers(low, high + 1, size) * rng.choice([-1, 1], size)


def exact(value: float) -> str:
    """A rational number: as a decimal if that is short, and otherwise as a fraction."""
    ratio = Fraction(float(value)).limit_denominator(10**6)
    if 10**4 % ratio.denominator == 0:
        return tex(value, 10)
    return "-" * (ratio < 0) + rf"\frac{{{abs(ratio.numerator)}}}{{{ratio.denominator}}}"


def operand(value: float) -> str:
    """A number that can follow an operator or be squared."""
    return f"({exact(value)})" if value < 0 else exact(value)


def combination(*terms: tuple[float, str]) -> str:
    """A sum of coefficients times symbols, as a person would write it. A constant has no symbol."""
    written = ""
    for coefficient, symbol in terms:
        if coefficient:
            sign = (" - " if written else "-") if coefficient < 0 else " + " * bool(written)
            size = "" if symbol and abs(coefficient) == 1 else exact(abs(coefficient))
            written += f"{sign}{size}{symbol}"
    return written or "0"


def added(values: Iterable[float]) -> str:
    return " + ".join(map(exact, values)).replace("+ -", "- ")


def products(u: Iterable[float], v: Iterable[float]) -> str:
    """A dot product, term by term."""
    return " + ".join(f"({exact(a)})({exact(b)})" for a, b in zip(u, v, strict=True))


def listed(values: Iterable[float]) -> str:
    return f"({', '.join(map(exact, values))})"


def column(entries: Iterable[object]) -> str:
    """A column vector whose entries may be LaTeX."""
    return r"\begin{bmatrix} " + r" \\ ".join(map(str, entries)) + r" \end{bmatrix}"
