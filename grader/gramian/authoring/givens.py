"""The givens behind a key, and the same givens changed a little."""

import math
import pickle
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..answers.forms import Array

# Enough to change every rounding error, and too little to change anything else.
NUDGE = 4e-15
NUDGES = 16
_HAS_DTYPE = np.ndarray, np.generic, pd.Series


def arrays_in(value: Any) -> Iterator[Array]:
    """Every number, vector and matrix of numbers in a value. A table's columns count too."""
    if _is_numeric(value):
        yield np.asarray(value, dtype=float)
    elif isinstance(value, dict | pd.DataFrame):
        for _, entry in value.items():
            yield from arrays_in(entry)
    elif isinstance(value, list | tuple):
        for entry in value:
            yield from arrays_in(entry)


def _is_numeric(value: Any) -> bool:
    """Whether the value is a number, or a vector or matrix of nothing but numbers."""
    if isinstance(value, _HAS_DTYPE):
        return isinstance(value.dtype, np.dtype) and value.dtype.kind in "iuf"
    if isinstance(value, list | tuple):
        if value and isinstance(value[0], list | tuple):
            is_even = all(
                type(row) is type(value[0]) and len(row) == len(value[0]) for row in value
            )
            return is_even and all(type(entry) in (int, float) for row in value for entry in row)
        return all(type(entry) in (int, float) for entry in value)
    return type(value) is float or (type(value) is int and abs(value) < 1e300)


def with_numbers(value: Any, change: Callable[[Any], Any]) -> Any:
    """A copy, with `change` applied to each number and to each array or column of numbers."""
    if isinstance(value, dict):
        return {name: with_numbers(entry, change) for name, entry in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(with_numbers(entry, change) for entry in value)
    if isinstance(value, pd.DataFrame):
        return value.apply(lambda column: with_numbers(column, change))
    if isinstance(value, _HAS_DTYPE):
        return change(value) if value.dtype.kind in "iuf" else value.copy()
    return change(value) if type(value) in (int, float) else value


def copied(values: Mapping[str, Any]) -> dict[str, Any]:
    """A deep copy, several times as fast as `copy.deepcopy`."""
    return dict(pickle.loads(pickle.dumps(values)))


class Givens:
    """The arguments of some `work`, such as a pose, which can be done again on nudged copies."""

    def __init__(self, work: Callable[..., Any], values: Mapping[str, Any]) -> None:
        self._work, self._values = work, values
        self._results: dict[tuple[str, int], Any] = {}

    @cached_property
    def arrays(self) -> list[Array]:
        """Every number, vector and matrix among the givens."""
        return [array for value in self._values.values() for array in arrays_in(value)]

    @cached_property
    def sizes(self) -> list[float]:
        """The largest entry of each array that has one other than zero."""
        finite = (filter(math.isfinite, array.ravel().tolist()) for array in self.arrays)
        largest = (max(map(abs, entries), default=0.0) for entries in finite)
        return [size for size in largest if size]

    def nudged(self, read: Callable[[Any], Array]) -> Iterator[Iterator[Array]]:
        """For each given in turn: what is `read` from the work as its last digits are changed."""
        for name, value in self._values.items():
            if any(True for _ in arrays_in(value)):
                yield self._readings(name, read)

    def _readings(self, name: str, read: Callable[[Any], Array]) -> Iterator[Array]:
        """What is `read` from the work after each nudge of one given."""
        # A count or an index cannot be nudged, and the work may say so with any exception.
        with suppress(Exception):
            for number in range(NUDGES):
                if (name, number) not in self._results:
                    self._results[name, number] = self._with_nudge(name, number)
                yield read(self._results[name, number])

    def _with_nudge(self, name: str, number: int) -> Any:
        """The work's result after a change in the last digits of one given, seeded by `number`."""
        rng, values = np.random.default_rng(number), copied(self._values)

        def nudge(value: Any) -> Any:
            return value * (1 + NUDGE * rng.random(np.shape(value) or None))

        return self._work(**values | {name: with_numbers(values[name], nudge)})
