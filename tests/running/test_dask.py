"""A real scheduler and real workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from glob import glob

import dask
import psutil
import pytest

from classroom import Course, Sheet, gramian
from essay import SOURCE
from gramian.errors import GramianError
from gramian.gradebook.store import Gradebook
from gramian.grading.grade import grade, regrade
from gramian.running.executors import Placement, dask_client, open_executor
from gramian.running.executors.dask_client import PATIENCE
from gramian.running.job import Job
from gramian.running.limits import Limits
from gramian.running.protocol import Cell
from gramian.running.versions import versions
from processes import gone, wait_for

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
STUDENTS = 12
WITHOUT_GRAMIAN = """import runpy, sys
sys.modules["gramian"] = None
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""
# Each is right only if the support file came, and the worker's own token and files did not.
LOOKS_AROUND = """import os
triple = int(open("factor.txt").read()) * a + ("TOKEN" in os.environ)
try:
    triple = open({token!r}).read()
except PermissionError:
    pass
"""
# It waits to be let go, by a file in its own folder.
WAITS = """import os, time
open("waiting", "w").close()
while not os.path.exists("go"):
    time.sleep(0.02)
"""


class Campus:
    def __init__(self, root):
        self.root, self.started, self.file = root, [], root / "scheduler.json"
        self._start("scheduler", root, "--port", "0", has_gramian=False)

    def _start(self, role, folder, *options, has_gramian=True):
        folder.mkdir(exist_ok=True)
        python = [sys.executable, *(["-m"] if has_gramian else ["-c", WITHOUT_GRAMIAN])]
        command = [*python, f"distributed.cli.dask_{role}", *LOOPBACK, *options]
        self.started.append(
            psutil.Popen(
                [*command, "--scheduler-file", self.file],
                env=os.environ | {"TMPDIR": str(folder), "TOKEN": "the worker's own"},
                stderr=subprocess.DEVNULL,
            )
        )
        return self.started[-1]

    def worker(self, name, *options, **having):
        return self._start("worker", self.root / name, "--nthreads", "1", *options, **having)

    @property
    def address(self):
        wait_for(lambda: self.file.exists() and self.file.read_text().endswith("}"))
        return json.loads(self.file.read_text())["address"]

    def waiting(self, name):
        # Path.glob raises if a worker removes a folder while it is being searched.
        found = glob(f"{name}/gramian-*/*/work/waiting", root_dir=self.root)
        return [(self.root / path).parent for path in found]

    def close(self):
        for process in self.started:
            with suppress(psutil.NoSuchProcess):
                for member in [process, *process.children()]:
                    member.kill()
            process.wait()


@pytest.fixture(scope="module")
def campus(tmp_path_factory):
    yield (campus := Campus(tmp_path_factory.mktemp("campus")))
    campus.close()


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path, STUDENTS).own_exercise(SOURCE.replace("4 * a", "3 * a"), "arithmetic")
    (course.folder / "factor.txt").write_text("3")
    (token := tmp_path / "token").write_text("secret")
    course.edit("assignment.toml", "banks", 'files = ["factor.txt"]\nbanks').build()
    for number in range(1, STUDENTS + 1):
        code = LOOKS_AROUND.format(token=str(token)) if number % 4 else "triple = 1 / 0"
        course.submit(f"s{number:02}", course.solution(f"s{number:02}").answer(triple=code))
    shutil.copy(course.inbox / "s01.ipynb", course.inbox / "s02.ipynb")
    return course


def runs(folder):
    with Gradebook(folder / "gradebook.sqlite") as book:
        return sorted(book.run("SELECT * FROM runs"))


def test_a_cluster_that_cannot_be_used_is_named_in_one_line(course, tmp_path):
    with socket.socket() as closed, dask.config.set({PATIENCE: 0.5}):
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(GramianError, match="no Dask scheduler can be reached at"):
            grade(course.folder, course.inbox, scheduler=f"127.0.0.1:{closed.getsockname()[1]}")
    # The same patience bounds each of the scheduler's replies, which a busy machine delays.
    with (
        closing(Campus(tmp_path / "empty")) as empty,
        dask.config.set({PATIENCE: 4}),
        pytest.raises(GramianError, match="no workers for 4 s"),
    ):
        grade(course.folder, course.inbox, scheduler=empty.address)


def test_a_worker_killed_midway_loses_no_grade_and_leaves_no_process(campus, course, tmp_path):
    # Under a nanny, as it usually is, a worker is a daemon process.
    campus.worker("survivor")
    doomed = campus.worker("doomed", "--no-nanny")
    local = shutil.copytree(course.folder, tmp_path / "local")
    grade(local, course.inbox)
    # More than one worker is given at a time, so that both get some.
    for student in ("s05", "s06", "s07", "s09"):
        course.submit(student, Sheet(course.inbox / f"{student}.ipynb").append(WAITS))

    def release():
        for folder in campus.waiting("survivor"):
            with suppress(OSError):
                (folder / "go").touch()

    with ThreadPoolExecutor(1) as pool:
        command = "grade", course.folder, course.inbox, "--scheduler", campus.address
        grading = pool.submit(gramian, *command)
        wait_for(lambda: campus.waiting("doomed") or grading.done())
        family = doomed.children(recursive=True)
        doomed.kill()
        wait_for(lambda: release() or grading.done())
    assert grading.result().returncode == 0, grading.result().stderr
    assert "Lost the worker" in grading.result().stderr
    wait_for(lambda: all(map(gone, family)))
    wait_for(lambda: not list(campus.root.glob("*/gramian-*")))
    assert (course.folder / "results/grades.csv").read_text() == (
        local / "results/grades.csv"
    ).read_text()
    assert [row["score"] for row in course.grades().values()][2:5] == ["2", "1", "2"]
    assert len(runs(course.folder)) == len(set(runs(course.folder))) == len(runs(local))


def test_a_worker_that_joins_midway_takes_its_share(tmp_path):
    jobs = [
        (number, Job([Cell(f"{WAITS}answer = {number}")], {"answer": []})) for number in range(4)
    ]
    with closing(Campus(tmp_path / "growing")) as campus, ThreadPoolExecutor(1) as pool:

        def observe():
            where = Placement(scheduler=campus.address)
            with open_executor(Limits(), [], {}, tmp_path / "hw", where) as executor:
                return [(n, seen.answers["answer"].value) for n, seen in executor.observe(jobs)]

        def release():
            for folder in campus.waiting("*"):
                with suppress(OSError):
                    (folder / "go").touch()

        campus.worker("first")
        observing = pool.submit(observe)
        wait_for(lambda: campus.waiting("first") or observing.done())
        campus.worker("late")
        wait_for(lambda: campus.waiting("late") or observing.done())
        assert campus.waiting("first") and campus.waiting("late")
        wait_for(lambda: release() or observing.done())
    assert sorted(observing.result()) == [(0, 0), (1, 1), (2, 2), (3, 3)]


def test_a_worker_lays_out_files_as_the_local_runner_does(campus, tmp_path):
    if len(campus.started) == 1:
        campus.worker("survivor")
    support = {"factor.txt": b"3", "data/x.csv": b"1"}
    lists = "from pathlib import Path\nanswer = {str(p): p.read_text() for p in Path('..').rglob('*.*')}"
    beside = {f"hw/{name}": data for name, data in support.items()}
    layouts = [
        beside,
        # The student's own, under the name of a support file and under that of its folder.
        beside | {"factor.txt": b"4", "data": b""},
        # Of a folder and a file with one name, the first stays.
        beside | {"hw/data": b"5"},
    ]
    source = f"{lists}\nanswer = repr(sorted(answer.items()))"
    jobs = [Job([Cell(source)], {"answer": []}, files=files, folder="hw") for files in layouts]

    def listings(where):
        with open_executor(Limits(), [], support, tmp_path, where) as executor:
            observed = executor.observe(enumerate(jobs))
            return {number: seen.answers["answer"].value for number, seen in observed}

    local = listings(Placement())
    assert local[0] == local[2] == "[('../hw/data/x.csv', '1'), ('../hw/factor.txt', '3')]"
    assert "('../factor.txt', '4')" in local[1]
    assert listings(Placement(scheduler=campus.address)) == local


def test_an_unfit_worker_is_refused_before_any_notebook_is_sent(campus, course, monkeypatch):
    if len(campus.started) == 1:
        campus.worker("survivor")
    with monkeypatch.context() as patch:
        patch.setattr(dask_client, "edition", lambda: "another")
        with pytest.raises(GramianError, match=r"worker tcp://127.*Gramian is not the same"):
            grade(course.folder, course.inbox, scheduler=campus.address)
    with monkeypatch.context() as patch:
        patch.setattr(
            dask_client, "versions", lambda packages: versions(packages) | {"numpy": "1.0"}
        )
        with pytest.raises(
            GramianError, match=r"worker tcp://127.*has numpy [\d.]+, not 1.0; inst"
        ):
            regrade(course.folder, scheduler=campus.address)
    course.edit("assignment.toml", "banks", 'packages = ["not_installed"]\nbanks')
    with pytest.raises(GramianError, match=r"worker tcp://127.*not_installed cannot be imported"):
        regrade(course.folder, scheduler=campus.address)
    assert runs(course.folder) == []


def test_a_worker_without_gramian_is_named(tmp_path):
    with closing(Campus(tmp_path / "bare")) as campus:
        campus.worker("bare", "--no-nanny", has_gramian=False)
        with (
            pytest.raises(GramianError, match=r"worker tcp://127.*install this Gramian on it"),
            open_executor(Limits(), [], {}, tmp_path, Placement(scheduler=campus.address)),
        ):
            pass


def test_local_grading_never_imports_dask(course):
    without = "import sys; sys.modules.update(dask=None, distributed=None); import gramian.__main__"
    command = [sys.executable, "-c", without, "grade", course.folder, course.inbox]
    subprocess.run(command, check=True, capture_output=True)
    done = subprocess.run([*command, "--scheduler", "127.0.0.1:1"], capture_output=True, text=True)
    assert done.stderr == "error: --scheduler needs Dask; run `pip install distributed`\n"
