"""Files that an exercise reads and students must not get."""

import zipfile

import pytest

from classroom import Course, gramian
from gradescope_tree import Tree, total
from gramian.errors import GramianError
from kernel import otter_scores

SOURCE = """
import sys
from pathlib import Path

from gramian import Numeric, Problem, exercise

HERE = Path(__file__).parent


def helper():
    sys.path.insert(0, str(HERE))
    try:
        return __import__("rate_helper").RATE
    finally:
        del sys.path[0], sys.modules["rate_helper"]


@exercise(draw=lambda rng: {"n": int(rng.integers(2, 90))})
def scaled(n):
    key = n * float(RATE)
    part = Numeric("amount", f"Scale {n}.", key, why="Multiply.")
    return Problem("Scale it.", [part], given={"n": n})
"""
SECRET = "31.4159"


def posing(root, rate, **settings):
    course = Course(root, 2).own_exercise(SOURCE.replace("(RATE)", f"({rate})"), "scaled")
    (course.folder / "secret").mkdir()
    (course.folder / "secret/rate.csv").write_text(SECRET)
    (course.folder / "one.csv").write_text("1")
    (course.folder / "rate_helper.py").write_text("RATE = 1")
    lines = "".join(f"{name} = {value}\n" for name, value in settings.items())
    return course.edit("assignment.toml", "banks =", f"{lines}banks =")


def test_they_are_found_wherever_marking_runs_and_by_no_student(tmp_path):
    rate = 'float((HERE / "secret/rate.csv").read_text()) * helper() * int((HERE / "one.csv").read_text())'
    course = posing(tmp_path, rate, staff_files=["secret", "rate_helper.py"], files=["one.csv"])
    assert gramian("build", ".", cwd=course.folder).returncode == 0
    students = course.folder / "release/students"
    assert {p.name for p in students.glob("*/*")} == {"hw1.ipynb", "one.csv"}
    listed = zipfile.ZipFile(students / "class-handout.zip").namelist()
    assert sorted(listed) == ["hw1.dat", "one.csv", "start.ipynb"]

    sheet = course.handout("s01").answer(amount=f"amount = n * {SECRET}")
    path = course.submit("s01", sheet)
    looks = "amount = n * float(next(__import__('pathlib').Path().rglob('rate.csv')).read_text())"
    course.submit("s02", course.handout("s02").answer(amount=looks))
    assert [row["amount"] == "1" for row in course.grade().values()] == [True, False]
    assert total(Tree(course, tmp_path / "root").submit({"hw1.ipynb": sheet.bytes()})) == 1
    autograder = course.folder / "release/staff/otter-autograder.zip"
    assert otter_scores(path, autograder, tmp_path) == {"amount": 1}


@pytest.mark.parametrize(
    ("rate", "staff_files", "said"),
    [
        ('(HERE / "secret/rate.csv").read_text()', [], r"'secret/rate.csv'.*staff_files"),
        ("helper()", [], r"rate_helper.*staff_files"),
        ('open("secret/rate.csv").read()', ["secret"], r"secret/rate.csv.*Path\(__file__\)"),
        (
            'open("FOLDER/secret/rate.csv").read()',
            ["secret"],
            r"reads .*rate.csv.*Path\(__file__\)",
        ),
        ('len(list(HERE.glob("*.csv"))) + 1', [], r'"amount" has another key.*staff_files'),
        ('len(__import__("pytest").__name__)', [], r'"pytest".*under packages'),
    ],
    ids=["unnamed", "helper", "working-directory", "absolute", "listed", "library"],
)
def test_build_refuses_a_zip_that_would_fail(tmp_path, monkeypatch, rate, staff_files, said):
    course = posing(
        tmp_path, rate.replace("FOLDER", str(tmp_path / "hw1")), staff_files=staff_files
    )
    monkeypatch.chdir(course.folder)
    monkeypatch.setattr("gramian.variants.draw.require_repeatable", lambda _: None)
    with pytest.raises(GramianError, match=said):
        course.build()
    assert not (course.folder / "release").exists()


@pytest.mark.parametrize("named", ["secret", "secret/rate.csv", "copy.txt"])
def test_they_are_refused_under_files(tmp_path, named):
    course = posing(tmp_path, "2", staff_files=["secret/rate.csv"], files=[named])
    (course.folder / "copy.txt").write_text(SECRET)
    with pytest.raises(GramianError, match=r"(rate.csv|copy.txt) is .* must not reach students"):
        course.build()
