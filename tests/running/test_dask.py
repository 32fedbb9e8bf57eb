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
from gramian.running.executors import dask_worker as station
from gramian.running.executors import local as executor
from gramian.running.executors.dask_client import PATIENCE
from gramian.running.versions import versions
from processes import gone, wait_for

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
STUDENTS = 12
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
        self._start("scheduler", root, "--port", "0")

    def _start(self, role, folder, *options):
        folder.mkdir(exist_ok=True)
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *options]
        self.started.append(
            psutil.Popen(
                [*command, "--scheduler-file", self.file],
                env=os.environ | {"TMPDIR": str(folder), "TOKEN": "the worker's own"},
                stderr=subprocess.DEVNULL,
            )
        )
        return self.started[-1]

    def worker(self, name, *options):
        return self._start("worker", self.root / name, "--nthreads", "1", *options)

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


def test_an_unfit_worker_is_refused_before_any_notebook_is_sent(campus, course, monkeypatch):
    if len(campus.started) == 1:
        campus.worker("survivor")
    with monkeypatch.context() as patch:
        patch.setattr(executor, "edition", lambda: "another")
        with pytest.raises(GramianError, match=r"worker tcp://127.*Gramian is not the same"):
            grade(course.folder, course.inbox, scheduler=campus.address)
    with monkeypatch.context() as patch:
        patch.setattr(station, "versions", lambda packages: versions(packages) | {"numpy": "1.0"})
        with pytest.raises(
            GramianError, match=r"worker tcp://127.*has numpy [\d.]+, not 1.0; inst"
        ):
            regrade(course.folder, scheduler=campus.address)
    course.edit("assignment.toml", "banks", 'packages = ["not_installed"]\nbanks')
    with pytest.raises(GramianError, match=r"worker tcp://127.*not_installed cannot be imported"):
        regrade(course.folder, scheduler=campus.address)
    assert runs(course.folder) == []


def test_local_grading_never_imports_dask(course):
    without = "import sys; sys.modules.update(dask=None, distributed=None); import gramian.__main__"
    command = [sys.executable, "-c", without, "grade", course.folder, course.inbox]
    subprocess.run(command, check=True, capture_output=True)
    done = subprocess.run([*command, "--scheduler", "127.0.0.1:1"], capture_output=True, text=True)
    assert done.stderr == "error: --scheduler needs Dask; run `pip install distributed`\n"
