"""Writing the files of DIR/results from students' standings."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from ..assignment.folder import Assignment
from ..files import replacing_file
from ..gradebook.changes import Change
from ..gradebook.standing import Feedback, Standing
from .copying import copying
from .feedback import feedback_page, page_name
from .keys import issued_keys
from .report import report_page
from .tables import as_csv, change_rows, grade_rows, mark_rows


def _write(path: Path, text: str) -> None:
    """A file that is there already is replaced at one stroke. A new one is in a draft folder."""
    with replacing_file(path) if path.exists() else nullcontext(path) as draft:
        draft.write_text(text, "utf-8", "replace", newline="")


def write_feedback(
    folder: Path, assignment: Assignment, standing: Standing, feedback: Feedback
) -> None:
    (folder / "feedback").mkdir(exist_ok=True)
    page = feedback_page(assignment.settings, standing, feedback)
    _write(folder / "feedback" / page_name(standing.student), page)


def write_tables(folder: Path, assignment: Assignment, standings: Sequence[Standing]) -> None:
    _write(folder / "grades.csv", as_csv(grade_rows(standings, assignment.points)))
    _write(folder / "marks.csv", as_csv(mark_rows(standings)))


def write_report(
    folder: Path, assignment: Assignment, standings: Sequence[Standing], ignored: Sequence[str]
) -> None:
    exhibits = {row.student: row.exhibits for row in standings}
    evidence = copying(exhibits, partial(issued_keys, assignment))
    heading = assignment.settings.heading
    report = report_page(heading, standings, assignment.points, ignored, evidence)
    _write(folder / "report.html", report)


def write_class(
    folder: Path,
    assignment: Assignment,
    standings: Sequence[Standing],
    changes: Sequence[Change],
    ignored: Sequence[str],
) -> None:
    """All but the feedback pages."""
    write_tables(folder, assignment, standings)
    write_report(folder, assignment, standings, ignored)
    _write(folder / "changes.csv", as_csv(change_rows(changes)))
