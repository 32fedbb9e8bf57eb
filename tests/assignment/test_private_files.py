"""What stays out of git, and how it travels."""

import subprocess

import pytest

from classroom import Course, gramian, in_process
from gramian.assignment.new import new_assignment
from gramian.errors import GramianError
from gramian.gradebook.pack import pack, unpack


def git(folder, *arguments):
    command = ["git", "-c", "user.name=T", "-c", "user.email=t@example.edu", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_a_clone_is_refused_until_the_pack_restores_the_same_class(course, tmp_path):
    course.build().submit("s01", course.solution("s01"))
    course.grade()
    packed = pack(course.folder)
    for step in (["init"], ["add", "-A"], ["commit", "-m", "a"], ["clone", ".", tmp_path / "ta"]):
        git(course.folder, *step)
    assert git(course.folder, "ls-files").split() == [".gitignore", "assignment.toml"]
    clone = tmp_path / "ta"
    for command in (["build", clone], ["grade", clone, course.inbox]):
        done = in_process(*command)
        assert done.returncode == 1
        assert "gramian unpack" in done.stderr
    assert gramian("unpack", clone, packed).returncode == 0
    assert in_process("build", clone).returncode == 0
    for path in ("release/students/s02/hw1.ipynb", "results/grades.csv"):
        assert (clone / path).read_bytes() == (course.folder / path).read_bytes()


def test_another_classs_pack_is_refused_and_a_replaced_roster_is_kept(course, tmp_path):
    with pytest.raises(GramianError, match="is for class"):
        unpack(course.folder, pack(Course(tmp_path / "other").folder))
    packed = pack(course.folder)
    course.add("roster.csv", "late,Late Student,\n")
    unpack(course.folder, packed)
    assert "late" in next(course.folder.glob(".*.old/roster.csv")).read_text()


def test_new_overwrites_nothing(course, tmp_path):
    with pytest.raises(GramianError, match="exists already"):
        new_assignment(course.folder)
    (tmp_path / "roster.csv").write_text("id\nmine\n")
    new_assignment(tmp_path)
    assert (tmp_path / "roster.csv").read_text() == "id\nmine\n"


def test_private_files_cannot_be_named_as_support_files(course):
    course.edit("assignment.toml", "title =", 'files = ["issued.sqlite"]\ntitle =')
    with pytest.raises(GramianError, match="must not reach students"):
        course.build()


def test_a_later_format_is_refused(course):
    data = bytearray((course.folder / "issued.sqlite").read_bytes())
    data[63] = 99
    (course.folder / "issued.sqlite").write_bytes(data)
    with pytest.raises(GramianError, match="a later Gramian"):
        course.build()
