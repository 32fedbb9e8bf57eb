"""Judging the protected cases of imported tests, from the values that a notebook gave.

The test's own comparison is made with the real libraries on an exact copy of the value, so the
verdict is otter's. A notebook's process does the same for public cases, but only for show.
"""

import json
import math
import re
import threading
import warnings
from dataclasses import replace
from functools import cache
from importlib import import_module
from textwrap import indent
from types import CodeType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..answers.calls import Case, error_message
from ..answers.values import text
from .exact import Reader, TooLargeError
from .protocol import MESSAGE_LENGTH, Expectation, Report, Tests

# Where a function that a test calls by a bare name may come from.
LIBRARIES = "builtins", "numpy", "math", "numpy.testing", "pandas.testing", "pytest"
MODULES = {"np": np, "numpy": np, "pd": pd, "pandas": pd, "math": math}
TOO_LARGE = "a value past the limit answer_entries"
# Broadcasting can pair each entry of a value with each that is expected.
MOST_PAIRS = 500_000_000
# Warnings are filtered for the whole process.
_QUIET = threading.RLock()
SCALAR = re.compile(
    r"""\bnp\.(?:(True|False)_\b|complex\d+(\([^()]*\))|(?:u?int\d+|float\d+)\(([^()]*)\)"""
    r"""|(?:str|bytes)_\((b?(?:'(?:[^'\\]|\\.){0,9999}'|"(?:[^"\\]|\\.){0,9999}"))\))"""
)


def as_python(printed: str) -> str:
    """numpy 2 prints `np.float64(5.0)` where numpy 1 and Python print `5.0`."""
    return SCALAR.sub(lambda found: "".join(found.groups("")), printed)


class Given(NamedTuple):
    """What a notebook gave for one expectation."""

    number: int
    # As a `Writer` wrote it, or None if it was too large. Only printed text is a bare string.
    value: Any
    is_whole: bool
    # The library of each of the expectation's functions, or nothing if it is the notebook's own.
    libraries: dict[str, str]
    # Which run of a test this was, if the rest of the case may have changed something. Otherwise 0.
    run: int


class Stop(NamedTuple):
    """A place at which a case has failed, and past which it should not have gone."""

    order: tuple[int, int]
    place: str
    case: tuple[str, int]
    result: Case


# The cases that have been stopped, by their part and their place in it.
Failed = dict[tuple[str, int], Case]


def stop_place(run: int, case: int, number: int) -> str:
    return f"expectation:{run}:{case}:{number}"


@cache
def _checker() -> Any:
    """Doctest's own, even where ours has taken its place."""
    return import_module("doctest").OutputChecker.__mro__[-2]()


def prints_alike(want: str, got: str, options: int) -> bool:
    same = _checker().check_output
    return bool(same(want, got, options) or same(as_python(want), as_python(got), options))


@cache
def _compiled(comparison: str) -> CodeType:
    return compile(comparison, "<test>", "eval")


def _block(heading: str, lines: str) -> str:
    return f"{heading}:\n{indent(lines.rstrip(), '    ')}\n" if lines else f"{heading} nothing\n"


def _complaint(expected: Expectation, given: Given, reader: Reader) -> str:
    """What is wrong, if anything. Raises whatever the comparison does."""
    if not given.is_whole:
        raise TooLargeError
    got = given.value
    if expected.comparison:
        names = {**MODULES, "_value": reader.read(given.value)}
        if (expected.comparison.count(",") + 1) * len(str(given.value)) > MOST_PAIRS:
            raise TooLargeError
        if "pytest." in expected.comparison:
            names["pytest"] = import_module("pytest")
        for name in expected.functions:
            if given.libraries[name] not in LIBRARIES:
                reader.asked = f"function {name}"
                return "It was not compared."
            names[name] = getattr(import_module(given.libraries[name]), name)
        result = eval(_compiled(expected.comparison), names)
        if not expected.want:
            return "" if result else "AssertionError"
        got = f"{result!r}\n"
    if prints_alike(expected.want, got, expected.options):
        return ""
    return _block("Expected", expected.want) + _block("Got", got[:MESSAGE_LENGTH])


def verdict(expected: Expectation, given: Given) -> Case:
    """Whether one expectation is met."""
    reader, unjudged = Reader(), ""
    with _QUIET, warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            complaint = _complaint(expected, given, reader)
        except TooLargeError:
            complaint = unjudged = TOO_LARGE
        except Exception as error:
            complaint = error_message(error)
    if reader.asked:
        unjudged = text(f"the notebook's own {reader.asked}", 120)
    if unjudged:
        complaint = f"It could not be judged, since it rests on {unjudged}."
    message = _block("Failed example", expected.written) + complaint if complaint else ""
    return Case(not complaint, text(message, MESSAGE_LENGTH), unjudged=unjudged)


def _read(given: str) -> dict[int, Given]:
    try:
        every = [Given(*fields) for fields in json.loads(given)]
        return {one.number: one for one in every if type(one.run) is int}
    except (ValueError, TypeError, RecursionError):
        return {}


def judge_case(expectations: list[Expectation], seen: Case) -> tuple[Case, Given | None]:
    """A case's result, and the first thing given that was wrong.

    It passes if it did in the notebook, and every expectation is met.
    """
    given, message = _read(seen.given), seen.message
    for number, expected in enumerate(expectations):
        if number in given and not seen.limit:
            result = verdict(expected, given[number])
            if not result.passed:
                # An error in the notebook may be the cause, and may be ours.
                is_raised = not seen.passed and "AssertionError" not in message
                said = [result.message, message] if is_raised and "Error" in message else []
                return _as_written(expectations, result, "\n".join(said)), given[number]
    is_complete = given.keys() >= set(range(len(expectations)))
    result = Case(seen.passed and is_complete, message, seen.limit)
    return _as_written(expectations, result, message), None


def _as_written(expectations: list[Expectation], result: Case, message: str) -> Case:
    """The result with a message, if there is one, that quotes the test as its author knows it."""
    for expected in expectations:
        message = message.replace(expected.sent, expected.written)
    message = re.sub(r"^Error at line \d+ in test", "Error in test", message, flags=re.MULTILINE)
    return replace(result, message=message[:MESSAGE_LENGTH] or result.message)


def judge(tests: Tests, report: Report, failed: Failed) -> tuple[Report, Stop | None]:
    """The report with its verdicts, and the first place at which a case is yet to be stopped."""
    answers, stops = dict(report.answers), []
    for stem, part in tests.parts.items():
        if part not in answers:
            continue
        test = tests.protected.get(stem)
        cases = [replace(case, given="") for case in answers[part].cases]
        pairs = zip(test.expectations if test else (), answers[part].cases, strict=False)
        for place, (expectations, seen) in enumerate(pairs):
            if (part, place) in failed:
                cases[place] = failed[part, place]
                continue
            cases[place], wrong = judge_case(expectations, seen)
            if wrong and wrong.run and not cases[place].unjudged:
                at = stop_place(wrong.run, place, wrong.number)
                stops.append(Stop((wrong.run, place), at, (part, place), cases[place]))
        answers[part] = replace(answers[part], cases=tuple(cases))
    first = min(stops, key=lambda stop: stop.order, default=None)
    return replace(report, answers=answers), first
