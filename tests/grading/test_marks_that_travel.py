"""A person's mark survives a merge with a colleague's folder, and a change of sender."""

import shutil

import pytest

import gramian
from essay import answered, copy_of, essay_course
from gramian import GramianError


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = essay_course(tmp_path_factory.mktemp("graded"))
    course.submit("somebody", answered(course, "s01", "They balance."))
    course.grade()
    return course


@pytest.fixture
def ours(graded, tmp_path):
    return copy_of(graded, tmp_path)


@pytest.fixture
def theirs(ours, tmp_path):
    return shutil.copytree(ours.folder, tmp_path / "colleague/hw1")


def rename(ours, old, new):
    for path in (ours.folder / "own.py", ours.folder / "assignment.toml"):
        path.write_text(path.read_text().replace(old, new))
    gramian.build(ours.folder, renamed={old: new})


def pull(ours, theirs):
    for name in ("own.py", "assignment.toml"):
        shutil.copy(ours.folder / name, theirs)


def test_a_mark_given_in_ignorance_of_a_rename_is_kept_or_found_to_disagree(ours, theirs):
    rename(ours, "reason", "why")
    gramian.override(theirs, "s01", "reason", 2, reason="Good")
    pull(ours, theirs)
    again = shutil.copytree(theirs, theirs.parent / "again/hw1")
    gramian.unpack(theirs, gramian.pack(ours.folder))
    assert gramian.regrade(theirs).why["s01"] == 2
    gramian.override(ours.folder, "s01", "why", 1, reason="Thin")
    with pytest.raises(GramianError, match="s01, why: 2 by staff here, and 1"):
        gramian.unpack(again, gramian.pack(ours.folder))


def test_a_pack_from_before_an_exercise_was_renamed_is_refused(ours, theirs):
    rename(ours, "words", "essay")
    with pytest.raises(GramianError, match="renamed here, and not in the pack"):
        gramian.unpack(ours.folder, gramian.pack(theirs))
    pull(ours, theirs)
    gramian.unpack(theirs, gramian.pack(ours.folder))
    assert gramian.regrade(theirs).max_score["s01"] == 4


def test_handouts_of_ones_own_are_not_stranded_by_a_rename_in_the_pack(ours, theirs):
    rename(ours, "words", "essay")
    settings = theirs / "assignment.toml"
    settings.write_text(settings.read_text() + "version = 2\n")
    gramian.build(theirs)
    pull(ours, theirs)
    with pytest.raises(GramianError, match="--renamed words=essay"):
        gramian.unpack(theirs, gramian.pack(ours.folder))
    gramian.build(theirs, renamed={"words": "essay"})
    gramian.unpack(theirs, gramian.pack(ours.folder))


def test_work_that_two_people_gave_to_different_students_is_not_merged(ours, theirs):
    gramian.belongs_to(ours.folder, "somebody", "s01")
    gramian.belongs_to(theirs, "somebody", "s02")
    with pytest.raises(GramianError, match=r"somebody.*s01.*here.*s02.*in the pack"):
        gramian.unpack(ours.folder, gramian.pack(theirs))
    gramian.belongs_to(theirs, "somebody", None)
    gramian.belongs_to(theirs, "somebody", "s01")
    gramian.unpack(ours.folder, gramian.pack(theirs))


def test_two_times_for_one_submission_are_not_merged(ours, theirs, tmp_path):
    for folder, day in ((ours.folder, 1), (theirs, 2)):
        (times := tmp_path / "times.csv").write_text(f"id,time\ns02,2027-02-0{day} 11:00Z\n")
        gramian.regrade(folder, times=times)
    with pytest.raises(GramianError, match="s02, the time"):
        gramian.unpack(ours.folder, gramian.pack(theirs))


def test_what_was_withdrawn_from_an_unmatched_sender_takes_nothing_from_the_student(ours):
    ours.submit("s01", answered(ours, "s01", "They are orthogonal."))
    ours.grade()
    gramian.override(ours.folder, "s01", "triple", 1, reason="Right")
    gramian.override(ours.folder, "somebody", "triple", 0.5, reason="Close")
    gramian.override(ours.folder, "somebody", "triple", None, reason="")
    assert gramian.belongs_to(ours.folder, "somebody", "s01").triple["s01"] == 1


def test_a_pack_from_before_a_build_leaves_its_roster_and_its_notebooks(ours, theirs):
    ours.add("roster.csv", "s04,New Comer,new@example.edu\n").build()
    ours.submit("s04", answered(ours, "s04"))
    before = ours.grade()["s04"]
    gramian.override(theirs, "s01", "reason", 2, reason="Good")
    gramian.unpack(ours.folder, gramian.pack(theirs))
    assert gramian.regrade(ours.folder).reason["s01"] == 2
    assert ours.grades()["s04"] == before
    assert ours.handout("s04")
