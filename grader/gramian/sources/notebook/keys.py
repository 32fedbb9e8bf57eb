"""Drawing each student's givens from a master, and keeping every key up to date with it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from ...assignment.settings import Settings
from ...authoring.document import NAME
from ...authoring.exercise import Problem
from ...authoring.kinds.probed import Key
from ...authoring.marks import Outcome
from ...cores import usable_cores
from ...errors import GramianError
from ...running.backends import LaunchError
from ...running.executors import as_finished
from ...running.job import Observation
from ...running.runner import Runner, runner_for_own_code
from ...running.versions import versions
from ...variants.frozen import WHOLE, Draw, freeze, thaw
from ...variants.issued import Issued
from ...variants.paper import fingerprint
from ...variants.question import Question
from .drawing import SolutionError, draw_job, drawn_code
from .solution import Solution, value_digests

# A student's draw is made again so many times, if the solution fails on it.
MAX_DRAWS = 6
# So many draws are solved twice, to see that their keys do not depend on chance.
SOLVED_TWICE = 3
MOST_DRAWN = 10**7
EDITED = "{} since this handout; undo that edit, or mark it by hand"


class Task(NamedTuple):
    """A draw to make, or with `drawn` one whose keys are to be worked out again."""

    variant: str
    key: str
    drawn: list[str] | None
    # A seed for each attempt.
    seeds: list[int]
    twice: bool


@dataclass
class Keys:
    """Works out the keys of one master."""

    solution: Solution
    question: Question
    settings: Settings
    folder: Path
    # The files that only draws may read.
    staff_files: Mapping[str, bytes]

    @cached_property
    def rules(self) -> str:
        """What a stored key has to have been worked out under."""
        return json.dumps(
            [self.solution.digest, self.question.draw_key, versions(self.settings.packages)]
        )

    @cached_property
    def given_code(self) -> list[str]:
        return self.solution.flow.given_code()

    def _require_stable(self, runner: Runner, drawn: list[str], layouts: dict[str, Any]) -> None:
        seen = runner.observe(self.solution.job(drawn, seed=1))
        for name, part in self.solution.probed.items():
            mark = part.laid_out(layouts[name]).mark(seen.answers[name], {})
            if mark.outcome not in (Outcome.CORRECT, Outcome.AWAITING):
                raise self.solution.flow.master.error(
                    self.solution.questions[name].number,
                    f"the key of {name} changes from run to run; give whatever is random in it, or "
                    "before it, a seed that students are told, such as `np.random.seed(0)`",
                )

    def _solve(self, runner: Runner, drawn: list[str], *, twice: bool) -> dict[str, Any]:
        seen: Observation = runner.observe(self.solution.job(drawn))
        layouts = self.solution.keys(seen)
        failures = {cell.raw.number: message for cell, message in self.solution.failures(seen)}
        layouts[WHOLE] |= {"rules": self.rules, "failures": list(failures.items())}
        if twice:
            self._require_stable(runner, drawn, json.loads(json.dumps(layouts)))
        return layouts

    def _draw(self, runner: Runner, task: Task) -> tuple[list[str], dict[str, Any]]:
        flow, files = self.solution.flow, {**self.solution.files, **self.staff_files}
        rejected: list[tuple[int, str]] = []
        for seed in task.seeds:
            try:
                drawn = drawn_code(flow, runner.observe(draw_job(flow, seed, files)))
                layouts = self._solve(runner, drawn, twice=task.twice)
            except SolutionError as error:
                rejected.append(error.args)
            else:
                layouts[WHOLE]["rejected"] = rejected
                return drawn, layouts
        number, said = max(rejected, key=rejected.count)
        hint = ""
        if names := [name for name in self.staff_files if name in said]:
            hint = f"; students do not get {names[0]}, so use the values that # DRAW sets"
        raise flow.master.error(number, f"{said}, on {MAX_DRAWS} draws in a row{hint}")

    def _work(self, runner: Runner, task: Task) -> tuple[list[str], dict[str, Any]]:
        if task.drawn is None:
            return self._draw(runner, task)
        try:
            return task.drawn, self._solve(runner, task.drawn, twice=task.twice)
        except SolutionError as error:
            failure = self.solution.flow.master.error(*error.args)
        if task.key != self.question.draw_key:
            # A handout that has been replaced holds nobody up, and is an error if it is sent.
            failed = {part.name: Key(fault=str(failure)) for part in self.solution.parts}
            return task.drawn, failed | {WHOLE: {"rules": self.rules}}
        if task.drawn:
            again = f"set version = {self.question.version + 1} to draw again"
            raise GramianError(f"{failure} (if the issued data is at fault, {again})")
        raise failure

    def _tasks(self, issued: Issued, variants: Sequence[str]) -> Iterator[Task]:
        key, has_draws = self.question.draw_key, bool(self.solution.flow.givens)
        # Not by the key, so that an edit to the master leaves everybody the same luck.
        stream = partial(issued.stream, NAME, str(self.question.version))
        stored = issued.draws_of(NAME, f'$.layouts."{WHOLE}".rules')
        for variant in (variant for variant in variants if (variant, key) not in stored):
            seeds = stream(variant).integers(2**62, size=MAX_DRAWS).tolist()
            yield Task(variant, key, None if has_draws else [], seeds, False)
        for (variant, old), rules in stored.items():
            if rules != self.rules and (draw := issued.draw(variant, old)):
                yield Task(variant, old, thaw(draw.givens)["drawn"], [], False)

    def _runner(self) -> Any:
        limits = self.settings.limits.model_copy(update={"answer_entries": MOST_DRAWN})
        return runner_for_own_code(limits, self.settings.packages, [self.folder])

    def _done(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, tuple[list[str], Any]]]:
        """Each task's result, on all cores. The first goes alone, so a fault is soon reported."""
        with ExitStack() as stack:
            work: Callable[[Task], tuple[list[str], Any]] | None = None
            pool, shared = stack.enter_context(ThreadPoolExecutor(usable_cores())), None
            waiting = iter(tasks)
            for first in waiting:
                runner = stack.enter_context(self._runner())
                stack.callback(runner.cancel.set)
                work = partial(self._work, runner)
                result = work(first._replace(twice=True))
                shared = result if first.drawn == [] else None
                yield first, result
                break

            def submitted() -> Iterator[Any]:
                for place, task in enumerate(waiting, 1):
                    assert work
                    if shared and task.drawn == []:
                        yield task, pool.submit(lambda: shared)
                    else:
                        yield task, pool.submit(work, task._replace(twice=place < SOLVED_TWICE))

            for task, future in as_finished(submitted(), usable_cores):
                yield task, future.result()

    def _as_handed_out(self, layouts: dict[str, Any], task: Task, issued: Issued) -> dict[str, Any]:
        """The layouts, with a fault for each key that rests on code which that handout lacks."""
        keys = {name: Key(*layouts[name]) for name in self.solution.probed}
        values = {name: value_digests(key) for name, key in keys.items()}
        asked = {name: list(part.header.asked) for name, part in self.solution.probed.items()}
        before = issued.draw(task.variant, task.key)
        if before and json.loads(task.key)[1]["given"] != self.question.parameters["given"]:
            now, wanted = values, asked
            values, asked, code = (before.layouts[WHOLE][of] for of in ("values", "asked", "code"))
            edited = [line for line in self.given_code if line not in code] or list(code)
            for name in now.keys() & values.keys():
                gone, new = set(asked[name]) - {*now[name]}, set(wanted[name]) - {*values[name]}
                differs = any(values[name].get(of, d) != d for of, d in now[name].items())
                if gone and new:
                    keys[name] = Key(fault=EDITED.format(f"{min(gone)} has become {min(new)}"))
                elif differs and code != self.given_code:
                    what = f"its key has moved with given code, such as `{edited[0][:60]}`,"
                    keys[name] = Key(fault=keys[name].fault or EDITED.format(what))
        else:
            code = self.given_code
        return (
            layouts
            | keys
            | {WHOLE: layouts[WHOLE] | {"values": values, "asked": asked, "code": code}}
        )

    def update(self, issued: Issued, variants: Sequence[str]) -> None:
        """Draw for those of the variants that lack a draw, and solve all whose keys are stale."""
        points = {part.name: part.points for part in self.solution.parts}
        data = fingerprint(Problem("", self.solution.parts))
        try:
            done = self._done(self._tasks(issued, variants))
            for task, (drawn, layouts) in tqdm(done, "Solving", leave=False, disable=None, delay=1):
                layouts = self._as_handed_out(layouts, task, issued)
                draw = Draw(freeze({"drawn": drawn}), data, points, layouts)
                issued.keep_draw(task.variant, task.key, draw)
        except LaunchError as error:
            raise GramianError(f"the master notebook cannot be run here: {error}") from error

    def choose_public_tests(self, issued: Issued, variants: Sequence[str]) -> None:
        """Hand out only those that every student's solution passes, which tell nobody their key."""
        key, probed = self.question.draw_key, self.solution.probed
        public = {
            name: {
                place
                for place, case in enumerate(part.cases)
                if not (case.outline.hidden or case.tells)
            }
            for name, part in probed.items()
        }
        for stored in filter(None, (issued.draw(variant, key) for variant in variants)):
            for name in probed:
                public[name].intersection_update(Key(*stored.layouts[name]).passed)
        for variant in variants:
            if draw := issued.draw(variant, key):
                keys = {n: Key(*draw.layouts[n])._replace(public=sorted(public[n])) for n in probed}
                issued.keep_draw(variant, key, replace(draw, layouts=draw.layouts | keys))
