"""Values as LaTeX and Markdown."""

import re
import reprlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..answers.forms import Array, as_array, without_round_off
from ..answers.values import Plain, describe, is_blank
from ..errors import suggest

SHOWN_ROWS = 20
SHOWN_COLUMNS = 8
_PLACE = re.compile(r"<([^\W\d]\w*)>")


class Typeset(NamedTuple):
    """A record of one call of `tex`: the value, its digits and the LaTeX that was written."""

    value: Array
    digits: int
    text: str


_RECORD: ContextVar[list[Typeset] | None] = ContextVar("typeset", default=None)


@contextmanager
def recording() -> Iterator[list[Typeset]]:
    """A list that collects a record of each call of `tex` in the `with` block."""
    record: list[Typeset] = []
    token = _RECORD.set(record)
    try:
        yield record
    finally:
        _RECORD.reset(token)


def tex(value: Any, digits: int = 6) -> str:
    """LaTeX for a number, a column vector or a matrix. Long ones end in dots.

    An entry that is round-off beside the largest is written as 0.
    """
    array = np.array(value, dtype=float)
    array = without_round_off(array) if array.ndim else array
    text = as_it_is(array, digits)
    record = _RECORD.get()
    if record is not None:
        record.append(Typeset(array, digits, text))
    return text


def fill(text: str, /, **values: object) -> str:
    """The text with a value in place of each name in angle brackets, such as `<n>`.

    A string goes in as it is, and a number, a vector or a matrix as `tex` writes it.
    """

    def written(place: re.Match[str]) -> str:
        name = place[1]
        if name not in values:
            raise ValueError(
                f"the text has <{name}>, but no value is given for it "
                f"(if these are signs, write < {name} > with spaces){suggest(name, values)}"
            )
        value = values[name]
        return str(value) if isinstance(value, str | Integral) else tex(value)

    return _PLACE.sub(written, text)


def is_cut_off(array: Array) -> bool:
    """Whether the array has more rows or columns than `tex` shows."""
    return bool(array.ndim) and (len(array) > SHOWN_ROWS or array.size > len(array) * SHOWN_COLUMNS)


def as_read(value: float, digits: int = 6) -> float:
    """The number that a reader takes from `tex`."""
    return float(_decimal(value, digits))


def is_shown_whole(array: Array) -> bool:
    """Whether `tex` neither rounds it nor cuts it off."""
    return not is_cut_off(array) and all(as_read(v) == v for v in array.ravel().tolist())


def as_it_is(array: Array, digits: int = 6) -> str:
    """The LaTeX of an array, as from `tex`, but with no entry taken for round-off."""
    if not array.size:
        return r"\begin{bmatrix} \, \end{bmatrix}"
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


def _decimal(value: float, digits: int) -> str:
    """A number to that many significant digits, or to all those before its point."""
    whole = abs(value) < 1e12 and abs(value) >= 10**digits
    return f"{value:.0f}" if whole else f"{value:.{digits}g}" if value else "0"


def _number(value: float, digits: int) -> str:
    """The LaTeX of one number."""
    written = _decimal(value, digits)
    mantissa, _, exponent = written.partition("e")
    if exponent:
        return rf"{mantissa} \times 10^{{{int(exponent)}}}"
    return written.replace("nan", r"\text{NaN}").replace("inf", r"\infty")


def verbatim(text: str) -> str:
    """Markdown that shows any text as it is."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


class _Brief(reprlib.Repr):
    """Writes a plain value briefly, much as the student would have typed it."""

    def repr_dict(self, x: dict[str, str], level: int) -> str:
        return "..." if is_blank(x) else f"<{x['type']}>"


def show(value: Plain) -> str:
    """Markdown for whatever a student gave."""
    array = as_array(value)
    if array is not None and array.size and array.ndim <= 2:
        return f"${tex(array)}$"
    if is_blank(value):
        return "Nothing."
    if isinstance(value, dict):
        return verbatim(f"something {describe(value)}")
    brief = _Brief()
    brief.maxstring, brief.maxlevel = 200, 3
    return verbatim(brief.repr(value))


def _column(values: list[float]) -> list[str]:
    """A table's cells, all with the decimals that the longest needs, so that none is rounded."""
    kept = without_round_off(np.array(values)).tolist()
    written = [f"{value:.12g}" for value in kept]
    if any("e" in text for text in written):
        return written
    places = max((len(text.partition(".")[2]) for text in written), default=0)
    return [f"{value:.{places}f}" for value in kept]


def table(columns: "dict[str, pd.Series[Any]] | pd.DataFrame") -> str:
    """A Markdown table of the first rows, with each column to its own number of decimals."""
    headings, cells, length = [], [], 0
    for heading, column in columns.items():
        values, length = column.iloc[:SHOWN_ROWS].tolist(), len(column)
        if all(isinstance(value, float) for value in values):
            values = _column(values)
        elif column.dtype.kind == "M":
            values = column.iloc[:SHOWN_ROWS].astype(str).tolist()
        headings.append(str(heading))
        lines = (str(value).replace("\n", " ") for value in values)
        cells.append([re.sub(r"([\\|*_`<\[$])", r"\\\1", line) for line in lines])
    rows = [headings, ["--:"] * len(headings), *zip(*cells, strict=True)]
    text = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return text + (f"\n\nThe first {SHOWN_ROWS} of {length} rows." if length > SHOWN_ROWS else "")


def _with_labels(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with its rows' labels as its first columns, unless they are only row numbers."""
    if frame.index.name is None and frame.index.dtype.kind in "iu":
        return frame
    names = [" " if name is None else name for name in frame.index.names]
    return frame.reset_index(names=names, allow_duplicates=True)


def data_in_view(given: Mapping[str, Any]) -> str:
    """Tables of a problem's data frames, and of its series side by side."""
    tables = []
    columns: dict[int, dict[str, pd.Series[Any]]] = {}
    for name, value in given.items():
        if isinstance(value, pd.DataFrame):
            tables.append(f"`{name}`:\n\n{table(_with_labels(value))}")
        elif isinstance(value, pd.Series):
            heading = f"`{name}`: {value.name}" if value.name else f"`{name}`"
            columns.setdefault(len(value), {})[heading] = value
    return "\n\n".join([*tables, *map(table, columns.values())])
