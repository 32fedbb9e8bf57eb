"""Stand-ins for otter, and for the public checks that a handout carries.

A result holds public cases alone, as it did for the student. Few notebooks look into one, so its
cases are worked out only when that happens.
"""

import runpy
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from textwrap import indent
from types import ModuleType
from typing import Any, ClassVar, NamedTuple, Protocol

Variables = dict[str, Any]
# The handout's cell that unpacks its checks, unless they are there already.
UNPACKS = '"public_checks" not in sys.modules'


class PublicCase(NamedTuple):
    name: str
    points: float
    success_message: str | None = None
    failure_message: str | None = None
    hidden: bool = False


class CaseResult(NamedTuple):
    test_case: PublicCase
    message: str
    passed: bool

    def summary(self) -> str:
        case = self.test_case
        said = case.success_message if self.passed else case.failure_message
        opening = f"{case.name} message: {said}\n\n" if said else ""
        return f"{opening}{case.name} result:\n{indent(self.message.strip(), '    ')}"


class CheckResult:
    """A stand-in for otter's `TestFile`."""

    all_public = True

    def __init__(
        self, name: str, run: Callable[[], Iterable[CaseResult]], all_or_nothing: bool = False
    ) -> None:
        self.name, self._run, self.all_or_nothing = name, run, all_or_nothing

    @cached_property
    def test_case_results(self) -> list[CaseResult]:
        return list(self._run())

    @property
    def test_cases(self) -> list[PublicCase]:
        return [result.test_case for result in self.test_case_results]

    @property
    def passed_all(self) -> bool:
        return all(result.passed for result in self.test_case_results)

    passed_all_public = passed_all

    @property
    def possible(self) -> float:
        return sum(case.points for case in self.test_cases)

    @property
    def score(self) -> float:
        if self.all_or_nothing and not self.passed_all:
            return 0
        return sum(result.test_case.points for result in self.test_case_results if result.passed)

    @property
    def grade(self) -> float:
        return self.score / self.possible if self.possible else float(self.passed_all)

    def to_dict(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in ("score", "possible", "name")},
            "all_or_nothing": self.all_or_nothing,
            "test_cases": [case._asdict() for case in self.test_cases],
            "test_case_results": [
                result._asdict() | {"test_case": result.test_case._asdict()}
                for result in self.test_case_results
            ],
        }

    def summary(self, public_only: bool = False) -> str:
        if not self.passed_all:
            cases = "\n\n".join(result.summary() for result in self.test_case_results)
            return f"{self.name} results:\n{indent(cases, '    ')}"
        said = [case for case in self.test_cases if case.success_message]
        lines = [f"{case.name} message: {case.success_message}" for case in said]
        return "\n".join([f"{self.name} results: All test cases passed!", *lines])

    __repr__ = _repr_html_ = summary


class AllResults:
    """A stand-in for otter's `GradingResults`."""

    def __init__(self, results: Iterable[CheckResult]) -> None:
        self.results = {result.name: result for result in results}

    @property
    def test_files(self) -> list[str]:
        return list(self.results)

    @property
    def total(self) -> float:
        return sum(result.score for result in self.results.values())

    @property
    def possible(self) -> float:
        return sum(result.possible for result in self.results.values())

    @property
    def percent(self) -> float:
        return round(self.total / self.possible, 3)

    @property
    def passed_all_public(self) -> bool:
        return all(result.passed_all for result in self.results.values())

    def get_result(self, test_name: str) -> CheckResult:
        return self.results[test_name]

    def get_score(self, test_name: str) -> float:
        return self.results[test_name].score

    def to_dict(self) -> dict[str, Any]:
        return {name: result.to_dict() for name, result in self.results.items()}

    def summary(self, public_only: bool = False) -> str:
        return "\n\n".join(result.summary() for result in self.results.values())

    __repr__ = _repr_html_ = summary


class Checker(Protocol):
    def check(self, name: object, variables: Variables) -> CheckResult: ...
    def check_all(self, variables: Variables) -> AllResults: ...


def _nothing(*_: object, **__: object) -> None:
    pass


class StandInGrader:
    """A stand-in for otter's `Notebook`. All but its checks do nothing, as when otter grades."""

    checker: ClassVar[Checker]
    __init__ = _nothing

    def check(self, question: object, global_env: Variables | None = None) -> CheckResult:
        return self.checker.check(question, global_env or sys._getframe(1).f_globals)

    def check_all(self) -> AllResults:
        return self.checker.check_all(sys._getframe(1).f_globals)

    def __getattr__(self, name: str) -> Callable[..., None]:
        return _nothing


OTTER, CHECKS = ModuleType("otter"), ModuleType("public_checks")
vars(OTTER).update(Notebook=StandInGrader, __version__="7")
vars(CHECKS).update(TESTS="tests", this_notebook=lambda namespace: {})


def _test_case(**options: Any) -> Callable[[Callable[..., None]], tuple[PublicCase, Any]]:
    return lambda function: (PublicCase(**options), function)


def _unpack_checks(sources: Sequence[str]) -> None:
    """Put the handout's own checks in the place of their stand-in."""
    cell = next((source for source in sources if UNPACKS in source), None)
    if cell and sys.modules["public_checks"] is CHECKS:
        del sys.modules["public_checks"]
        with suppress(Exception):
            exec(cell, {})
        sys.modules.setdefault("public_checks", CHECKS)
        # Otter need not be installed where an assignment has no tests of otter's.
        test_files = sys.modules["otter.test_files"] = ModuleType("otter.test_files")
        vars(test_files)["test_case"] = _test_case


def handouts_check(name: str, variables: Variables, sources: Sequence[str]) -> list[CaseResult]:
    """Run a public check that the cells `sources` carry. One that they lack has no case to fail."""
    _unpack_checks(sources)
    checks = sys.modules["public_checks"]
    path = Path(checks.TESTS, f"{name}.py")
    if checks is CHECKS or not path.is_file():
        return []
    case, function = runpy.run_path(str(path))["form"]
    try:
        function(variables)
    except Exception as error:
        return [CaseResult(case, f"❌ Test case failed\n{type(error).__name__}: {error}", False)]
    return [CaseResult(case, "✅ Test case passed", True)]
