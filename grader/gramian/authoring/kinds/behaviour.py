"""Parts that are judged by what they do: a fitted model, a class, or a function that gives data."""

import inspect
import textwrap
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any

from ...answers.calls import Answer
from ...answers.probes import PRINTED, Header
from ...answers.snapshots import snapshot
from ..code import as_definition, literal, standalone
from ..comparing import difference, shown
from ..marks import CORRECT, Mark
from ..names import renamed_code
from ..part import Attempt, Earlier, Sample
from ..typeset import verbatim
from . import function
from .inspected import Basis, Inspected
from .probed import result_of
from .value import DIFFERENCE, Worked

# The number under which a probe records a function's arguments, once it has returned.
AFTERWARDS = 1


@dataclass(frozen=True, eq=False)
class Tried(Inspected):
    """A part that is tried on a public `example`, and on hidden `inputs`: tuples of arguments."""

    _: KW_ONLY
    example: Sequence[Any]
    inputs: Sequence[Sequence[Any]]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.inputs:
            raise ValueError(f'"{self.name}" needs hidden inputs')
        if not all(isinstance(values, list | tuple) for values in self._cases):
            raise TypeError(
                f'the example and each input of "{self.name}" are tuples of arguments, such as (X,)'
            )

    @property
    def _cases(self) -> Sequence[Sequence[Any]]:
        return self.example, *self.inputs

    @property
    @abstractmethod
    def steps(self) -> str:
        """Source that sets `result`, from `answer` and a list of `arguments`."""

    @cached_property
    def calls(self) -> Sequence[str]:
        steps = (f"arguments = {literal(list(values))}\n{self.steps}" for values in self._cases)
        header = Header([self.name], [], [self.name])
        return [header.source, *(self.probe_of(each, "result") for each in steps)]

    def compare(self, answer: Answer) -> dict[str, str]:
        given = self.results(answer)
        if not given:
            return {"You gave": "Nothing."}
        miss = self.first_miss(given, self.keys)
        place = min(miss[0] if miss else 0, len(given) - 1)
        has_failed = answer.calls[place + 1].fault
        found = {
            "Tried on": function.called_with(self.argument_names, self._cases[place]),
            "Yours gave": "Nothing." if has_failed else shown(given[place]),
            "Expected": shown(self.keys[place]),
        }
        return found | {DIFFERENCE: verbatim(miss[1])} if miss and not has_failed else found


def predict(model: Any, X: Any) -> Any:
    return model.predict(X)


def _class_source(made: type, name: str) -> str:
    """A class under this name, after those of its bases that are in the same file."""
    own = [base for base in reversed(made.__mro__) if base.__module__ == made.__module__]
    sources = [textwrap.dedent(inspect.getsource(base)).strip() for base in own]
    return "\n\n\n".join([*sources[:-1], renamed_code(sources[-1], {made.__name__: name})])


@dataclass(frozen=True, eq=False)
class Behaviour(Tried, Worked):
    """A fitted model or a class, judged by what `use(it, *arguments)` returns.

    `answer`, each mistake and each solution are a class, or else a function of the problem's data
    and its earlier parts that returns the object.
    """

    _: KW_ONLY
    use: Callable[..., Any] = predict

    @property
    def argument_names(self) -> Sequence[str]:
        return tuple(inspect.signature(self.use).parameters)[1:]

    @cached_property
    def use_source(self) -> str:
        source = as_definition(self.use, "use")
        if source is None:
            raise ValueError(
                f'the use of "{self.name}" runs beside the notebook, so it must start on a line of '
                "its own, end with its return, and use only its arguments, np and pd"
            )
        return source

    @property
    def steps(self) -> str:
        return f"{self.use_source}\nresult = use(answer, *arguments)"

    def _cell(self, rule: Any) -> str | None:
        if isinstance(rule, type):
            return renamed_code(_class_source(rule, self.name), self.renamed)
        return self.cell_of(rule) if inspect.isfunction(rule) else None

    def attempts(self) -> Iterator[Attempt]:
        for route in self.solutions or [self.answer]:
            yield Attempt(standalone(self._cell(route), self.name))
        for mistake, rule in self.mistakes.items():
            if code := self._cell(rule):
                yield Attempt(code, mistake)


@dataclass(frozen=True, eq=False)
class ValueFunction(function.Defined, Tried):
    """A function like `answer`, whose result is anything that a `Value` can be.

    The first of the `solutions` names the arguments and goes into solution notebooks. Each mistake
    is a function that makes it.
    """

    def made(self, rule: Any, basis: Basis) -> Any:
        return rule

    def basis(self, earlier: Earlier) -> Basis:
        return {}

    @property
    def steps(self) -> str:
        return f"result = answer(*arguments)\nrecord({AFTERWARDS}, arguments)"

    @property
    def verb(self) -> str:
        return "return"

    @property
    def credits(self) -> set[float]:
        return super().credits | {function.CHANGES_INPUT.credit}

    @staticmethod
    def _recorded(answer: Answer, place: int, number: int) -> Any:
        records = (r for r in result_of(answer.calls[place + 1], list) if isinstance(r, list))
        return next((record[-1] for record in records if record[:1] == [number]), None)

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        mark = super().judge(answer, earlier)
        for place, values in enumerate(self._cases if mark == CORRECT else ()):
            afterwards = self._recorded(answer, place, AFTERWARDS)
            if difference(afterwards, snapshot(list(values)), 0):
                return Mark.of(function.CHANGES_INPUT)
        return mark

    def diagnose(self, answer: Answer, place: int) -> Mark:
        if self.results(answer)[place] is None and self._recorded(answer, place, PRINTED):
            return Mark.of(function.PRINTED)
        return super().diagnose(answer, place)

    def samples(self) -> Iterator[Sample]:
        yield from super().samples()
        header, example, *hidden = self.right.calls
        always = replace(self.right, calls=(header, example, *[example] * len(hidden)))
        yield Sample("the example's result", always)

    def attempts(self) -> Iterator[Attempt]:
        for route in self._routes:
            yield Attempt(standalone(as_definition(route, self.name), self.name))
        for mistake, rule in self.mistakes.items():
            if code := as_definition(rule, self.name):
                yield Attempt(code, mistake)
