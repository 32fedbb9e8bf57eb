"""A class in which every tenth submission has one of the tests' faults."""

import random
import shutil
import sys
from itertools import cycle
from pathlib import Path

from course import grades, gramian
from rows import timing, verdict

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from classroom import Course, lost
from intake.test_files import FULL_MARKS, REVIEW, UNREADABLE
from running.test_faults import CASES, LIMITS


def as_file(change):
    return lambda solution, _: {".ipynb": change(solution).bytes()}


# Each makes a student's files, and has the status and the lost parts that must come of them.
FAULTS = [
    *((as_file(change), "graded", costs) for change, costs, _ in CASES.values()),
    *((make, "graded", set()) for make in FULL_MARKS.values()),
    *((make, "unreadable", None) for name, (make, _) in UNREADABLE.items() if name != "symlink"),
    *((make, "review", None) for make, _ in REVIEW.values()),
]


def _plant(course, students):
    planted = dict(zip(students, cycle(random.Random(0).sample(FAULTS, len(FAULTS))), strict=False))
    for student, (make, _, _) in planted.items():
        for earlier in course.inbox.glob(f"{student}.*"):
            earlier.unlink()
        for ending, data in make(course.solution(student), course.handout(student)).items():
            (path := course.inbox / f"{student}{ending}").parent.mkdir(exist_ok=True)
            path.write_bytes(data)
    return planted


def _tally(rows, outcomes):
    """Of whether each student's row is right. The first few that are not are named."""
    wrong = [student for student, right in outcomes.items() if not right]
    count = f"{len(outcomes) - len(wrong)} of {len(outcomes)}"
    named = f" (not {', '.join(wrong[:5])})" if wrong else ""
    return {"Rows": rows, "Count": count + named, "Target": verdict("all", not wrong)}


def run(trial):
    course = Course(trial.folder, trial.size(1000))
    (course.folder / "data").mkdir()
    (course.folder / "data/x.csv").write_text("a\n1\n")
    course.edit("assignment.toml", "title =", 'files = ["data"]\ntitle =')
    course.add("assignment.toml", LIMITS)
    gramian("build", course.folder)
    gramian("simulate", course.folder, "--out", course.inbox)
    twin, grade = shutil.copytree(course.folder, trial.folder / "twin"), ("--cell-timeout", 2)
    yield timing("A clean class", gramian("grade", twin, course.inbox, *grade, memory=True))
    planted = _plant(course, list(clean := grades(twin))[::10])
    yield timing("With faults", gramian("grade", course.folder, course.inbox, *grade, memory=True))
    rows = grades(course.folder)
    right = {
        student: rows[student]["status"] == status and costs in (None, lost(rows[student]))
        for student, (_, status, costs) in planted.items()
    }
    yield _tally("Faulty, with the right status and marks", right)
    same = {
        student: rows[student] == row for student, row in clean.items() if student not in planted
    }
    yield _tally("Others, as in the clean class", same)
