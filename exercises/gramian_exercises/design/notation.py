"""Sums, tables and the course's letters, as they are written by hand."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from gramian import tex

W, Y, P, E = (rf"\vec{{{letter}}}" for letter in "wype")
BEST = W + "^*"
ZERO = r"\vec{0}"
RISK = r"R_\text{sq}"
LINE = "$h(x) = w_0 + w_1 x$"


def factor(value: Any) -> str:
    """A number that can follow a sign, or be squared."""
    return f"({tex(value)})" if value < 0 else tex(value)


def row(values: Iterable[Any]) -> str:
    return f"({', '.join(map(tex, values))})"


def combination(weights: Iterable[Any], terms: Iterable[str]) -> str:
    """Such as 3 - x + 2 x^2, from (3, -1, 2) and ("", "x", "x^2")."""
    written = [
        f"{'-' if w < 0 else '+'} {'' if term and abs(w) == 1 else tex(abs(w))} {term}"
        for w, term in zip(weights, terms, strict=True)
        if w
    ]
    return " ".join(" ".join(written).removeprefix("+").split()) or "0"


def products(left: Iterable[Any], right: Iterable[Any]) -> str:
    """A dot product, term by term."""
    return " + ".join(rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(left, right, strict=True))


def squares(values: Iterable[Any]) -> str:
    return " + ".join(f"{factor(value)}^2" for value in values)


def model(terms: Sequence[str], *, intercept: bool = True) -> str:
    """Such as w_0 + w_1 a + w_2 b^2."""
    weighted = [f"w_{j} {term}" for j, term in enumerate(terms, 1)]
    return " + ".join(["w_0"] * intercept + weighted)


def table(columns: Mapping[str, Iterable[Any]]) -> str:
    cells = [[v if isinstance(v, str) else f"${tex(v)}$" for v in c] for c in columns.values()]
    rows = [list(columns), ["--:"] * len(columns), *zip(*cells, strict=True)]
    return "\n".join(f"| {' | '.join(line)} |" for line in rows)
