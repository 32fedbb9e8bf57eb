"""Building the starter for a class of 1,000."""

from course import Course
from peers.homework import Homework
from peers.otter import Otter
from rows import against, timing


def run(trial):
    course = Course(trial.folder / "hw", students := trial.size(1000))
    cost = course.run("build", memory=True)
    otter = Otter(Homework("starter", course.solution()), trial.folder)
    theirs = trial.median(lambda _: otter.assign()).cpu
    work = f"`gramian build`, each of {students:,}"
    yield against(work, cost.cpu / students, "`otter assign` with its tests", theirs, 200)
    yield timing(f"`gramian build`, all {students:,}", cost)
