"""`gramian grade`: take in a batch, then bring the whole class's results up to date."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tqdm import tqdm

from ..assignment.folder import GRADEBOOK, RESULTS, open_assignment
from ..errors import GramianError
from ..files import replacing_folder
from ..grading.answers import Answers
from ..grading.evidence import copying
from ..grading.gradebook import Gradebook
from ..grading.register import Entry, entries, receive
from ..grading.term import Term
from ..intake.batch import read_batch
from ..reports.feedback import feedback_page, page_name
from ..reports.grades import Row, grades_csv, summarise
from ..reports.report import report_page
from ..running.launch import LaunchError
from ..running.runner import Runner

COMMIT_SECONDS = 1


@dataclass(frozen=True)
class Graded:
    rows: list[Row]
    # Files in the batch that are no submission.
    ignored: list[str]
    results: Path


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_parallel(
    work: Callable[[Entry], Row], todo: list[Entry], jobs: int, runner: Runner, book: Gradebook
) -> Iterator[Row]:
    """Threads are enough, since each mostly waits for a notebook's own process."""
    pool, committed = ThreadPoolExecutor(jobs), time.monotonic()
    try:
        futures = [pool.submit(work, entry) for entry in todo]
        for future in tqdm(as_completed(futures), "Grading", len(todo), False, disable=None):
            future.result()
            if time.monotonic() > committed + COMMIT_SECONDS:
                book.commit()
                committed = time.monotonic()
    except LaunchError as error:
        raise GramianError(f"grading stopped, and nobody was marked down: {error}") from error
    finally:
        runner.cancel.set()
        pool.shutdown(cancel_futures=True)
        book.commit()
    return (future.result() for future in futures)


def _set_aside(gradebook: Path) -> None:
    if gradebook.exists():
        with closing(sqlite3.connect(gradebook)) as rolled_back:
            rolled_back.execute("PRAGMA schema_version")
        gradebook.rename(f"{gradebook}.{datetime.now():%Y-%m-%d-%H%M%S-%f}")


def grade(
    folder: Path,
    submissions: Path,
    *,
    jobs: int | None = None,
    cell_timeout: float | None = None,
    confined: bool = True,
    start_over: bool = False,
) -> Graded:
    with open_assignment(folder, built=True) as assignment:
        settings = assignment.settings
        batch = read_batch(submissions, assignment.directory)
        limits = settings.limits.with_cell_timeout(cell_timeout)
        points = assignment.points
        with Runner(limits, settings.packages, [folder, submissions], confined=confined) as runner:
            runner.check()
            if start_over:
                _set_aside(folder / GRADEBOOK)
            with (
                Gradebook(folder / GRADEBOOK, create=True) as book,
                replacing_folder(folder / RESULTS) as draft,
            ):
                receive(batch, assignment, points, book)
                term = Term(
                    assignment, book, Answers(book, limits, settings.packages, runner.observe)
                )
                (draft / "feedback").mkdir()

                def work(entry: Entry) -> Row:
                    result = term.result(entry)
                    page = draft / "feedback" / page_name(entry.student)
                    page.write_text(feedback_page(settings.heading, result), "utf-8", "replace")
                    return summarise(result)

                todo = list(entries(assignment, book))
                rows = list(_in_parallel(work, todo, jobs or usable_cores(), runner, book))
                (draft / "grades.csv").write_text(grades_csv(rows, points), "utf-8", newline="")
                copied = copying(assignment, {r.student: r.findings["exhibits"] for r in rows})
                report = report_page(
                    settings.heading, rows, points, assignment.max_score, batch.ignored, copied
                )
                (draft / "report.html").write_text(report, "utf-8", "replace")
    return Graded(rows, batch.ignored, folder / RESULTS)
