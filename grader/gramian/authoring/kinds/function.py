"""A part whose answer is a function, judged by what it returns on hidden inputs."""

import copy
import inspect
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...answers.calls import Answer, Call, call
from ...answers.forms import Array, Form, WrongFormError, as_array, is_close, read_array
from ...answers.values import FUNCTION, TOO_LARGE, Labels, Plain, describe, labels_of, plain
from .. import accuracy, labels
from ..code import as_definition, briefly, literal, signature, size_in_words, standalone
from ..givens import Givens
from ..marks import CORRECT, WRONG, Mark, Mistake, Outcome
from ..part import AnswerSpec, Attempt, Earlier, Part, Sample
from ..scale import Key, settle
from ..typeset import as_it_is, show, verbatim

# Feedback describes an argument whose source is longer.
LONGEST_ARGUMENT = 4000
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


def _source(arguments: Sequence[Any]) -> str:
    return ", ".join(map(literal, arguments))


def called_with(names: Sequence[str], values: Sequence[Any]) -> str:
    """Markdown for the arguments of one call."""
    written = (briefly(value, LONGEST_ARGUMENT) or f"<{size_in_words(value)}>" for value in values)
    return verbatim("\n".join(map("{} = {}".format, names, written)))


def read_function(
    answer: Answer,
    example: str,
    expected: Plain,
    tolerance: float,
    absolute: float,
    axes: list[list[str]],
) -> None:
    """Raise unless the example gives `expected`. `axes` has its labels, if they matter."""
    if answer.value != FUNCTION or not answer.calls:
        raise WrongFormError(f"should be a function, but it is {describe(answer.value)}")
    tried, key = answer.calls[0], np.array(expected, dtype=float)
    where = f"on the example ({example})" if len(example) <= 400 else "on the example"
    if tried.fault:
        raise WrongFormError(f"failed {where}. {tried.fault.message}")
    if tried.value is None:
        done = "printed its result" if tried.printed else "returned nothing"
        raise WrongFormError(f"{done} {where}; it needs a `return`")
    try:
        is_verdict = isinstance(expected, bool) and isinstance(tried.value, bool)
        result = read_array(float(tried.value) if is_verdict else tried.value, key.shape)
    except WrongFormError as error:
        raise WrongFormError(f"returned a result {where} that {error}") from None
    result, key = result.squeeze(), key.squeeze()
    for number, (have, want) in enumerate(zip(tried.labels, axes, strict=False)):
        if sorted(have) == sorted(want):
            result = np.take(result, [have.index(label) for label in want], number)
        elif want and list(have) != [str(place) for place in range(len(have))]:
            raise WrongFormError(f"returned the labels {list(have)} {where}, not {want}")
    if not is_close(result, key, tolerance, absolute):
        yours, ours = (textwrap.shorten(str(v), 400) for v in (result.tolist(), expected))
        raise WrongFormError(f"returned {yours} {where}, not {ours}")
    if tried.changed_input:
        raise WrongFormError(f"changed its arguments {where}")


class Defined:
    """What parts share whose answer is a function: the first solution names its arguments."""

    answer: Callable[..., Any]
    solutions: Sequence[Callable[..., Any]]

    @property
    def _routes(self) -> Sequence[Callable[..., Any]]:
        return self.solutions or [self.answer]

    @property
    def argument_names(self) -> Sequence[str]:
        return tuple(inspect.signature(self._routes[0]).parameters)

    @property
    def signature(self) -> str:
        """The source of its arguments."""
        return signature(self._routes[0])


@dataclass(frozen=True, eq=False)
class Function(Defined, Part):
    """A function like `answer`. `example` is a public tuple of arguments; `inputs` are hidden.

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
    absolute_tolerance: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        accuracy.check_tolerance(self.tolerance, self.absolute_tolerance)
        if not self.inputs:
            raise ValueError(f'"{self.name}" needs hidden inputs')

    @property
    def _cases(self) -> Sequence[Sequence[Any]]:
        """The arguments of each call: the example, then the hidden inputs."""
        return self.example, *self.inputs

    def _results(self, function: Callable[..., Any]) -> list[Any]:
        return [function(*map(_fresh, values)) for values in self._cases]

    @cached_property
    def _declared(self) -> list[Any]:
        return self._results(self.answer)

    @cached_property
    def _labels(self) -> list[Labels]:
        return [labels.meaningful(labels_of(result)) for result in self._declared]

    @cached_property
    def _is_predicate(self) -> bool:
        return all(isinstance(result, bool | np.bool_) for result in self._declared)

    @cached_property
    def _settled(self) -> list[Key]:
        def work(**values: Any) -> Any:
            return self.answer(*values.values())

        keys = []
        for result, values in zip(self._declared, self._cases, strict=True):
            givens = Givens(work, {str(place): value for place, value in enumerate(values)})
            key = accuracy.as_key(result, self.name)
            keys.append(settle(key, self.absolute_tolerance, givens, accuracy.as_numbers))
        if len({key.absolute for key in keys}) == 1:
            return keys
        # No one figure can be stated for keys of different scales, so only zeros get any.
        return [key._replace(absolute=0) if key.value.all() else key for key in keys]

    @property
    def keys(self) -> list[Array]:
        return [key.value for key in self._settled]

    @cached_property
    def _mistaken_calls(self) -> dict[Mistake, list[Call]]:
        def seen(result: Any) -> Call:
            return Call(plain(result, accuracy.UNBOUNDED), labels=labels_of(result))

        return {m: list(map(seen, self._results(rule))) for m, rule in self.mistakes.items()}

    @cached_property
    def mistaken(self) -> dict[Mistake, list[Array]]:
        return {
            mistake: [np.array(np.nan) if read is None else read for read in self._read(calls)]
            for mistake, calls in self._mistaken_calls.items()
        }

    @cached_property
    def calls(self) -> Sequence[str]:
        return list(map(_source, self._cases))

    @property
    def form(self) -> Form:
        key = self._settled[0]
        # Rounded, so that a handout's bytes do not depend on the last digit of a solver.
        style = f".{accuracy.digits_needed(self.tolerance) + 5}g"
        rounded = [float(format(entry, style)) + 0.0 for entry in key.value.ravel().tolist()]
        expected = np.reshape(rounded, key.value.shape).astype(
            bool if self._is_predicate else float
        )
        return {
            "reader": read_function,
            "example": _source(self.example),
            "expected": expected.tolist(),
            "tolerance": self.tolerance,
            "absolute": key.absolute,
            "axes": list(map(list, self._labels[0])),
        }

    def _expected(self, place: int) -> str:
        if self._is_predicate:
            return f"`{bool(self.keys[place])}`"
        return f"${as_it_is(self.keys[place])}$"

    @property
    def example_result(self) -> tuple[str, Labels]:
        """The key's result on the example, in Markdown, and its labels."""
        return self._expected(0), self._labels[0]

    @property
    def answer_spec(self) -> AnswerSpec:
        absolutes = {key.absolute for key in self._settled}
        return AnswerSpec(
            labels=next(filter(None, self._labels), ()),
            tolerance=self.tolerance,
            absolute=min(absolutes) if len(absolutes) == 1 else 0,
            is_scaled=len(absolutes) > 1,
            variables=self.argument_names,
        )

    @property
    def credits(self) -> set[float]:
        return {mistake.credit for mistake in (*self.mistakes, CHANGES_INPUT)}

    def _read(self, calls: Sequence[Call]) -> list[Array | None]:
        """Each result's numbers, in the order of its key's labels."""
        results = []
        for made, wanted in zip(calls, self._labels, strict=False):
            is_verdict = self._is_predicate and isinstance(made.value, bool)
            value = as_array(float(made.value) if is_verdict else made.value)
            if wanted and value is not None:
                try:
                    value = labels.aligned(value, made.labels, wanted)
                except labels.MislabelledError:
                    value = None
            results.append(None if made.fault else value)
        return results

    def _first_miss(self, results: Sequence[Array | None]) -> int | None:
        for place, key in enumerate(self._settled):
            if place == len(results) or not key.accepts(results[place], self.tolerance):
                return place
        return None

    def _match(self, results: Sequence[Array | None], mistaken: Sequence[Array]) -> bool:
        return len(results) == len(mistaken) and all(
            key.accepts_as(result, value, self.tolerance)
            for key, result, value in zip(self._settled, results, mistaken, strict=True)
        )

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        if answer.value != FUNCTION:
            raise WrongFormError(f"should be a function, but it is {describe(answer.value)}")
        results = self._read(answer.calls)
        miss = self._first_miss(results)
        if miss is None:
            changed = any(made.changed_input for made in answer.calls)
            return Mark.of(CHANGES_INPUT) if changed else CORRECT
        for mistake, values in self.mistaken.items():
            if self._match(results, values):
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
        if self._is_predicate and isinstance(call.value, bool):
            return WRONG
        try:
            labels.aligned(
                read_array(call.value, key.shape).squeeze(), call.labels, self._labels[miss]
            )
        except WrongFormError as error:
            raise WrongFormError(f"returned a result that {error}") from None
        except labels.MislabelledError as error:
            return Mark(Outcome.WRONG, detail=str(error) if miss == 0 else "The labels are wrong.")
        return WRONG

    def samples(self) -> Iterator[Sample]:
        def returning(values: Sequence[Plain]) -> Answer:
            return Answer(FUNCTION, tuple(map(Call, values)))

        for key in self._settled:
            key.require_clear(self.name)
        for route in self._routes:
            calls = (call(route, list(map(_fresh, v)), accuracy.UNBOUNDED) for v in self._cases)
            yield Sample(f"the solution {route.__name__}", Answer(FUNCTION, tuple(calls)), True)
        for mistake, values in self.mistaken.items():
            accuracy.require_apart(self.name, mistake, values, self._settled, self.tolerance)
            made = Answer(FUNCTION, tuple(self._mistaken_calls[mistake]))
            yield Sample(mistake.name, made, mistake=mistake)
        for label, junk in accuracy.worthless(self._settled, self.tolerance):
            yield Sample(label, returning(junk))
        yield Sample("the example's result", returning([self.keys[0].tolist()] * len(self.keys)))

    def attempts(self) -> Iterator[Attempt]:
        for route in self._routes:
            yield Attempt(standalone(as_definition(route, self.name), self.name))
        for mistake, rule in self.mistakes.items():
            if code := as_definition(rule, self.name):
                yield Attempt(code, mistake)

    def compare(self, answer: Answer) -> dict[str, str]:
        if not answer.calls:
            return {"You gave": show(answer.value)}
        miss = self._first_miss(self._read(answer.calls))
        shown = min(miss or 0, len(answer.calls) - 1)
        call = answer.calls[shown]
        return {
            "Called with": called_with(self.argument_names, self._cases[shown]),
            "Yours returned": "Nothing."
            if call.fault
            else labels.shown(show(call.value), call.labels),
            "Expected": labels.shown(self._expected(shown), self._labels[shown]),
        }
