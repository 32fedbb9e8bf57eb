"""Running notebooks to their end, whatever they do on the way.

There is one remedy for a hang, a crash and every limit: end the process, and run the notebook
again without the statement at fault. Nothing depends on the notebook heeding an interrupt.
"""

import re
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from ..answers.calls import Answer, Call, Fault
from ..answers.values import BLANK
from ..errors import GramianError
from .attempt import attempt
from .job import Job, Observation
from .launch import ForkServer, Launcher, LaunchError, Spawner
from .libraries import used_in
from .limits import Limits
from .protocol import Cell, Report
from .watch import Clock

CAN_FORK = sys.platform == "linux"
MAX_ATTEMPTS = 60
PLACE = re.compile(r"cell:(\d{1,6}):\d{1,9}:(\d{1,9})|(call|look|case):\w+:\d+", re.ASCII)


class CannotConfineError(GramianError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"students' code cannot be confined here ({reason}); grade on Linux 5.13 or later "
            "with libseccomp, or on Gradescope, or pass --unconfined to let it run as you"
        )


class Runner:
    """`private` paths are kept from notebooks even if they lie among Python's own files.

    With `user`, root runs them as that user, and file modes must do what Landlock may not.
    """

    def __init__(
        self,
        limits: Limits,
        packages: Sequence[str] = (),
        private: Sequence[Path] = (),
        *,
        confined: bool = True,
        user: str = "",
    ) -> None:
        if missing := [name for name in packages if not find_spec(name.partition(".")[0])]:
            raise GramianError(
                f"assignment.toml, packages: {', '.join(missing)} cannot be imported here; "
                "install before grading, so that nobody is marked down for it"
            )
        if confined and not CAN_FORK:
            raise CannotConfineError(f"this system is {sys.platform}")
        self.limits, self.packages, self.confined = limits, list(packages), confined
        self.cancel = threading.Event()
        hidden = [str(path.resolve()) for path in private]
        self._source = (
            ForkServer(vars(limits), self.packages, hidden, user) if confined else Spawner()
        )
        # Notebooks that need only numpy and pandas are forked from a smaller, quicker process.
        self._idle: dict[bool, list[Launcher]] = defaultdict(list)

    def check(self) -> None:
        """Raise unless a notebook can be run here, with the assignment's packages."""
        imports = Cell("\n".join(f"import {name}" for name in self.packages))
        try:
            if (seen := self.observe(Job([imports], {}))).abandoned:
                raise LaunchError(seen.abandoned)
        except LaunchError as error:
            if self.confined:
                raise CannotConfineError(str(error)) from error
            raise GramianError(f"notebooks cannot be run here: {error}") from error
        if seen.errors:
            raise GramianError(f"assignment.toml, packages: {seen.errors[0].message}")

    @contextmanager
    def _launcher(self, libraries: list[str]) -> Iterator[Launcher]:
        heavy, launcher = bool({*libraries} - {"otter"}), None
        with suppress(IndexError):
            launcher = self._idle[heavy].pop()
        if launcher and not set(libraries) <= set(launcher.libraries):
            libraries = list(dict.fromkeys(launcher.libraries + libraries))
            launcher.close()
            launcher = None
        launcher = launcher or self._source.launcher(libraries)
        try:
            yield launcher
        except BaseException:
            launcher.close()
            raise
        self._idle[heavy].append(launcher)

    def observe(self, job: Job) -> Observation:
        libraries = used_in(job.code, self.packages) + ["otter"] * bool(job.tests)
        skip: dict[str, str] = {}
        clock, crashed, shown = Clock(), set(), None
        with self._launcher(libraries) as launcher:
            for _ in range(MAX_ATTEMPTS):
                tried = attempt(launcher, job, self.limits, skip, clock, self.cancel)
                # Fixed from here on: even the place of a later crash could spell a hidden input.
                shown = shown or (tried.shown and self._shown(job, tried.shown, skip))
                if shown and tried.hidden:
                    answers = self._with_calls(shown.answers, tried.hidden, skip)
                    return replace(shown, answers=answers)
                if tried.cause == "crash" and tried.place not in crashed:
                    # It may have been the machine, short of memory. Twice is the notebook.
                    crashed.add(tried.place)
                    continue
                spent = clock.total > 2 * self.limits.notebook_seconds
                if spent or tried.place in skip or not PLACE.fullmatch(tried.place):
                    break
                skip[tried.place] = tried.cause
        shown = shown or self._shown(job, Report(), skip)
        return replace(shown, abandoned=self.limits.in_words(tried.cause))

    def _shown(self, job: Job, report: Report, skip: Mapping[str, str]) -> Observation:
        errors = dict(report.errors)
        for place, cause in reversed(list(skip.items())):
            if (at := PLACE.fullmatch(place)) and at[1] and int(at[1]) < len(job.cells):
                cell, line = int(at[1]), int(at[2])
                errors[cell] = Fault(self.limits.in_words(cause), cell, line, limit=True)
        answers = {name: report.answers.get(name, Answer(BLANK)) for name in job.parts}
        answers = self._with_calls(answers, Report(), skip, first=0)
        answers = {name: self._with_limits_named(answer) for name, answer in answers.items()}
        errors = dict(sorted(errors.items()))
        return Observation(answers, errors, report.data, "", report.replaced, report.chained)

    def _with_limits_named(self, answer: Answer) -> Answer:
        named = self.limits.in_words
        cases = (replace(c, message=named(c.message)) if c.limit else c for c in answer.cases)
        return replace(answer, cases=tuple(cases)) if answer.cases else answer

    def _with_calls(
        self, answers: dict[str, Answer], more: Report, skip: Mapping[str, str], first: int = 1
    ) -> dict[str, Answer]:
        """Add the calls from number `first` on, and then the one that had to be stopped."""
        extended = dict(answers)
        for name, answer in answers.items():
            if len(answer.calls) == first:
                calls = answer.calls + more.answers.get(name, Answer(BLANK)).calls
                if cause := skip.get(f"call:{name}:{len(calls)}"):
                    calls += (Call(fault=Fault(self.limits.in_words(cause), limit=True)),)
                extended[name] = replace(answer, calls=calls)
        return extended

    def close(self) -> None:
        for launchers in self._idle.values():
            for launcher in launchers:
                launcher.close()
        self._source.close()

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


@contextmanager
def runner_for_own_code(
    limits: Limits, packages: Sequence[str], private: Sequence[Path]
) -> Iterator[Runner]:
    """Confined where that is possible, so that solutions meet what submissions will."""
    with ExitStack() as stack:
        try:
            (runner := stack.enter_context(Runner(limits, packages, private))).check()
        except CannotConfineError:
            (runner := stack.enter_context(Runner(limits, packages, confined=False))).check()
        yield runner
