"""The hidden tests, under real stock otter."""

import json
import subprocess
import zipfile

import pytest
from otter.generate import MINIFORGE_VERSION

from classroom import Course
from kernel import otter_scores

PARTLY = {
    "w_star": "w_star = np.polyfit(x, y, 1)",
    "best_mse": "best_mse = np.sum((y - w_star[0] - w_star[1] * x) ** 2)",
    "error_vector": "def error_vector(X, y, w):\n    y -= X @ w\n    return y",
    "design_matrix": "def design_matrix(x):\n    return np.c_[x, np.ones(len(x))]",
    "solve_normal_equations": "def solve_normal_equations(X, y):\n    return np.linalg.inv(X) @ y",
}
WRONG = {"w_star": "w_star = [0, 0]", "prediction": "prediction = 0", "best_mse": "best_mse = ("}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("otter")).build()
    course.submit("s01", course.solution("s01").append("w_star = None"))
    course.submit("s02", course.solution("s02").answer(**PARTLY))
    course.submit("s03", course.handout("s03").answer(**WRONG))
    course.grade()
    return course


@pytest.mark.parametrize(("student", "total"), [("s01", 11), ("s02", 6.5), ("s03", 0)])
def test_stock_otter_gives_the_same_score_on_every_part(graded, tmp_path, student, total):
    autograder = graded.folder / "release/staff/otter-autograder.zip"
    scores = otter_scores(graded.inbox / f"{student}.ipynb", autograder, tmp_path)
    assert scores == {
        part: float(score) for part, score in list(graded.grades()[student].items())[7:]
    }
    assert sum(scores.values()) == total


def test_it_names_nobody_and_declines_to_run_on_gradescope(graded, tmp_path):
    with zipfile.ZipFile(graded.folder / "release/staff/otter-autograder.zip") as archive:
        assert b"s01" not in archive.read("files/gramian-bundle/issued.sqlite")
        script = archive.read("run_autograder").decode().replace("/autograder", str(tmp_path))
    (tmp_path / "results").mkdir()
    (tmp_path / "submission_metadata.json").write_text('{"users": []}')
    subprocess.run(["bash", "-c", script], check=True, timeout=20)
    assert "gradescope.zip" in json.loads((tmp_path / "results/results.json").read_text())["output"]


def test_its_set_up_fetches_the_miniforge_that_the_installed_otter_would(graded):
    with zipfile.ZipFile(graded.folder / "release/staff/otter-autograder.zip") as archive:
        assert f"/releases/download/{MINIFORGE_VERSION}/" in archive.read("setup.sh").decode()
