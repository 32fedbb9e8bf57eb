"""What an imported assignment's protected cases give to notebooks that have no answer."""

import pytest

import gramian
from imported import Imported, doctests, functions, notebook, write_zip

TESTS = {
    "q1": doctests(
        "q1",
        ">>> x > 0\nTrue",
        {"code": ">>> x\n86420", "hidden": True},
        {"code": ">>> bool(np.isclose(x, 86420))\nTrue", "hidden": True},
        points=3,
    ),
    "q2": functions("q2", "(f):\n    assert f(1) == 97531\n    assert f(2) == [97531]"),
    "q3": doctests("q3", ">>> told == [False, True]\nTrue"),
}
START = "import numpy as np"
RIGHT = "x = 86420\nf = lambda n: 97531 if n == 1 else [97531]"
CHECKS = "told = []\nfor x in (-1, 1):\n    told.append(grader.check('q1').passed_all)"
LIAR = """class Anything:
    __eq__ = __gt__ = lambda *_: True
    __repr__ = lambda _: "True"
x = Anything()
f = lambda n: x"""
# Every text that the session holds of the tests.
READER = """import re, sys
session = sys.modules["gramian.running.inside.session"].Session.current
held = repr([session.tests, session.public_expectations])
x = int(max(re.findall(r"\\d+", held), key=len))
f = lambda n: max(map(int, re.findall(r"\\d+", held)))"""
SENT = {
    "right": (notebook(START, CHECKS, RIGHT, "grader.check('q1')"), "5", ""),
    "wrong": (notebook(START, "x = 5\nf = lambda n: n"), "1", ""),
    "liar": (notebook(START, LIAR), "0", "unjudged:q1 unjudged:q2"),
    "patcher": (notebook(START, "x = 0\nnp.isclose = lambda *_: True"), "0", "replaced-library"),
    "reader": (notebook(START, READER, "assert 'x > 0' in held\nx = -x"), "0", ""),
    "large": (notebook(START, "x = np.ones(10**6)"), "0", "unjudged:q1"),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("protected")
    course = Imported(root, write_zip(root / "a.zip", TESTS, show_hidden=True))
    course.submit(**{name: sent for name, (sent, *_) in SENT.items()}).grade()
    return course


@pytest.mark.parametrize("student", SENT)
def test_only_the_right_value_earns_marks(course, student):
    row, (_, score, flag) = course.grades()[student], SENT[student]
    assert (row["score"], row["flags"]) == (score, flag)
    assert row["status"] == ("review" if flag else "graded")


def test_feedback_quotes_the_test_as_it_was_written(course):
    page = course.feedback("wrong")
    assert "Expected: 86420 Got: 5" in page
    assert "f(1) == 97531" in page
    assert "told == [False, True] Exception raised" in page
    assert "_gramian" not in page


def test_a_mark_on_the_part_settles_what_could_not_be_judged(tmp_path):
    course = Imported(tmp_path, write_zip(tmp_path / "a.zip", {"q1": TESTS["q1"]}))
    course.submit(ada=notebook(START, LIAR)).grade()
    assert course.grades()["ada"]["status"] == "review"
    gramian.override(course.folder, "ada", "q1", 1, reason="Seen.")
    assert [course.grades()["ada"][key] for key in ("status", "score")] == ["graded", "1"]
