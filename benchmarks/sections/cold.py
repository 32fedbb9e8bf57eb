"""One submission, or none, with no process of the grader's running beforehand."""

import compileall
import json
import shutil
import sys
from functools import partial

from course import Course, grades, gramian
from measure import expect, measure
from peers.environment import one_thread
from peers.homework import Homework
from peers.otter import Otter
from rows import against

from gramian.running.clean_python import environment_variables

FULL_MARKS = 11


def _locally(course, number):
    course = course.copy(f"{course.folder.name}-{number}")
    course.inbox.mkdir(exist_ok=True)
    shutil.copy(course.solution(), course.inbox / "s01.ipynb")
    cost = course.grade()
    expect(grades(course.folder)["s01"]["score"] == str(FULL_MARKS), "the solution lost marks")
    return cost


def _gradescope(course, number):
    root = course.folder.with_name(f"autograder-{number}")
    shutil.unpack_archive(course.folder / "release/staff/gradescope.zip", root / "source")
    compileall.compile_dir(root / "source", quiet=2)
    (root / "submission_metadata.json").write_text(json.dumps({"users": [{"sid": "s01"}]}))
    for name in ("submission", "results"):
        (root / name).mkdir()
    shutil.copy(course.solution(), root / "submission")
    command = sys.executable, "-m", "gramian.gradescope", "rehearse", root
    cost = measure(*command, env=environment_variables(), cwd=root / "source/bundle")
    tests = json.loads((root / "results/results.json").read_bytes())["tests"]
    expect(sum(test.get("score", 0) for test in tests) == FULL_MARKS, "the zip took marks off")
    return cost


def run(trial):
    alone, whole = Course(trial.folder / "one", 1), Course(trial.folder / "all", trial.size(500))
    alone.run("build")
    whole.run("build")
    otter = trial.median(Otter(Homework("starter", alone.solution()), trial.folder).run).cpu
    for work, grade, course, target in (
        ("`gramian grade`, with a roster of 1", _locally, alone, 2),
        (f"`gramian grade`, with a roster of {whole.students}", _locally, whole, 2),
        (f"The Gradescope zip of a class of {whole.students}", _gradescope, whole, 3),
    ):
        yield against(work, trial.median(partial(grade, course)).cpu, "`otter run`", otter, target)
    ours = trial.median(lambda _: gramian("--help"), 15)
    numpy = trial.median(
        lambda _: measure(sys.executable, "-c", "import numpy", env=one_thread()), 15
    )
    yield against("`gramian --help`", ours.cpu, '`python -c "import numpy"`', numpy.cpu, 1)
