"""Assignments and notebooks unlike the starter."""

import shutil

import numpy as np
import pandas as pd
from course import Course, grades
from notebooks import MATERIAL, add_to_starter, rewrite
from rows import duration

from gramian.assignment.new import ready_assignments

ROWS = 100_000


def _row(work, course, change=None):
    built = course.run("build", memory=True)
    course.simulate()
    sent = course.submissions()
    for path in sent if change else ():
        rewrite(path, change)
    graded = course.grade(memory=True)
    return {
        "Input": work,
        "Parts": str(len(grades(course.folder)["s01"]) - 7),
        "Students": str(course.students),
        "`build`, CPU each": duration(built.cpu / course.students),
        "`grade`, CPU each": duration(graded.cpu / len(sent)),
        "Peak memory": f"{max(built.megabytes, graded.megabytes):,.0f} MB",
    }


def run(trial):
    usual, few = trial.size(30, least=3), trial.size(5, least=3)
    for name in sorted(ready_assignments()):
        yield _row(f"`{name}`", Course(trial.folder / name, usual, name))

    course = Course(trial.folder / "forty", usual)
    shutil.copy(MATERIAL / "forty_parts.py", course.folder)
    shutil.copy(MATERIAL / "forty_parts.toml", course.folder / "assignment.toml")
    yield _row("An exercise of numeric parts", course)

    course = Course(trial.folder / "rows", few)
    course.edit("# parameters = { rows = 20,", f"parameters = {{ rows = {ROWS},")
    yield _row(f"The starter, with {ROWS:,} rows drawn for each student", course)

    course = Course(trial.folder / "file", usual)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(ROWS, 5)).round(3))
    table.to_csv(course.folder / "data.csv", index=False)
    course.edit("title =", 'files = ["data.csv"]\ntitle =')
    code = "pd.read_csv('data.csv').describe()"
    yield _row(
        f"The starter, reading a file of {ROWS:,} rows",
        course,
        lambda cells: add_to_starter(cells, code),
    )

    yield _row(
        "The starter, with 20 MB of saved output",
        Course(trial.folder / "large", few),
        lambda cells: add_to_starter(cells, "x.describe()", 20_000_000),
    )
