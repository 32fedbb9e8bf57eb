"""Moodle's grading worksheet, filled in; without one, a CSV for Moodle's gradebook."""

from pathlib import Path

from ...assignment.table import Table, cell, squash
from ...errors import GramianError
from ...grading.result import figure
from ..export import Export, Scale, write_csv

SUFFIX = ".csv"
NEEDED = ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)")
# Moodle would store these again, over whatever has been written since the download.
DROPPED = ("feedbackcomments", "onlinetext")


def is_worksheet(sheet: Table) -> bool:
    return sheet.column("identifier") is not None and sheet.column("grade") is not None


def _worksheet(export: Export, sheet: Table, path: Path) -> list[str]:
    for heading in NEEDED:
        if sheet.column(squash(heading)) is None:
            raise GramianError(
                f'{export.sheet_path.name}: no column is called "{heading}"; grade the assignment '
                "by points, and download its grading worksheet again"
            )
    described, grade = export.rows_of(sheet), sheet.column("grade")
    maxima = (cell(cells, sheet.column("maximumgrade")) for _, cells in described.values())
    scale = Scale(export, next(filter(None, maxima), ""))
    kept = [i for i, heading in enumerate(sheet.headings) if squash(heading) not in DROPPED]
    rows = [[sheet.headings[i] for i in kept]]
    for result in export.final(described, "not in the worksheet"):
        _, cells = described[result.student]
        rows.append([scale.score(result) if i == grade else cell(cells, i) for i in kept])
    write_csv(path, rows)
    return [*scale.notes, 'In the Moodle assignment, choose "Upload grading worksheet".']


def write(export: Export, path: Path) -> list[str]:
    if is_worksheet(sheet := export.sheet()):
        return _worksheet(export, sheet, path)
    scale, rows = Scale(export), [["Email address", "ID number", "Full name", export.title]]
    with_email = [student for student in export.assignment.roster if student.email]
    for result in export.final(with_email, "no email on the roster"):
        student = result.student
        number = "" if student.id == student.email else student.id
        rows.append([student.email, number, student.name, scale.score(result)])
    write_csv(path, rows)
    return [
        *scale.notes,
        f"In Moodle, choose Grades, then Import. Map by email address, to a grade item out of "
        f"{figure(scale.maximum)}. To fill a grading worksheet, give it with --sheet.",
    ]
