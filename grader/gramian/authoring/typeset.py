"""Values as LaTeX and Markdown."""

import re
import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..answers.forms import as_array
from ..answers.values import Plain, describe, is_blank

SHOWN_ROWS = 20
SHOWN_COLUMNS = 8


def tex(value: Any, digits: int = 6) -> str:
    """LaTeX for a number, a column vector or a matrix. Long ones end in dots."""
    array = np.asarray(value, dtype=float)
    if array.ndim == 0:
        return _number(float(array), digits)
    table = array.reshape(len(array), -1)
    rows = [
        [_number(v, digits) for v in row] for row in table[:SHOWN_ROWS, :SHOWN_COLUMNS].tolist()
    ]
    if table.shape[1] > SHOWN_COLUMNS:
        rows = [[*row, r"\cdots"] for row in rows]
    if len(table) > SHOWN_ROWS:
        rows.append([r"\vdots"] * len(rows[0]))
    return r"\begin{bmatrix} " + r" \\ ".join(map(" & ".join, rows)) + r" \end{bmatrix}"


def _number(value: float, digits: int) -> str:
    whole = abs(value) < 1e12 and abs(value) >= 10**digits
    written = f"{value:.0f}" if whole else f"{0 if abs(value) < 1e-11 else value:.{digits}g}"
    mantissa, _, exponent = written.partition("e")
    if exponent:
        return rf"{mantissa} \times 10^{{{int(exponent)}}}"
    return written.replace("nan", r"\text{NaN}").replace("inf", r"\infty")


def verbatim(text: str) -> str:
    """Markdown that shows any text as it is."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def show(value: Plain) -> str:
    """Markdown for whatever a student gave."""
    array = as_array(value)
    if array is not None and array.size and array.ndim <= 2:
        return f"${tex(array)}$"
    if is_blank(value):
        return "Nothing."
    if isinstance(value, dict):
        return verbatim(f"something {describe(value)}")
    brief = reprlib.Repr()
    brief.maxstring, brief.maxlevel = 200, 3
    return verbatim(brief.repr(value))


def table(columns: "dict[str, pd.Series[Any]] | pd.DataFrame") -> str:
    """A Markdown table of the first rows, with each column to its own number of decimals."""
    headings, cells, length = [], [], 0
    for heading, column in columns.items():
        values, length = column.tolist()[:SHOWN_ROWS], len(column)
        if all(isinstance(value, float) for value in values):
            places = max(len(f"{v:.6f}".rstrip("0").partition(".")[2]) for v in values)
            values = [f"{value:.{places}f}" for value in values]
        headings.append(str(heading))
        cells.append([re.sub(r"([\\|*_`<\[$])", r"\\\1", str(value)) for value in values])
    rows = [headings, ["--:"] * len(headings), *zip(*cells, strict=True)]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return lines + (f"\n\nThe first {SHOWN_ROWS} of {length} rows." if length > SHOWN_ROWS else "")


def data_in_view(given: Mapping[str, Any]) -> str:
    """Tables of a problem's data frames, and of its series side by side."""
    tables = []
    columns: dict[int, dict[str, pd.Series[Any]]] = {}
    for name, value in given.items():
        if isinstance(value, pd.DataFrame):
            tables.append(f"`{name}`:\n\n{table(value)}")
        elif isinstance(value, pd.Series):
            heading = f"`{name}`: {value.name}" if value.name else f"`{name}`"
            columns.setdefault(len(value), {})[heading] = value
    return "\n\n".join([*tables, *map(table, columns.values())])
