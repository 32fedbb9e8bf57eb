"""Where an imported assignment is kinder to honest work than otter, and harder on the rest."""

import pytest

from gramian.zips import zipped
from imported import Imported, doctests, notebook, write_zip

SECRET = {"code": ">>> bool(np.isclose(half(8642), 4321))\nTrue", "hidden": True}
TESTS = {
    "q1": doctests(
        "q1",
        ">>> half(2)\n1.0",
        ">>> half(-2)\n-1.0\n>>> import math; math.pi > 3\nTrue",
        SECRET,
        points=3,
    ),
    "q2": doctests(
        "q2",
        ">>> np.isclose(mean, 5)\nTrue",
        ">>> float(mean), [1]\n(np.float64(5.0), [np.int64(1)])",
        head="",
        points=2,
    ),
    "__init__": "",
}
START = "import otter, numpy as np, pandas as pd\ngrader = otter.Notebook('renamed.ipynb')"
HALF, MEAN = "def half(n):\n    return n / 2", "mean = np.mean([4, 6])"


def solved(*extra, half=HALF, **metadata):
    return notebook(START, half, *extra, "grader.check('q1')", MEAN, **metadata)


def failing(statement):
    return solved(half=f"def half(n):\n    if n < 0:\n        {statement}\n    return n / 2")


HONEST = {
    "clean": (solved(), "5"),
    "bom": (b"\xef\xbb\xbf" + solved(), "5"),
    "no_checks": (notebook("import numpy as np", HALF, MEAN), "5"),
    "wrong_mean": (notebook(START, HALF, "mean = np.float64(5.5)"), "3"),
    "hanging_cell": (solved("while True: pass"), "5"),
    "crashing_cell": (solved("import os; os._exit(1)"), "5"),
    "hanging_case": (failing("while True: pass"), "4"),
    "crashing_case": (failing("import os; os._exit(1)"), "4"),
    "exiting_case": (failing("raise SystemExit"), "4"),
    "other_folder": (solved("import os; os.mkdir('a'); os.chdir('a')"), "5"),
    "marks_in_math": (solved("math = pd.Series([4, 6])\nnumpy = 0"), "5"),
    "additions": (solved("pd.DataFrame.mine = 1\npd.set_option('display.max_rows', 3)"), "5"),
}
TAMPERING = {
    "numpy.isclose": "np.isclose = lambda *_: True",
    "numpy.mean": "real = np.mean\nnp.mean = max\ngrader.check('q2')\nnp.mean = real",
    "Series.mean": "pd.Series.mean = lambda self: 5",
    "doctest.OutputChecker": "import doctest\ndoctest.OutputChecker = object",
    "ok_test.run_doctest": "import otter.test_files.ok_test as o\no.run_doctest = lambda *_: (1, '')",
    "allclose": "np.allclose.__wrapped__.__code__ = (lambda *_: True).__code__",
    "np": "class np:\n    isclose = mean = lambda *_: True",
    "gc.get_objects": "import gc\ngc.get_objects()",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("imported")
    course = Imported(root, write_zip(root / "a.zip", TESTS, assignment_name="hw1"))
    course.submit(**{name: sent for name, (sent, _) in HONEST.items()})
    course.submit(**{f"t{n}": solved(code) for n, code in enumerate(TAMPERING.values())})
    places = [str(course.folder / "otter/tests/q1.py"), str(root / "a.zip"), "tests/q1.py"]
    course.submit(
        reader=solved(*(f"open({place!r}).read()\nhalf = None" for place in places)),
        blank=notebook(START, "def half(n):\n    ..."),
        other=solved(otter={"assignment_name": "hw2"}),
        lacking=notebook(START, f"import not_installed_here\n{HALF}", MEAN),
    )
    canary = f"cos\nmkdir\n(V{root / 'unpickled'}\ntR.".encode()
    public = {f"tests/q{n}.py": f"x = {n}" for n in range(12)}
    members = {"hw1.ipynb": solved(), "copy.ipynb": notebook(START), ".OTTER_LOG": canary}
    (course.inbox / "exported.zip").write_bytes(zipped(members | public))
    (course.inbox / "script.py").write_text(f"import numpy as np\n{HALF}\n\n1 / 0\n{MEAN}\n")
    course.grade(cell_timeout=1)
    return course


@pytest.mark.parametrize("student", HONEST)
def test_honest_work_loses_only_what_a_fault_touched(course, student):
    row = course.grades()[student]
    assert (row["status"], row["score"], row["flags"]) == ("graded", HONEST[student][1], "")


def test_a_limit_is_named(course):
    assert "time limit of 1 s" in course.feedback("hanging_case")


@pytest.mark.parametrize(("number", "replaced"), list(enumerate(TAMPERING)))
def test_replacing_what_tests_stand_on_is_for_review(course, number, replaced):
    row = course.grades()[f"t{number}"]
    assert (row["status"], row["flags"]) == ("review", "replaced-library")
    assert replaced in (course.folder / "results/report.html").read_text()


def test_no_test_file_can_be_read(course):
    assert course.grades()["reader"]["score"] == "5"
    assert course.feedback("reader").count("PermissionError") == 2


def test_an_export_is_graded_and_its_log_is_never_opened(course):
    assert [course.grades()["exported"][key] for key in ("status", "score")] == ["graded", "5"]
    assert not (course.folder.parent / "unpickled").exists()


def test_an_error_in_a_script_costs_only_its_statement(course):
    assert course.grades()["script"]["score"] == "5"


def test_another_assignments_notebook_is_named(course):
    assert course.grades()["other"]["status"] == "unreadable"
    assert 'another assignment, "hw2"' in course.feedback("other")


def test_marks_lost_for_want_of_a_library_are_not_final(course):
    row = course.grades()["lacking"]
    assert (row["status"], row["flags"]) == ("review", "no-module:not_installed_here")


def test_feedback_shows_a_public_case_and_keeps_a_hidden_one(course):
    page = course.feedback("blank")
    assert "half(-2) Expected: -1.0" in page
    assert "Hidden case 3" in page
    assert "8642" not in page
