"""Reading an answer, which is separate from judging it. Any kind's reader can use what is here."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .calls import Answer
from .values import FIGURE, Plain, describe, is_blank

Array = NDArray[np.float64]
# A part's public description: a function under "reader", and that function's keyword arguments.
Form = Mapping[str, Any]

NEGLIGIBLE = 1e-6
# What word processors and keyboards put in the place of ASCII, beyond Unicode's own equivalents.
_SIGNS = {
    "-": "−–—‐‑‒",
    "'": "‘’‚‛",
    '"': "“”„‟«»",
    "*": "∗⁎",
    "/": "÷∕⁄",
    "×": "✕✖⨯",
    "·": "⋅∙•",
    ",": "、",
    "": "\u200b\u200c\u200d\u2060\ufeff\u00ad",
}
_USUAL = {ord(sign): usual for usual, signs in _SIGNS.items() for sign in signs}


class WrongFormError(Exception):
    """Raised on an answer of the wrong form. Its message follows the answer's name."""


def shape_in_words(shape: Sequence[int]) -> str:
    """A shape as students are told it, such as "a 2 × 3 matrix"."""
    if len(shape) == 1:
        return f"a vector with {shape[0]} entries"
    if len(shape) == 2:
        return f"a {shape[0]} × {shape[1]} matrix"
    return f"an array of shape {tuple(shape)}" if shape else "a single number"


def _numbers(value: Plain) -> Plain:
    """Nested lists of numbers, with [x] read as x: `[model.intercept_, model.coef_]` is meant."""
    if isinstance(value, list):
        entries = [entry if type(entry) is float else _numbers(entry) for entry in value]
        return entries[0] if len(entries) == 1 else entries
    if not isinstance(value, (float, bool)):
        raise ValueError
    return value


def as_array(value: Plain) -> Array | None:
    """The numbers in a value, without dimensions of size one; None if it holds anything else."""
    try:
        return None if isinstance(value, bool) else np.array(_numbers(value), dtype=float)
    except ValueError:
        return None


def squeezed(shape: Sequence[int]) -> tuple[int, ...]:
    """The shape without its dimensions of size one."""
    return tuple(n for n in shape if n != 1) if 1 in shape else tuple(shape)


def is_typed(value: float) -> bool:
    """Whether a number has few digits, as 1.6e-19 has and round-off never does."""
    return math.isclose(value, float(f"{value:.8g}"), rel_tol=1e-15)


def without_round_off(array: Array, beside: float = 0.0) -> Array:
    """The array with zero for entries that are round-off beside its largest, or `beside`."""
    entries = array.ravel().tolist()
    if not any(0 < abs(entry) < NEGLIGIBLE for entry in entries):
        return array
    top = max(beside, *(abs(entry) for entry in entries if math.isfinite(entry)))
    limit = max(1e-11 * min(top, 1), min(1e-15 * top, NEGLIGIBLE))

    def is_round_off(size: float) -> bool:
        return size < limit and not (size < 1e-18 * top and is_typed(size))

    return np.reshape(
        [0.0 if is_round_off(abs(entry)) else entry for entry in entries], array.shape
    )


def allowance(key: Array) -> float:
    """The miss that is always allowed: a millionth, unless that is over 1% of some entry."""
    sizes = [abs(entry) for entry in key.ravel().data]
    smallest = min([1.0, *filter(None, sizes)])
    if smallest >= 100 * NEGLIGIBLE:
        return NEGLIGIBLE
    return 0.0 if all(sizes) else float(10.0 ** (math.floor(math.log10(smallest)) - 3))


def is_close(
    given: Array | None, key: Array, tolerance: float, absolute: float | None = None
) -> bool:
    """Whether each entry is within `tolerance` of the key's, as a fraction, or within `absolute`.

    NaN never is. By default `absolute` follows the key's scale.
    """
    if absolute is None:
        key = without_round_off(key)
        absolute = allowance(key)
    if given is None or (given.shape != key.shape and given.squeeze().shape != key.squeeze().shape):
        return False
    # Most arrays are tiny or differ at once, and there a loop is ten times as fast as numpy.
    for entry, wanted in zip(given.ravel().data, key.ravel().data):  # noqa: B905 (it is slower)
        # The factor keeps a value exactly at the stated limit from failing on a rounding error.
        miss = abs(entry - wanted) / (1 + 1e-9)
        if not (miss <= tolerance * abs(wanted) or miss <= absolute):
            return False
    return True


def read_array(value: Plain, shape: Sequence[int]) -> Array:
    """The answer as an array of that shape. Raises WrongFormError if it is not one."""
    array, wanted = as_array(value), shape_in_words(shape)
    if array is None and isinstance(value, list):
        raise WrongFormError(f"should be {wanted}, but its entries are uneven or not all numbers")
    if array is None:
        raise WrongFormError(f"should be {wanted}, but it is {describe(value)}")
    if array.shape != squeezed(shape):
        raise WrongFormError(f"should be {wanted}, but it is {shape_in_words(array.shape)}")
    if not np.isfinite(array).all():
        raise WrongFormError("holds NaN or infinity")
    return array.reshape(shape)


def usual_signs(typed: str) -> str:
    """The text with the usual form of each letter, digit, space and sign, except superscripts."""
    if typed.isascii():
        return typed
    signs = (
        sign
        if "<super>" in unicodedata.decomposition(sign)
        else unicodedata.normalize("NFKC", sign)
        for sign in typed
    )
    return "".join(signs).translate(_USUAL)


def words(value: Plain) -> list[str]:
    """A text or a flat list, in capitals and cut at its punctuation. Anything else becomes "?"."""
    entries = value if isinstance(value, list) else [value]
    typed = usual_signs(" ".join("?" if isinstance(e, list | dict) else str(e) for e in entries))
    return re.findall(r"[^\s,;&()\[\]{}'\"]+", typed.upper())


def read_text(value: Plain) -> str:
    """The answer as text. Raises WrongFormError if it is anything else, or empty."""
    if not isinstance(value, str):
        raise WrongFormError(f"should be text in quotes, but it is {describe(value)}")
    if not value.strip():
        raise WrongFormError("is not answered yet")
    return value


def read_figure(value: Plain, needs_line: bool) -> tuple[Array, list[Array]]:
    """All the markers, and each unbroken line, as rows of x and y."""
    # `plt.plot` and `plt.subplots` return several handles to one figure.
    if isinstance(value, list) and value and all(entry == value[0] for entry in value):
        value = value[0] if describe(value[0]) == FIGURE else value
    try:
        _, *groups = value if describe(value) == FIGURE else []
        dots, strokes = ([np.array(p, dtype=float).reshape(-1, 2) for p in g] for g in groups)
    except (TypeError, ValueError):
        raise WrongFormError(
            f"should be a figure of numbers, but it is {describe(value)}"
        ) from None
    markers = np.concatenate([np.empty((0, 2)), *dots])
    if not len(markers := markers[np.isfinite(markers).all(axis=1)]):
        raise WrongFormError("shows no markers; take the scatter's figure before `plt.show()`")
    lines = []
    for points in strokes:
        gaps = np.flatnonzero(~np.isfinite(points).all(axis=1)).tolist()
        lines += [points[a + 1 : b] for a, b in pairwise([-1, *gaps, len(points)]) if b - a > 2]
    if needs_line and not lines:
        raise WrongFormError("shows no line")
    return markers, lines


def complaint(name: str, answer: Answer, form: Form) -> str | None:
    """What the public check has to say against an answer, if anything."""
    if is_blank(answer.value):
        return f"{name} is not answered yet."
    options = dict(form)
    try:
        if reader := options.pop("reader", None):
            is_tried = options.pop("probes", None) or "example" in form
            reader(answer if is_tried else answer.value, **options)
    except WrongFormError as error:
        return f"{name} {error}."
    return None
