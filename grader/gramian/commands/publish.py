"""Bringing DIR/results up to date with the gradebook."""

import csv
import io
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from ..assignment.folder import RESULTS, Assignment, open_assignment
from ..errors import GramianError
from ..files import replacing_file, replacing_folder
from ..grading.answers import Answers
from ..grading.changes import Change, Standing, in_brief, reasons, standing
from ..grading.desk import Desk
from ..grading.evidence import copying
from ..grading.gradebook import Gradebook
from ..grading.memory import Memory
from ..grading.register import Entry
from ..grading.result import Result
from ..grading.term import Term, open_gradebook
from ..reports.feedback import feedback_page, page_name
from ..reports.grades import Row, as_text, grades_csv, summarise
from ..reports.report import report_page
from ..running.job import Job, Observation
from ..running.launch import LaunchError
from ..running.limits import Limits
from ..running.runner import Runner

COMMIT_SECONDS = 1
Done = TypeVar("Done")


@dataclass(frozen=True)
class Graded:
    rows: list[Row]
    # Files in the batch that are no submission.
    ignored: list[str]
    results: Path
    changes: list[Change]
    # How many submissions escape the late policy for want of a time.
    untimed: int


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Standby:
    """A runner that is started only once a notebook needs it, which in a regrade is seldom."""

    def __init__(
        self, assignment: Assignment, limits: Limits, confined: bool, *private: Path
    ) -> None:
        self.limits, self.packages = limits, assignment.settings.packages
        self._private, self._confined = [assignment.folder, *private], confined
        self._runner: Runner | None = None
        self._lock, self.is_started = threading.Lock(), False

    def start(self) -> Runner:
        with self._lock:
            self._runner = self._runner or Runner(
                self.limits, self.packages, self._private, confined=self._confined
            )
            if not self.is_started:
                self._runner.check()
                self.is_started = True
            return self._runner

    def observe(self, job: Job) -> Observation:
        return self.start().observe(job)

    def cancel(self) -> None:
        if self._runner:
            self._runner.cancel.set()

    def close(self) -> None:
        if self._runner:
            self._runner.close()


def _write(path: Path, text: str) -> None:
    with replacing_file(path) as draft:
        draft.write_text(text, "utf-8", "replace", newline="")


def _changes_csv(changes: list[Change]) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["id", "before", "after", "why"])
    for student, *states, why in changes:
        # A spreadsheet would take 9/11 for a date.
        scores = (state.replace("/", " of ") for state in states)
        writer.writerow([as_text(student), *scores, as_text("; ".join(why))])
    return text.getvalue()


class Publisher:
    def __init__(self, assignment: Assignment, book: Gradebook, runner: Standby) -> None:
        self.assignment, self.book, self.runner = assignment, book, runner
        answers = Answers(book, runner.limits, runner.packages, runner.observe)
        self.desk = Desk(Term(assignment, book, answers))
        self.results = assignment.folder / RESULTS
        self.rows: dict[str, Row] = {}

    def _in_parallel(
        self, work: Callable[[Entry], Done], todo: list[Entry], jobs: int
    ) -> list[Done]:
        """Threads are enough, since each mostly waits for a notebook's own process."""
        pool, committed = ThreadPoolExecutor(jobs), time.monotonic()
        done: list[Done] = []
        progress = tqdm(desc="Grading", total=len(todo), leave=False, disable=None)
        try:
            # Until a notebook has to be run, threads would only get in each other's way.
            while len(done) < len(todo) and not self.runner.is_started:
                done.append(work(todo[len(done)]))
                progress.update()
            futures = [pool.submit(work, entry) for entry in todo[len(done) :]]
            for future in as_completed(futures):
                future.result()
                progress.update()
                if time.monotonic() > committed + COMMIT_SECONDS:
                    self.book.commit()
                    committed = time.monotonic()
        except BaseException as error:
            self.runner.cancel()
            if isinstance(error, LaunchError):
                raise GramianError(
                    f"grading stopped, and nobody was marked down: {error}"
                ) from error
            raise
        finally:
            progress.close()
            pool.shutdown(cancel_futures=True)
            self.book.commit()
        return done + [future.result() for future in futures]

    def _student(self, entry: Entry, result: Result, folder: Path) -> tuple[Row, Standing]:
        page = feedback_page(self.assignment.settings.heading, result)
        path = folder / "feedback" / page_name(entry.student)
        if folder == self.results:
            _write(path, page)
        else:
            path.write_text(page, "utf-8", "replace")
        return summarise(result), standing(result, entry)

    def _record(self, row: Row, now: Standing) -> Change | None:
        """A first grade is no change."""
        _, old, _ = (self.book.standings(row.student.id) or [("", {}, [])])[-1]
        if old == now:
            return None
        why = reasons(old, now) if old else []
        self.book.keep_standing(row.student.id, now, why)
        if not old or (now["work"] and not old["work"] and not old["total"]):
            return None
        before, after = in_brief(old), in_brief(now)
        return Change(row.student.id, before, after, why) if before != after else None

    def _write_grades(self, folder: Path) -> None:
        _write(folder / "grades.csv", grades_csv(list(self.rows.values()), self.assignment.points))

    def write_report(self, folder: Path) -> None:
        assignment, rows = self.assignment, list(self.rows.values())
        ignored = self.book.fact("ignored") or []
        copied = copying(assignment, {row.student: row.findings["exhibits"] for row in rows})
        report = report_page(
            assignment.settings.heading,
            rows,
            assignment.points,
            assignment.max_score,
            ignored,
            copied,
        )
        _write(folder / "report.html", report)

    def publish(self, jobs: int | None = None) -> Graded:
        todo = list(self.desk.entries.values())
        with replacing_folder(self.results) as draft, Memory(self.assignment) as memory:
            (draft / "feedback").mkdir()
            term = replace(self.desk.term, pose=memory.pose)

            def work(entry: Entry) -> tuple[Row, Standing]:
                done = self._student(entry, result := term.result(entry), draft)
                memory.keep(marked.section for marked in result.parts)
                return done

            done = self._in_parallel(work, todo, jobs or usable_cores())
            memory.commit()
            self.rows = {row.student.id: row for row, _ in done}
            changes = [change for pair in done if (change := self._record(*pair))]
            self._write_grades(draft)
            self.write_report(draft)
            if changes:
                _write(draft / "changes.csv", _changes_csv(changes))
        self.book.commit()
        untimed = sum(
            not (entry.receipt.envelope.time or entry.receipt.envelope.marked_late)
            for entry in todo
            if entry.receipt and self.assignment.settings.late.penalises
        )
        ignored = self.book.fact("ignored") or []
        return Graded(list(self.rows.values()), ignored, self.results, changes, untimed)

    def publish_one(self, entry: Entry) -> None:
        """After a decision: that student's page and grades.csv, and not the class report."""
        self.book.commit()
        row, now = self._student(entry, self.desk.term.result(entry), self.results)
        self.rows[row.student.id] = row
        self._write_grades(self.results)
        self._record(row, now)
        self.book.commit()


@contextmanager
def publishing(folder: Path, *, confined: bool = True) -> Iterator[Publisher]:
    """For a class that has been graded, under the limits that it was graded with."""
    with open_assignment(folder, built=True) as assignment, open_gradebook(assignment) as book:
        limits = assignment.settings.limits.with_cell_timeout(book.fact("cell_timeout"))
        with closing(Standby(assignment, limits, confined)) as runner:
            yield Publisher(assignment, book, runner)
