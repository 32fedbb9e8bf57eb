"""Bringing DIR/results up to date with the gradebook."""

import csv
import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..assignment.folder import RESULTS, Assignment, open_assignment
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
from .rounds import Rounds
from .spread import usable_cores
from .standby import Standby


@dataclass(frozen=True)
class Graded:
    rows: list[Row]
    # Files in the batch that are no submission.
    ignored: list[str]
    results: Path
    changes: list[Change]
    # How many submissions escape the late policy for want of a time.
    untimed: int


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
    def __init__(self, assignment: Assignment, book: Gradebook, standby: Standby) -> None:
        self.assignment, self.book, self.standby = assignment, book, standby
        answers = Answers(book, standby.limits, assignment.settings.packages, standby.observe)
        self.desk = Desk(Term(assignment, book, answers))
        self.results = assignment.folder / RESULTS
        self.rows: dict[str, Row] = {}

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
        old = self.book.standing(row.student.id)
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
        entries = list(self.desk.entries.values())
        with replacing_folder(self.results) as draft, Memory(self.assignment) as memory:
            (draft / "feedback").mkdir()
            finish = partial(self._student, folder=draft)
            rounds = Rounds(self.desk.term, entries, memory, self.standby, finish)
            done = rounds.run(jobs or usable_cores())
            self.rows = {row.student.id: row for row, _ in done}
            changes = [change for pair in done if (change := self._record(*pair))]
            self._write_grades(draft)
            self.write_report(draft)
            if changes:
                _write(draft / "changes.csv", _changes_csv(changes))
        self.book.commit()
        untimed = sum(
            not (entry.receipt.envelope.time or entry.receipt.envelope.marked_late)
            for entry in entries
            if entry.receipt and self.assignment.settings.late.penalises
        )
        ignored = self.book.fact("ignored") or []
        return Graded(list(self.rows.values()), ignored, self.results, changes, untimed)

    def publish_one(self, entry: Entry) -> Row:
        """After a decision: that student's page and grades.csv, and not the class report."""
        self.book.commit()
        row, now = self._student(entry, self.desk.term.result(entry), self.results)
        self.rows[row.student.id] = row
        self._write_grades(self.results)
        self._record(row, now)
        self.book.commit()
        return row


@contextmanager
def publishing(
    folder: Path, *, confined: bool = True, scheduler: str | None = None
) -> Iterator[Publisher]:
    """For a class that has been graded, under the limits that it was graded with."""
    with open_assignment(folder, built=True) as assignment, open_gradebook(assignment) as book:
        limits = assignment.settings.limits.with_cell_timeout(book.fact("cell_timeout"))
        with closing(Standby(assignment, limits, confined, scheduler)) as standby:
            yield Publisher(assignment, book, standby)
