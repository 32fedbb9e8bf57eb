"""Whether exact work from what a question shows leads to its keys."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..answers.calls import Answer
from ..answers.forms import Array
from ..authoring.exercise import Exercise, Problem, require
from ..authoring.givens import arrays_in, with_numbers
from ..authoring.kinds.numeric import Numeric
from ..authoring.typeset import Typeset, as_read, is_cut_off
from .frozen import thaw

ADVICE = "round it before the key is computed, or show more digits with tex(value, digits)"


def _numbers(arrays: Iterable[Array]) -> set[float]:
    return {entry for array in arrays for entry in array.ravel().tolist()}


def _differ(exact: float, shown: float) -> bool:
    return math.isfinite(exact) and not math.isclose(exact, shown, rel_tol=1e-12)


def _rounded_by_tex(typeset: Sequence[Typeset], text: str) -> dict[float, float]:
    """Numbers that the text shows only rounded, each with what it shows."""
    written = set(re.findall(r"\d+(?:\.\d+)?", text))
    shown = [
        call
        for call in typeset
        if (call.text in text if "\\" in call.text else call.text.removeprefix("-") in written)
    ]
    pairs = {(v, as_read(v, call.digits)) for call in shown for v in call.value.ravel().tolist()}
    rounded = {exact: read for exact, read in sorted(pairs) if _differ(exact, read)}
    exactly = {read for exact, read in pairs if not _differ(exact, read)} if rounded else ()
    return {v: read for v, read in rounded.items() if v not in exactly and read not in exactly}


def _rounded_by_format(drawn: set[float], text: str) -> dict[float, float]:
    """The same for unrounded givens that the text shows in another way, as `{x:.2f}` does."""
    written = set(re.findall(r"\d+\.\d+", text))
    if not written:
        return {}
    numbers = set(map(float, written))
    places = sorted({len(number.partition(".")[2]) for number in written})
    long = [v for v in drawn if v % 1 and abs(v) not in numbers and _differ(v, as_read(v))]
    pairs = ((value, round(value, place)) for place in places for value in long)
    return {value: read for value, read in pairs if abs(read) in numbers and read not in drawn}


def verify_shown(
    exercise: Exercise, givens: str, problem: Problem, typeset: Sequence[Typeset]
) -> None:
    """Raise RedrawError if the story or a prompt rounds or cuts off a value, and that matters."""
    parts = [part for part in problem.parts if isinstance(part, Numeric)]
    if not parts:
        return
    text = "\n".join([problem.story, *(part.prompt for part in problem.parts)])
    drawn = _numbers(parts[0].posed_from.arrays if parts[0].posed_from else ())
    by_tex, by_format = _rounded_by_tex(typeset, text), _rounded_by_format(drawn, text)
    cut_off = [call.value for call in typeset if is_cut_off(call.value) and call.text in text]
    if not (by_tex or by_format or cut_off):
        return
    data = _numbers(arrays_in(problem.given))
    require(
        _numbers(cut_off) <= data | {0, 1},
        "the question shows only the start of a long array; put the array in `given` too",
    )
    rounded = {value: read for value, read in by_format.items() if value not in data} | by_tex
    # What the pose worked out cannot be replaced, to see whether its rounding matters.
    for value in rounded.keys() - drawn - data - set(map(abs, drawn)):
        require(False, f"the question shows {value!r} as {rounded[value]!r}; {ADVICE}")
    if rounded:
        _require_same_keys(exercise, givens, parts, rounded)


def _require_same_keys(
    exercise: Exercise, givens: str, parts: Sequence[Numeric], rounded: dict[float, float]
) -> None:
    def as_shown(value: Any) -> Any:
        if isinstance(value, pd.Series):
            return value.replace(rounded | {-exact: -read for exact, read in rounded.items()})
        entries = np.ravel(value).tolist()
        read = [rounded.get(v, -rounded[-v] if -v in rounded else v) for v in entries]
        return np.reshape(read, value.shape) if isinstance(value, np.ndarray) else read[0]

    exact, read = next(iter(rounded.items()))
    shown = f"the question shows {exact!r} as {read!r}"
    try:
        worked = exercise.pose(**with_numbers(thaw(givens), as_shown)).parts
        keys = {part.name: part.computed for part in worked if isinstance(part, Numeric)}
    except Exception:
        keys = {}
    for part in parts:
        is_right = part.name in keys and part.mark(Answer(keys[part.name].tolist()), {}).credit == 1
        require(is_right, f'{shown}, and exact work from that misses "{part.name}"; {ADVICE}')
