"""Running a notebook with otter's tests: each at its last check or, without one, at the end."""

import os
import random
import re
import sys
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ....answers.calls import Answer, Case, error_message
from ....answers.values import text
from ...exact import Writer
from ...expectations import judge_case
from ...protocol import BYTES_PER_ENTRY, MESSAGE_LENGTH, Cell, Expectation, Report, Tests
from ..otter_stand_in import AllResults, CaseResult, CheckResult, PublicCase, Variables
from ..session import Session
from ..shell import Shell
from .blanks import blank_names, has_placeholder
from .loading import load
from .recording import Recorder
from .tampering import Tripwire

# Otter's verdict, what doctest says of an example before it has failed, and tracebacks' frames.
CLUTTER = re.compile(
    r"\A.* Test case (passed|failed)\n?|^Trying:\n(.*\n)*?(ok|\*{70}\nLine \d+, in .*)\n"
    r"|^ {4}Traceback \(most recent call last\):\n( {6}.*\n)*",
    re.MULTILINE,
)
# A slip such as `np.random.seed = 1` replaces the real ones.
_SEEDERS = np.random.seed, random.seed


class TestResult(NamedTuple):
    """What came of one test's cases."""

    cases: tuple[Case, ...]
    public: list[CaseResult]
    all_or_nothing: bool
    # The names in it that had no value but the handout's own.
    blanks: set[str]

    @property
    def public_passes(self) -> int:
        return sum(result.passed for result in self.public)


def _result(case: Any, message: str, passed: bool) -> CaseResult:
    """A case's result without its code, from which a hidden case's could be reached."""
    about = PublicCase(case.name, case.points, case.success_message, case.failure_message)
    return CaseResult(about, message, passed)


class OtterSession(Session):
    tripwire: Tripwire

    def __init__(self, shell: Shell, request: dict[str, Any], place_file: int) -> None:
        super().__init__(shell, request, place_file)
        self.tests, self.checks = Tests(**request["tests"]), 0
        self.results: dict[str, TestResult] = {}
        self.unchecked = set(self.tests.sources)
        self.public_expectations = {
            stem: [[Expectation(**fields) for fields in case] for case in test["expectations"]]
            for stem, test in request["tests"]["protected"].items()
        }
        # The cell of the latest check, and the first of the cells that led up to it.
        self.last_check, self.question_start = -1, 0
        # Otter's own first cell leaves it there, and tests have come to count on it.
        shell.user_ns["sys"] = sys

    def _recorder(self, stem: str, place: int, variables: Variables, writer: Writer) -> Recorder:
        known = self.public_expectations.get(stem, [])
        expectations = known[place] if place < len(known) else []
        return Recorder(expectations, variables, writer, self.skip, self.checks, place)

    def _writer(self) -> Writer:
        """For the values of one test, which travel together."""
        return Writer(self.bounds.entries * BYTES_PER_ENTRY)

    def _case(self, test: Any, case: Any, recorder: Recorder) -> tuple[Case, CaseResult]:
        """Run one case alone, so that a hang or a crash costs only that case.

        Returns what the grader is told, and what the notebook is.
        """
        test.test_cases = [case]
        with recorder.listening():
            test.run(recorder.variables)
        [result] = test.test_case_results
        passed, message = bool(result.passed), result.message[: 20 * MESSAGE_LENGTH]
        seen = Case(passed, text(CLUTTER.sub("", message), MESSAGE_LENGTH), given=recorder.given)
        if recorder.expectations:
            judged, _ = judge_case(recorder.expectations, seen)
            passed = judged.passed
            message = message if passed else f"❌ Test case failed\n{judged.message}"
        return seen, _result(case, message, passed)

    def _run(self, stem: str, variables: Variables) -> TestResult:
        """Run a test. Step 0 loads it, and if that fails its one case stands for them all."""
        test, cases, step = None, list[Any](), 0
        outcomes, public = list[Case](), list[CaseResult]()
        writer = self._writer()
        while step <= len(cases):
            self.printed, result, case = 0, None, cases[step - 1] if step else None
            if not self.enter(f"case:{self.checks}:{step}"):
                outcomes.append(Case(False, self.skip[self.place], limit=True))
            else:
                try:
                    if case:
                        code = case.body if type(case.body) is str else self.tests.sources[stem]
                        self.tripwire.check_aliases(variables, code)
                        recorder = self._recorder(stem, step - 1, variables, writer)
                        seen, result = self._case(test, case, recorder)
                        outcomes.append(seen)
                    else:
                        test = load(stem, self.tests.sources[stem])
                        cases = test.test_cases
                except BaseException as error:
                    outcomes.append(Case(False, error_message(error)))
            if case and not case.hidden:
                public.append(result or _result(case, outcomes[-1].message, False))
            step += 1
        blanks = blank_names(self.tests.sources[stem], variables)
        return TestResult(tuple(outcomes), public, bool(test and test.all_or_nothing), blanks)

    def _is_blank_copy(self, later: TestResult, earlier: TestResult) -> bool:
        """Whether a question has come up again unanswered. No hidden case has a say in that."""
        if later.public_passes != earlier.public_passes:
            question = self.sources[self.question_start : self.cell + 1]
            is_worse = later.public_passes < earlier.public_passes
            return is_worse and any(map(has_placeholder, question))
        return later.blanks > earlier.blanks

    def _record(self, stem: str, variables: Variables) -> TestResult:
        place, printed, self.checks = self.place, self.printed, self.checks + 1
        self.tripwire.sweep()
        run, earlier = self._run(stem, variables), self.results.get(stem)
        if not earlier or not self._is_blank_copy(run, earlier):
            self.results[stem] = run
        self.enter(place)
        self.printed = printed
        return run

    def check(self, name: object, variables: Variables) -> CheckResult:
        # A test that itself calls a check would otherwise never end.
        if not isinstance(name, str) or name not in self.tests.sources or self.place[:4] == "case":
            return CheckResult(str(name), list)
        if self.cell > self.last_check + 1:
            self.question_start = self.last_check + 1
        self.last_check = self.cell
        self.unchecked.discard(name)
        run = self._record(name, variables)
        return CheckResult(self.tests.parts[name], run.public.copy, run.all_or_nothing)

    def _public_cases(self, stem: str, variables: Variables) -> list[CaseResult]:
        test = load(stem, self.tests.sources[stem])
        public = [(place, case) for place, case in enumerate(test.test_cases) if not case.hidden]
        return [
            self._case(test, case, self._recorder(stem, place, variables, self._writer()))[1]
            for place, case in public
        ]

    def check_all(self, variables: Variables) -> AllResults:
        """Every test's public result. Unlike `check`, this records nothing."""
        as_now = dict(variables)
        return AllResults(
            CheckResult(name, partial(self._public_cases, stem, as_now))
            for stem, name in sorted(self.tests.parts.items())
        )

    def _run_unchecked(self) -> None:
        for stem in sorted(self.unchecked, key="{}.py".format):
            self._record(stem, self.shell.user_ns)

    def _seed(self) -> None:
        if self.tests.seed is not None and self.tests.seed_variable:
            self.shell.user_ns[self.tests.seed_variable] = self.tests.seed
        elif self.tests.seed is not None:
            for seed in _SEEDERS:
                seed(self.tests.seed)

    def before_cell(self, cell: Cell) -> None:
        if self.results and cell.source.strip() and cell.source == self.sources[0]:
            # One copy of the notebook ends here, and another has been merged below it.
            self._run_unchecked()
        if cell.seeded and not cell.source.startswith("%%"):
            self._seed()

    def after_cell(self, cell: Cell) -> None:
        if cell.tests:
            self._seed()
        for name in cell.tests:
            self.check(name, self.shell.user_ns)

    def report(self) -> Report:
        # Support modules are still found after a change of folder.
        sys.path.append(os.getcwd())
        self.tripwire.arm()
        errors = self.run_cells()
        self._run_unchecked()
        self.tripwire.sweep()
        results = {
            self.tests.parts[s]: Answer(None, cases=r.cases) for s, r in self.results.items()
        }
        # Its own parts, if it has any, are variables that hold outlines of tests.
        answers = {n: results.get(n) or self.choose(n) for n in self.parts}
        replaced = tuple(sorted(self.tripwire.found))
        return Report(answers, errors, replaced=replaced, chained=self.chained)


def get_ready() -> None:
    """Load what a first test would, and note how the libraries stand."""
    case = {"code": ">>> 1\n2"}
    load("", f"test = { {'name': '', 'suites': [{'cases': [case]}]} }").run({})
    OtterSession.tripwire = Tripwire()
