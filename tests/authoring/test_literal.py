"""Data that is written into a notebook comes back the same, whatever its size."""

import ast
import datetime as dt
from collections import Counter, namedtuple

import numpy as np
import pandas as pd
import pytest

from gramian.answers.calls import arguments
from gramian.authoring.code import literal
from gramian.variants.frozen import freeze, thaw

N = 3000
NUMBERS = np.append(np.random.default_rng(0).normal(size=N - 3), [np.nan, -np.inf, 1e-300])
WORDS = ["it's", 'a "b"', "", "\n", "é"] * (N // 5)


def written_and_read(value):
    return eval(literal(value), {"np": np, "pd": pd})


def test_a_long_table_is_a_few_tokens_and_keeps_its_types():
    table = pd.DataFrame({"x": NUMBERS, "n": 2**60 + np.arange(N), "word": WORDS})
    pd.testing.assert_frame_equal(written_and_read(table), table, check_exact=True)
    assert len(list(ast.walk(ast.parse(literal(table))))) < 100


def test_a_long_matrix_keeps_its_shape():
    matrix = NUMBERS.reshape(3, -1).T
    np.testing.assert_array_equal(written_and_read(matrix), matrix, strict=True)


@pytest.mark.parametrize(
    "entries", [["a|b", "c"], [1, 2.0], [2**70, 1], [True, False], [None, "a"]]
)
def test_a_long_list_that_one_string_cannot_hold_is_written_out(entries):
    assert repr(written_and_read(entries * N)) == repr(entries * N)


TIMES = pd.to_datetime(["2021-11-07 05:30", "2021-11-07 06:30", None, "1999-01-01 00:00"])
COLUMNS = {
    "floats": [0.1, np.nan, -0.0, np.inf],
    "narrow": np.array([1, 2, 3, 4], "i1"),
    "single": np.array([0.1, 2, 3, np.nan], "f4"),
    "unsigned": np.array([2**64 - 1, 0, 1, 2], "u8"),
    "truths": [True, False, True, True],
    "text": ["a|b", None, "", "nan"],
    "no text": pd.Series([None] * 4, dtype="str"),
    "text as objects": pd.Series(["a", "b", None, "c"], dtype=object),
    "mixed": [1, "1", True, None],
    "pairs": [(1, 2), (3, 4), (1, 2), (5, 6)],
    "Int64": pd.array([2**60 + 1, None, 1, 2], dtype="Int64"),
    "Float64": pd.array([0.1, None, 1, 2], dtype="Float64"),
    "boolean": pd.array([True, None, False, True], dtype="boolean"),
    "string": pd.array(["a", None, "b", "c"], dtype="string"),
    "times": TIMES,
    "nanoseconds": TIMES.as_unit("ns") + pd.Timedelta(1),
    "when the clocks go back": TIMES.tz_localize("UTC").tz_convert("America/Detroit"),
    "offset": TIMES.tz_localize(dt.timezone(dt.timedelta(hours=5.5))),
    "utc": TIMES.tz_localize("UTC"),
    "durations": TIMES - TIMES[0],
    "days": [dt.date(2020, 1, 1), None, dt.date(1, 2, 3), dt.date(2020, 1, 1)],
    "months": TIMES.to_period("M"),
    "grades": pd.Categorical(["B", None, "A", "B"], ["C", "B", "A"], ordered=True),
    "bins": pd.cut([1, 5, 9, 20], [0, 2.5, 10]),
}
TABLE = pd.DataFrame(COLUMNS)


def assert_kept(table):
    pd.testing.assert_frame_equal(written_and_read(table), table, check_exact=True)


@pytest.mark.parametrize("rows", [[], [2], [0, 1, 2, 3], [3, 0, 1, 2] * 300], ids=len)
def test_every_type_of_column_is_kept(rows):
    assert_kept(TABLE.iloc[rows])


@pytest.mark.parametrize("name", COLUMNS)
def test_every_type_of_label_is_kept(name):
    labelled = TABLE.set_index(name, drop=False)[[name]]
    assert_kept(labelled)
    assert_kept(pd.DataFrame([[1, 2, 3, 4]], columns=labelled.index))
    pd.testing.assert_series_equal(written_and_read(labelled[name]), labelled[name])


@pytest.mark.parametrize(
    "table",
    [
        TABLE.groupby(["truths", "grades"], observed=True)[["floats"]].agg(["min", "max"]),
        TABLE.set_index(["text", "times"]),
        TABLE[["floats", "floats"]],
        TABLE[[]],
        TABLE.iloc[::-2].rename_axis("row"),
        pd.DataFrame(np.eye(2)),
        pd.DataFrame({"x": [1, 2]}, pd.date_range("2020", periods=2, freq="W", tz="Asia/Tokyo")),
    ],
)
def test_a_tables_axes_are_kept(table):
    assert_kept(table)


@pytest.mark.parametrize(
    "value",
    [
        {3, 1, 2},
        set(),
        {"a": frozenset([(1, None)])},
        [dt.date(2020, 2, 29), dt.datetime(2020, 1, 1, 2, 3, 4, 5), dt.time(1, 2), dt.timedelta(-3, 5)],
        [TIMES[0].tz_localize("Europe/Paris"), TIMES[1] - TIMES[0], pd.NaT, pd.NA, pd.Period("2020Q1")],
        [np.datetime64("2020-01"), np.timedelta64(3, "D"), 1 - 2j, b"x", range(3)],
        np.array([["a", 1], [None, [2]]], dtype=object),
        np.array([], dtype=str),
        pd.Categorical(["a", "b"]),
        pd.Index(["a"], name="n"),
    ],
    ids=repr,
)  # fmt: skip
def test_other_values_are_kept(value):
    assert repr(written_and_read(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        np.zeros(1, "i4,f4"),
        pd.Series([0, 1], dtype="Sparse[int]"),
        pd.Series([len]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_that_would_come_back_as_something_else_is_refused(value):
    with pytest.raises(TypeError, match="cannot be written"):
        literal(value)


def test_a_special_container_is_written_as_the_plain_one():
    special = [Counter("ab"), namedtuple("Pair", "a b")(1, 2), np.ma.array([1, 2], mask=[1, 0])]
    assert repr(written_and_read(special)) == "[{'a': 1, 'b': 1}, (1, 2), array([nan,  2.])]"


def test_a_long_table_with_gaps_and_repeats_is_a_few_tokens():
    table = TABLE.iloc[[3, 0, 1, 2] * 300].drop(columns="pairs")
    assert len(list(ast.walk(ast.parse(literal(table))))) < 1000


def test_a_table_of_any_types_can_be_a_functions_argument():
    pd.testing.assert_frame_equal(*arguments(literal(TABLE)), TABLE)


def test_a_draw_can_give_tables_with_missing_values():
    givens = thaw(freeze({"table": TABLE, "columns": [TABLE["floats"]]}))
    pd.testing.assert_frame_equal(givens["table"], TABLE, check_exact=True)
    pd.testing.assert_series_equal(givens["columns"][0], TABLE["floats"])
