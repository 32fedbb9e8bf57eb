"""Assignments made by `otter assign`, graded by both from the same zip and the same notebooks."""

from course import Course, grades, gramian
from notebooks import MATERIAL
from peers.homework import Homework
from peers.otter import Otter
from rows import against


def _compare(trial, title, homework, size, target):
    otter, folder = Otter(homework, trial.folder), trial.folder / homework.name
    theirs = trial.median(otter.run).cpu
    [inbox] = {otter.hand_in(number).parent for number in range(size)}
    gramian("new", folder, "--from-otter", otter.zip)
    ours = gramian("grade", folder, inbox).cpu / size
    scores = {int(name): float(row["score"] or "nan") for name, row in grades(folder).items()}
    homework.check("gramian grade", scores, range(size))
    work = f"{title}, each of {size}"
    yield against(work, ours, "`otter run`", theirs, target)
    yield against(work, ours, "otter's API in one process", trial.marginal(otter.batch, 4))


def run(trial):
    (course := Course(trial.folder / "hw", 1)).run("build")
    starter, lab = Homework("starter", course.solution()), Homework("lab", MATERIAL / "lab.ipynb")
    yield from _compare(trial, "The starter's questions", starter, trial.size(500), 40)
    yield from _compare(trial, "A lab with eight figures", lab, trial.size(100), 5)
