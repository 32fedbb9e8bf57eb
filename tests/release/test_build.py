"""Building, and building again."""

from collections import Counter

import pytest

from classroom import Course, lost
from gramian.errors import GramianError

OWN = """
import random
import numpy as np
from gramian import Choice, Mistake, Numeric, Problem, exercise

def draw(rng):
    return {"a": int(rng.integers(3, 10**4))}

@exercise(draw=draw)
def doubling(a):
    double = Numeric("double", f"Double {a}.", 2 * a, solutions=[lambda a: a + a])
    return Problem("Arithmetic.", [double], given={"a": a})
"""
LAST = '[[question]]\nexercise = "best_line"'


def release(course):
    folder = course.folder / "release/students"
    return {path: path.read_bytes() for path in folder.rglob("*.ipynb")}


def test_a_student_added_later_leaves_the_other_handouts_byte_for_byte(course):
    before = release(course.build())
    after = release(course.edit("roster.csv", "s01,", "late,Late,\ns01,").build())
    assert len(after) == 4
    assert before.items() < after.items()
    assert len(set(after.values())) == 4


def test_notebooks_from_every_earlier_build_stay_gradable(course):
    course.edit("assignment.toml", '[[question]]\nexercise = "vector_length"', "").build()
    course.submit("s01", course.solution("s01"))
    data = course.handout("s02").cells[2]["source"]
    course.edit(
        "assignment.toml", LAST, f'[[question]]\nexercise = "vector_length"\n{LAST}'
    ).build()
    assert course.handout("s02").cells[2]["source"].split("\n")[4:] == data.split("\n")[4:]
    course.submit("s02", course.solution("s02"))
    course.edit("assignment.toml", "# parameters", "parameters")
    course.edit("assignment.toml", "# points", "points").build()
    course.submit("s03", course.solution("s03"))
    assert [
        (r["status"], r["score"], r["max_score"], r["flags"]) for r in course.grade().values()
    ] == [
        ("graded", "11", "11", "earlier-handout"),
        ("graded", "12", "12", ""),
        ("graded", "12", "12", ""),
    ]


def test_issued_values_survive_a_changed_draw_and_a_deleted_release(course):
    before = release(course.own_exercise(OWN, "doubling").build())
    (course.folder / "release").rename(course.folder / "elsewhere")
    assert release(course.edit("own.py", "(3, 10**4)", "(10**5, 10**6)").build()) == before
    assert release(course.add("assignment.toml", "version = 2\n").build()) != before


def test_a_pose_that_would_change_issued_data_is_refused(course):
    course.own_exercise(OWN, "doubling").build().edit(
        "own.py", "    double =", "    a += 1\n    double ="
    )
    with pytest.raises(GramianError, match=r"not what was issued.*version = 2"):
        course.build()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("int(rng.integers(3, 10**4))", "random.randint(3, 10**9)", "unseeded"),
        ('f"Double {a}."', 'f"Double {random.random()}."', "unseeded"),
        ("[double]", '[Choice("c", "", "x", others=["y", "y"])]', "two equal options"),
        ("a + a", "a * a", "does not earn full marks"),
        ("2 * a,", "2 * a, mistakes={Mistake('m', ''): a + a},", "gives the key"),
        ("2 * a,", "a / 0,", "own.py, line 11: ZeroDivisionError"),
        ("lambda a: a + a", "lambda: a + a", "use only its arguments"),
    ],
)
def test_a_faulty_exercise_is_refused_by_name_and_variant(course, old, new, message):
    course.own_exercise(OWN.replace(old, new), "doubling")
    with pytest.raises(GramianError, match=f'exercise "doubling", variant of s01: .*{message}'):
        course.build()
    assert not (course.folder / "release").exists()


def test_a_solution_that_fails_only_in_a_notebook_is_caught(course):
    course.own_exercise(
        OWN.replace("a + a", "__import__('gramian_reference').dot([a], [2])"), "doubling"
    )
    with pytest.raises(GramianError, match="the solution notebook of s01 fails"):
        course.build()


def test_files_that_staff_put_in_the_release_survive_and_dropped_students_go(course):
    (course.build().folder / "release/staff/notes.txt").write_text("mine")
    course.edit("roster.csv", "s03,", "s04,").build()
    assert (course.folder / "release/staff/notes.txt").read_text() == "mine"
    assert sorted(path.parent.name for path in release(course)) == ["s01", "s02", "s04"]


def test_right_options_are_spread_evenly_and_independently(tmp_path):
    course = Course(tmp_path, 240)
    text = (course.folder / "assignment.toml").read_text()
    course.edit("assignment.toml", text[text.index('[[question]]\nexercise = "regr') :], "").build()
    sheets = [course.solution(f"s{number:02}") for number in range(1, 241)]
    pairs = [(s.source("product_shape")[-2], s.source("norm_expression")[-2]) for s in sheets]
    # The bounds are about five standard deviations out.
    assert all(12 < count < 72 for count in Counter(first for first, _ in pairs).values())
    assert all(17 < count < 82 for count in Counter(second for _, second in pairs).values())
    assert 12 < sum(first == second for first, second in pairs) < 72
    assert len(set(pairs)) >= 27


def test_solutions_earn_everything_and_handouts_nothing(course):
    folder = course.build().folder / "release"
    assert [lost(row) for row in course.grade(folder / "staff/solutions").values()] == [set()] * 3
    assert {(r["status"], r["score"]) for r in course.grade(folder / "students").values()} == {
        ("graded", "0")
    }


def test_a_pool_gives_each_student_some_of_it_and_can_grow(tmp_path):
    course = Course(tmp_path, 12)
    pool = 'name = "hw1"\n[[question]]\npool = ["product_dimensions", "vector_length"]\npoints = 3'
    (course.folder / "assignment.toml").write_text(pool)
    before = release(course.build())
    assert release(course.edit("assignment.toml", '"]', '", "best_line"]').build()) == before
    rows = course.grade(course.folder / "release/staff/solutions").values()
    scores = {(r["score"], r["max_score"], r["product_shape"], r["norm_expression"]) for r in rows}
    assert scores == {("3", "3", "3", ""), ("3", "3", "", "3")}
