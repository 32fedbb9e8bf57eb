"""Marks lost to our environment go to a person, and a student's own errors do not."""

import json
import socket
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

from classroom import Course, Sheet
from gradescope_tree import InProcessTree, at_once
from gramian.intake.notebook import read_notebook
from imported import Imported, doctests, notebook, write_zip

W = "X = np.column_stack([np.ones(len(x)), x])\nw_star = np.linalg.solve(X.T @ X, X.T @ y)"
# An error that says nothing of its cause, as one from another version of a library would not.
FAILS = "pd.Series([1.0], index=['a']).loc[0]"
MSE = "def mean_squared_error(X, y, w):\n    {}\n    return np.mean((y - X @ w) ** 2)"
NESTED_QUOTES = 'd = {"a": 1}\nprint(f"{d["a"]}")'
NEEDS = {
    "new_syntax": sys.version_info < (3, 12),
    "column_vector": np.lib.NumpyVersion(np.__version__) >= "2.4.0",
    "chained_assignment": int(pd.__version__.partition(".")[0]) >= 3,
}


def error(name):
    return {"output_type": "error", "ename": name, "evalue": "", "traceback": []}


def result(text):
    return {"output_type": "execute_result", "data": {"text/plain": text}, "metadata": {}}


class Saved(Sheet):
    """A solution as it would be saved after every cell ran and every check passed."""

    def ran(self, python="3.12.1"):
        self.document["metadata"]["language_info"]["version"] = python
        code = [cell for cell in self.cells if cell["cell_type"] == "code"]
        for count, cell in enumerate(code, 1):
            cell["execution_count"] = count
            if cell["source"].startswith("grader.check"):
                part = cell["source"].split('"')[1]
                cell["outputs"] = [result(f"{part} results: All test cases passed!")]
        return self

    def shows(self, part, *outputs, below=0, **fields):
        self.cells[self.index(part) + below].update(outputs=list(outputs), **fields)
        return self

    def without_counts(self):
        for cell in self.cells:
            cell["execution_count"] = None
        return self


def above(code):
    return lambda sheet: sheet.answer(w_star=f"{code}\n{W}")


def ran(edit, **options):
    return lambda sheet: edit(sheet).ran(**options)


def inside(code):
    return lambda sheet: sheet.answer(mean_squared_error=MSE.format(code))


OFFLINE = "import urllib.request\nurllib.request.urlopen('http://127.0.0.1:PORT/tips.csv')"
CHAINED = "import warnings; warnings.simplefilter('ignore'); t = pd.DataFrame({'y': y * 0})\nt['y'][:] = y\ny = t['y']"
# Each case is an edit, and then its flags and some words on its page.
OURS = {
    "failing_cell": (ran(above(FAILS)), "environment", f"pandas {pd.__version__}. The notebook was saved by Python 3.12.1"),
    "failing_far_above": (lambda s: s.before("w_star", f"{FAILS}\nk = 1").answer(w_star=f"{W} * k").ran(), "environment", "Marks in w_star, best_mse, prediction"),
    "failing_function": (ran(inside(FAILS)), "environment", "The function mean_squared_error worked"),
    "saved_by_colab": (lambda s: above(FAILS)(s).ran().without_counts(), "environment", "worked when"),
    "column_vector": (inside("float(np.ones((2, 1))[0])"), "environment", f"numpy {np.__version__}"),
    "removed_method": (above("list(y.iteritems())"), "environment", "does not work in the grader"),
    "removed_for_hidden_inputs": (inside("len(y) == 3 or np.float"), "environment", "The function"),
    "new_syntax": (ran(above(NESTED_QUOTES)), "environment", "saved by Python 3.12.1"),
    "new_syntax_unsaved": (above(NESTED_QUOTES), "environment", "The grader has Python 3."),
    "network": (above(OFFLINE), "environment", "it uses the network"),
    "own_file": (ran(above("open('/Users/ada/notes.csv')")), "environment", "It needs /Users/ada/notes.csv"),
    "colabs_drive": (above("import os\nos.chdir('/content/drive/MyDrive')"), "environment", "a file or folder"),
    "unsent_notebook": (lambda s: s.before("w_star", "%run helpers.ipynb").answer(w_star="w_star = fit(x, y)").ran(), "environment", "a file or folder"),
    "own_module": (ran(above("import my_helpers")), "no-module:my_helpers", "It needs my_helpers"),
    "installed_module": (above("%pip install fancy\nimport fancy"), "no-module:fancy", "a module"),
    "known_library": (above("import xgboost"), "no-module:xgboost", "a module"),
    "memory": (ran(above("bytearray(2**32)")), "environment", "memory limit of 2048 MB"),
    "swallowed": (ran(lambda s: s.answer(prediction="try:\n    prediction = len(open('mine').read())\nexcept OSError:\n    pass")), "environment", "The check of prediction"),
    "chained_assignment": (above(CHAINED), "environment", "line 2, does not work in the grader: since pandas 3"),
    "another_value": (lambda s: s.answer(prediction="prediction = 0.5\nprediction").ran().shows("prediction", result("np.float64(7.25)")), "environment", "The value of prediction"),
}  # fmt: skip
THEIRS = {
    "wrong": ran(lambda s: s.answer(prediction="prediction = 0.5")),
    "wrong_and_shown": lambda s: s.answer(prediction="prediction = 2 / 3\nprint(prediction)").ran().shows("prediction", {"output_type": "stream", "name": "stdout", "text": "0.667\n"}),
    "wrong_beside_our_failure": ran(lambda s: s.before("w_star", OFFLINE).answer(prediction="prediction = 0.5")),
    "wrong_after_a_failed_plot": ran(lambda s: s.before("prediction", "w_star.plot()").answer(prediction="prediction = w_star[0]")),
    "blank_again": ran(lambda s: s.answer(prediction="prediction = ...")),
    "answer_deleted": ran(lambda s: s.answer(prediction="")),
    "nested_dictionary": lambda s: s.answer(prediction="d = {'a': {}}\nd['a']['b'] = 0.5\nprediction = d['a']['b']"),
    "assigned_to_a_copy": lambda s: s.answer(prediction="t = pd.DataFrame({'a': [0.5]})\nt[t.a > 0]['a'] = 1\nprediction = t.a[0]"),
    "never_run": above(FAILS),
    "never_defined": ran(above("deleted + 1")),
    "follows_a_name_never_defined": ran(lambda s: s.before("w_star", "t = {}").before("w_star", "t['a'] = deleted").answer(w_star=f"t['a']\n{W}")),
    "never_defined_in_a_function": ran(inside("deleted")),
    "seen": lambda s: above(FAILS)(s).ran().shows("w_star", error("KeyError")),
    "seen_offline": lambda s: above(OFFLINE)(s).ran().shows("w_star", error("URLError")),
    "seen_at_the_check": lambda s: inside("np.float")(s).ran().shows("mean_squared_error", result("it raised AttributeError"), below=1),
    "edited_into_bad_syntax": ran(above("z = (1 +")),
    "edited_into_new_syntax": ran(above(NESTED_QUOTES + " +"), python="3.10.2"),
    "edited_into_an_error": ran(above("z = 1 / 0")),
    "edited_after_the_check": lambda s: inside(FAILS)(s).ran().shows("mean_squared_error", execution_count=99),
    "hidden_inputs": ran(inside("assert len(y) == 3")),
    "typing": ran(above("input()")),
    "endless": ran(above("while True:\n    len(x)")),
    "misspelt_module": above("import numpyy"),
}  # fmt: skip


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("class"), ids=[*OURS, *THEIRS, "real"])
    course.add("assignment.toml", "\n[limits]\ncell_seconds = 2\n").build()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1]).encode()
        for student, edit in ({name: case[0] for name, case in OURS.items()} | THEIRS).items():
            sent = edit(solution(course, student)).bytes().replace(b"1:PORT", b"1:" + port)
            (course.inbox / f"{student}.ipynb").write_bytes(sent)
        course.grade()
    return course


def solution(course, student):
    return Saved(course.solution(student).save(course.folder.parent / "solution.ipynb"))


@pytest.mark.parametrize("student", OURS)
def test_marks_lost_to_our_environment_are_for_review(course, student):
    if not NEEDS.get(student.removesuffix("_unsaved"), True):
        pytest.skip("it works with the versions that are installed")
    row, (_, flag, words) = course.grades()[student], OURS[student]
    assert (row["status"], set(row["flags"].split()) - {"data-changed"}) == ("review", {flag})
    assert words in course.feedback(student)


@pytest.mark.parametrize("student", THEIRS)
def test_a_students_own_error_is_final(course, student):
    row = course.grades()[student]
    assert row["status"] == "graded"
    assert float(row["score"]) < 11
    assert "environment" not in row["flags"]


def test_gradescope_says_what_differed_at_once_and_not_what_it_cost(course, tmp_path):
    tree, told = InProcessTree(course, tmp_path), {}
    for status, value in (("graded", "np.dot(w_star, [1, x_new])"), ("review", "0.5")):
        sheet = solution(course, "real").answer(prediction=f"prediction = {value}")
        sheet.insert(sheet.index("prediction") + 1, f"{FAILS}\nprediction += 0")
        results = tree.submit({"hw1.ipynb": sheet.ran().bytes()})
        assert results["extra_data"]["status"] == status
        told[status] = at_once(results)
    assert told["graded"] == told["review"]
    assert f"numpy {np.__version__}" in told["review"]


def test_what_only_hidden_inputs_met_is_not_shown_at_once(course, tmp_path):
    sheet = inside("len(y) == 3 or np.float")(solution(course, "real"))
    results = InProcessTree(course, tmp_path).submit({"hw1.ipynb": sheet.bytes()})
    assert results["extra_data"]["status"] == "review"
    assert "mean_squared_error" not in at_once(results)


def test_a_notebook_saved_by_a_real_kernel_shows_which_imported_checks_passed(tmp_path):
    public = {name: doctests(name, f">>> {name}\n1") for name in ("silent", "stale", "wrong")}
    (tmp_path / "tests").mkdir()
    for name, test in public.items():
        (tmp_path / f"tests/{name}.py").write_text(test)
    (tmp_path / "mine").touch()
    course = Imported(tmp_path, write_zip(tmp_path / "a.zip", public))
    cells = (
        "import os, otter\ngrader = otter.Notebook()\ndeleted = 1",
        "silent = int(os.path.exists('mine'))",
        "stale = deleted",
        "wrong = 2",
        *(f"grader.check('{name}')" for name in public),
    )
    document = nbformat.reads(notebook(*cells).decode(), 4)
    NotebookClient(document, timeout=100, resources={"metadata": {"path": tmp_path}}).execute()
    document.cells[0].source = document.cells[0].source.removesuffix("deleted = 1")
    row = course.submit(ada=json.dumps(document).encode()).grade()["ada"]
    assert (row["status"], row["score"], row["flags"]) == ("review", "0", "environment")
    assert "Marks in silent may have been lost" in course.feedback("ada")
    assert "The check silent is not as the saved notebook shows it" in course.feedback("ada")


@pytest.mark.parametrize(
    "junk",
    [
        None,
        7,
        "a",
        [None],
        {"a": 1},
        [{"output_type": "error", "data": 1}],
        [{"data": {"text/plain": [1]}, "text": {}}],
    ],
)
def test_damaged_outputs_do_not_keep_a_notebook_from_being_read(junk):
    document = json.loads(notebook("x = 1", language_info={"version": junk}))
    document["cells"][0] |= {"outputs": junk, "execution_count": junk}
    found = read_notebook("a.ipynb", json.dumps(document).encode())
    assert (found.code, found.python) == ("x = 1", "")


def test_an_error_cannot_carry_a_hidden_case_into_what_is_shown_at_once(tmp_path):
    test = doctests("q1", {"code": ">>> keep(8642)\nTrue", "hidden": True})
    course = Imported(tmp_path, write_zip(tmp_path / "a.zip", {"q1": test})).build()
    check = "grader.check('q1')"
    cells = "kept = []\nkeep = kept.append", check, "keep = open(f'/content/{kept}')", check
    results = InProcessTree(course, tmp_path / "tree").submit({"a.ipynb": notebook(*cells)})
    assert results["extra_data"]["flags"] == ["environment"]
    assert "Code cell 3 does not work in the grader: it uses a file" in at_once(results)
    assert "8642" not in at_once(results)
