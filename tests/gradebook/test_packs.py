"""Packing, unpacking and starting afresh lose nothing."""

import re
import shutil

import pytest

import gramian
from classroom import Course
from classroom import gramian as command
from essay import answered, copy_of, essay_course, state
from gramian import GramianError
from gramian.gradebook.pack import unpack
from gramian.people.roster import read_roster


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = essay_course(tmp_path_factory.mktemp("graded"))
    class_id = re.search(r"hw1/(\w+)/", course.handout("s01").bytes().decode())[1]
    course.edit("assignment.toml", "banks", f'class_id = "{class_id}"\nbanks').grade()
    return course


@pytest.fixture
def ours(graded, tmp_path):
    return copy_of(graded, tmp_path)


@pytest.fixture
def theirs(graded, tmp_path):
    return copy_of(graded, tmp_path / "colleague")


def enrolled(course):
    return [student.id for student in read_roster(course.folder / "roster.csv")]


WORK = {
    "1 decision": lambda c: gramian.override(c.folder, "s01", "reason", 2, reason="Good"),
    "1 submission": lambda c: c.grade(c.submit("s01", answered(c, "s01", "Other.")).parent),
    "1 handout": lambda c: c.add("roster.csv", "late,Late Comer,\n").build(),
}


@pytest.mark.parametrize("what", WORK)
def test_a_pack_is_not_overwritten_until_the_folder_has_all_of_it(ours, theirs, what):
    WORK[what](theirs)
    before = (file := gramian.pack(theirs.folder)).read_bytes()
    with pytest.raises(GramianError, match=f"holds {what} that .* lacks.*gramian unpack"):
        gramian.pack(ours.folder, file)
    assert file.read_bytes() == before
    gramian.unpack(ours.folder, file)
    gramian.pack(ours.folder, file)


def test_another_assignments_pack_is_not_overwritten(ours, tmp_path):
    file = gramian.pack(Course(tmp_path / "other").folder)
    with pytest.raises(GramianError, match="another assignment's pack"):
        gramian.pack(ours.folder, file)


def test_a_damaged_pack_is_not_overwritten(ours):
    data = bytearray((file := gramian.pack(ours.folder)).read_bytes())
    data[data.index(b"issued.sqlite") + 100] ^= 0xFF
    file.write_bytes(data)
    with pytest.raises(GramianError, match="exists and is damaged"):
        gramian.pack(ours.folder)
    assert file.read_bytes() == data


def test_ones_own_pack_is_replaced_and_only_its_other_roster_is_set_aside(ours):
    before = gramian.pack(ours.folder).read_bytes()
    WORK["1 decision"](ours)
    assert gramian.pack(ours.folder).read_bytes() != before
    assert not list(ours.folder.glob(".*.old"))
    ours.edit("roster.csv", "s03,", "x03,")
    gramian.pack(ours.folder)
    [kept] = ours.folder.glob(".*.old/*")
    assert "s03," in kept.read_text()


def test_starting_afresh_is_undone_by_the_command_that_it_prints(ours):
    WORK["1 decision"](ours)
    names = "assignment.toml", "roster.csv", "release/students/s01/hw1.ipynb"
    before = [(ours.folder / name).read_bytes() for name in names]
    said = command("build", ours.folder, "--afresh").stdout
    assert command(*re.search("`gramian (unpack .*)`", said)[1].split()).returncode == 0
    assert [(ours.folder / name).read_bytes() for name in names] == before
    gramian.regrade(ours.folder)
    assert state(ours, "s01") == ("graded", "3")


def test_ones_own_pack_is_taken_back_after_starting_afresh_twice(ours):
    file = gramian.pack(ours.folder)
    gramian.build(ours.folder, afresh=True)
    ours.add("own.py", "raise ValueError\n")
    with pytest.raises(GramianError, match=r"(?s)own.py.*gramian unpack"):
        gramian.build(ours.folder, afresh=True)
    ours.edit("own.py", "raise ValueError\n", "")
    with pytest.raises(GramianError, match="--replace"):
        gramian.unpack(ours.folder, file)
    gramian.unpack(ours.folder, file, replace=True)
    assert gramian.regrade(ours.folder).score.tolist() == [1, 1, 1]


@pytest.mark.parametrize("is_built", [False, True])
def test_late_enrolments_on_both_sides_are_kept(ours, theirs, is_built):
    ours.add("roster.csv", 'here,"Comer, Zoë",\n')
    theirs.add("roster.csv", "there,Late Comer,\n")
    if is_built:
        ours.build()
    said = unpack(ours.folder, gramian.pack(theirs.folder))
    assert sorted(enrolled(ours)) == ["here", "s01", "s02", "s03", "there"]
    assert f"only one roster had: {'there' if is_built else 'here'}." in " ".join(said)


def test_a_student_whom_the_colleague_removed_leaves_and_is_named(ours, theirs):
    lines = (roster := theirs.folder / "roster.csv").read_text().splitlines(keepends=True)
    roster.write_text("".join(lines[:-1]))
    said = unpack(ours.folder, gramian.pack(theirs.folder))
    assert enrolled(ours) == ["s01", "s02"]
    assert "Not on the roster now: s03." in " ".join(said)


@pytest.mark.parametrize("replace", [False, True])
def test_a_student_who_cannot_be_kept_is_named(ours, theirs, replace):
    ours.add("roster.csv", "here,Late Comer,\n")
    if not replace:
        theirs.edit("roster.csv", "id,", "SID,")
    said = unpack(ours.folder, gramian.pack(theirs.folder), replace=replace)
    assert "Not on the roster now: here." in " ".join(said)


def test_a_pack_without_a_roster_leaves_the_folders(ours, tmp_path):
    (aside := tmp_path / ".earlier.old").mkdir()
    shutil.copy(ours.folder / "issued.sqlite", aside)
    gramian.unpack(ours.folder, aside)
    assert enrolled(ours) == ["s01", "s02", "s03"]
