"""Marking a whole class on every core, with one process alone writing to the databases."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

from tqdm import tqdm

from ..errors import GramianError
from ..grading.gradebook import Aside, Run
from ..grading.marker import Observer
from ..grading.memory import Memo, Memory
from ..grading.register import Entry
from ..grading.result import Result
from ..grading.term import Term
from ..reports.grades import summarise
from ..running.job import Job, Observation
from ..running.launch import LaunchError
from ..variants.paper import pose_section
from .spread import can_fork, in_forks, in_threads
from .standby import Standby

Done = TypeVar("Done")
COMMIT_SECONDS = 1
# A fork has to warm up again, which takes as long as marking this many.
WORTH_A_FORK = 10
WARM_UP = 2
MAX_GROUP = 20


@dataclass(frozen=True)
class Outcome(Generic[Done]):
    group: int
    done: dict[str, Done]
    runs: list[tuple[str, Run]]
    memos: list[Memo]
    # Any jobs that have yet to be run. Then the rest is void, and `runs` has a blank for each.
    wanted: list[Job]


def _groups(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Those who sent the same work go together, so that it is run once for them all."""
    groups: dict[object, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.receipt.digest if entry.receipt else entry.student].append(entry)
    return [
        group[start : start + MAX_GROUP]
        for group in groups.values()
        for start in range(0, len(group), MAX_GROUP)
    ]


class Rounds(Generic[Done]):
    """A dry round marks those whose answers are stored, and finds what has to be run for the rest.

    `finish` may be called in another process, and more than once for a student.
    """

    def __init__(
        self,
        term: Term,
        entries: Sequence[Entry],
        memory: Memory,
        standby: Standby,
        finish: Callable[[Entry, Result], Done],
    ) -> None:
        self._term, self._memory, self._standby = replace(term, pose=memory.pose), memory, standby
        self._entries, self._groups, self._finish = entries, _groups(entries), finish
        self._left = set(range(len(self._groups)))
        self._done: dict[str, Done] = {}
        self._runs: list[tuple[str, Run]] = []
        self._memos: list[Memo] = []
        self._saved = time.monotonic()

    def _aside(self, run: Observer | None) -> tuple[Term, Aside]:
        book = Aside(self._term.book)
        return replace(self._term, answers=replace(self._term.answers, book=book, run=run)), book

    def _mark(self, run: Observer | None, group: int, wanted: Sequence[Job] = ()) -> Outcome[Done]:
        term, book = self._aside(run)
        results = [(entry, term.result(entry)) for entry in self._groups[group]]
        if wanted:
            return Outcome(group, {}, book.fresh, [], list(wanted))
        done = {entry.student.id: self._finish(entry, result) for entry, result in results}
        memos = self._memory.learnt(part.section for _, result in results for part in result.parts)
        return Outcome(group, done, book.fresh, memos, [])

    def _dry(self, group: int) -> Outcome[Done]:
        wanted: list[Job] = []

        def note(job: Job) -> Observation:
            # Each of a cluster's workers has these already.
            support = self._term.assignment.support_files
            own = {name: data for name, data in job.files.items() if data != support.get(name)}
            wanted.append(replace(job, files=own))
            return Observation()

        return self._mark(note, group, wanted)

    def _spread(
        self, work: Callable[[int], Outcome[Done]], jobs: int, *, runs: bool = False
    ) -> AbstractContextManager[Iterator[Outcome[Done]]]:
        self._save()
        left = sorted(self._left)
        # A student who sent nothing is next to no work.
        sent = [group for group in left if self._groups[group][0].receipt]
        jobs = min(jobs, len(sent) if runs else len(sent) // WORTH_A_FORK)
        # Only the fork server clears up after a process that is killed.
        is_safe = self._standby.confined or not runs
        if jobs > 1 and is_safe and can_fork() and len(sent) > WORTH_A_FORK:
            if runs:
                self._standby.share()
            self._warm_up(sent)
            return in_forks(work, left, jobs)
        if jobs > 1 and runs:
            return in_threads(work, left, jobs, self._standby.cancel)
        return nullcontext(map(work, left))

    def _save(self) -> None:
        """All at once, since readers in other processes wait while a write is open."""
        runs, memos, self._runs, self._memos = self._runs, self._memos, [], []
        for notebook, run in runs:
            self._term.book.keep_run(notebook, run)
        self._term.book.commit()
        self._memory.keep(memos)
        self._saved = time.monotonic()

    def _keep(self, runs: Sequence[tuple[str, Run]], memos: Sequence[Memo] = ()) -> None:
        self._runs += runs
        self._memos += memos
        if time.monotonic() > self._saved + COMMIT_SECONDS:
            self._save()

    def _unfinished(self, outcomes: Iterator[Outcome[Done]]) -> Iterator[Outcome[Done]]:
        """Those that want jobs run. The rest are taken in on the way."""
        left = len(self._left)
        for outcome in tqdm(outcomes, "Grading", left, leave=False, disable=None):
            if outcome.wanted:
                yield outcome
                continue
            self._left.remove(outcome.group)
            self._done |= outcome.done
            self._keep(outcome.runs, outcome.memos)

    def _complete(self, run: Observer | None, jobs: int) -> None:
        with self._spread(partial(self._mark, run), jobs, runs=bool(run)) as outcomes:
            list(self._unfinished(outcomes))

    def _warm_up(self, sent: list[int]) -> None:
        """Once for all the forks, which would each compile the templates and formulas again."""
        term, _ = self._aside(lambda _: Observation())
        for entry, *_ in (self._groups[group] for group in sent[:WARM_UP]):
            self._finish(entry, term.result(entry))

    def _here(self, jobs: int) -> None:
        if not self._standby.runner:
            with self._spread(self._dry, jobs) as outcomes:
                next(self._unfinished(outcomes), None)
        self._complete(self._standby.observe, jobs)

    def _on_cluster(self, jobs: int) -> None:
        # In this order, so that Dask's threads have not started at the fork.
        with self._spread(self._dry, jobs) as outcomes, self._standby.cluster() as cluster:
            wanted = (
                pair
                for outcome in self._unfinished(outcomes)
                for pair in zip(outcome.runs, outcome.wanted, strict=True)
            )
            for (notebook, blank), seen in cluster.observe(wanted):
                self._keep([(notebook, replace(blank, seen=seen))])
        self._complete(None, jobs)

    def _test_memory(self) -> None:
        """Mark a few of those who are remembered both ways, and forget all if they differ."""
        sample, (term, _) = self._memory.sample(), self._aside(lambda _: Observation())
        afresh = replace(term, pose=pose_section)
        for entry in self._entries:
            if entry.receipt and sample.intersection(entry.submitter.variants):
                differs = summarise(term.result(entry)) != summarise(afresh.result(entry))
                if differs or not self._memory.is_reliable:
                    self._memory.forget()
                    return

    def run(self, jobs: int) -> list[Done]:
        """In the order of the entries."""
        try:
            self._test_memory()
            if self._standby.scheduler is None:
                self._here(jobs)
            else:
                self._on_cluster(jobs)
        except LaunchError as error:
            raise GramianError(f"grading stopped, and nobody was marked down: {error}") from error
        finally:
            self._save()
        return [self._done[entry.student.id] for entry in self._entries]
