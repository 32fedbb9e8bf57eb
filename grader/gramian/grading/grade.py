"""`gramian grade` and `regrade`: take in what is new, then bring all results up to date."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ..assignment.edits import check_edits, remember_place
from ..assignment.folder import GRADEBOOK, Assignment, open_assignment
from ..errors import GramianError
from ..files import replacing_file
from ..gradebook.decisions import Extension
from ..gradebook.store import Gradebook, Receipt
from ..intake.times import is_worksheet, read_times
from ..media import medium_of
from ..people.roster import Directory, Student, roster_path
from ..running.backends import choose_backend
from ..running.executors import Placement
from .late import extensions
from .pipeline import Graded, Grading, grade_class, graded_class
from .receiving import receive, receive_times

MAX_LISTED = 10


@contextmanager
def _gradebook(assignment: Assignment, aside: Path | None) -> Iterator[Gradebook]:
    """The gradebook, or a new one. The old moves `aside` only once the batch has been graded."""
    path = assignment.folder / GRADEBOOK
    if not aside:
        with Gradebook(path, create=True) as book:
            yield book
        return
    # Extensions belong to students, not to submissions, so they are carried over.
    granted = extensions(assignment)
    with replacing_file(path) as draft:
        with Gradebook(draft, create=True) as book:
            for name, until in granted.items():
                book.decide(Student(name), Extension(until))
            yield book
        path.rename(aside)


def _enter_times(path: Path, grading: Grading, arrived: Mapping[str, Receipt]) -> None:
    """Enter a table of times. Without a roster, one can be for anybody who has sent work."""
    assignment, entries = grading.assignment, grading.entries()
    directory = Directory(assignment.roster or [entry.student for entry in entries.values()])
    times = read_times(path, directory, assignment.settings.late.zone)
    receive_times(times, entries, arrived, grading.book)


def _enter_worksheet_times(grading: Grading, arrived: Mapping[str, Receipt]) -> None:
    """Enter the times of a Moodle worksheet that is the roster, where they can cost something."""
    assignment, late = grading.assignment, grading.assignment.settings.late
    roster = roster_path(assignment.folder)
    if late.penalises and roster.exists() and is_worksheet(roster):
        times = read_times(roster, assignment.directory, late.zone)
        untimed = {name for name, receipt in arrived.items() if not receipt.envelope.time}
        wanted = {name: time for name, time in times.items() if name.casefold() in untimed}
        receive_times(wanted, grading.entries(), arrived, grading.book)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:MAX_LISTED]) + (", …" if names[MAX_LISTED:] else "")


def _remarks(grading: Grading, arrived: Mapping[str, Receipt]) -> Iterator[str]:
    counting = {name: e for name, e in grading.entries().items() if e.receipt}
    untimed = [
        entry
        for entry in counting.values()
        if entry.receipt and not (entry.receipt.envelope.time or entry.receipt.envelope.marked_late)
    ]
    if untimed and grading.assignment.settings.late.penalises:
        yield f"No time is known for {len(untimed)}, so they have no penalty; see --times."
    passed_over = [
        entry.student.id
        for name, receipt in arrived.items()
        if (entry := counting.get(name)) and receipt.work[:16] not in entry.work
    ]
    if passed_over:
        yield f"Other work of theirs counts, and not what this batch holds: {_listed(passed_over)}"
    if ignored := grading.book.fact("ignored"):
        yield f"Not taken as submissions: {_listed(list(map(repr, ignored)))}"


def grade(
    folder: Path,
    submissions: Path,
    *,
    jobs: int | None = None,
    cell_timeout: float | None = None,
    times: Path | None = None,
    confined: bool = True,
    start_over: bool = False,
    scheduler: str | None = None,
) -> Graded:
    where = Placement(jobs, choose_backend(confined=confined), scheduler, submissions)
    with open_assignment(folder, built=True) as assignment:
        check_edits(assignment)
        if submissions.resolve() == folder.resolve():
            raise GramianError(f"{submissions} is the assignment; give the submissions after it")
        batch = medium_of(assignment).read_batch(submissions, assignment)
        aside = None
        if start_over and (folder / GRADEBOOK).exists():
            aside = folder / f"{GRADEBOOK}.{datetime.now():%Y-%m-%d-%H%M%S-%f}"
        with _gradebook(assignment, aside) as book:
            book.keep_fact("cell_timeout", cell_timeout)
            book.keep_fact("ignored", batch.ignored)
            grading = Grading(assignment, book, where)
            arrived = receive(batch, assignment, book)
            if times:
                _enter_times(times, grading, arrived)
            else:
                _enter_worksheet_times(grading, arrived)
            graded = grade_class(grading, rerun=True)
            remarks = tuple(_remarks(grading, arrived))
        if aside:
            remarks += (f"Earlier submissions and people's marks were set aside, in {aside}.",)
        remember_place(assignment)
        assignment.issued.commit()
    return replace(graded, remarks=remarks)


def regrade(
    folder: Path,
    *,
    jobs: int | None = None,
    times: Path | None = None,
    confined: bool = True,
    scheduler: str | None = None,
) -> Graded:
    where = Placement(jobs, choose_backend(confined=confined), scheduler)
    with graded_class(folder, where) as grading:
        if times:
            _enter_times(times, grading, {})
        graded = grade_class(grading, rerun=True)
        return replace(graded, remarks=tuple(_remarks(grading, {})))
