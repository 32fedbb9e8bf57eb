"""What a notebook's variable or function is seen to hold or do."""

import dis
import io
import types
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .values import BLANK, BOUNDS, Bounds, Labels, Plain, labels_of, plain, text

# Taken now, since a slip such as `np.array = (1, 2)` replaces the real ones.
_MAKERS = {
    "np": types.SimpleNamespace(array=np.array),
    "pd": types.SimpleNamespace(**vars(pd)),
}


@dataclass(frozen=True)
class Fault:
    """An exception, or with `limit` a limit or a crash, and where in the notebook it struck."""

    message: str
    cell: int | None = None
    line: int | None = None
    limit: bool = False


@dataclass(frozen=True)
class Call:
    """One call of a student's function."""

    value: Plain = None
    fault: Fault | None = None
    printed: bool = False
    changed_input: bool = False
    labels: Labels = ()


@dataclass(frozen=True)
class Case:
    """The result of one case of an imported otter test. With `limit`, it had to be stopped."""

    passed: bool
    message: str = ""
    limit: bool = False
    # As JSON, what the notebook gave for each of a protected case's expectations, until judged.
    given: str = ""
    # What it gave that could not be judged, in words.
    unjudged: str = ""


@dataclass(frozen=True)
class Answer:
    """A part's one answer. A function's `calls` are on its example, then on its hidden inputs."""

    value: Plain
    calls: tuple[Call, ...] = ()
    globals_read: tuple[str, ...] = ()
    changed_later: bool = False
    cases: tuple[Case, ...] = ()
    labels: Labels = ()
    # The same calls made of the solution, once it is given the student's own earlier answers.
    followed: tuple[Call, ...] = ()


class Listener(io.TextIOBase):
    """A stand-in for the screen that keeps only the amount printed."""

    written = 0

    def write(self, s: str) -> int:
        self.written += len(s)
        return len(s)


def look_up(namespace: Mapping[str, Any], name: str, bounds: Bounds = BOUNDS) -> Plain:
    """A notebook's variable as plain data, or BLANK if it is missing or still a stub."""
    value = namespace.get(name, ...)
    return BLANK if is_stub(value) else plain(value, bounds)


def is_stub(value: object) -> bool:
    """Whether the value is a function that does nothing yet."""
    if not isinstance(value, types.FunctionType):
        return False
    code = value.__code__
    if code.co_names:
        return code.co_names == ("NotImplementedError",)
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or ("_CONST" in step.opname and step.argval in (None, ...))
        for step in dis.get_instructions(code)
    )


def _is_data(name: str, value: object) -> bool:
    """Whether a variable is data, and not a tolerance or a constant such as `MAX_STEPS`."""
    if isinstance(value, int | float):
        return not (0 < abs(value) < 1e-3 or (len(name) > 1 and name.isupper()))
    return isinstance(value, np.ndarray | pd.Series | pd.DataFrame | list)


def globals_read(function: object) -> tuple[str, ...]:
    """The notebook's own data that a function reaches for, beyond its arguments."""
    if not isinstance(function, types.FunctionType):
        return ()

    def loads(code: types.CodeType) -> Iterator[str]:
        if names := {n for n in code.co_names if _is_data(n, function.__globals__.get(n))}:
            steps = dis.get_instructions(code)
            yield from names & {s.argval for s in steps if s.opname == "LOAD_GLOBAL"}
        for constant in code.co_consts:
            if isinstance(constant, types.CodeType):
                yield from loads(constant)

    return tuple(sorted(set(loads(function.__code__))))


def arguments(source: str) -> Sequence[Any]:
    """Fresh values from the source of an argument list, which only the grader ever writes."""
    return list(eval(f"[{source}]", dict(_MAKERS)))


def call(function: Any, values: Sequence[Any], bounds: Bounds = BOUNDS) -> Call:
    """Call a function. What it raises is left to the caller, who knows where its code is."""
    before, screen = plain(values), Listener()
    with redirect_stdout(screen):
        result = function(*values)
        value = plain(result, bounds)
    after = plain(values)
    # NaN differs from itself, but is written alike.
    changed = after != before and repr(after) != repr(before)
    return Call(value, printed=screen.written > 0, changed_input=changed, labels=labels_of(result))


def error_message(error: BaseException) -> str:
    """An exception's type and message, cut to a length that can be shown."""
    try:
        detail = text(error.msg if isinstance(error, SyntaxError) else error, 500)
    except Exception:
        detail = ""
    kind = next(kind for kind in type(error).__mro__ if not kind.__name__.startswith("_"))
    return text(kind.__name__, 80) + (f": {detail}" if detail else "")


def observe(namespace: Mapping[str, Any], name: str, inputs: Sequence[str] = ()) -> Answer:
    """An answer as seen from inside the student's own kernel, which is where otter runs tests."""
    found, calls = namespace.get(name), []
    for source in inputs if callable(found) else ():
        try:
            calls.append(call(found, arguments(source)))
        except (Exception, SystemExit) as error:
            calls.append(Call(fault=Fault(error_message(error))))
    return Answer(
        look_up(namespace, name), tuple(calls), globals_read(found), labels=labels_of(found)
    )
