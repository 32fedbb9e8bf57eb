"""An imported assignment beside stock otter, from a zip that `otter generate` wrote."""

import json
import subprocess
import sys

import pytest

from gramian.zips import zipped
from imported import Imported, doctests, functions, notebook

FUNCTIONS = """
from otter.test_files import test_case
import limits
OK_FORMAT = False
name = "q2"
points = 4

@test_case(points=1, failure_message="Try 0.")
def zero(double):
    assert double(0) == 0

@test_case(hidden=True)
def large(env):
    assert env["double"](limits.LARGE) == 2 * limits.LARGE

@test_case(hidden=True)
def negative(double):
    assert double(-1) == -2
"""
TESTS = {
    "q1": doctests("q1", ">>> x\n3", {"code": ">>> x > 3\nTrue", "hidden": True}, points=[2, 5]),
    "q2": FUNCTIONS,
    "q3": doctests("q3", ">>> rows\n2", ">>> rows\n1", points=3, all_or_nothing=True),
    "q4": doctests("q4", ">>> round(drawn, 4)\n0.3745", ">>> round(again, 4)\n0.3745"),
    "q5": doctests("five", ">>> late\n1"),
    "q6": doctests("q6", ">>> y\n1", {"code": ">>> y\n2", "points": 0}),
    "q10": doctests("q10", ">>> kept\n1\n>>> _ + 1\n2"),
}
# Protected cases, each with the score that otter gives it.
PROTECTED = {
    "exact": (">>> tenths == 0.3\nTrue", 0),
    "close": (">>> want = [0.3, 0.3]\n>>> np.allclose(tenths, want)\nTrue", 1),
    "tuple": ("(pair):\n    assert pair == (1, 2)", 0),
    "ambiguous": ("(np, pair):\n    assert np.array(pair) == [1, 2]", 0),
    "printed": (">>> rows / 1\n2", 0),
    "elided": (">>> tenths  # doctest: +ELLIPSIS\n0.30...", 1),
    "talkative": (">>> loud() == 1\nTrue", 0),
    "unimported": (">>> math.isclose(tenths, 0.3)\nTrue", 0),
    "shadowed": (">>> max(pair - 1) < 9\nTrue", 0),
    "false": (">>> 'b' in {'a': len}\nFalse", 1),
    "stopped": ("(count):\n    assert count() == 1\n    assert count() == 0\n    count()", 0),
    "then": (">>> count()\n3", 1),
}
TESTS |= {
    name: doctests(name, {"code": code, "hidden": True}) if ">>>" in code else functions(name, code)
    for name, (code, _) in PROTECTED.items()
}
SENT = notebook(
    "import otter, numpy as np\ngrader = otter.Notebook()",
    "x = 4\ngrader.check('q1')\nx = 3\ngrader.check('q1')\nx = 5",
    "def double(n):\n    return abs(2 * n)\n1 / 0\ndouble = None",
    "rows = len(open('data/table.csv').readlines())",
    "tenths, pair, max = 0.1 + 0.2, [1, 2], 0\nloud = lambda: print('a') or 1",
    "calls = []\ndef count():\n    calls.append(1)\n    return len(calls)",
    "drawn = np.random.rand()",
    "again = np.random.rand()",
    ("kept = 0", {"tags": ["answer:q10"]}),
    ("y = kept = 1", {"otter": {"tests": ["q6"]}}),
    ("kept = 2", {"tags": ["otter_ignore"]}),
    ("kept = 3", {"tags": ["skip-execution"]}),
    "y = 2\ngrader.check_all()\nlate = 1\ngrader.export()",
)


def otter(*arguments, cwd):
    subprocess.run([sys.executable, "-m", "otter", *arguments], cwd=cwd, check=True, timeout=120)


def both_ways(root, tests, files, sent, **config):
    """Otter's results and scores, and our course once it has been graded."""
    written = {f"tests/{name}.py": source for name, source in tests.items()}
    for name, text in (written | files | {"otter_config.json": json.dumps(config)}).items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    otter("generate", *{name.split("/")[0] for name in files}, cwd=root)
    course = Imported(root, root / "autograder.zip")
    (path := course.inbox / f"ada.{'zip' if sent[:2] == b'PK' else 'ipynb'}").write_bytes(sent)
    otter("run", path, cwd=root)
    theirs = json.loads((root / "results.json").read_text())
    course.grade()
    return theirs, {t["name"]: t["score"] for t in theirs["tests"] if "score" in t}, course


def test_every_test_and_the_scaled_total_score_as_in_otter(tmp_path):
    files = {"data/table.csv": "a\n1\n", "limits.py": "LARGE = 9"}
    theirs, scores, course = both_ways(tmp_path, TESTS, files, SENT, seed=42, points_possible=50)
    ours = course.grades()["ada"]
    usual = {"q1": 2, "q2": 2.5, "q3": 0, "q4": 1, "five": 1, "q6": 1, "q10": 1}
    assert scores == usual | {name: score for name, (_, score) in PROTECTED.items()}
    assert (course.found.protected_cases, course.found.cases) == (23, 25)
    assert {name: float(ours[name]) for name in list(ours)[7:]} == scores
    assert float(ours["score"]) == pytest.approx(theirs["score"], abs=1e-4)
    assert (ours["status"], ours["max_score"], ours["flags"]) == ("graded", "50", "")
    assert "The tests gave 12.5 of 30, which is scaled to 50." in course.feedback("ada")


def test_a_notebook_finds_the_same_files_as_in_otter(tmp_path):
    cases = {
        "package": ">>> from mylib.ops import f; f\n'theirs'",
        "module": ">>> from limits import f; f\n'ours'",
        "worked_out": ">>> surveys\n['a', 'b']",
        "listed": ">>> import glob; glob.glob('texts/*')\n['texts/long']",
        "opened_by_a_module": ">>> mine.STOP\n'the'",
        "empty_folder": ">>> open('output/a.csv', 'w').write('a')\n1",
        "itself": ">>> 'surveys' in open('lab.ipynb').read()\nTrue",
        "preamble": ">>> sys.__name__\n'sys'",
    }
    files = {"mylib/ops.py": "f = 'ours'", "limits.py": "f = 'ours'", "output/.gitkeep": ""}
    sent = {
        "lab.ipynb": notebook("import mine\nsurveys = [open(f's{n}.csv').read() for n in (1, 2)]"),
        "mine.py": "STOP = open('stop.txt').read()",
        "s1.csv": "a",
        "s2.csv": "b",
        "stop.txt": "the",
        "texts/long": "a" * 2**22,
        **dict.fromkeys(("mylib/ops.py", "limits.py"), "f = 'theirs'"),
    }
    tests = {name: doctests(name, case) for name, case in cases.items()}
    _, scores, course = both_ways(tmp_path, tests, files, zipped(sent))
    assert scores == dict.fromkeys(cases, 1)
    assert {name: float(course.grades()["ada"][name]) for name in cases} == scores
