"""A person's mark on a test is not dropped unseen when the test is renamed."""

import pytest

import gramian
from essay import copy_of, state
from imported import Imported, doctests, notebook, write_zip


def passing(name):
    return doctests(name, ">>> x\n1")


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    root = tmp_path_factory.mktemp("marked")
    course = Imported(root, write_zip(root / "a.zip", {q: passing(q) for q in ("q1", "q2")}))
    course.submit(ann=notebook("x = 1"), bob=notebook("x = 2 - 1")).grade()
    gramian.override(course.folder, "ann", "q2", 0, reason="Hard-coded")
    return course


@pytest.fixture
def removed(marked, tmp_path):
    course = copy_of(marked, tmp_path)
    (course.folder / "otter/tests/q2.py").unlink()
    return course


@pytest.mark.parametrize(("part", "score", "total"), [("q2a", 0, "1"), ("q2", None, "2")])
def test_a_renamed_test_waits_until_it_is_marked_or_the_old_mark_cleared(
    removed, part, score, total
):
    (removed.folder / "otter/tests/q2a.py").write_text(passing("q2a"))
    grades = gramian.regrade(removed.folder)
    assert grades.status.tolist() == ["review", "graded"]
    assert grades.loc["ann", "flags"] == "answer-changed:q2a"
    gramian.override(removed.folder, "ann", part, score, reason="Seen")
    assert state(removed, "ann") == ("graded", total)


def test_a_test_that_is_only_removed_needs_no_person(removed):
    gramian.regrade(removed.folder)
    assert state(removed, "ann") == ("graded", "1")
