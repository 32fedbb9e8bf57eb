"""The starter in a class of 500."""

import json
import sys

from course import Course
from measure import measure
from notebooks import MATERIAL, own_cells, source
from peers.environment import one_thread
from peers.homework import Homework
from peers.nbgrader import Nbgrader
from peers.otter import Otter
from rows import against, timing


def _bare_fork(course, path):
    solutions = [own_cells(course.solution(sent.stem)) for sent in course.submissions()]
    code = [[source(cell) for cell in cells if cell["cell_type"] == "code"] for cells in solutions]
    path.write_text(json.dumps(code))
    return measure(sys.executable, MATERIAL / "bare_fork.py", path, env=one_thread()).cpu / len(
        code
    )


def run(trial):
    course = Course(trial.folder / "hw", trial.size(500)).handed_in()
    homework, sent = Homework("starter", course.solution()), len(course.submissions())
    otter = Otter(homework, trial.folder)
    command = trial.median(otter.run).cpu
    cost = course.grade(memory=True)
    work, ours = f"`gramian grade`, each of {sent}", cost.cpu / sent
    yield against(work, ours, "`otter run`", command, 75)
    yield against(work, ours, "`otter run`, further goal", command, 100)
    yield against(work, ours, "otter's API in one process", trial.marginal(otter.batch))
    batch = trial.marginal(Nbgrader(homework, trial.folder).batch)
    yield against(work, ours, "`nbgrader autograde` on a batch", batch, 25)
    course.change_points()
    again = course.run("regrade").cpu / sent
    yield against(f"`gramian regrade`, each of {sent}", again, "`gramian grade`", ours, 2)
    floor = _bare_fork(course, trial.folder / "cells.json")
    yield against("A bare fork that runs the cells", floor, "`otter run`", command)
    yield timing(f"`gramian grade`, all {sent}", cost)
