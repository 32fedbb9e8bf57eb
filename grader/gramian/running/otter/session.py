"""Running a notebook with otter's tests: each at its last check or, without one, at the end."""

import os
import random
import re
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...answers.calls import Answer, Case, error_message
from ...answers.values import text
from ..child import Session
from ..protocol import MESSAGE_LENGTH, Cell, Report, Tests
from ..shell import Shell
from .files import load
from .tampering import Tripwire

# Otter's verdict, what doctest says of an example before it has failed, and tracebacks' frames.
CLUTTER = re.compile(
    r"\A.* Test case (passed|failed)\n?|^Trying:\n(.*\n)*?(ok|\*{70}\nLine \d+, in .*)\n"
    r"|^ {4}Traceback \(most recent call last\):\n( {6}.*\n)*",
    re.MULTILINE,
)
# A slip such as `np.random.seed = 1` replaces the real ones.
_SEEDERS = np.random.seed, random.seed


class OtterSession(Session):
    tripwire: Tripwire

    def __init__(self, shell: Shell, job: dict[str, Any], place_file: int) -> None:
        super().__init__(shell, job, place_file)
        self.tests, self.checks = Tests(**job["tests"]), 0
        self.results: dict[str, Answer] = {}
        # Otter's own first cell leaves it there, and tests have come to count on it.
        shell.user_ns["sys"] = sys

    def _case(self, test: Any, case: Any, variables: dict[str, Any]) -> Case:
        """One at a time, so that a hang or a crash costs only the case that it struck."""
        test.test_cases = [case]
        test.run(variables)
        [result] = test.test_case_results
        message = CLUTTER.sub("", result.message[: 20 * MESSAGE_LENGTH])
        return Case(bool(result.passed), text(message, MESSAGE_LENGTH))

    def _cases(self, stem: str, variables: dict[str, Any]) -> Iterator[Case]:
        """Step 0 is the loading. If that fails, its one case speaks for them all."""
        test, cases, step = None, list[Any](), 0
        while step <= len(cases):
            self.printed = 0
            if not self.enter(f"case:{self.checks}:{step}"):
                yield Case(False, self.job["skip"][self.place], limit=True)
            else:
                try:
                    if step:
                        body, whole = cases[step - 1].body, self.tests.sources[stem]
                        self.tripwire.mind_aliases(variables, body if type(body) is str else whole)
                        yield self._case(test, cases[step - 1], variables)
                    else:
                        cases = (test := load(stem, self.tests.sources[stem])).test_cases
                except BaseException as error:
                    yield Case(False, error_message(error))
            step += 1

    def check(self, name: object, variables: dict[str, Any]) -> None:
        # A test that itself calls a check would otherwise never end.
        if not isinstance(name, str) or name not in self.tests.sources or self.place[:4] == "case":
            return
        place, printed, self.checks = self.place, self.printed, self.checks + 1
        self.tripwire.sweep()
        self.results[self.tests.parts[name]] = Answer(None, cases=(*self._cases(name, variables),))
        self.enter(place)
        self.printed = printed

    def _seed(self) -> None:
        if self.tests.seed is not None and self.tests.seed_variable:
            self.shell.user_ns[self.tests.seed_variable] = self.tests.seed
        elif self.tests.seed is not None:
            for seed in _SEEDERS:
                seed(self.tests.seed)

    def before_cell(self, cell: Cell) -> None:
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
        for stem in sorted(self.tests.sources, key="{}.py".format):
            if self.tests.parts[stem] not in self.results:
                self.check(stem, self.shell.user_ns)
        self.tripwire.sweep()
        # Its own parts, if it has any, are variables that hold outlines of tests.
        answers = {n: self.results.get(n) or self.choose(n) for n in self.job["parts"]}
        return Report(answers, errors, replaced=tuple(sorted(self.tripwire.found)))


def get_ready() -> None:
    """Load what a first test would, and note how the libraries stand."""
    case = {"code": ">>> 1\n2"}
    load("", f"test = { {'name': '', 'suites': [{'cases': [case]}]} }").run({})
    OtterSession.tripwire = Tripwire()
