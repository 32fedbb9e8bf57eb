"""Grading, step by step: plan, run, mark and record. Then `results` is written from the record."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from ..assignment.edits import check_edits
from ..assignment.folder import GRADEBOOK, RESULTS, Assignment, open_assignment
from ..cores import on_every_core
from ..errors import GramianError
from ..files import replacing_folder
from ..gradebook.changes import Change
from ..gradebook.standing import Standing
from ..gradebook.store import FEEDBACK, RECORDED_FROM, Gradebook, Run
from ..reports.results import write_class, write_feedback
from ..running.backends import LaunchError
from ..running.executors import Placement, open_executor
from ..running.versions import versions
from .describe import feedback_of, standing_of
from .entries import Entry, read_entries
from .mark import mark
from .plan import Conditions, Request, plan
from .record import record, sources

COMMIT_SECONDS = 1
# A fork has to warm up again, which takes as long as marking this many.
WORTH_A_FORK = 10


@dataclass(frozen=True)
class Graded:
    standings: list[Standing]
    changes: list[Change]
    results: Path
    # What else staff should hear of, a sentence each.
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Grading:
    """An assignment with its gradebook open."""

    assignment: Assignment
    book: Gradebook
    where: Placement = Placement()  # noqa: RUF009 (it is frozen)

    @cached_property
    def conditions(self) -> Conditions:
        """Today's conditions, with the cell timeout that the class was last graded under."""
        settings = self.assignment.settings
        limits = settings.limits.with_cell_timeout(self.book.fact("cell_timeout"))
        return Conditions(limits, settings.packages, versions(settings.packages))

    def entries(self) -> dict[str, Entry]:
        return read_entries(self.assignment, self.book)

    @property
    def results(self) -> Path:
        return self.assignment.folder / RESULTS

    def is_recorded(self) -> bool:
        """Whether the standings and the results follow from today's settings, work and marks."""
        is_whole = (self.results / "feedback").is_dir()
        return is_whole and self.book.fact(RECORDED_FROM) == sources(self.assignment, self.book)

    def commit_record(self) -> None:
        self.book.keep_fact(RECORDED_FROM, sources(self.assignment, self.book))
        self.book.commit()


def run(grading: Grading, requests: Iterator[Request]) -> None:
    """Store what each notebook is seen to hold. What is done survives an interruption."""
    assignment, book, today = grading.assignment, grading.book, grading.conditions
    if not (first := next(requests, None)):
        return
    jobs = ((wanted, wanted.job(assignment, book.file)) for wanted in chain([first], requests))
    saved = time.monotonic()
    try:
        with (
            open_executor(
                today.limits,
                today.packages,
                assignment.support_files,
                assignment.folder,
                grading.where,
            ) as executor,
            closing(executor.observe(jobs)) as observed,
        ):
            for wanted, seen in observed:
                book.keep_run(
                    wanted.notebook, Run(wanted.asked, today.in_brief, seen, today.versions)
                )
                if time.monotonic() > saved + COMMIT_SECONDS:
                    book.commit()
                    saved = time.monotonic()
    except LaunchError as error:
        raise GramianError(f"grading stopped, and nobody was marked down: {error}") from error
    finally:
        book.commit()


def run_follow_ups(grading: Grading, entries: Iterable[Entry], today: Conditions | None) -> None:
    """Plan and run once more, where the source follows up what notebooks were seen to hold."""
    if grading.assignment.source.follows_up:
        run(grading, plan(grading.assignment, grading.book, entries, today, following=True))


def assess(grading: Grading, folder: Path, entry: Entry) -> tuple[Standing, str]:
    """Mark a student and write their page. Returns their standing, and their feedback as stored."""
    assignment, sent = grading.assignment, entry.receipt.envelope.time if entry.receipt else ""
    result = mark(assignment, grading.book, entry)
    standing = standing_of(result, assignment, entry.work, sent)
    feedback = feedback_of(result, assignment)
    write_feedback(folder, assignment, standing, feedback)
    return standing, FEEDBACK.write(feedback)


def grade_class(
    grading: Grading, *, rerun: bool = False, only: Collection[str] | None = None
) -> Graded:
    """Bring everybody's standing up to date or, if the rest are so, `only` some students'.

    With `rerun`, a notebook that was run under other limits or versions is run again.
    """
    assignment, book, results = grading.assignment, grading.book, grading.results
    everybody, today = grading.entries(), grading.conditions
    entries = [entry for name, entry in everybody.items() if only is None or name in only]
    # Until the results are in place, no export may take them to be the same as the record.
    book.keep_fact(RECORDED_FROM, None)
    book.commit()
    if only is None:
        assignment.source.prepare(assignment.issued)
        assignment.issued.commit()

    shown = tqdm(entries, "Running", leave=False, disable=None)
    requests = plan(assignment, book, shown, today if rerun else None)

    run(grading, requests)
    run_follow_ups(grading, entries, today if rerun else None)

    with replacing_folder(results) if only is None else nullcontext(results) as folder:
        # A student who sent nothing takes next to no time.
        forks = sum(bool(entry.receipt) for entry in entries) // WORTH_A_FORK
        cores = min(grading.where.cores, max(forks, 1))
        marked = on_every_core(partial(assess, grading, folder), entries, cores, WORTH_A_FORK)

        fresh, changes = {}, list[Change]()
        for standing, feedback in tqdm(marked, "Marking", len(entries), leave=False, disable=None):
            fresh[standing.student] = standing
            changes += filter(None, [record(book, standing, feedback)])

        standings = [fresh.get(e.student) or book.standing(e.student) for e in everybody.values()]
        write_class(folder, assignment, standings, changes, book.fact("ignored") or [])
    grading.commit_record()
    return Graded(standings, changes, results)


@contextmanager
def graded_class(folder: Path, where: Placement = Placement()) -> Iterator[Grading]:  # noqa: B008
    """Open an assignment and its gradebook, for a command that follows grading."""
    with open_assignment(folder, built=True) as assignment:
        check_edits(assignment)
        if (folder / GRADEBOOK).exists():
            with Gradebook(folder / GRADEBOOK) as book:
                if book.has_submissions:
                    yield Grading(assignment, book, where)
                    return
    raise GramianError(f"nothing has been graded yet; run `gramian grade {folder} SUBMISSIONS`")
