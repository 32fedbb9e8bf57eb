"""Every ready assignment, built and graded."""

import pytest

from classroom import Course
from gramian.assignment.new import ready_assignments


@pytest.mark.parametrize("template", sorted(ready_assignments()))
def test_solutions_earn_full_marks_and_blank_handouts_nothing(tmp_path, template):
    course = Course(tmp_path, 2, template).build()
    course.submit("s01", course.solution("s01"))
    course.submit("s02", course.handout("s02"))
    solved, blank = course.grade().values()
    assert (solved["status"], solved["score"]) == ("graded", solved["max_score"])
    assert (blank["status"], blank["score"]) == ("graded", "0")
