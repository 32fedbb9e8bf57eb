"""The starter, when each notebook also plots, fits with sklearn and carries saved output."""

from course import Course
from notebooks import MATERIAL, add_to_starter, rewrite
from peers.homework import Homework
from peers.nbgrader import Nbgrader
from peers.otter import Otter
from rows import against, timing


def _add_plot(cells):
    add_to_starter(cells, (MATERIAL / "plot_and_fit.ipy").read_text(), 200_000)


def run(trial):
    course = Course(trial.folder / "hw", trial.size(500, least=15)).handed_in()
    for path in (submissions := course.submissions()):
        rewrite(path, _add_plot)
    homework, sent = Homework("starter", course.solution(), _add_plot), len(submissions)
    otter = Otter(homework, trial.folder)
    command, cost = trial.median(otter.run).cpu, course.grade(memory=True)
    work, ours = f"`gramian grade`, each of {sent}", cost.cpu / sent
    yield against(work, ours, "`otter run`", command, 50)
    yield against(work, ours, "otter's API in one process", trial.marginal(otter.batch, 4))
    batch = trial.marginal(Nbgrader(homework, trial.folder).batch, 4)
    yield against(work, ours, "`nbgrader autograde` on a batch", batch)
    yield timing(f"`gramian grade`, all {sent}", cost)
