"""Ctrl-C, kill -9, a full disk and a second command."""

import os
import resource
import signal
import subprocess
import sys
from functools import partial

import psutil
import pytest

from classroom import Course, gramian, in_process
from essay import copy_of
from gramian.errors import GramianError
from gramian.gradebook.pack import pack, unpack
from gramian.grading.grade import regrade
from gramian.grading.pipeline import WORTH_A_FORK
from processes import gone, wait_for

# Only under `start`, it says which process is marking, and waits.
SLOW_TO_MARK = """
import os, pathlib, time
from dataclasses import dataclass
from gramian import Numeric, Problem, exercise

@dataclass(frozen=True, eq=False)
class Slow(Numeric):
    def compare(self, answer):
        if "STALLS" in os.environ:
            pathlib.Path(os.environ["TMPDIR"], "marking").write_text(str(os.getpid()))
            time.sleep(40)
        return super().compare(answer)

@exercise(draw=lambda rng: {"a": int(rng.integers(3, 10**4))})
def doubling(a):
    return Problem("", [Slow("double", "", 2 * a)], {"a": a})
"""
BUSY = "open('running', 'w').close()\nimport time\ntime.sleep(20)"


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def start(tmp_path, *arguments):
    (scratch := tmp_path / "scratch").mkdir(exist_ok=True)
    command = [sys.executable, "-m", "gramian", *map(str, arguments)]
    return subprocess.Popen(
        command,
        env=os.environ | {"TMPDIR": str(scratch), "STALLS": "1"},
        start_new_session=True,
        stderr=subprocess.PIPE,
        # A shell makes its background jobs, and all that they start, ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.fixture(scope="module")
def slow_to_mark(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("slow"), 2 * WORTH_A_FORK)
    course.own_exercise(SLOW_TO_MARK, "doubling").build()
    for number in range(1, 2 * WORTH_A_FORK + 1):
        course.submit(f"s{number:02}", course.solution(f"s{number:02}"))
    course.grade()
    return course


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("step", ["running", "marking"])
def test_an_interrupted_grade_leaves_the_results_and_no_process(slow_to_mark, tmp_path, how, step):
    course = copy_of(slow_to_mark, tmp_path)
    before = snapshot(course.folder / "results")
    course.submit("s02", course.solution("s02").append(BUSY if step == "running" else "pass"))
    with start(tmp_path, "grade", course.folder, course.inbox, "--jobs", 2) as grader:
        wait_for(lambda: any(step in names for *_, names in os.walk(tmp_path / "scratch")))
        assert "another gramian command" in in_process("build", course.folder).stderr
        family = psutil.Process(grader.pid).children(recursive=True)
        if step == "marking":
            marker = int((tmp_path / "scratch/marking").read_text())
            assert marker in [process.pid for process in family]
            (tmp_path / "scratch/marking").unlink()
        # A terminal sends Ctrl-C to the command's whole group.
        (os.killpg if how == signal.SIGINT else os.kill)(grader.pid, how)
        assert b"Traceback" not in grader.communicate(timeout=15)[1]
    wait_for(lambda: all(map(gone, family)))
    assert list((tmp_path / "scratch").iterdir()) == []
    assert snapshot(course.folder / "results") == before
    assert course.grade(cell_timeout=1)["s02"]["score"] == "1"


def test_a_killed_build_leaves_the_release_and_can_be_repeated(course, tmp_path):
    before = snapshot(course.build().folder / "release")
    course.add("roster.csv", "".join(f"t{number},,\n" for number in range(2000)))
    with start(tmp_path, "build", course.folder) as builder:
        wait_for((course.folder / ".release.draft/students/t5").exists)
        builder.kill()
    assert snapshot(course.folder / "release") == before
    roster = (course.folder / "roster.csv").read_text()
    course.edit("roster.csv", roster[roster.index("t1,") :], "").build()
    assert all(
        path.read_bytes() == data for path, data in before.items() if path.suffix == ".ipynb"
    )
    assert not list(course.folder.glob(".release*"))


def test_a_kill_between_the_two_renames_is_put_right(course):
    before = snapshot(course.build().folder / "release")
    (course.folder / "release").rename(course.folder / ".release.old")
    course.grade()
    assert snapshot(course.folder / "release") == before


def test_writes_that_fail_leave_everything_as_it_was(course):
    course.build().submit("s01", course.solution("s01"))
    course.grade()
    course.submit("s02", course.solution("s02"))
    before = snapshot(course.folder)

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    for command in (["build", course.folder], ["grade", course.folder, course.inbox]):
        done = gramian(*command, preexec_fn=no_room)
        assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
        assert snapshot(course.folder) == before


def test_starting_over_without_room_leaves_the_old_gradebook_whole(course):
    course.build().submit("s01", course.solution("s01")).parent.joinpath("s02.ipynb").touch()
    course.grade()
    before = snapshot(course.folder)
    # Too little for the new gradebook's tables, and then for its rows.
    for room in (9_000, 70_000):
        no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
        done = gramian("grade", course.folder, course.inbox, "--start-over", preexec_fn=no_room)
        assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
        assert snapshot(course.folder) == before


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
def test_a_truncated_gradebook_is_named_in_one_line_and_a_pack_restores_it(course, share):
    course.build().submit("s01", course.solution("s01"))
    before, kept = course.grade(), pack(course.folder)
    os.truncate(path := course.folder / "gradebook.sqlite", int(share * path.stat().st_size))
    for command in (regrade, pack, lambda folder: course.grade()):
        with pytest.raises(GramianError, match=r"gradebook\.sqlite is .*restore it from a pack"):
            command(course.folder)
    unpack(course.folder, kept)
    assert course.grade() == before
