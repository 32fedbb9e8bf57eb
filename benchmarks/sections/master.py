"""The ready master notebook, in a class of 100, beside otter on the same file."""

import shutil

from course import Course
from measure import measure
from peers.environment import activated
from rows import against


def run(trial):
    course = Course(trial.folder / "hw", trial.size(100), "bike-trips")
    home = shutil.copytree(course.folder, trial.folder / "otter")
    [master] = home.glob("*.ipynb")

    def otter(*arguments):
        return trial.median(
            lambda _: measure("otter", *arguments, env=activated("otter"), cwd=home)
        )

    built, assigned = course.run("build"), otter("assign", master.name, "dist", "--no-pdfs")
    work, ours = f"`gramian build`, each of {course.students}", built.cpu / course.students
    yield against(work, ours, "`otter assign` with its tests", assigned.cpu, 10)
    course.simulate()
    sent, graded = len(course.submissions()), course.grade()
    [zipped] = home.glob("dist/autograder/*.zip")
    theirs = otter("run", home / "dist/autograder" / master.name, "-a", zipped)
    yield against(
        f"`gramian grade`, each of {sent}", graded.cpu / sent, "`otter run`", theirs.cpu, 10
    )
