"""Live Python objects, reduced to plain data of a bounded size."""

import hashlib
import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

# None, a bool, a float, a string, a list of these, or {"type": name} for anything else.
Plain = Any
# The labels along each axis of a Series or a DataFrame that is longer than one.
Labels = tuple[tuple[str, ...], ...]

BLANK = {"type": "ellipsis"}
FUNCTION = {"type": "function"}
TOO_LARGE = {"type": "too large"}
# A figure becomes [FIGURE, its sets of markers, its lines], each a list of [x, y].
FIGURE = "a figure"
# Its panel, whether it is a line, and its points.
Drawn = tuple[object, bool, Any]
PLACEHOLDER = "Write your answer here. It can use Markdown, and LaTeX such as $\\frac{1}{n}$."


class Bounds(NamedTuple):
    """The most entries and the deepest nesting that a plain value may have."""

    entries: int = 250_000
    depth: int = 8


BOUNDS = Bounds()
_TRUTHS = bool, np.bool_
_REALS = int, float, np.integer, np.floating
_COMPLEX = complex, np.complexfloating
_SEQUENCES: Any = list, tuple, range, deque, type({}.values())
_TABLES = pd.Series, pd.DataFrame
MOST_LABELS, LONGEST_LABEL = 10_000, 200


class _TooLargeError(Exception):
    pass


def plain(value: object, bounds: Bounds = BOUNDS) -> Plain:
    """A value's contents as plain data, so that nothing it claims about equality matters."""
    room = bounds.entries

    def spend(entries: int) -> None:
        nonlocal room
        room -= entries
        if room < 0:
            raise _TooLargeError

    def reduce(item: Any, depth: int) -> Plain:
        spend(1)
        if depth > bounds.depth:
            raise _TooLargeError
        library = type(item).__module__.partition(".")[0]
        if isinstance(item, np.ndarray) and item.dtype.kind in "iuf" and library == "numpy":
            spend(item.size or math.prod(max(n, 1) for n in item.shape))
            if depth + item.ndim > bounds.depth:
                raise _TooLargeError
            return item.astype(float, copy=False).tolist()
        if item is None:
            return None
        if isinstance(item, _TRUTHS):
            return bool(item)
        if isinstance(item, _REALS):
            return _number(item)
        if isinstance(item, _COMPLEX) and _is_real(item):
            return float(item.real)
        if isinstance(item, str):
            spend(len(item))
            return text(item)
        if isinstance(item, _SEQUENCES):
            return [reduce(entry, depth + 1) for entry in item]
        # Only letters can do without their order: a set of numbers is no vector.
        if isinstance(item, set | frozenset) and all(isinstance(entry, str) for entry in item):
            return sorted(reduce(entry, depth + 1) for entry in item)
        is_sparse = library == "scipy" and hasattr(item, "toarray")
        is_table = library == "pandas" and hasattr(item, "to_numpy")
        if isinstance(item, np.ndarray) or is_table or is_sparse:
            if math.prod(max(n, 1) for n in np.shape(item)) > room:
                raise _TooLargeError
            array = np.asarray(item.toarray() if is_sparse else item)
            if array.dtype.kind == "c" and _is_real(array):
                array = array.real
            return reduce(array if array.dtype.kind in "iuf" else array.tolist(), depth + 1)
        if library in ("fractions", "decimal", "sympy", "mpmath"):
            return reduce(item.tolist(), depth + 1) if hasattr(item, "tolist") else _number(item)
        if library in ("matplotlib", "seaborn"):
            return reduce(
                _figure(_matplotlib(item.figure if library == "seaborn" else item)), depth + 1
            )
        if library == "plotly":
            return reduce(_figure(_plotly(item)), depth + 1)
        if isinstance(item, dict) and list(item) == ["type"]:
            return {"type": text(item["type"], 80)}
        return FUNCTION if callable(item) else {"type": text(type(item).__name__, 80)}

    try:
        return reduce(value, 0)
    except _TooLargeError:
        return TOO_LARGE
    except Exception:
        return {"type": text(type(value).__name__, 80)}


def _is_real(value: Any) -> bool:
    """Whether the imaginary part is no more than round-off, as `np.roots` may leave."""
    return bool(np.all(np.abs(value.imag) <= 1e-12 * np.abs(value.real).max(initial=0)))


def _label(label: object) -> str:
    is_whole = isinstance(label, float) and label.is_integer()
    return text(f"{label:.0f}" if is_whole else label, LONGEST_LABEL)


def labels_of(value: object) -> Labels:
    """What `plain` leaves out of a Series or a DataFrame. Anything else has none."""

    try:
        if not isinstance(value, _TABLES) or sum(value.shape) > MOST_LABELS:
            return ()
        return tuple(tuple(map(_label, axis.tolist())) for axis in value.axes if len(axis) != 1)
    except Exception:
        return ()


def _figure(drawn: Iterable[Drawn]) -> list[Any]:
    """A figure as plain data, less any lines in panels without markers, such as a margin's."""
    listed = list(drawn)
    panels = {panel for panel, is_line, _ in listed if not is_line}
    markers = [points for _, is_line, points in listed if not is_line]
    lines = [points for panel, is_line, points in listed if is_line and panel in panels]
    return [FIGURE, markers, lines]


def _matplotlib(item: Any) -> Iterator[Drawn]:
    """What is drawn in a matplotlib figure, given it or any part of it, even once closed."""
    for axes in np.ravel(item.axes):
        limits, panel = np.array(axes.get_xlim()), axes.get_position(original=True).bounds
        for dots in axes.collections:
            if type(dots).__name__ == "PathCollection" and dots.get_visible():
                yield panel, False, np.ma.filled(dots.get_offsets().astype(float), np.nan)
        for line in (line for line in axes.lines if line.get_visible()):
            points = (line.get_transform() - axes.transData).transform(line.get_xydata())
            # An endless line reports only the stretch that is in view.
            if type(line).__name__.endswith("AxLine") and points[0, 0] != points[1, 0]:
                (x, y), (run, rise) = points[0], points[1] - points[0]
                points = np.column_stack([limits, y + (limits - x) * rise / run])
            if line.get_linestyle() != "None":
                yield panel, True, points
            elif str(line.get_marker()).strip().lower() not in ("none", ""):
                yield panel, False, points


def _plotly(figure: Any) -> Iterator[Drawn]:
    """What is drawn in a plotly figure."""
    for trace in figure.data:
        if trace.type in ("scatter", "scattergl") and trace.visible in (None, True):
            y = np.ravel(np.array(() if trace.y is None else trace.y, dtype=float))
            x = np.ravel(np.array(range(len(y)) if trace.x is None else trace.x, dtype=float))
            is_line = "lines" in (trace.mode or "lines")
            if is_line or "markers" in trace.mode:
                yield trace.xaxis or "x", is_line, np.column_stack([x[: len(y)], y[: len(x)]])
    for shape in figure.layout.shapes:
        if shape.type == "line" and shape.xref in (None, "x") and shape.yref in (None, "y"):
            yield "x", True, np.array([[shape.x0, shape.y0], [shape.x1, shape.y1]], dtype=float)


def _number(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf


def text(value: object, length: int | None = None) -> str:
    """A value as a string that can be stored and shown, which half a surrogate pair cannot."""
    return str(value)[:length].encode(errors="replace").decode()


def digest(value: object) -> str:
    """A fingerprint of a value's contents."""
    return hashlib.sha256(ascii(plain(value, Bounds(10**7))).encode()).hexdigest()[:16]


def is_blank(value: Plain) -> bool:
    """Whether the `...` or the placeholder of the handout is still there."""
    if isinstance(value, str):
        return value.strip() in ("...", PLACEHOLDER)
    if isinstance(value, list):
        return bool(value) and all(map(is_blank, value))
    return bool(value == BLANK)


def describe(value: Plain) -> str:
    """What kind of thing a plain value is, in words that can follow "it is"."""
    if isinstance(value, dict):
        return f"of type {value['type']}"
    if isinstance(value, list):
        return FIGURE if value[:1] == [FIGURE] else "a list"
    return {str: "text", float: "a number"}.get(type(value), str(value))
