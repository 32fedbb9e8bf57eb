import re

import pytest

from classroom import Course
from gramian.errors import GramianError
from gramian.release import pictures as illustrate
from gramian.variants.issued import Issued

OWN = """
import os
from gramian import Numeric, Picture, Problem, exercise

BUILDER = os.getpid()

@exercise(draw=lambda rng: {"n": int(rng.integers(2, 10**6))})
def read_off(n):
    def draw(figure):
        figure.text(0.1, 0.5, f"$n = {n}$")

    picture = Picture("A number", draw, (2, 1), (0, 0, 0, 0))
    return Problem("Read it.", [Numeric("seen", "What is it?", n)], pictures=[picture])
"""


def pictures(course):
    handouts = sorted(course.folder.glob("release/students/*/hw1.ipynb"))
    return [re.findall(r"data:image/webp[^)]+", path.read_text("utf-8")) for path in handouts]


def test_each_student_gets_the_picture_that_one_process_would_draw(tmp_path, monkeypatch):
    course = Course(tmp_path, 7).own_exercise(OWN, "read_off")
    monkeypatch.setattr(illustrate, "TOGETHER", 5)
    monkeypatch.setattr("gramian.cores.usable_cores", lambda: 3)
    forked = pictures(course.build())
    monkeypatch.setattr(illustrate, "TOGETHER", 1)
    assert forked == pictures(course.build())
    assert len({picture for [picture] in forked}) == 7


def test_a_picture_that_fails_in_a_fork_is_named_and_nothing_is_issued(tmp_path, monkeypatch):
    faulty = OWN.replace("0.1, 0.5", "1 / (os.getpid() == BUILDER), 0.5")
    course = Course(tmp_path).own_exercise(faulty, "read_off")
    monkeypatch.setattr("gramian.cores.usable_cores", lambda: 2)
    with pytest.raises(GramianError, match=r'"read_off", variant of s0\d: .*own.py, line 10'):
        course.build()
    with Issued(course.folder / "issued.sqlite") as issued:
        assert not issued.is_built
