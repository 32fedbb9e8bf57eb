"""Drawing each student's givens from a master, and keeping every key up to date with it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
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
from ...running.runner import Runner, runner_for_own_code
from ...running.versions import RUNNER, versions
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

Layouts = dict[str, Any]
# The code that stands in for each # DRAW cell, and the keys on that data.
Solved = tuple[list[str], Layouts]


class Task(NamedTuple):
    """A draw to make, or with `drawn` one whose keys are to be worked out again."""

    variant: str
    key: str
    drawn: list[str] | None
    # A seed for each attempt.
    seeds: list[int]


class Basis(NamedTuple):
    """What a handout was made from: by part, its keys' digests and its answers' names."""

    values: dict[str, dict[str, str]]
    asked: dict[str, list[str]]
    # The given statements that some answer rests on.
    code: list[str]

    def renamed(self, part: str, now: "Basis") -> str:
        """In words, how one of a part's answers has changed its name, if any has."""
        gone = set(self.asked[part]) - now.values[part].keys()
        new = set(now.asked[part]) - self.values[part].keys()
        return f"{min(gone)} has become {min(new)}" if gone and new else ""

    def moved(self, part: str, now: "Basis") -> str:
        """In words, how a part's key has changed along with the given code, if it has."""
        common = self.values[part].keys() & now.values[part].keys()
        is_same = all(self.values[part][name] == now.values[part][name] for name in common)
        if is_same or self.code == now.code:
            return ""
        edited = [line for line in now.code if line not in self.code] or self.code
        return f"its key has moved with given code, such as `{edited[0][:60]}`,"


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
            [self.solution.digest, self.question.draw_key, RUNNER, versions(self.settings.packages)]
        )

    @cached_property
    def given_code(self) -> list[str]:
        return self.solution.flow.given_code()

    def _require_stable(self, runner: Runner, drawn: list[str], layouts: Layouts) -> None:
        seen = runner.observe(self.solution.job(drawn, seed=1))
        for name, part in self.solution.probed.items():
            mark = part.laid_out(layouts[name]).mark(seen.answers[name], {})
            if mark.outcome not in (Outcome.CORRECT, Outcome.AWAITING):
                raise self.solution.flow.master.error(
                    self.solution.questions[name].number,
                    f"the key of {name} changes from run to run; give whatever is random in it, or "
                    "before it, a seed that students are told, such as `np.random.seed(0)`",
                )

    def _solve(self, runner: Runner, drawn: list[str], *, twice: bool) -> Layouts:
        seen = runner.observe(self.solution.job(drawn))
        layouts = self.solution.keys(seen)
        failures = {cell.raw.number: message for cell, message in self.solution.failures(seen)}
        layouts[WHOLE] |= {"rules": self.rules, "failures": list(failures.items())}
        if twice:
            self._require_stable(runner, drawn, json.loads(json.dumps(layouts)))
        return layouts

    def _draw(self, runner: Runner, task: Task, *, twice: bool) -> Solved:
        flow, files = self.solution.flow, {**self.solution.files, **self.staff_files}
        rejected: list[tuple[int, str]] = []
        for seed in task.seeds:
            try:
                drawn = drawn_code(flow, runner.observe(draw_job(flow, seed, files)))
                layouts = self._solve(runner, drawn, twice=twice)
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

    def _work(self, runner: Runner, task: Task, *, twice: bool) -> Solved:
        if task.drawn is None:
            return self._draw(runner, task, twice=twice)
        try:
            return task.drawn, self._solve(runner, task.drawn, twice=twice)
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
            yield Task(variant, key, None if has_draws else [], seeds)
        for (variant, old), rules in stored.items():
            if rules != self.rules and (draw := issued.draw(variant, old)):
                yield Task(variant, old, thaw(draw.givens)["drawn"], [])

    def _runner(self) -> Any:
        limits = self.settings.limits.model_copy(update={"answer_entries": MOST_DRAWN})
        return runner_for_own_code(limits, self.settings.packages, [self.folder])

    def _done(self, tasks: Iterator[Task]) -> Iterator[tuple[Task, Solved]]:
        """Each task's result, on all cores. The first goes alone, so a fault is soon reported."""
        first = next(tasks, None)
        if not first:
            return
        with ThreadPoolExecutor(usable_cores()) as pool, self._runner() as runner:
            solved = self._work(runner, first, twice=True)
            yield first, solved

            def work(task: Task, place: int) -> Solved:
                if task.drawn == first.drawn == []:
                    return solved
                return self._work(runner, task, twice=place < SOLVED_TWICE)

            started = ((task, pool.submit(work, task, n)) for n, task in enumerate(tasks, 1))
            try:
                for task, future in as_finished(started, usable_cores):
                    yield task, future.result()
            finally:
                runner.cancel.set()

    def _basis(self, layouts: Layouts) -> Basis:
        probed = self.solution.probed
        values = {name: value_digests(Key(*layouts[name])) for name in probed}
        asked = {name: list(part.header.asked) for name, part in probed.items()}
        return Basis(values, asked, self.given_code)

    def _as_handed_out(self, layouts: Layouts, task: Task, issued: Issued) -> Layouts:
        """The layouts, with a fault for each key that rests on code which that handout lacks."""
        now = then = self._basis(layouts)
        keys = {name: Key(*layouts[name]) for name in self.solution.probed}
        before = issued.draw(task.variant, task.key)
        if before and json.loads(task.key)[1]["given"] != self.question.parameters["given"]:
            then = Basis(*(before.layouts[WHOLE][field] for field in Basis._fields))
            for name in now.values.keys() & then.values.keys():
                if renamed := then.renamed(name, now):
                    keys[name] = Key(fault=EDITED.format(renamed))
                elif moved := then.moved(name, now):
                    keys[name] = Key(fault=keys[name].fault or EDITED.format(moved))
        return layouts | keys | {WHOLE: layouts[WHOLE] | then._asdict()}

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
