"""Ctrl-C, kill -9, a full disk and a second command."""

import os
import resource
import signal
import subprocess
import sys

import psutil
import pytest

from classroom import gramian
from processes import gone, wait_for

BUSY = "open('started', 'w').close()\nimport time\ntime.sleep(20)"


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def start(tmp_path, *arguments):
    (scratch := tmp_path / "scratch").mkdir(exist_ok=True)
    command = [sys.executable, "-m", "gramian", *map(str, arguments)]
    return subprocess.Popen(
        command,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        # A shell makes its background jobs, and all that they start, ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_grade_leaves_the_results_and_no_process(course, tmp_path, how):
    # Enough students for the grader to fork.
    course.add("roster.csv", "".join(f"t{number},,\n" for number in range(9)))
    course.build().submit("s01", course.solution("s01"))
    course.grade()
    before = snapshot(course.folder / "results")
    course.submit("s02", course.solution("s02").append(BUSY))
    with start(tmp_path, "grade", course.folder, course.inbox, "--jobs", 2) as grader:
        wait_for(lambda: any("started" in names for *_, names in os.walk(tmp_path / "scratch")))
        assert "another gramian command" in gramian("build", course.folder).stderr
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(how)
        assert b"Traceback" not in grader.communicate(timeout=15)[1]
    wait_for(lambda: all(map(gone, family)))
    assert list((tmp_path / "scratch").iterdir()) == []
    assert snapshot(course.folder / "results") == before
    assert course.grade(cell_timeout=1)["s02"]["score"] == "11"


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
