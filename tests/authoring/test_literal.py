"""Data that is written into a notebook comes back the same, whatever its size."""

import ast

import numpy as np
import pandas as pd
import pytest

from gramian.authoring.code import literal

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
