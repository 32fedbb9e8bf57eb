"""A part with many right answers, judged by the conditions that they all meet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...answers.calls import Answer
from ...answers.forms import Array, WrongFormError, read_array, shape_in_words, squeezed
from ..marks import CORRECT, Mark, Mistake, Outcome
from ..part import Earlier, Sample
from ..typeset import show, tex
from .numeric import Numeric

ROUNDING_ERROR = 1e-12


@dataclass(frozen=True, eq=False)
class Condition:
    """`measure(answer)` must be close to `target`. `text` says so, in Markdown, in feedback."""

    text: str
    measure: Callable[[Array], Any]
    target: Any

    def is_met(self, given: Array, tolerance: float) -> bool:
        try:
            with np.errstate(all="ignore"):
                measured = np.asarray(self.measure(given.copy()), dtype=float)
        except (ArithmeticError, ValueError):
            return False
        target = np.asarray(self.target, dtype=float)
        if target.ndim and squeezed(measured.shape) != squeezed(target.shape):
            return False
        # With a fixed allowance, any tiny vector would pass as orthogonal to everything.
        scale = np.maximum(np.abs(target), min(1.0, np.abs(given).max())).ravel()
        misses = np.abs(measured.ravel() - target.ravel())
        return bool((misses <= tolerance * scale + ROUNDING_ERROR).all())


@dataclass(frozen=True, eq=False)
class Property(Numeric):
    """`answer` is one right array, which fixes the shape. Any that meets `conditions` is right.

    Each mistake is a sample, and names every answer that fails exactly the conditions that it does.
    Otherwise as Numeric, so later parts can follow through from whichever answer a student gave.
    """

    conditions: Sequence[Condition]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.conditions:
            raise ValueError(f'"{self.name}" needs at least one condition')

    @property
    def instructions(self) -> str:
        return (
            f"*Set `{self.name}` to {shape_in_words(self.key.shape)}. Any answer that meets all "
            f"the requirements earns full marks. Each must hold to within {self.tolerance:g} times "
            "the larger of its required value and 1 (or your largest entry, if that is below 1), "
            "so write `1 / 3` rather than a rounded decimal.*"
        )

    @property
    def digits(self) -> int:
        """A condition may magnify any rounding."""
        return 13

    def _unmet(self, given: Array) -> list[Condition]:
        return [c for c in self.conditions if not c.is_met(given, self.tolerance)]

    @cached_property
    def _signatures(self) -> dict[Mistake, list[Condition]]:
        shape = self.key.shape
        if odd := [m for m, v in self.mistaken.items() if squeezed(v.shape) != squeezed(shape)]:
            raise ValueError(f'on "{self.name}", "{odd[0].name}" must have the shape of the answer')
        return {m: self._unmet(value.reshape(shape)) for m, value in self.mistaken.items()}

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        given = read_array(answer.value, self.key.shape)
        if not (unmet := self._unmet(given)):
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
            unmet = self._unmet(read_array(answer.value, self.key.shape))
        except WrongFormError:
            return compared
        listed = "\n".join(f"- {condition.text}" for condition in unmet)
        return compared | ({"Not met": listed} if unmet else {})
