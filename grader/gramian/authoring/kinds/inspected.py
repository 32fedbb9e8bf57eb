"""What the kinds share that are judged on snapshots, which probes take of one variable."""

import copy
import json
import random
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, get_args

import numpy as np
import pandas as pd

from ...answers.calls import Answer
from ...answers.forms import Form, WrongFormError
from ...answers.probes import RECORD, probe
from ...answers.snapshots import Snapshot, kind
from ...answers.values import TOO_LARGE
from .. import accuracy
from ..code import as_definition
from ..comparing import NOUNS, described, difference, is_zeros
from ..marks import CORRECT, WRONG, Mark, Mistake, Outcome
from ..part import AnswerSpec, Earlier, Part, Sample
from .probed import result_of

Match = Literal["labels", "order", "labels and order", "any order"]
# The values that a student may have worked from, in place of the keys of earlier parts.
Basis = Mapping[str, Any]
# For a key of each kind, the other kinds that can agree with it.
STAND_INS = {
    "sequence": ["series", "table", "set"],
    "series": ["sequence"],
    "set": ["sequence"],
    "number": ["truth"],
    "truth": ["number"],
    "type": ["text"],
}


def arranged(value: Any, match: str) -> Any:
    """The value with labels and an order that, taken as they are, compare as `match` says."""
    if match == "labels":
        return value
    if isinstance(value, pd.DataFrame) and match == "any order":
        value = value.sort_values(
            sorted(value.columns, key=str),
            key=lambda c: c.astype(float).round(9) if c.dtype.kind in "iuf" else c.astype(str),
        )
    elif match == "any order" and pd.api.types.is_list_like(value) and not isinstance(value, dict):
        value = sorted(value, key=lambda v: (0, v) if pd.api.types.is_number(v) else (1, str(v)))
    if isinstance(value, pd.DataFrame | pd.Series):
        places = pd.Index(list(enumerate(value.index)), tupleize_cols=False)
        value = value.set_axis(places if match == "labels and order" else range(len(value)))
    return value


def read_kind(answer: Answer, kinds: list[str], wanted: str, nouns: dict[str, str]) -> None:
    """Raise unless the last of the public probes runs, and gives one of these kinds of value."""
    tried = answer.calls[min(1, len(answer.calls) - 1)]
    if tried.fault:
        raise WrongFormError(f"could not be tried. {tried.fault.message}")
    result = json.loads(tried.value)
    found = kind(next(iter(result.values())) if isinstance(result, dict) else dict(result)[0])
    if found not in kinds:
        raise WrongFormError(f"should {wanted}, and not {nouns[found]}")


@dataclass(frozen=True, eq=False)
class Inspected(Part):
    """A part whose `answer`, `mistakes` and `solutions` are probed just as a student's is.

    `match` says how the rows of a Series or a table, and the entries of a list, are paired up.
    """

    answer: Any
    _: KW_ONLY
    mistakes: Mapping[Mistake, Any] = field(default_factory=dict)
    solutions: Sequence[Any] = ()
    match: Match = "labels"
    tolerance: float = 1e-6
    absolute_tolerance: float = 1e-9
    # Whether `attempt_in` can give anything.
    is_followed: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        accuracy.check_tolerance(self.tolerance, self.absolute_tolerance)
        if self.match not in get_args(Match):
            raise ValueError(f'the match of "{self.name}" is one of {get_args(Match)}')

    @abstractmethod
    def made(self, rule: Any, basis: Basis) -> Any:
        """What a notebook's variable holds, if it is worked out as the rule says."""

    @abstractmethod
    def basis(self, earlier: Earlier) -> Basis:
        """The student's own earlier answers, where the key takes one that is not right."""

    @cached_property
    def key(self) -> Any:
        return self.made(self.answer, {})

    def attempt_in(self, answer: Answer, mark: Mark) -> Any:
        """A wrong answer as a live value, if later parts are followed through from it."""
        return None

    def probe_of(self, steps: str, result: str) -> str:
        """Source that records a result, where `answer` is the student's and `np` and `pd` ours."""
        lines = ["import numpy as np, pandas as pd", steps]
        if self.match != "labels":
            lines.append(as_definition(arranged, "arranged") or "")
            result = f"arranged({result}, {self.match!r})"
        source = "\n".join([*lines, f"record(0, {result})"])
        return f"exec({source!r}, {{'record': {RECORD}, 'answer': {self.name}}})"

    def seen(self, value: Any) -> Answer:
        """The answer of a notebook whose variable holds this."""
        # Probes seed these, which would hide an author's use of them in a draw.
        states = np.random.get_state(), random.getstate()
        try:
            return probe({self.name: value}, self.calls)
        finally:
            np.random.set_state(states[0])
            random.setstate(states[1])

    def results(self, answer: Answer) -> list[Snapshot]:
        """What each probe recorded last. One that failed has an object that agrees with nothing."""
        found = []
        for call in answer.calls[1:]:
            records = (r for r in result_of(call, list) if isinstance(r, list) and r[:1] == [0])
            found.append(next(records, [{"kind": "object", "name": "unknown"}])[-1])
        return found

    def _usable(self, rule: Any, what: str) -> Answer:
        """The answer that an author's rule gives. Raises unless it can be compared."""
        answer = self.seen(self.key if rule is self.answer else self.made(rule, {}))
        for fault in (call.fault for call in answer.calls if call.fault):
            raise ValueError(f'on "{self.name}", {what} raises {fault.message}')
        for result in self.results(answer):
            if difference(result, result):
                raise ValueError(
                    f'on "{self.name}", {what} gives something that cannot be compared: it is or '
                    "holds a function, an object or a number that is too large"
                )
        return answer

    @cached_property
    def right(self) -> Answer:
        return self._usable(self.answer, "the key")

    @cached_property
    def keys(self) -> list[Snapshot]:
        return self.results(self.right)

    @cached_property
    def mistaken(self) -> dict[Mistake, Answer]:
        return {m: self._usable(rule, f'"{m.name}"') for m, rule in self.mistakes.items()}

    def first_miss(self, given: list[Snapshot], keys: list[Snapshot]) -> tuple[int, str] | None:
        """The place of the first result that differs from its key, and a sentence on how."""
        for place, key in enumerate(keys):
            if place == len(given):
                return place, "it was not tried"
            sentence = difference(given[place], key, self.tolerance, self.absolute_tolerance)
            if sentence:
                return place, sentence
        return None

    def _follows(self, given: list[Snapshot], rule: Any, basis: Basis) -> bool:
        # A student's own table can make the author's code raise anything.
        with suppress(Exception):
            keys = self.results(self.seen(self.made(rule, basis)))
            return not all(map(is_zeros, keys)) and not self.first_miss(given, keys)
        return False

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        given = self.results(answer)
        miss = self.first_miss(given, self.keys)
        if not miss:
            return CORRECT
        basis = self.basis(earlier)
        if basis and self._follows(given, self.answer, basis):
            return Mark(Outcome.FOLLOWS, 1.0, f"This is right for your {' and '.join(basis)}.")
        for mistake, made in self.mistaken.items():
            if not self.first_miss(given, self.results(made)):
                return Mark.of(mistake)
        for mistake, rule in self.mistakes.items():
            if basis and self._follows(given, rule, basis):
                return Mark.of(mistake)
        # A limit can end the calls early.
        for call in answer.calls[: miss[0] + 2]:
            if call.fault:
                return Mark(Outcome.OVER_LIMIT if call.fault.limit else Outcome.RAISED)
            if call.value == TOO_LARGE:
                return Mark(Outcome.OVER_LIMIT, detail="The result is too large.")
        return self.diagnose(answer, miss[0]) if miss[0] < len(given) else WRONG

    def diagnose(self, answer: Answer, place: int) -> Mark:
        """The mark of a wrong result that is no named mistake."""
        given, key = self.results(answer)[place], self.keys[place]
        if kind(given) not in _kinds_like(key):
            raise WrongFormError(
                f"should {self.verb} {described(key)}, and not {NOUNS[kind(given)]}"
            )
        return WRONG

    @property
    def verb(self) -> str:
        """How the answer stands to a probe's result."""
        return "give"

    @property
    def form(self) -> Form:
        return {
            "reader": read_kind,
            "probes": list(self.calls[:2]),
            "kinds": _kinds_like(self.keys[0]),
            "wanted": f"{self.verb} {described(self.keys[0])}",
            "nouns": NOUNS,
        }

    @property
    def answer_spec(self) -> AnswerSpec:
        return AnswerSpec(tolerance=self.tolerance, absolute=self.absolute_tolerance)

    @property
    def credits(self) -> set[float]:
        return {mistake.credit for mistake in self.mistakes}

    def samples(self) -> Iterator[Sample]:
        yield Sample("the key", self.right, right=True)
        for route in self.solutions:
            label = f"the solution {route.__name__}"
            yield Sample(label, self._usable(route, label), right=True)
        for mistake, made in self.mistaken.items():
            yield Sample(mistake.name, made, mistake=mistake)


def _kinds_like(key: Snapshot) -> list[str]:
    return [kind(key), *STAND_INS.get(kind(key), ())]


def handed_on(part: Inspected, basis: Basis) -> Any:
    """What a later part's function gets for this one: a copy of its key, or of the student's."""
    return copy.deepcopy(basis.get(part.name, part.key))


def attempts_before(part: Part, rule: Callable[..., Any], earlier: Earlier) -> Basis:
    """The student's serious but wrong answers to those inspected parts that a function takes."""
    basis = {}
    for name in part.takes(rule):
        found = part.scope.get(name)
        if isinstance(found, Inspected) and name in earlier:
            answer, mark = earlier[name]
            if mark.outcome is not Outcome.CORRECT:
                basis[name] = found.attempt_in(answer, mark)
    return {name: value for name, value in basis.items() if value is not None}
