"""What gradescope.zip reports, to whom and when."""

import json
import zipfile

import pytest
import yaml

from classroom import Course, gramian, in_process
from gradescope_tree import InProcessTree, Tree, at_once, total
from gramian.reports.plain_text import plain_text
from gramian.zips import zipped

LEAKY = """seen = []
def error_vector(X, y, w):
    if len(y) == 3:
        return y - X @ w
    print(y)
    raise ValueError(f"hidden {y}")"""
FRAGILE = """
from gramian import Numeric, Problem, exercise

@exercise(draw=lambda rng: {"a": int(rng.integers(3, 10**4))})
def chain(a):
    second = Numeric("second", "", lambda first: 2 * a if first == a else {}[0])
    return Problem("", [Numeric("first", "", a), second], {"a": a})
"""


def user(student):
    return [{"email": f"{student.upper()}@example.edu", "sid": None}]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("class"), ids=["s01", "s02", "007"]).build()


@pytest.fixture(scope="module")
def tree(course, tmp_path_factory):
    return InProcessTree(course, tmp_path_factory.mktemp("autograder"))


def test_right_and_wrong_answers_look_the_same_until_grades_are_published(course, tree):
    right = tree.submit({"hw1.ipynb": course.solution("s01").bytes()}, user("s01"))
    wrong = course.solution("s01").answer(w_star="w_star = np.polyfit(x, y, 1)", error_vector=LEAKY)
    wrong = tree.submit({"hw1.ipynb": wrong.bytes()}, user("s01"))
    assert (total(right), total(wrong)) == (11, 9)
    assert at_once(right) == at_once(wrong)
    assert "Graded: hw1.ipynb" in at_once(right)
    assert "Weights reversed" in json.dumps(wrong)


def test_blanks_forms_and_the_first_error_show_at_once(course, tree):
    sheet = course.solution("s02").answer(w_star="w_star = 3", product_shape="product_shape = ...")
    shown = at_once(tree.submit({"a.zip": zipped({"b.ipynb": sheet.bytes()})}))
    for words in (
        "a.zip/b.ipynb",
        "Not answered: product_shape",
        "should be a vector",
        "TypeError",
    ):
        assert words in shown


def test_an_empty_upload_has_a_result(tree):
    assert "it holds no files" in at_once(tree.submit({}, user("s01")))


@pytest.mark.parametrize(
    ("users", "status"),
    [
        ([], "graded"),
        ([{"email": "other@example.edu", "sid": "007"}], "graded"),
        (user("s01") + user("007"), "graded"),
        (user("s01"), "review"),
        (user("instructor"), "review"),
    ],
    ids=["nobody", "sid", "group", "classmate", "stranger"],
)
def test_the_submitter_owns_the_variant(course, tree, users, status):
    results = tree.submit({"hw1.ipynb": course.solution("007").bytes()}, users)
    assert results["extra_data"]["status"] == status
    assert (total(results) == 11) == (users != user("s01"))
    assert ("staff will look at it" in at_once(results)) == (status == "review")
    assert "11" not in at_once(results)
    assert "007" not in at_once(results)


def test_immediate_feedback_withholds_keys_and_stops_at_the_limit(tmp_path):
    course = Course(tmp_path, ids=["s01"])
    course.add("assignment.toml", '[gradescope]\nfeedback = "immediate"\nattempts = 2\n').build()
    tree, earlier = (
        InProcessTree(course, tmp_path / "autograder"),
        [{"score": "0.0", "autograder_error": True}],
    )
    wrong = course.solution("s01").answer(w_star="w_star = np.polyfit(x, y, 1)", error_vector=LEAKY)
    for sheet, used in ((wrong, 1), (wrong, 2), (course.solution("s01"), 2)):
        results = tree.submit({"a.ipynb": sheet.bytes()}, user("s01"), previous_submissions=earlier)
        earlier = [*({"score": 1} for _ in earlier), {"score": total(results), "results": results}]
        assert (total(results), results["extra_data"]["attempts_used"]) == (9, used)
        assert "Weights reversed" in at_once(results)
        assert "Expected" not in at_once(results)
        assert "hidden [" not in at_once(results)
    assert "was not graded" in results["output"]


def test_a_grader_fault_is_provisional_there_and_no_zero_in_the_export(tmp_path):
    course = Course(tmp_path, ids=["s01", "s02"]).own_exercise(FRAGILE, "chain").build()
    sheet = course.solution("s01").answer(first="first = a * 1.5", second="second = 7")
    results = Tree(course, tmp_path / "autograder").submit({"a.ipynb": sheet.bytes()}, user("s01"))
    test = results["tests"][-1]
    assert (test["name"], test["extra_data"]["status"]) == ("second (provisional)", "grader fault")
    people = [{":name": "A", ":email": "S01@example.edu"}, {":name": "B", ":sid": "s02"}]
    record = {
        ":submitters": people,
        ":created_at": "2027-02-01 17:00:00.000 Z",
        ":results": results,
    }
    export = {
        "submission_metadata.yml": yaml.dump({"submission_9": record}),
        "submission_9/a.ipynb": sheet.bytes(),
    }
    (tmp_path / "export.zip").write_bytes(
        zipped({f"assignment_7_export/{k}": v for k, v in export.items()})
    )
    for row in course.grade(tmp_path / "export.zip").values():
        assert (row["status"], row["first"], row["second"]) == ("error", "0", "")
        assert "provisional-on-gradescope" in row["flags"]


def test_the_zip_has_its_scripts_and_neither_secret_nor_names(course):
    with zipfile.ZipFile(course.folder / "release/staff/gradescope.zip") as archive:
        assert archive.read("run_autograder").startswith(b"#!")
        assert b"set -euo pipefail" in archive.read("setup.sh")
        assert b"otter" not in archive.read("requirements.txt")
        assert b"Student s01" not in archive.read("bundle/roster.json")


def test_a_rehearsal_shows_each_audience_its_part(course, tmp_path):
    notebook = course.solution("s02").save(tmp_path / "mine.ipynb")
    student, _, staff = gramian(
        "rehearse", course.folder, notebook, "--as", "s01"
    ).stdout.partition("== Staff")
    assert "made for another student" in student
    assert "made for s02" in staff


def test_build_says_when_gradescope_could_match_nobody(tmp_path):
    course = Course(tmp_path)
    (course.folder / "roster.csv").write_text("id\nada\n")
    assert "1 of 1 students have no email" in in_process("build", course.folder).stdout


def test_mathematics_keeps_its_meaning_as_plain_text():
    written = r"**So** $\frac{a+b}{2} \| \vec{v} \|^{1/2}$, in `a * b`"
    assert plain_text(written).replace(" ", "") == "So((a+b)/2)‖v‖^(1/2),ina*b"
    assert plain_text(r"$\det\left( 2^{x_i} \right)$").replace(" ", "") == "det(2^(x_i))"
