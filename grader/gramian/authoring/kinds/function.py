"""A part whose answer is a function, judged by what it returns on hidden inputs."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...answers.calls import Answer, Call
from ...answers.forms import Array, Form, WrongFormError, as_array, is_close, read_array
from ...answers.values import FUNCTION, TOO_LARGE, Plain, describe
from .. import accuracy
from ..code import as_definition, literal, parameters, standalone
from ..marks import CORRECT, WRONG, Mark, Mistake, Outcome
from ..part import Attempt, Earlier, Part, Sample
from ..typeset import show, tex, verbatim

PRINTED = Mistake(
    "printed, not returned",
    "The result is printed, not returned, so whoever calls the function gets `None`. "
    "End the function with `return`.",
)
USES_GLOBAL = Mistake(
    "global in place of an argument",
    "The function reads a variable of the notebook, so it works only on that data. "
    "Compute everything from its arguments.",
)
CHANGES_INPUT = Mistake(
    "changes its input",
    "The result is right, but the function alters an array that it was given, which spoils the "
    "caller's data. `a -= b` works in place; `a = a - b` makes a new array.",
    credit=0.5,
)


def _fresh(value: Any) -> Any:
    is_flat = type(value) is np.ndarray and not value.dtype.hasobject
    return value.copy("K") if is_flat else copy.deepcopy(value)


def _named(name: str, value: Any) -> str:
    is_numeric = isinstance(value, np.ndarray) and value.dtype.kind in "iuf" and value.ndim <= 2
    return f"`{name}` $= {tex(value)}$" if is_numeric else f"`{name} = {literal(value)}`"


def read_function(answer: Answer, example: str, expected: Plain, tolerance: float) -> None:
    if answer.value != FUNCTION or not answer.calls:
        raise WrongFormError(f"should be a function, but it is {describe(answer.value)}")
    tried, key, where = answer.calls[0], np.array(expected), f"on the example ({example})"
    if tried.fault:
        raise WrongFormError(f"failed {where}. {tried.fault.message}")
    if tried.value is None:
        done = "printed its result" if tried.printed else "returned nothing"
        raise WrongFormError(f"{done} {where}; it needs a `return`")
    try:
        result = read_array(tried.value, key.shape)
    except WrongFormError as error:
        raise WrongFormError(f"returned a result {where} that {error}") from None
    if not is_close(result, key, tolerance):
        raise WrongFormError(f"returned {result.tolist()} {where}, not {key.round(6).tolist()}")
    if tried.changed_input:
        raise WrongFormError(f"changed its arguments {where}")


@dataclass(frozen=True, eq=False)
class Function(Part):
    """`answer` is the key. `example` is a public tuple of arguments; `inputs` are hidden ones.

    The first of the `solutions` names the arguments and goes into solution notebooks. Each mistake
    is a function that makes it.
    """

    answer: Callable[..., Any]
    _: KW_ONLY
    example: Sequence[Any]
    inputs: Sequence[Sequence[Any]]
    solutions: Sequence[Callable[..., Any]] = ()
    mistakes: Mapping[Mistake, Callable[..., Any]] = field(default_factory=dict)
    tolerance: float = accuracy.TOLERANCE

    def __post_init__(self) -> None:
        super().__post_init__()
        accuracy.check_tolerance(self.tolerance)
        if not self.inputs:
            raise ValueError(f'"{self.name}" needs hidden inputs')

    @property
    def _routes(self) -> Sequence[Callable[..., Any]]:
        return self.solutions or [self.answer]

    def _results(self, function: Callable[..., Any]) -> list[Array]:
        return [
            np.asarray(function(*map(_fresh, values)), dtype=float)
            for values in (self.example, *self.inputs)
        ]

    @cached_property
    def keys(self) -> list[Array]:
        return [accuracy.as_key(key, self.name) for key in self._results(self.answer)]

    @cached_property
    def mistaken(self) -> dict[Mistake, list[Array]]:
        return {mistake: self._results(rule) for mistake, rule in self.mistakes.items()}

    @cached_property
    def _example(self) -> str:
        return ", ".join(map(literal, self.example))

    @property
    def calls(self) -> Sequence[str]:
        return [self._example, *(", ".join(map(literal, values)) for values in self.inputs)]

    @property
    def form(self) -> Form:
        # Rounded, so that a handout's bytes do not depend on the last digit of a solver.
        expected = (self.keys[0].round(9) + 0.0).tolist()
        options = {"example": self._example, "expected": expected, "tolerance": self.tolerance}
        return {"reader": read_function, **options}

    @property
    def instructions(self) -> str:
        names = parameters(self._routes[0])
        given = ", ".join(map(_named, names, self.example))
        return (
            f"For example, given {given}, it returns ${tex(self.keys[0])}$.\n\n"
            "*It is marked on other inputs, where every number that it returns must be "
            f"{accuracy.tolerance_in_words(self.tolerance)}. It must not change its arguments.*"
        )

    @property
    def stub(self) -> str:
        return f"def {self.name}({', '.join(parameters(self._routes[0]))}):\n    ..."

    @property
    def credits(self) -> set[float]:
        return {mistake.credit for mistake in (*self.mistakes, CHANGES_INPUT)}

    def _first_miss(self, results: Sequence[Array | None], keys: Sequence[Array]) -> int | None:
        for place, key in enumerate(keys):
            if place == len(results) or not is_close(results[place], key, self.tolerance):
                return place
        return None

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        if answer.value != FUNCTION:
            raise WrongFormError(f"should be a function, but it is {describe(answer.value)}")
        results = [None if call.fault else as_array(call.value) for call in answer.calls]
        miss = self._first_miss(results, self.keys)
        if miss is None:
            changed = any(call.changed_input for call in answer.calls)
            return Mark.of(CHANGES_INPUT) if changed else CORRECT
        for mistake, values in self.mistaken.items():
            if self._first_miss(results, values) is None:
                return Mark.of(mistake)
        return self._diagnose(answer, miss) if miss < len(results) else WRONG

    def _diagnose(self, answer: Answer, miss: int) -> Mark:
        call, key = answer.calls[miss], self.keys[miss]
        if call.fault and call.fault.limit:
            return Mark(Outcome.OVER_LIMIT)
        if call.value == TOO_LARGE:
            return Mark(Outcome.OVER_LIMIT, detail="The result is too large or too deeply nested.")
        if call.value is None and not call.fault:
            if call.printed:
                return Mark.of(PRINTED)
            raise WrongFormError("returned nothing; it needs a `return`")
        if answer.globals_read:
            return Mark.of(USES_GLOBAL, f"It reads {', '.join(answer.globals_read)}.")
        if call.fault:
            return Mark(Outcome.RAISED)
        if accuracy.is_broadcast(as_array(call.value), key):
            return Mark.of(accuracy.BROADCAST)
        try:
            read_array(call.value, key.shape)
        except WrongFormError as error:
            raise WrongFormError(f"returned a result that {error}") from None
        return WRONG

    def samples(self) -> Iterator[Sample]:
        def returning(values: Sequence[Plain]) -> Answer:
            plains = (v.tolist() if isinstance(v, np.ndarray) else v for v in values)
            return Answer(FUNCTION, tuple(map(Call, plains)))

        for route in self._routes:
            results = returning(self._results(route))
            yield Sample(f"the solution {route.__name__}", results, right=True)
        for mistake, values in self.mistaken.items():
            accuracy.require_apart(self.name, mistake, values, self.keys, self.tolerance)
            yield Sample(mistake.name, returning(values), mistake=mistake)
        for label, junk in accuracy.worthless(self.keys, self.tolerance):
            yield Sample(label, returning(junk))
        yield Sample("the example's result", returning([self.keys[0]] * len(self.keys)))

    def attempts(self) -> Iterator[Attempt]:
        for route in self._routes:
            yield Attempt(standalone(as_definition(route, self.name), self.name))
        for mistake, rule in self.mistakes.items():
            if code := as_definition(rule, self.name):
                yield Attempt(code, mistake)

    def compare(self, answer: Answer) -> dict[str, str]:
        if not answer.calls:
            return {"You gave": show(answer.value)}
        miss = self._first_miss([as_array(call.value) for call in answer.calls], self.keys)
        shown = min(miss or 0, len(answer.calls) - 1)
        call = answer.calls[shown]
        names, values = parameters(self._routes[0]), (self.example, *self.inputs)[shown]
        called = "\n".join(f"{n} = {literal(v)}" for n, v in zip(names, values, strict=True))
        return {
            "Called with": verbatim(called),
            "Yours returned": "Nothing." if call.fault else show(call.value),
            "Expected": f"${tex(self.keys[shown])}$",
        }
