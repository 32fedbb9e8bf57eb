"""Tests become probes: right answers by any route pass, and wrong ones do not. No process is needed."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gramian.answers.probes import probe
from gramian.sources.notebook.flow import Flow
from gramian.sources.notebook.master import read_master
from gramian.sources.notebook.parts import parts_of
from masters import question, write_master

GIVEN = "import hashlib, math, pytest\nx = np.array([1.0, 2.0, 6.0])\nt = pd.DataFrame({'a': x}, [7, 8, 9])"
ANY = "from unittest.mock import ANY as v"
# A test as it was written for other data, the solution, other right answers, and wrong ones.
CASES = [
    ("v == 77.25", "v = x.mean()", ["v = 3", "v = 0.1 * 30"], ["v = 77.25", "v = '3'", ANY]),
    ("round(v, 1) == 77.25", "v = x.std()", ["v = 2.16"], ["v = 2.3"]),
    ("assert np.isclose(77.25, v, atol=0.1)", "v = x.sum()", ["v = 9.05"], ["v = 9.2", "v = np.nan"]),
    ("tol = 0.1\nassert abs(v - 77.25) < tol", "v = x.sum()", ["v = 9.05"], ["v = 9.2"]),
    ("assert math.isclose(v, 77.25, rel_tol=0.1)", "v = x.sum()", ["v = 9.5"], ["v = 11"]),
    ("assert v == pytest.approx(77.25, abs=0.5)", "v = x.sum()", ["v = 9.4"], ["v = 9.6"]),
    ("np.testing.assert_allclose(v, [77.25, 1])", "v = 2 * x", ["v = [2, 4, 12]"], ["v = x", "v = [2, 4]"]),
    ("assert (v == np.array([77.25])).all()", "v = 2 * x", ["v = x + x"], ["v = x"]),
    ("assert 76 < v < 77.25", "v = x.sum()", ["v = 9.5"], ["v = 76.5", "v = 10"]),
    ("assert 0 <= v <= 77.25", "v = x.sum()", ["v = 50"], ["v = -1", "v = 'a'", ANY]),
    ("assert v < 0.7725", "v = x.sum()", ["v = 8"], ["v = 9.1"]),
    ("v == 9 or v == 77.25", "v = x.sum()", ["v = 77.25"], ["v = 1", ANY]),
    ("v in ['a', 77.25]", "v = 'c'", [], ["v = 'a'"]),
    ("sorted(v) == [77.25]", "v = ['b', 'a']", ["v = {'a', 'b'}"], ["v = ['a']"]),
    ("'a' in v and 77.25 not in v", "v = list(t)", ["v = t", "v = {'a': 1}"], ["v = ['b']", ANY]),
    ("v != 77.25", "v = 1", ["v = 2"], ["v = 77.25", "v = object()"]),
    ("v.loc[1, 'a'] == 77.25", "v = 2 * t", ["v = (t + t)[::-1]"], ["v = t"]),
    ("v.equals(pd.DataFrame({'a': [77.25]}))", "v = t[::-1]", ["v = t.sort_index(ascending=False)"], ["v = t"]),
    ("v['a'].dtype == float", "v = t", [], ["v = t.astype(str)"]),
    ("hashlib.md5(str(v).encode()).hexdigest() == '7725772577257725'", "v = x.sum()", ["v = 9"], ["v = 8"]),
    ("assert isinstance(v, pd.Series)", "v = t.a", ["v = pd.Series()"], ["v = t", ANY]),
    ("want = [k * 77.25 for k in x]\nassert np.allclose(v, want)", "v = x / 2", [], ["v = x"]),
    ("for k in (1, 2):\n    assert v(k) == k * 77.25", "def v(k): return -k", ["v = np.negative"], ["v = abs", "v = lambda k: -1"]),
    ("def test_v(v):\n    assert v == {'n': 77.25}\ntest_v(v)", "v = {'n': len(x)}", ["v = dict(n=3.0)"], ["v = {'m': 3}"]),
    ("g = v()\nassert next(g) == 0\nassert next(g) == 77.25", "v = lambda: iter([0, 1])", [], ["v = lambda: iter([0, 0])"]),
    ("try:\n    v(0)\n    assert False\nexcept ZeroDivisionError:\n    pass", "v = lambda k: 1 / k", [], ["v = abs"]),
    ("def test_v(v):\n    def ref(a):\n        return a * 77.25\n    assert v(2) == ref(2)\n    return True", "v = abs", [], ["v = str"]),
    ("def test_v(env):\n    if env['v'] is None:\n        return\n    assert env['v'] > 1", "v = 3", ["v = 2"], ["v = 0"]),
    ("print('v is', v)\nprint(2 * v)", "v = 0.3", ["v = 0.1 + 0.2"], ["v = 0"]),
    ("v(2)", "def v(k): print(k, 'a')", [], ["def v(k): print(k)"]),
    ("v(2)", "v = lambda k: (k, 'a')", [], ["v = lambda k: (k, 'b')"]),
    ("sum(abs(v - np.array([77.25, 0, 0]))) < 1e-6", "v = 2 * x", ["v = x + x"], ["v = 3 * x"]),
    ("((v - 77.25) ** 2).mean() < 0.01", "v = 2 * x", ["v = 2 * x + 0.05"], ["v = 3 * x"]),
    ("abs(v - 77.25) / 77.25 < 0.1", "v = x.sum()", ["v = 8.5"], ["v = 20"]),
    ("abs(v / 77.25 - 1) < 0.1", "v = x.sum()", ["v = 8.5"], ["v = 20"]),
    ("np.linalg.norm(v - x) < 1", "v = x + 0.5", ["v = x - 0.55"], ["v = x + 0.9"]),
    ("abs(v - 0.5) < 0.05", "v = 0.54", ["v = 0.47"], ["v = 0.58"]),
    ("from math import isclose\nisclose(v, 77.25, rel_tol=0.1)", "v = x.sum()", ["v = 9.5"], ["v = 11"]),
    ("v >= 76 and v <= 77.25", "v = x.sum()", ["v = 9.5"], ["v = 50"]),
    ("assert v >= 76\nassert 77.25 > v", "v = x.sum()", ["v = 9.5"], ["v = 50"]),
    ("v > 0", "v = x.sum()", [], ["v = []", "v = [1]"]),
    ("all(v != 0)", "v = x", ["v = -x"], ["v = 0 * x"]),
    ("np.isclose(v, 77.25) == True", "v = x.sum()", [], ["v = 1"]),
    ("(v[0] == 77.25) & (v[1] == 2)", "v = [1, 2, 3]", ["v = [1, 2]"], ["v = [2, 2]"]),
    ("all([v(1) == 77.25, v(2) == 2])", "v = abs", [], ["v = str", f"{ANY}\nv = lambda k, a=v: a"]),
    ("v(1) in range(1, 4)", "v = abs", [], [f"{ANY}\nv = lambda k, a=v: a"]),
    ("if v != 77.25:\n    raise ValueError('no')", "v = x.sum()", [], ["v = 1"]),
    ("hashtags('#a') == 77.25", "hashtags = len", [], ["hashtags = str"]),
    ("encode('a') == 77.25", "encode = str.upper", [], ["encode = str"]),
    ("got = []\nfor k in (1, 2):\n    got.append(v(k))\nassert [77.25] == got", "v = abs", [], ["v = str"]),
    ("n = 0\nfor k in (1, 2):\n    if v(k):\n        n += 1\nassert len(x) - 1 == n", "v = abs", [], ["v = callable"]),
    ("def run(k):\n    return v(k)\nassert 77.25 == run(2)", "v = abs", [], ["v = str"]),
    ("def check(want, got):\n    assert want == got\ncheck(2, v(2))", "v = abs", [], ["v = str"]),
    ("top = 0\nfor k in (4, 6):\n    top += k\nassert v < top", "v = 3", ["v = 9"], ["v = 11"]),
    ("for k in range(300):\n    assert v(k) == k", "v = abs", [], ["v = lambda k: k % 250"]),
    ("for k in v:\n    assert k > 0", "v = [1, 2]", ["v = [3, 4, 5]"], ["v = [1, -1]", "v = []"]),
    ("for k, want in [(1, 77.25), (2, 3)]:\n    assert v(k) == want", "v = abs", [], ["v = lambda k: 1"]),
    ("cases = {1: 77.25}\nfor k, want in cases.items():\n    assert v(k) == want", "v = abs", [], ["v = str"]),
    ("for _, k in {'a': 1, 'b': 2}.items():\n    assert v(k) == k", "v = abs", [], ["v = lambda k: 2"]),
    ("ok = False\ntry:\n    v(0)\nexcept ZeroDivisionError:\n    ok = True\nassert ok == True", "v = lambda k: 1 / k", [], ["v = abs"]),
    ("with pytest.raises(ZeroDivisionError):\n    v(0)", "v = lambda k: 1 / k", [], ["v = abs"]),
    ("a = [3, 1]\nv(a)\nassert a == [77.25]", "v = list.sort", [], ["v = sorted"]),
    ("a = [3, 1]\nb = a.copy()\nv(a)\nassert b == a", "v = sorted", [], ["v = list.sort"]),
    ("def test_v(env):\n    assert x[1] == env.get('v')", "v = 2", [], ["v = 3"]),
    ("if isinstance(v, list):\n    assert v == [1]\nelse:\n    assert v == 1", "v = 1", ["v = [1]"], ["v = [2]", "v = 2"]),
    ("v > 0 and np.isclose(v, 77.25)", "v = x.sum()", ["v = x.sum(keepdims=True)"], ["v = np.full(2, 9)"]),
    ("wants = [77.25, 1]\nfor got, want in zip(v, wants):\n    assert got == want", "v = x", [], ["v = -x"]),
    ("cases = [(1, 77.25)]\nall(v(k) == want for k, want in cases)", "v = abs", [], ["v = str"]),
]  # fmt: skip


def answer_of(part, code):
    exec(f"{GIVEN}\n{code}", namespace := {"np": np, "pd": pd})
    return probe(namespace, part.calls)


def keyed(tmp_path, solution, *tests, settings="", heading=""):
    marked = f"# BEGIN SOLUTION\n{solution}\n# END SOLUTION"
    text = f"--- code\n{heading}{GIVEN}\n" + question(
        "q", marked, *tests, settings=settings, prompt="Set `v`."
    )
    [part] = parts_of(Flow(read_master(write_master(tmp_path / "m.ipynb", text))))
    return part.laid_out(json.loads(json.dumps(part.key_from(answer_of(part, solution).calls))))


@pytest.mark.parametrize(("test", "solution", "right", "wrong"), CASES)
def test_a_test_judges_by_the_solutions_value(tmp_path, test, solution, right, wrong):
    part = keyed(tmp_path, solution, f"# HIDDEN\n{test}")
    credits = [part.mark(answer_of(part, code), {}).credit for code in [solution, *right, *wrong]]
    assert credits == [1] * (1 + len(right)) + [0] * len(wrong)
    assert "7725" not in "".join(part.calls).replace(".", "")


def test_a_relation_between_answers_stays_one(tmp_path):
    part = keyed(
        tmp_path,
        "a, b = x[:1], x[1:]",
        "assert len(a) + len(b) == 3",
        "a.max() < b.min()",
        "a[0] == 2 * b[0] - 3",
    )
    assert part.mark(answer_of(part, "a, b = np.array([-1, 0]), np.array([1])"), {}).credit == 1
    assert part.mark(answer_of(part, "a, b = x[1:], x[:1]"), {}).credit == pytest.approx(1 / 3)  # fmt: skip


@pytest.mark.parametrize(
    ("settings", "points", "earned"),
    [("", 2, 2), ("points: 5", 5, 2), ("points: [1, 3]", 4, 1), ("points: 5\nall_or_nothing: true", 5, 0)],
)  # fmt: skip
def test_points_are_shared_among_tests_as_otter_shares_them(tmp_path, settings, points, earned):
    first = '""" # BEGIN TEST CONFIG\npoints: 2\n""" # END TEST CONFIG\nv > 0'
    part = keyed(tmp_path, "v = 3", first, "v == 3", settings=settings)
    assert (part.points, part.points * part.mark(answer_of(part, "v = 4"), {}).credit) == (points, earned)  # fmt: skip


def test_a_fitted_model_is_marked_by_what_it_does(tmp_path):
    start = "from sklearn.linear_model import *\n"
    part = keyed(tmp_path, start + "v = LinearRegression().fit(t, x**2)")
    others = "Ridge(1e-12).fit(t, x**2)", "Ridge(1).fit(t, x**2)", "LinearRegression()"
    assert [part.mark(answer_of(part, f"{start}v = {v}"), {}).credit for v in others] == [1, 0, 0]


def test_an_untested_change_in_place_is_marked_and_an_opaque_answer_goes_to_a_person(tmp_path):
    part = keyed(tmp_path, "t['b'] = t.a * 2\nv = t")
    assert [part.mark(answer_of(part, f"v = t.assign(b=x * {k})"), {}).credit for k in (2, 3)] == [1, 0]  # fmt: skip
    part = keyed(tmp_path, "v = iter(x)")
    assert part.mark(answer_of(part, "v = iter(x)"), {}).credit is None


@pytest.mark.parametrize("test", ["np.isclose(v, 77.25)", "76 < v < 77", "str(v).startswith('77')"])
def test_a_false_that_was_saved_from_other_data_is_not_what_is_expected(tmp_path, test):
    text = f"--- code\n# DRAW\n{GIVEN}\n" + question("q", "v = x.sum()  # SOLUTION", test)
    path = write_master(tmp_path / "m.ipynb", text)
    master = json.loads(path.read_text())
    master["cells"][-3]["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": "False"}}]  # fmt: skip
    path.write_text(json.dumps(master))
    [part] = parts_of(Flow(read_master(path)))
    part = part.laid_out(part.key_from(answer_of(part, "v = 9").calls))
    assert [part.mark(answer_of(part, f"v = {v}"), {}).credit for v in (9, -999)] == [1, 0]


@pytest.mark.parametrize(
    "test",
    ["(v == [7, 7, 7]).sum() == 3", "str(v).startswith('77') == True", "np.std(v - [7, 0, 7]) < 0.1"],
)  # fmt: skip
def test_a_comparison_with_other_data_inside_a_test_gives_way_to_the_answer(tmp_path, test):
    part = keyed(tmp_path, "v = 2 * x", test, heading="# DRAW\n")
    assert [part.mark(answer_of(part, f"v = {v}"), {}).credit for v in ("x + x", "x")] == [1, 0]


@pytest.mark.parametrize(
    ("tests", "heading"),
    [
        (["np.all(v.get('b') == v.get('a') / 2)"], ""),
        (["v.b.sum() > x.sum() / 2 - 1e-9"], ""),
        (["def ref(a):\n    return a / 2\nassert v.b[7] == ref(1)"], ""),
        (["# HIDDEN\nimport numbers\nTrue", "isinstance(v.b[7], numbers.Real)"], ""),
        (["best == 'a'"], "# DRAW\n"),
    ],
)
def test_a_public_test_is_kept_back_if_it_gives_a_key_or_cannot_stand_alone(tmp_path, tests, heading):  # fmt: skip
    solution = "v = t.assign(b=x / 2)\nbest = v.mean().idxmax()"
    assert keyed(tmp_path, solution, *tests, heading=heading).cases[-1].tells


def followed(tmp_path, first, second, own, solved):
    """The credit of the second question, where `solved` is its solution after the student's first."""
    text = question("a", *first) + question("b", *second)
    parts = parts_of(Flow(read_master(write_master(tmp_path / "m.ipynb", text))))
    a, b = (p.laid_out(p.key_from(answer_of(p, f"{first[0]}\n{second[0]}").calls)) for p in parts)
    earlier = {"a": (answer_of(a, own), a.mark(answer_of(a, own), {}))}
    return b.mark(replace(answer_of(b, own), followed=answer_of(b, solved).calls), earlier).credit


@pytest.mark.parametrize(
    ("first", "second", "own", "credit"),
    [
        ("u == 4", "v == 2", "u = 9; v = 3", 1),
        ("u == 4", "v == 2", "u = 1; v = 1", 0),
        ("u == 4", "v < 2.5", "u = 9; v = 3", 1),
        # A free choice that lost nothing has to reach the bound.
        ("u > 0", "v < 2.5", "u = 9; v = 3", 0),
        ("u > 0", "v == 2", "u = 9; v = 3", 1),
    ],
)
def test_follow_through_pays_only_for_work(tmp_path, first, second, own, credit):
    questions = ("u = 4  # SOLUTION", first), ("v = u**0.5  # SOLUTION", second)
    assert followed(tmp_path, *questions, own, f"{own}; v = u**0.5") == credit


def test_a_test_that_works_out_the_answer_is_known_to_tell(tmp_path):
    tests = "v == x.sum()", "w = x.sum()\nassert v == w", "v == len(x)", "v > 0"
    assert [case.tells for case in keyed(tmp_path, "v = 3", *tests).cases] == [True, True, False, False]  # fmt: skip


def test_a_column_that_is_left_open_is_no_answer(tmp_path):
    part = keyed(tmp_path, "v = t.assign(b=1)", "'b' in v")
    assert part.mark(answer_of(part, "v = t.assign(b=...)"), {}).outcome.value == "not attempted"
