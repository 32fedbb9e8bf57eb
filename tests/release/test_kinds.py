"""Every kind of answer, from an instructor's file to grades, a real kernel and stock otter."""

import re
from pathlib import Path

import pytest

from classroom import Course
from kernel import execute, otter_scores

PARTLY = {
    "size": 'size = "2 x 5"',
    "unit": "unit = (1, 1, -2, 0, 0)",
    "formula": 'formula = "X @ np.linalg.solve(X.T @ X, X.T @ y)"',
    "picture": (
        "import plotly.express as px\n"
        "picture = px.scatter(x=x, y=y).add_scatter(x=x, y=np.polyfit(x, y, 1)[0] * x)"
    ),
}
WRONG = {
    "ticked": 'ticked = "abcd"',
    "judged": "judged = [True] * 4",
    "size": 'size = "undefined"',
    "unit": "unit = np.zeros(5)",
    "formula": "formula = \"open('made', 'w')\"",
    "picture": "import matplotlib.pyplot as plt\nplt.scatter(y, x)\npicture = plt.plot(y, x)",
}
PARTS = [*WRONG, "reason"]


def partly_right(course):
    sheet = course.solution("s02")
    [_, *others] = re.findall("[A-D]", sheet.source("ticked"))
    judged = sheet.source("judged").replace("True", "False", 2)
    return sheet.answer(ticked=f"ticked = {set(others)}", judged=judged, **PARTLY)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    source = Path(__file__).with_name("every_kind.py").read_text()
    course = Course(tmp_path_factory.mktemp("kinds")).own_exercise(source, "every_kind").build()
    course.submit("s01", course.solution("s01"))
    course.submit("s02", partly_right(course))
    course.submit("s03", course.handout("s03").answer(**WRONG))
    course.grade()
    return course


def test_right_partly_right_and_wrong_notebooks_get_their_scores(graded):
    rows = {name: [row["status"], *map(row.get, PARTS)] for name, row in graded.grades().items()}
    assert rows == {
        "s01": ["review", "1", "1", "1", "1", "1", "1", ""],
        "s02": ["review", "0.6667", "0.3333", "0.5", "0.25", "0.4", "0.5", ""],
        "s03": ["graded", "0", "0", "0", "0", "0", "0", "0"],
    }


def test_feedback_explains_each_kind(graded):
    page = graded.feedback("s03")
    for words in ("orthogonal to the columns", "Length 1.", "uses open", "wrong way round"):
        assert words in page


@pytest.mark.parametrize("student", ["s01", "s02"])
def test_stock_otter_gives_the_same_scores(graded, tmp_path, student):
    autograder = graded.folder / "release/staff/otter-autograder.zip"
    scores = otter_scores(graded.inbox / f"{student}.ipynb", autograder, tmp_path)
    row = graded.grades()[student]
    assert scores == pytest.approx({part: float(row[part] or 0) for part in PARTS}, abs=1e-4)


def test_the_public_checks_pass_on_the_solution_in_a_real_kernel(graded, tmp_path):
    shown = execute(graded.solution("s01").save(tmp_path / "work/hw1.ipynb"), tmp_path)
    assert [part for part in WRONG if "passed!" not in shown[f"check-{part}"]] == []
