"""Protected cases of an imported test, on values, beside otter's own classes."""

import builtins
import json
import math
from collections import Counter, namedtuple
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from otter.test_files import ExceptionTestFile

from gramian.answers.calls import Case
from gramian.running.exact import Writer
from gramian.running.expectations import Given, judge_case, verdict
from gramian.running.protocol import EXPECT
from gramian.running.protocol import Tests as Suite
from gramian.sources.otter.protecting import protect
from imported import doctests, functions

pytestmark = pytest.mark.filterwarnings("ignore")

VALUES = [
    *(3, 3.0, 3 + 1e-12, 0.1, True, "3", "ab", None, ..., 3 + 0j, 2**70, len, iter([1, 2])),
    *(np.float32(0.1), np.int64(3), np.str_("ab"), Fraction(1, 10), Decimal("0.1"), pd.NA),
    *([1, 2], (1, 2), {1, 2}, range(1, 3), [3], [], [[1, 2], [1, 2]], [np.nan], [float("nan")]),
    *({"a": 1}, Counter("a"), {1: 0, 2: 0}.keys(), namedtuple("Pair", "a b")(1, 2)),
    *(np.array([1, 2]), np.array([3]), np.array([[1.0], [2.0]]), np.array([]), np.array(["a"])),
    *(np.array([1, None]), pd.Index([1, 2]), pd.Series([1, 2]), pd.Series([1.0, 2.0])),
    *(pd.Series([1, 2], ["a", "b"]), pd.Series(["a", None]), pd.Series([1, None], dtype="Int64")),
    *(pd.Series([1, 2], dtype="category"), pd.DataFrame({"a": [1, 2]}), pd.Timestamp("2020-01-02")),
    pd.Series([1, 2], pd.MultiIndex.from_tuples([("a", 1), ("b", 2)])),
    np.dtype("int64"),
]
ASSERTIONS = [
    *("x == 3", "0.1 == x", "x != 3", "x == [1, 2]", "x == (1, 2)", "x == set([1, 2])"),
    *("x == {'a': 1}", "x == [np.nan]", "x == 'int64'", "x == pd.Timestamp('2020-01-02')"),
    *("2 < x <= 3", "x in ['ab', 3]", "'a' in x", "1 not in x", "x == 3 or x == 'ab'"),
    *("not x == 3", "abs(x - 3) < 1e-13", "np.max(np.abs(x - np.array([1, 2]))) < 0.1"),
    *("np.isclose(x, 3)", "np.allclose(x, [1, 2])", "np.allclose(3, x, atol=1)"),
    *("math.isclose(x, 0.1)", "np.array_equal(x, [1, 2])", "(x == np.array([1, 2])).all()"),
    *("all(x == pd.Series([1, 2]))", "x.equals(pd.Series([1, 2]))", "x == pytest.approx(0.1)"),
    "x.equals(pd.DataFrame({'a': [1, 2]}))",
    "np.testing.assert_allclose(x, [1, 2])",
    "pd.testing.assert_series_equal(x, pd.Series([1, 2], index=['a', 'b']))",
]


class Anything:
    __eq__ = __le__ = __lt__ = __gt__ = __ge__ = __ne__ = __contains__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0
    equals = __hash__ = lambda *_: True


def statement(assertion):
    return assertion if ".testing." in assertion else f"assert {assertion}"


def passes(source, value):
    test = ExceptionTestFile.from_string(source)
    test.run({"x": value, "np": np, "pd": pd, "math": math, "pytest": pytest})
    return test.passed_all


def judged(test, value, monkeypatch):
    given = []

    def expect(number, called, value, *_, **__):
        libraries = dict.fromkeys(called, "builtins")
        given.append(Given(number, Writer(10**6).write(value), True, libraries, 0))
        return True

    monkeypatch.setattr(builtins, EXPECT, expect, raising=False)
    seen = Case(passes(test.source, value), given=json.dumps(given))
    return judge_case(test.expectations[0], seen)[0]


@pytest.mark.parametrize("assertion", ASSERTIONS)
def test_every_value_gets_otters_verdict_and_a_liar_nothing(assertion, monkeypatch):
    source = functions("q", f"(x, np, pd, math, pytest):\n    {statement(assertion)}")
    test, count = protect(source, [True])
    assert count == 1
    results = [(value, judged(test, value, monkeypatch)) for value in VALUES]
    for value, result in results:
        if result.unjudged:
            assert isinstance(value, Iterator)
        else:
            assert result.passed == passes(source, value), value
    assert {result.passed for _, result in results} == {True, False}
    assert not judged(test, Anything(), monkeypatch).passed


@pytest.mark.parametrize(
    "code",
    [
        ">>> f(2)\n8642",
        ">>> print(x)  # 8642\n8642",
        ">>> x == 8642\nFalse",
        ">>> want = np.array([8642])\n>>> bool(len(x) and np.allclose(want, x))\nTrue",
        ">>> a = 8642\n>>> b = [a]\n>>> assert x == b, 'It is 8642'",
        ">>> def test(f):\n...     assert f(1) == 1\n...     assert f(2) == 8642\n>>> test(f)",
        "(x):\n    want = {'a': 8642}\n    assert x == want, f'{x} is not 8642'",
        "(x):\n    assert abs(x - WANT) / WANT < 0.01\nWANT = 8642",
    ],
)
def test_a_hidden_cases_expected_value_is_not_sent(code):
    case = {"code": code, "hidden": True, "failure_message": "8642"}
    source = doctests("q", case) if code[0] == ">" else functions("q", code)
    test, count = protect(source, [True])
    assert count == 1
    assert "8642" not in repr(Suite({"q": source}, protected={"q": test}).for_notebook())


@pytest.mark.parametrize(
    "code",
    [
        ">>> x == y\nTrue",
        ">>> isinstance(x, int)\nTrue",
        ">>> type(x) == np.float64\nTrue",
        ">>> all(a == 1 for a in x)\nTrue",
        ">>> x\n1\n>>> _ + 1\n2",
        ">>> f(0)\nTraceback (most recent call last):\nValueError",
        ">>> want = [1]\n>>> f(want) == want\nTrue",
        ">>> a = 1\n... b = 2\n>>> x\n1",
        "(f):\n    for a, b in [(1, 2)]:\n        assert f(a) == b",
        "(x):\n    if x is None:\n        return\n    assert x == 1",
        "(x):\n    assert x == 1\nPROTECT = False",
    ],
)
def test_what_might_not_agree_with_otter_is_left_as_it_is(code):
    source = doctests("q", code) if code[0] == ">" else functions("q", code)
    assert protect(source, [True]) == (None, 0)


@pytest.mark.parametrize(
    "value",
    [
        ["range", 0, 10**12, 1],
        ["array", [10**9, 0], "<f8", ""],
        ["array", [1], "|O", "AAAAAAAAAAA="],
        ["Decimal", "1e999999"],
        ["set", [["int", hex(n * (2**61 - 1))] for n in range(2000)]],
        ["time", "system", "true"],
        {"a": 1},
    ],
)
def test_a_forged_value_fails(value):
    [[expected]] = protect(doctests("q", ">>> x != 3\nTrue"), [True])[0].expectations
    assert verdict(expected, Given(0, ["int", "0x4"], True, {}, 0)).passed
    assert not verdict(expected, Given(0, value, True, {}, 0)).passed
    assert not judge_case([expected], Case(True, given="[1]"))[0].passed
