"""Numbers, sums and tables, in LaTeX as a person would write them."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import isclose
from typing import Any

from gramian import fill, tex


def ratio(numerator: float, denominator: float = 1) -> str:
    """A simple fraction, in lowest terms."""
    top, bottom = Fraction(numerator / denominator).limit_denominator(10**5).as_integer_ratio()
    sign = "-" if top < 0 else ""
    if bottom == 1:
        return str(top)
    return fill(r"<sign>\frac{<top>}{<bottom>}", sign=sign, top=abs(top), bottom=bottom)


def exact(value: float) -> str:
    """A short decimal, or else a simple fraction. A number that is neither is rounded."""
    if isclose(value, round(value, 4), rel_tol=1e-12, abs_tol=1e-12):
        return tex(round(value, 4), 10)
    simple = Fraction(float(value)).limit_denominator(1000)
    return ratio(value) if isclose(value, simple, rel_tol=1e-12) else tex(value)


def factor(value: float) -> str:
    """A number that can follow an operator, or be squared."""
    return f"({exact(value)})" if value < 0 else exact(value)


def row(values: Iterable[float]) -> str:
    """A vector within a line of text."""
    entries = list(values)
    round_off = 1e-11 * min(max(map(abs, entries), default=0), 1)
    return f"({', '.join(tex(0 if abs(entry) < round_off else entry) for entry in entries)})"


def column(entries: Iterable[object]) -> str:
    """A column vector whose entries may be LaTeX."""
    return r"\begin{bmatrix} " + r" \\ ".join(map(str, entries)) + r" \end{bmatrix}"


def combination(weights: Iterable[float], symbols: Iterable[str]) -> str:
    """Such as 3 - x + 2 x^2, from (3, -1, 2) and ("", "x", "x^2")."""
    terms = [
        f"{'-' if w < 0 else '+'} {'' if abs(w) == 1 and symbol else exact(abs(w))} {symbol}"
        for w, symbol in zip(weights, symbols, strict=True)
        if w
    ]
    return " ".join(" ".join(terms).removeprefix("+").split()) or "0"


def added(values: Iterable[float]) -> str:
    """A sum that shows every term, zeros too."""
    return " + ".join(map(exact, values)).replace("+ -", "- ")


def products(left: Iterable[float], right: Iterable[float]) -> str:
    """A dot product, term by term."""
    return " + ".join(
        fill(r"<a> \cdot <b>", a=factor(a), b=factor(b)) for a, b in zip(left, right, strict=True)
    )


def squares(values: Iterable[float]) -> str:
    """A sum of squares, term by term."""
    return " + ".join(fill("<value>^2", value=factor(value)) for value in values)


def table(columns: Mapping[str, Iterable[Any]]) -> str:
    """A Markdown table, from its headings and the numbers or Markdown under each."""
    cells = [[v if isinstance(v, str) else fill("$<v>$", v=v) for v in c] for c in columns.values()]
    rows = [list(columns), ["--:"] * len(columns), *zip(*cells, strict=True)]
    return "\n".join(f"| {' | '.join(line)} |" for line in rows)
