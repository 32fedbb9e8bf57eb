"""A zip of feedback pages. With Moodle's worksheet, it is laid out as Moodle takes it back."""

import zipfile
from datetime import datetime, timezone
from pathlib import Path

from ...errors import GramianError
from ...grading.late import still_open
from ...people.roster import MOODLE
from ...platforms.moodle import folder_name, is_worksheet
from ...reports.feedback import feedback_page, page_name
from ..final import Export

SUFFIX = ".zip"


def _keys(export: Export) -> tuple[bool, str]:
    """Whether pages show keys and solutions, and why."""
    if still_open(export.assignment, datetime.now(timezone.utc)):
        if export.keys:
            raise GramianError(
                "a deadline or an extension is still open, so no keys go out; wait, or omit --keys"
            )
        return False, "Keys and solutions are left out, as a deadline or extension is still open."
    if export.assignment.settings.late.due or export.keys:
        return True, "The pages show keys and solutions."
    return False, "Keys and solutions are left out, as no due date is set. --keys puts them in."


def write(export: Export, path: Path) -> list[str]:
    keys, why = _keys(export)
    if for_moodle := is_worksheet(sheet := export.sheet()):
        names = {
            student: f"{folder_name(person.name, person.number(MOODLE))}/feedback.html"
            for student, (person, _) in export.rows_of(sheet).items()
            if person.number(MOODLE)
        }
    else:
        names = {student: page_name(student) for student in export.assignment.roster}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as pack:
        for standing in export.final(names, "not in the worksheet"):
            settings, feedback = export.assignment.settings, export.book.feedback(standing.student)
            page = feedback_page(settings, standing, feedback, keys=keys, title=export.title)
            pack.writestr(names[standing.student], page.encode("utf-8", "replace"))
    if for_moodle:
        return [why, 'In the Moodle assignment, choose "Upload multiple feedback files in a zip".']
    return [why, "Each page is for one student, so do not publish the whole zip."]
