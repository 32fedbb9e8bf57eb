"""Test files, loaded by otter's own classes from text, so that they need never be on disk."""

import doctest
import json
from typing import Any

from otter.test_files import ExceptionTestFile, OKTestFile, test_case

from ...expectations import prints_alike
from .recording import Recorder


class _Checker(doctest.OutputChecker):
    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        return Recorder.takes_output(want, got) or prints_alike(want, got, optionflags)


vars(doctest)["OutputChecker"] = _Checker


def load(stem: str, source: str) -> Any:
    """A file's test, or None if it has none. One older than `OK_FORMAT` goes by what it defines."""
    path, defined = f"tests/{stem}.py", dict[str, Any]()
    exec(compile(source, path, "exec"), defined)
    if defined.get("OK_FORMAT", isinstance(defined.get("test"), dict)):
        return OKTestFile.from_spec(defined["test"], path)
    if "OK_FORMAT" in defined or any(isinstance(v, test_case) for v in defined.values()):
        return ExceptionTestFile.from_string(source, path)
    return None


def outline(stem: str, source: str) -> str:
    """A test as JSON, with all that marking needs: everything but its cases' code."""
    try:
        test = load(stem, source)
    except AssertionError as error:
        rule = "otter takes one named doctest suite in a file, without setup or teardown"
        raise ValueError(str(error) or rule) from None
    except SyntaxError as error:
        raise SyntaxError(f"{error.msg}, on line {error.lineno}") from None
    if test is None:
        return "null"
    cases = [
        {
            "number": number,
            "name": "" if case.name == f"{test.name} - {number}" else str(case.name),
            "points": case.points,
            "hidden": bool(case.hidden),
            "success": str(case.success_message or ""),
            "failure": str(case.failure_message or ""),
        }
        for number, case in enumerate(test.test_cases, 1)
    ]
    name = str(test.name or stem)
    return json.dumps({"name": name, "cases": cases, "all_or_nothing": bool(test.all_or_nothing)})
