"""A part whose answer is text, a list, a set, a tuple, a dict, a Series or a DataFrame."""

import copy
import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from ...answers.calls import Answer
from ...answers.probes import Header
from ...answers.snapshots import Snapshot, kind, restore
from ..code import literal, standalone
from ..comparing import CONTAINERS, shown
from ..marks import Mark, Outcome
from ..part import AnswerSpec, Attempt, Earlier
from ..typeset import verbatim
from .inspected import Basis, Inspected, attempts_before
from .numeric import argument, bases, followed, numeric_parts
from .probed import names_of

# The heading of feedback under which the first difference from the key is told.
DIFFERENCE = "Where it differs"


@dataclass(frozen=True, eq=False)
class Worked(Inspected):
    """A part whose rules can be functions of the problem's data and of its earlier parts."""

    def made(self, rule: Any, basis: Basis) -> Any:
        if not inspect.isfunction(rule):
            return rule
        # Copies, since it is usual to change a table in place.
        return rule(*(copy.deepcopy(argument(self, name, basis)) for name in self.takes(rule)))

    def basis(self, earlier: Earlier) -> Basis:
        if not inspect.isfunction(self.answer):
            return {}
        typed, _, _ = bases(numeric_parts(self, self.takes(self.answer)), earlier)
        return {**typed, **attempts_before(self, self.answer, earlier)}

    @property
    def answer_spec(self) -> AnswerSpec:
        builds_on = followed(self, self.answer) if inspect.isfunction(self.answer) else ()
        return super().answer_spec._replace(builds_on=builds_on)


@dataclass(frozen=True, eq=False)
class Value(Worked):
    """Data of any plain type. `answer` and each mistake are a value, or a function that gives one.

    Such a function names its arguments after the problem's data and its earlier parts, which are
    followed through. `solutions` are functions too, and the first goes into solution notebooks.
    """

    is_followed: ClassVar[bool] = True

    @cached_property
    def calls(self) -> Sequence[str]:
        header = Header([self.name], [self.name], [self.name]).source
        return [header] if self.match == "labels" else [header, self.probe_of("", "answer")]

    @property
    def verb(self) -> str:
        return "be"

    def held(self, answer: Answer) -> Snapshot:
        """The variable as the student left it."""
        return names_of(answer.calls).get(self.name, {"kind": "blank"})

    def results(self, answer: Answer) -> list[Snapshot]:
        return [self.held(answer)] if self.match == "labels" else super().results(answer)

    def attempt_in(self, answer: Answer, mark: Mark) -> Any:
        """It is serious if it is a named mistake, or of the key's kind and half its length."""
        try:
            value = restore(self.held(answer))
        except ValueError:
            # It was too large to keep, but what a named mistake gives is known.
            rules = [rule for mistake, rule in self.mistakes.items() if mistake == mark.mistake]
            return self.made(rules[0], {}) if rules else None
        if mark.outcome is not Outcome.WRONG:
            return value if mark.mistake or mark.outcome is Outcome.FOLLOWS else None
        is_collection = kind(self.keys[0]) in CONTAINERS
        return None if is_collection and 2 * len(value) < len(self.key) else value

    def _cell(self, rule: Any) -> str:
        code = self.cell_of(rule) if inspect.isfunction(rule) else None
        return code or f"{self.name} = {literal(self.made(rule, {}))}"

    def attempts(self) -> Iterator[Attempt]:
        for route in self.solutions:
            yield Attempt(standalone(self.cell_of(route), self.name))
        if not self.solutions:
            yield Attempt(self._cell(self.answer))
        for mistake, rule in self.mistakes.items():
            yield Attempt(self._cell(rule), mistake)

    def compare(self, answer: Answer) -> dict[str, str]:
        found = {"You gave": shown(self.held(answer)), "Expected": shown(self.held(self.right))}
        miss = self.first_miss(self.results(answer), self.keys)
        if miss and kind(self.held(answer)) != "blank":
            found[DIFFERENCE] = verbatim(miss[1])
        return found
