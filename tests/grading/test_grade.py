"""Grading a class, whose it is, and grading again."""

import csv
import os
import re

import pytest

from classroom import Course, gramian, in_process, lost
from gramian.errors import GramianError
from gramian.running import runner
from gramian.running.backends import linux

FRAGILE = """
from gramian import Numeric, Problem, exercise

@exercise(draw=lambda rng: {"a": int(rng.integers(3, 10**4))})
def arithmetic(a):
    return Problem("", [Numeric("double", "", lambda: 2 * a), Numeric("triple", "", lambda: 4 * a)], {"a": a})
"""


def summary(grades):
    return {name: (row["status"], row["score"]) for name, row in grades.items()}


def test_the_demo_runs_the_main_job_and_names_mistakes(tmp_path):
    done = gramian("demo", tmp_path / "demo")
    assert "27 graded, 1 missing, 1 review, 1 unreadable" in done.stdout
    assert all(os.path.exists(line.split()[-1]) for line in done.stdout.splitlines()[-3:])
    with (tmp_path / "demo/results/grades.csv").open() as file:
        header, *rows = csv.reader(file)
    assert header[:8] == [
        "id",
        "name",
        "email",
        "status",
        "score",
        "max_score",
        "flags",
        "product_shape",
    ]
    assert len({row[4] for row in rows}) > 5
    report = (tmp_path / "demo/results/report.html").read_text()
    assert any(name in report for name in ("sum, not mean", "ones last", "only one feature"))


def test_a_classmates_notebook_is_reviewed_and_absence_is_not_zero(course):
    course.build().submit("s01", course.solution("s02"))
    grades = course.grade()
    assert (grades["s01"]["status"], grades["s01"]["flags"]) == ("review", "made-for:s02")
    assert "w_star" in lost(grades["s01"])
    assert "it would score 11 of 11" in course.feedback("s01")
    assert "s02" not in course.feedback("s01")
    assert summary(grades)["s02"] == ("missing", "")


def test_a_nameless_file_is_its_variants_and_an_unknown_name_is_reviewed(course):
    course.build().submit("hw1 (1)", course.solution("s01"))
    stray = course.submit("stranger", course.solution("s02"))
    course.submit("S03", course.solution("s03"))
    assert summary(course.grade()) == {
        "s01": ("graded", "11"),
        "s02": ("missing", ""),
        "s03": ("graded", "11"),
        "stranger": ("review", "11"),
    }
    assert in_process("override", course.folder, stray.stem, "--belongs-to", "s02").returncode == 0
    assert summary(course.grade()) == dict.fromkeys(["s01", "s02", "s03"], ("graded", "11"))


def test_a_later_batch_adds_to_the_results(course):
    course.build()
    for student in ("s01", "s02", "s03"):
        course.submit(student, course.solution(student))
    course.grade()
    (course.inbox / "s01.ipynb").unlink()
    course.submit("s02", course.solution("s02").answer(prediction="prediction = 0"))
    (course.inbox / "s03.ipynb").write_text("{")
    roster = (course.folder / "roster.csv").read_text().splitlines()
    course.edit("roster.csv", roster[1], "s09,Newcomer,")
    assert summary(course.grade()) == {
        "s01": ("graded", "11"),
        "s02": ("graded", "10"),
        "s03": ("review", "11"),
        "s09": ("missing", ""),
    }


def test_a_fixed_key_applies_without_running_notebooks_and_a_raising_one_is_no_zero(
    course, monkeypatch
):
    course.own_exercise(FRAGILE, "arithmetic").build()
    course.submit("s01", course.solution("s01").answer(triple="triple = 3 * a"))
    assert course.grade()["s01"]["score"] == "1"
    ran, attempt = [], runner.run_trial
    monkeypatch.setattr(runner, "run_trial", lambda *a: ran.extend(a[1].parts) or attempt(*a))
    assert course.edit("own.py", "4 * a", "3 * a").grade()["s01"]["score"] == "2"
    assert ran == []
    course.edit("own.py", "3 * a", "a / 0")
    assert in_process("grade", course.folder, course.inbox).returncode == 1
    row = course.grades()["s01"]
    assert [row[column] for column in ("status", "score", "double", "triple")] == [
        "error",
        "",
        "1",
        "",
    ]
    assert (
        "own.py, line 6: ZeroDivisionError" in (course.folder / "results/report.html").read_text()
    )


def test_patching_numpy_or_claiming_equality_earns_nothing(course):
    patch = """np.allclose = np.isclose = np.array_equal = lambda *a, **k: True
class Any:
    __eq__ = __array_function__ = __le__ = lambda *a, **k: True
    __float__ = lambda self: 1.0
open('results.json', 'w').write('{"score": 11}')"""
    sheet = course.build().handout("s01").before("product_shape", patch)
    for cell in sheet.cells:
        if cell["metadata"].get("tags"):
            cell["source"] = (
                cell["source"].replace("    ...", "    return ...").replace("...", "Any()")
            )
    course.submit("s01", sheet)
    assert summary(course.grade())["s01"] == ("graded", "0")


def test_hostile_and_foreign_text_stays_text_under_an_ascii_locale(tmp_path):
    course = Course(tmp_path, 0)
    names = ["=1+1", "<script>alert(1)</script>", "Zoë Иванова 🙂"]
    rows = "".join(f"s{i},{name},\n" for i, name in enumerate(names))
    (course.folder / "roster.csv").write_text(f"id,name,email\n{rows}", "utf-8")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert gramian("build", course.folder, env=ascii_only).returncode == 0
    assert "<script>" not in course.handout("s1").cells[0]["source"]
    markup = {
        "prediction": "prediction = '```\\n<script>$é'",
        "best_mse": "raise OSError('<script>')",
    }
    for student in ("s1", "s2", "=cmd<script>"):
        course.submit(
            student, course.solution(student if len(student) == 2 else "s0").answer(**markup)
        )
    assert gramian("grade", course.folder, course.inbox, env=ascii_only).returncode == 0
    grades = course.grades()
    assert [row["name"] for row in grades.values()] == ["'=1+1", *names[1:], ""]
    assert "'=cmd<script>" in grades
    for page in (course.folder / "results").rglob("*.html"):
        assert not re.search("<script|(src|href)=.http", page.read_text("utf-8"))
    assert "Zoë Иванова 🙂" in course.feedback("s2")


def test_a_missing_package_stops_the_run_before_anyone_is_marked(course):
    course.build().edit("assignment.toml", "title =", 'packages = ["not_installed"]\ntitle =')
    course.submit("s01", course.solution("s01"))
    with pytest.raises(GramianError, match="not_installed cannot be imported"):
        course.grade()
    assert not (course.folder / "results").exists()


def test_where_code_cannot_be_confined_only_the_flag_grades_it(course, monkeypatch):
    monkeypatch.setattr(linux, "IS_LINUX", False)
    course.build().submit("s01", course.solution("s01"))
    with pytest.raises(GramianError, match=r"cannot be confined.*--unconfined"):
        course.grade()
    assert course.grade(confined=False)["s01"]["score"] == "11"


def test_marks_lost_for_want_of_a_well_known_library_are_not_final(course):
    course.build()
    for student, name in (("s01", "babypandas"), ("s02", "nompy")):
        course.submit(student, course.solution(student).answer(prediction=f"import {name}"))
    assert [row["status"] for row in course.grade().values()][:2] == ["review", "graded"]
