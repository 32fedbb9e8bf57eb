"""A release of notebooks: handouts, solutions, the class handout and the autograder zips."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...assignment.folder import Assignment
from ...files import write_files
from ...people.roster import Student
from ...release.bundle import bundle
from ...release.gradescope_zip import gradescope_zip
from ...release.otter_zip import otter_zip
from ...variants.paper import Paper
from .class_handout import ClassHandout
from .handout import addressed, handout_notebook, solved
from .solutions import run_solutions

SOLUTIONS_RUN = 3
CLASS_HANDOUT, GRADESCOPE = "students/class-handout.zip", "staff/gradescope.zip"


def write_release(
    assignment: Assignment, papers: Iterable[tuple[Student, Paper]], release: Path
) -> Mapping[str, str]:
    settings, roster = assignment.settings, assignment.roster
    for_all = ClassHandout(settings, assignment.issued.class_id)
    worth: dict[str, tuple[float, set[float]]] = {}
    to_run = {}
    for number, (student, paper) in enumerate(papers):
        stamp, is_spare = assignment.stamp(paper.handout), number >= len(roster)
        handout = handout_notebook(settings, paper, stamp)
        unnamed = handout.as_file()
        for_all.add(unnamed, stamp, None if is_spare else student)
        for item, part in zip(paper.items, paper.parts, strict=True):
            _, credits = worth.setdefault(item.name, (item.points, set()))
            credits.update(part.credits)
        if is_spare:
            continue
        solution = solved(handout, paper).as_file()
        for home, notebook in (("students", unnamed), ("staff/solutions", solution)):
            own = {f"{settings.name}.ipynb": addressed(notebook, student)}
            write_files(release / home / student.file_name, own | assignment.support_files)
        if number % math.ceil(len(roster) / SOLUTIONS_RUN) == 0:
            to_run[student.id] = solution
    run_solutions(assignment, to_run)
    code = bundle(assignment)
    zips = {
        CLASS_HANDOUT: for_all.as_zip(assignment.support_files),
        "staff/otter-autograder.zip": otter_zip(assignment, code, worth),
        GRADESCOPE: gradescope_zip(assignment, code, to_run[roster[0].id]),
    }
    write_files(release, zips)
    return {"Publish for the class": CLASS_HANDOUT, "Upload to Gradescope": GRADESCOPE}
