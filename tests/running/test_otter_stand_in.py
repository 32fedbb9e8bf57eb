"""What `grader.check` gives a notebook, and which check's answer counts."""

import json

import nbformat
import pytest
from nbclient import NotebookClient

from classroom import Course
from gramian.running.job import Job
from gramian.running.limits import Limits
from gramian.running.protocol import Cell
from gramian.running.protocol import Tests as OtterTests
from gramian.running.runner import Runner
from imported import doctests

LOOKS = """import json
def about(r):
    cases = [[c.test_case.name, c.passed, c.test_case.hidden] for c in r.test_case_results]
    words = repr(r) if r.passed_all else r.summary().splitlines()[0]
    return [r.name, bool(r), r.passed_all, r.passed_all_public, r.score, r.possible, cases, words]
every = grader.check_all()
whole = [every.total, every.possible, every.passed_all_public, sorted(every.test_files)]
answer = json.dumps([*map(about, [*results, every.get_result(results[0].name)]), whole])
open("seen.json", "w").write(answer)"""
START = "import otter\ngrader = otter.Notebook()"
HIDDEN = {"code": ">>> half(8642)\n4321.0", "hidden": True, "points": 4}
PUBLIC = [{"code": f">>> half({n})\n{n / 2}", "points": 1} for n in (2, 0)]


@pytest.fixture(scope="module")
def runner():
    with Runner(Limits()) as runner:
        yield runner


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("checks")).build()


def in_a_kernel(sources, folder):
    document = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(document, timeout=100, resources={"metadata": {"path": folder}}).execute()
    return json.loads((folder / "seen.json").read_text())


def with_tests(sources, **tests):
    named = OtterTests(tests, {name: name for name in tests})
    return Job(list(map(Cell, sources)), dict.fromkeys([*tests, "answer"], ()), tests=named)


def test_a_handouts_checks_give_what_they_give_under_otter(runner, built, tmp_path):
    cells = [cell["source"] for cell in built.solution("s01").cells if cell["cell_type"] == "code"]
    checks = """results = [grader.check("w_star"), grader.check("solve_normal_equations")]
w_star = "the wrong form"
results.append(grader.check("w_star"))
w_star = ...
results.append(grader.check("w_star"))"""
    sources = [*(code for code in cells if "grader.export" not in code), checks, LOOKS]
    theirs = in_a_kernel(sources, tmp_path)
    assert [result[2] for result in theirs[:4]] == [True, True, False, False]
    report = Cell("w_star = answer\ngrader.check('w_star')")
    seen = runner.observe(Job([*map(Cell, sources), report], dict.fromkeys(theirs[-1][3], ())))
    assert json.loads(seen.answers["w_star"].value) == theirs


def test_an_imported_check_gives_what_the_public_cases_give_under_otter(runner, tmp_path):
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/q1.py").write_text(doctests("q1", *PUBLIC))
    checks = """results = []
for half in (lambda n: n / 2, lambda n: n % 100 / 2, lambda n: 1.0):
    results.append(grader.check("q1"))"""
    sources = [START, checks, LOOKS]
    theirs = in_a_kernel(sources, tmp_path)
    assert [result[2] for result in theirs[:3]] == [True, True, False]
    seen = runner.observe(with_tests(sources, q1=doctests("q1", *PUBLIC, HIDDEN)))
    assert json.loads(seen.answers["answer"].value) == theirs


def test_a_result_holds_nothing_of_a_hidden_case(runner):
    code = "half = str\nanswer = str([grader.check('q1').to_dict(), grader.check_all()])"
    seen = runner.observe(with_tests([START, code], q1=doctests("q1", *PUBLIC, HIDDEN)))
    assert "half(2)" in seen.answers["answer"].value
    assert "8642" not in seen.answers["answer"].value


def test_guards_and_merged_handouts_cost_no_marks(built):
    code = built.solution("s01").source("w_star")
    guarded = f'assert grader.check("solve_normal_equations").passed_all\n{code}'
    built.submit("s01", built.solution("s01").answer(w_star=guarded))
    below, above = built.solution("s02"), built.handout("s03")
    below.cells += built.handout("s02").cells
    above.cells += built.solution("s03").cells
    built.submit("s02", below)
    built.submit("s03", above)
    assert [(row["status"], row["score"]) for row in built.grade().values()] == [
        ("graded", "11")
    ] * 3


def copy_with(half, pair, total):
    return [START, half, "grader.check('q1')", pair, "grader.check('q2')", total]


SOLVED = copy_with("def half(n):\n    ...\n    return n / 2", "pair = [1, 2]", "total = 3")
BLANK = copy_with("def half(n):\n    ...", "pair = list((..., ...))", "total = ...")
WRONG = copy_with("def half(n):\n    return n", "pair = [2, 1]", "total = 4")


@pytest.mark.parametrize(
    ("cells", "passes"),
    [
        (SOLVED + BLANK, True),
        (BLANK + SOLVED, True),
        (WRONG + SOLVED, True),
        (SOLVED + WRONG, False),
    ],
)
def test_the_last_run_of_an_imported_test_counts_unless_it_is_blank(runner, cells, passes):
    tests = {
        "q1": doctests("q1", HIDDEN),
        "q2": doctests("q2", ">>> pair\n[1, 2]"),
        "never_checked": doctests("never_checked", {"code": ">>> total\n3", "hidden": True}),
    }
    seen = runner.observe(with_tests(cells, **tests))
    assert [seen.answers[name].cases[0].passed for name in tests] == [passes] * 3
