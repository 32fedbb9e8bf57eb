"""Running notebooks to their end, whatever they do on the way.

There is one remedy for a hang, a crash and every limit: end the process, and run the notebook
again without the statement at fault. Nothing depends on the notebook heeding an interrupt.
"""

import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from ..answers.calls import Answer, Call, Fault
from ..answers.values import BLANK
from ..errors import GramianError
from .backends import (
    DEFAULT,
    UNCONFINED,
    BackendSetup,
    CannotConfineError,
    LaunchError,
    open_backend,
)
from .expectations import Failed, judge
from .job import Job, Observation
from .libraries import used_in
from .limits import Limits
from .protocol import Cell, Report
from .trial import run_trial
from .watch import TimeSpent, Watch

MAX_TRIALS, MAX_STOPS = 60, 5
PLACE = re.compile(
    r"cell:(?P<cell>\d{1,6}):\d{1,9}:(?P<line>\d{1,9})|(call|look|case):[\w.-]+:\d+", re.ASCII
)


class Runner:
    """Turns jobs into observations, on the back end of that name. Threads may share one.

    `private` and `user` are as in `BackendSetup`. Setting `cancel` stops every notebook.
    """

    def __init__(
        self,
        limits: Limits,
        packages: Sequence[str] = (),
        private: Sequence[Path] = (),
        *,
        backend: str = DEFAULT,
        user: str = "",
    ) -> None:
        missing = [name for name in packages if not find_spec(name.partition(".")[0])]
        if missing:
            raise GramianError(
                f"assignment.toml, packages: {', '.join(missing)} cannot be imported here; "
                "install before grading, so that nobody is marked down for it"
            )
        self.limits, self.packages = limits, list(packages)
        self.cancel = threading.Event()
        closed = [str(path.resolve()) for path in private]
        self._backend = open_backend(backend, BackendSetup(limits, self.packages, closed, user))

    def check(self) -> None:
        """Raise unless a notebook can be run here, with the assignment's packages."""
        imports = Cell("\n".join(f"import {name}" for name in self.packages))
        try:
            seen = self.observe(Job([imports], {}))
        except LaunchError as error:
            raise self._backend.refusal(str(error)) from error
        if seen.abandoned:
            raise self._backend.refusal(seen.abandoned)
        if seen.errors:
            raise GramianError(f"assignment.toml, packages: {seen.errors[0].message}")

    def observe(self, job: Job) -> Observation:
        """What a notebook holds, once the statements that stop its process are left out."""
        libraries = used_in(job.code, self.packages)
        if job.tests:
            libraries.append("otter")
        # Each place that is to be left out, with the limit that it met or "crash".
        skip: dict[str, str] = {}
        spent, crashed_at, shown = TimeSpent(), set(), None
        failed: Failed = {}
        for _ in range(MAX_TRIALS):
            watch = Watch(self._backend.start(job, libraries), self.limits, spent)
            trial = run_trial(watch, job, libraries, skip, self.cancel)
            if trial.shown and not shown and job.tests:
                judged, stop = judge(job.tests, trial.shown, failed)
                if stop and len(failed) < MAX_STOPS:
                    # Otter would have ended that case sooner, which later cells might notice.
                    skip[stop.place], failed[stop.case] = "failed", stop.result
                    spent = TimeSpent()
                    continue
                trial = trial._replace(shown=judged)
            # Fixed from here on: even the place of a later crash could spell a hidden input.
            if trial.shown and not shown:
                shown = self._observation(job, trial.shown, skip)
            if shown and trial.hidden:
                return replace(shown, answers=self._with_calls(shown.answers, trial.hidden, skip))
            if trial.cause == "crash" and trial.place not in crashed_at:
                # It may have been the machine, short of memory. Twice is the notebook.
                crashed_at.add(trial.place)
                continue
            is_out_of_time = spent.total > 2 * self.limits.notebook_seconds
            if is_out_of_time or trial.place in skip or not PLACE.fullmatch(trial.place):
                break
            skip[trial.place] = trial.cause
        shown = shown or self._observation(job, Report(), skip)
        return replace(shown, abandoned=self.limits.in_words(trial.cause))

    def _observation(self, job: Job, report: Report, skip: Mapping[str, str]) -> Observation:
        """A report, with an error for each place that was left out."""
        errors = dict(report.errors)
        for place, cause in reversed(list(skip.items())):
            found = PLACE.fullmatch(place)
            if found and found["cell"] and int(found["cell"]) < len(job.cells):
                cell, line = int(found["cell"]), int(found["line"])
                errors[cell] = Fault(self.limits.in_words(cause), cell, line, limit=True)
        answers = {name: report.answers.get(name, Answer(BLANK)) for name in job.parts}
        answers = self._with_calls(answers, Report(), skip, first=0)
        answers = {name: self._with_limits_named(answer) for name, answer in answers.items()}
        errors = dict(sorted(errors.items()))
        return Observation(answers, errors, report.data, "", report.replaced, report.chained)

    def _with_limits_named(self, answer: Answer) -> Answer:
        """The answer, with a sentence for the limit that stopped any of its test cases."""
        named = self.limits.in_words
        cases = (replace(c, message=named(c.message)) if c.limit else c for c in answer.cases)
        return replace(answer, cases=tuple(cases)) if answer.cases else answer

    def _with_calls(
        self, answers: dict[str, Answer], more: Report, skip: Mapping[str, str], first: int = 1
    ) -> dict[str, Answer]:
        """The answers, with the calls from number `first` on, and one that had to be stopped."""
        extended = dict(answers)
        for name, answer in answers.items():
            if len(answer.calls) == first:
                calls = answer.calls + more.answers.get(name, Answer(BLANK)).calls
                cause = skip.get(f"call:{name}:{len(calls)}")
                if cause:
                    calls += (Call(fault=Fault(self.limits.in_words(cause), limit=True)),)
                extended[name] = replace(answer, calls=calls)
        return extended

    def close(self) -> None:
        self._backend.close()

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


@contextmanager
def runner_for_own_code(
    limits: Limits, packages: Sequence[str], private: Sequence[Path]
) -> Iterator[Runner]:
    """A runner for the instructor's code. It confines if it can, as it would a submission."""
    with ExitStack() as stack:
        try:
            runner = stack.enter_context(Runner(limits, packages, private))
            runner.check()
        except CannotConfineError:
            runner = stack.enter_context(Runner(limits, packages, backend=UNCONFINED))
            runner.check()
        yield runner
