"""A part with many right answers, judged by the conditions that they all meet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...answers.calls import Answer
from ...answers.forms import (
    Array,
    WrongFormError,
    allowance,
    read_array,
    squeezed,
    without_round_off,
)
from .. import labels
from ..marks import CORRECT, Mark, Mistake, Outcome
from ..part import AnswerSpec, Earlier, Sample
from ..scale import Key
from ..typeset import show, tex
from .numeric import Numeric

ROUNDING_ERROR = 1e-12
# A condition on a smaller quantity, or on a smaller entry among large ones, has a unit of its own.
SMALL, SMALL_ENTRY = 0.1, 1e-4


@dataclass(frozen=True, eq=False)
class Condition:
    """A demand that `measure(answer)` be close to `target`. `text` is its Markdown for feedback."""

    text: str
    measure: Callable[[Array], Any]
    target: Any

    def _measured(self, given: Array) -> Array:
        try:
            with np.errstate(all="ignore"):
                return np.asarray(self.measure(given.copy()), dtype=float)
        except (ArithmeticError, ValueError):
            return np.array(np.nan)

    def units(self, key: Array) -> Array:
        """The unit of each entry of the target: 1, or the quantity's size if far below 1."""
        if np.min(np.abs(self.target)) >= SMALL:
            return np.ones(np.shape(self.target))
        rng, step = np.random.default_rng(0), np.abs(key).max() or 1
        moved = [self._measured(key + step * rng.normal(size=key.shape)) for _ in range(2)]
        reach = max(np.abs(np.nan_to_num(value)).max(initial=0) for value in moved)
        target = np.abs(without_round_off(np.asarray(self.target, dtype=float), reach))
        size = target.max() or reach
        if 0 < size < SMALL and (target.any() or reach < SMALL * min(step, 1) / 10):
            return np.where(target > 0, target, size)
        return np.where((target > 0) & (target < SMALL_ENTRY), target, 1.0)

    def is_met(self, given: Array, tolerance: float, units: Any = 1.0) -> bool:
        measured, target = self._measured(given), np.asarray(self.target, dtype=float)
        if target.ndim and squeezed(measured.shape) != squeezed(target.shape):
            return False
        # With a fixed allowance, any tiny vector would pass as orthogonal to everything.
        unit = np.minimum(units, np.abs(given).max())
        allowed = tolerance * np.maximum(np.abs(target), unit) + ROUNDING_ERROR * unit
        return bool((np.abs(measured.ravel() - target.ravel()) <= allowed.ravel()).all())


@dataclass(frozen=True, eq=False)
class Property(Numeric):
    """Any array that meets `conditions`. `answer` is one such, and fixes the shape.

    Each mistake is a sample, and names every answer that fails exactly the conditions that it does.
    Otherwise as Numeric, so later parts can follow through from whichever answer a student gave.
    """

    conditions: Sequence[Condition]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.conditions:
            raise ValueError(f'"{self.name}" needs at least one condition')
        if self.absolute_tolerance is not None:
            raise ValueError(f'"{self.name}" is judged by conditions, so has no absolute tolerance')

    @cached_property
    def settled(self) -> Key:
        value = without_round_off(self.computed)
        return Key(value, allowance(value))

    @cached_property
    def _units(self) -> list[Array]:
        return [condition.units(self.key) for condition in self.conditions]

    @property
    def answer_spec(self) -> AnswerSpec:
        return AnswerSpec(
            shape=self.key.shape,
            labels=self._labels,
            tolerance=self.tolerance,
            is_scaled=any((units < 1).any() for units in self._units),
        )

    @property
    def digits(self) -> int:
        """Nearly all the digits, since a condition may magnify any rounding."""
        return 13

    def _unmet(self, given: Array) -> list[Condition]:
        pairs = zip(self.conditions, self._units, strict=True)
        return [c for c, units in pairs if not c.is_met(given, self.tolerance, units)]

    @cached_property
    def _signatures(self) -> dict[Mistake, list[Condition]]:
        shape = self.key.shape
        odd = [m for m, value in self.mistaken.items() if squeezed(value.shape) != squeezed(shape)]
        if odd:
            raise ValueError(f'on "{self.name}", "{odd[0].name}" must have the shape of the answer')
        return {m: self._unmet(value.reshape(shape)) for m, value in self.mistaken.items()}

    def _given(self, answer: Answer) -> Array:
        given = read_array(answer.value, self.key.shape)
        return labels.aligned(given.squeeze(), answer.labels, self._labels).reshape(given.shape)

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        try:
            given = self._given(answer)
        except labels.MislabelledError as error:
            return Mark(Outcome.WRONG, detail=str(error))
        unmet = self._unmet(given)
        if not unmet:
            return CORRECT
        for mistake, signature in self._signatures.items():
            # Zeros meet many a condition without any work, and must not earn a mistake's credit.
            if unmet == signature and (given.any() or not self.mistaken[mistake].any()):
                return Mark.of(mistake)
        return Mark(Outcome.WRONG)

    def samples(self) -> Iterator[Sample]:
        for condition in self.conditions:
            # Called bare, so that an author sees what a faulty measure raises.
            condition.measure(self.key.copy())
        if unmet := self._unmet(self.key):
            raise ValueError(f'the answer to "{self.name}" fails a condition: {unmet[0].text}')
        yield from super().samples()

    def compare(self, answer: Answer) -> dict[str, str]:
        compared = {"You gave": show(answer.value), "One right answer": f"${tex(self.key)}$"}
        try:
            unmet = self._unmet(self._given(answer))
        except (WrongFormError, labels.MislabelledError):
            return compared
        listed = "\n".join(f"- {condition.text}" for condition in unmet)
        return compared | ({"Not met": listed} if unmet else {})
