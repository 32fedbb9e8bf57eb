"""A part whose answer is a number, a vector or a matrix."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from ...answers.calls import Answer
from ...answers.forms import Array, Form, as_array, is_close, read_array
from ...answers.values import Labels, Plain, labels_of, plain
from ...errors import suggest
from .. import accuracy, labels
from ..code import literal, standalone
from ..follow_through import is_plausible, is_trivial, is_within_rounding, repeats
from ..givens import arrays_in
from ..marks import CORRECT, WRONG, Mark, Mistake, Outcome
from ..part import AnswerSpec, Attempt, Copyable, Earlier, Part, Sample
from ..scale import Key, settle
from ..sketch import Sketch
from ..typeset import as_it_is, show, tex
from .inspected import Inspected, attempts_before, handed_on

# The values that a student may have worked from, in place of the keys of earlier parts.
Basis = Mapping[str, Array]


@dataclass(frozen=True, eq=False)
class Numeric(Part):
    """A number, vector or matrix. `answer` and each mistake are one, or a function that gives one.

    Such a function names its arguments after the problem's data and its earlier numeric parts.
    An `answer` that takes earlier parts is followed through from what the student gave for them.
    `solutions` are functions too, by any number of routes; the first goes into solution notebooks.
    With a `sketch`, feedback draws a wrong answer and the right one over the data.
    `absolute_tolerance` is the miss that is always allowed. By default it follows the key's scale.
    """

    answer: Any
    _: KW_ONLY
    mistakes: Mapping[Mistake, Any] = field(default_factory=dict)
    solutions: Sequence[Callable[..., Any]] = ()
    tolerance: float = accuracy.TOLERANCE
    absolute_tolerance: float | None = None
    sketch: Sketch | None = None
    is_followed: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        accuracy.check_tolerance(self.tolerance, self.absolute_tolerance)

    def _result(self, rule: Any, basis: Basis) -> Any:
        if callable(rule):
            return rule(*(argument(self, name, basis) for name in self.takes(rule)))
        return rule

    def _value(self, rule: Any, basis: Basis) -> Array:
        result = self._result(rule, basis)
        value = accuracy.as_numbers(result)
        if self._labels:
            with suppress(labels.MislabelledError):
                ordered = labels.aligned(value.squeeze(), labels_of(result), self._labels)
                return ordered.reshape(value.shape)
        return value

    def _value_if_any(self, rule: Any, basis: Basis) -> Array:
        """The value, or NaN if none follows from an earlier answer such as a singular matrix."""
        try:
            with np.errstate(all="ignore"):
                return self._value(rule, basis)
        except (ArithmeticError, ValueError):
            if not basis:
                raise
            return np.full(self.key.shape, np.nan)

    @cached_property
    def _declared(self) -> Any:
        return self._result(self.answer, {})

    @cached_property
    def _labels(self) -> Labels:
        return labels.meaningful(labels_of(self._declared))

    @cached_property
    def computed(self) -> Array:
        """The key with whatever round-off it has."""
        return accuracy.as_key(self._declared, self.name)

    @cached_property
    def settled(self) -> Key:
        def read(problem: Any) -> Array:
            return np.asarray(next(p for p in problem.parts if p.name == self.name).computed)

        return settle(self.computed, self.absolute_tolerance, self.posed_from, read)

    @cached_property
    def key(self) -> Array:
        return self.settled.value

    @cached_property
    def _givens(self) -> list[Array]:
        data = [value for value in self.scope.values() if not isinstance(value, Part)]
        drawn = self.posed_from.arrays if self.posed_from else []
        return [*drawn, *(array for value in data for array in arrays_in(value))]

    def laid_out(self, layout: Plain) -> "Numeric":
        """The part, whose worked solution shows zero for a key that is only round-off."""
        # A key that raises is reported when it is needed for a mark, on this part alone.
        with suppress(Exception):
            if r"\times 10^{-" in self.why and self.computed.any() and not self.key.any():
                return replace(self, why=self.why.replace(tex(self.computed), tex(self.key)))
        return self

    def read(self, answer: Answer) -> Array | None:
        """The answer's numbers, in the order of the key's labels. May raise MislabelledError."""
        given = as_array(answer.value)
        if given is None or not answer.labels:
            return given
        if self._labels:
            return labels.aligned(given, answer.labels, self._labels)
        unsorted = labels.by_row_number(given, answer.labels)
        return unsorted if self.settled.accepts(unsorted, self.tolerance) else given

    @cached_property
    def _known(self) -> dict[Mistake, Array]:
        return {}

    def value_with(self, mistake: Mistake) -> Array:
        """A mistake's value. It is computed on first use, since marking seldom needs them all."""
        if mistake not in self._known:
            self._known[mistake] = self._value(self.mistakes[mistake], {})
        return self._known[mistake]

    @property
    def mistaken(self) -> dict[Mistake, Array]:
        return {mistake: self.value_with(mistake) for mistake in self.mistakes}

    @cached_property
    def builds_on(self) -> "list[Numeric]":
        return numeric_parts(self, self.takes(self.answer) if callable(self.answer) else ())

    @property
    def form(self) -> Form:
        return {"reader": read_array, "shape": list(self.key.shape)}

    @property
    def answer_spec(self) -> AnswerSpec:
        return AnswerSpec(
            shape=self.key.shape,
            labels=self._labels,
            tolerance=self.tolerance,
            absolute=self.settled.absolute,
            builds_on=followed(self, self.answer),
        )

    @property
    def credits(self) -> set[float]:
        return {mistake.credit for mistake in self.mistakes}

    def _routes_from(self, basis: Basis) -> list[Callable[..., Any]]:
        """The routes that use earlier answers. They agree on keys, but need not on other values."""
        routes = (self.answer, *self.solutions) if basis else ()
        return [route for route in routes if basis.keys() & self.takes(route)]

    def _following(self, typed: Basis) -> Mark:
        """The mark for work that follows from `typed`: correct, if those are only rounded keys."""
        parts = [part for part in self.builds_on if part.name in typed]
        if all(part.settled.accepts(typed[part.name], part.tolerance) for part in parts):
            return CORRECT
        return Mark(Outcome.FOLLOWS, 1.0, f"This is right for your {' and '.join(typed)}.")

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        try:
            given = self.read(answer)
        except labels.MislabelledError as error:
            return Mark(Outcome.WRONG, detail=str(error))

        def matches(value: Array) -> bool:
            return self.settled.accepts_as(given, value, self.tolerance)

        if self.settled.accepts(given, self.tolerance):
            return CORRECT
        typed, unrounded, inexact = bases(self.builds_on, earlier)
        wrong = list(unrounded.values())
        if given is not None and wrong and is_trivial(given, self.key, wrong, self._givens):
            typed = unrounded = inexact = {}
        starts = [basis for basis in (typed, unrounded) if basis]
        for route in self._routes_from(typed):
            recompute = partial(self._value_if_any, route)
            if any(matches(recompute(basis)) for basis in starts):
                return self._following(typed)
            # Before the mistakes: where rounding could explain it, the doubt is the student's.
            if inexact and is_within_rounding(given, recompute, unrounded, inexact, self.tolerance):
                return self._following(typed)
        own = attempts_before(self, self.answer, earlier) if callable(self.answer) else {}
        # A student's own table can make the author's code raise anything.
        with suppress(Exception):
            if own and np.any(given) and matches(self._value(self.answer, {**typed, **own})):
                return Mark(Outcome.FOLLOWS, 1.0, f"This is right for your {' and '.join(own)}.")
        for mistake in self.mistakes:
            if matches(self.value_with(mistake)):
                return Mark.of(mistake)
        for mistake, rule in self.mistakes.items():
            if any(matches(self._value_if_any(rule, basis)) for basis in starts):
                return Mark.of(mistake)
        if accuracy.is_broadcast(given, self.key):
            return Mark.of(accuracy.BROADCAST)
        read_array(answer.value, self.key.shape)
        return WRONG

    def is_attempted_by(self, value: Array) -> bool:
        """Whether the value is a serious attempt, and no placeholder or copy of a given array."""
        is_copy = value.size > 1 and repeats(value, self._givens)
        return is_plausible(value, self.key) and not is_copy

    def copyable(self, marked: Earlier) -> Mapping[str, Copyable]:
        answer, mark = marked.get(self.name, (None, CORRECT))
        if not answer or mark.outcome not in (Outcome.WRONG, Outcome.WRONG_FORM):
            return {self.name: Copyable(self.key)}
        return {self.name: Copyable(self.key, as_array(answer.value), self._own_values(marked))}

    def _own_values(self, marked: Earlier) -> Iterator[Array]:
        """The key and the mistakes, also as they follow from any earlier answers, however poor."""
        yield from (self.key, *self.mistaken.values())
        typed = {
            p.name: as_array(marked[p.name][0].value) for p in self.builds_on if p.name in marked
        }
        basis = {
            part.name: value.reshape(part.key.shape)
            for part in self.builds_on
            if (value := typed.get(part.name)) is not None and value.size == part.key.size
        }
        for rule in (*self._routes_from(basis), *self.mistakes.values()) if basis else ():
            yield self._value_if_any(rule, basis)

    def samples(self) -> Iterator[Sample]:
        if self.sketch:
            # So that an author, and not a student's page, meets whatever a faulty sketch raises.
            self.sketch.heights(self.sketch.points[:, 0], self.key)
        yield Sample("the key", Answer(self.key.tolist()), right=True)
        self.settled.require_clear(self.name)
        for route in self.solutions:
            result = self._result(route, {})
            seen = Answer(plain(result, accuracy.UNBOUNDED), labels=labels_of(result))
            yield Sample(f"the solution {route.__name__}", seen, right=True)
        for mistake in self.mistakes:
            value = self.value_with(mistake)
            accuracy.require_apart(self.name, mistake, [value], [self.settled], self.tolerance)
            yield Sample(mistake.name, Answer(value.tolist()), mistake=mistake)
        for label, [value] in accuracy.worthless([self.settled], self.tolerance):
            yield Sample(label, Answer(value))

    @property
    def digits(self) -> int:
        """How many significant digits a typed solution has."""
        return accuracy.digits_needed(self.tolerance) + 2

    def _typed(self, value: Array) -> str:
        style = f".{self.digits}g"
        rounded = [float(format(v, style)) + 0.0 for v in value.ravel().data]
        array = np.reshape(rounded, value.shape)
        array = (
            array.astype(int) if all(v.is_integer() and abs(v) < 1e15 for v in rounded) else array
        )
        return f"{self.name} = {literal(array if array.ndim else array.item())}"

    def attempts(self) -> Iterator[Attempt]:
        for route in self.solutions:
            yield Attempt(standalone(self.cell_of(route), self.name))
        yield Attempt(self._typed(self.key))
        for mistake, rule in self.mistakes.items():
            code = self.cell_of(rule) if callable(rule) else None
            yield Attempt(
                code or self._typed(self.settled.beside(self.value_with(mistake)).value), mistake
            )

    def compare(self, answer: Answer) -> dict[str, str]:
        given = labels.shown(show(answer.value), answer.labels)
        return {
            "You gave": given,
            "Expected": labels.shown(f"${as_it_is(self.key)}$", self._labels),
        }


def argument(part: Part, name: str, basis: Basis) -> Any:
    """What a function of `part` gets for the data or the earlier part of that name."""
    if name not in part.scope:
        raise ValueError(f'"{part.name}" asks for "{name}"{suggest(name, part.scope)}')
    found = part.scope[name]
    if isinstance(found, Inspected):
        return handed_on(found, basis)
    return basis.get(name, found.key).copy()[()] if isinstance(found, Numeric) else found


def numeric_parts(part: Part, names: Sequence[str]) -> list[Numeric]:
    return [found for found in map(part.scope.get, names) if isinstance(found, Numeric)]


def followed(part: Part, rule: Any) -> list[str]:
    """The earlier parts that a key takes, and from which a student's own work is followed."""
    found = map(part.scope.get, part.takes(rule) if callable(rule) else ())
    return [p.name for p in found if isinstance(p, Numeric | Inspected) and p.is_followed]


def bases(parts: Sequence[Numeric], earlier: Earlier) -> tuple[Basis, Basis, Basis]:
    """Earlier answers as typed, the same before rounding, and keys of any known only as typed."""
    typed, unrounded, inexact = {}, {}, {}
    for part in parts:
        if part.name not in earlier:
            continue
        answer, mark = earlier[part.name]
        try:
            value = part.read(answer)
        except labels.MislabelledError:
            continue
        if value is None or value.shape != part.key.squeeze().shape:
            continue
        value = value.reshape(part.key.shape)
        if mark.outcome is Outcome.CORRECT:
            typed[part.name] = value
        elif mark.credit or mark.mistake or part.is_attempted_by(value):
            typed[part.name] = unrounded[part.name] = value
            made = mark.mistake
            named = part.value_with(made) if made and made in part.mistakes else None
            if named is not None and is_close(value, named, part.tolerance):
                unrounded[part.name] = named.reshape(part.key.shape)
            else:
                inexact[part.name] = part.key
    return typed, unrounded, inexact
