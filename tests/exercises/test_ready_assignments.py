"""Every ready assignment, built and graded."""

from importlib.resources import files

import pytest

from classroom import Course
from gramian.assignment.new import ready_assignments


@pytest.mark.parametrize("template", sorted(ready_assignments()))
def test_solutions_earn_full_marks_and_blank_handouts_nothing(tmp_path, monkeypatch, template):
    # test_bank.py draws every exercise twice.
    monkeypatch.setattr("gramian.release.build.DRAWN_TWICE", 0)
    course = Course(tmp_path, 2, template).build()
    course.submit("s01", course.solution("s01"))
    course.submit("s02", course.handout("s02"))
    solved, blank = course.grade().values()
    flags, written = ("awaiting:q10", 2) if template == "bike-trips" else ("", 0)
    assert (solved["status"], solved["flags"]) == ("review" if written else "graded", flags)
    assert float(solved["score"]) == float(solved["max_score"]) - written
    assert (blank["status"], blank["score"]) == ("graded", "0")


def test_a_copy_of_a_module_of_the_bank_corrects_its_exercise(course):
    course.build().submit("s01", course.solution("s01"))
    source = (files("gramian_exercises") / "best_line.py").read_text("utf-8")
    (course.folder / "mine.py").write_text(source.replace("points=2", "points=5"), "utf-8")
    course.edit("assignment.toml", "title =", 'banks = ["mine.py"]\ntitle =')
    assert course.grade()["s01"]["w_star"] == "5"
