"""Tolerance and typesetting follow a key's scale, and round-off is still zero."""

import numpy as np
import pandas as pd
import pytest

from gramian import (
    Condition,
    Expression,
    Function,
    Mistake,
    Numeric,
    Problem,
    Property,
    exercise,
    tex,
)
from gramian.answers.calls import observe
from gramian.answers.forms import complaint
from gramian.authoring.typeset import table
from gramian.media.notebook import wording
from gramian.variants.frozen import thaw
from one_part import issued, mark, marked_attempts
from posing import Variant, variants


def credits(part, *values):
    return [mark(part, value).credit for value in values]


@pytest.mark.parametrize("key", [6.8e-7, 4.8e-19, -3e-5, 6.6e-34, 2.5, 6e23])
def test_a_key_of_any_size_takes_the_same_relative_tolerance(key):
    part = issued(Numeric("k", "", key))
    assert credits(part, key * 1.0009, key * 1.002, 0, -key) == [1, 0, 0, 0]
    assert [verdict.credit for _, verdict in marked_attempts(part)] == [1]
    assert ("0.000001" in wording.instructions(part)) == (abs(key) > 1)


def test_each_entry_of_a_mixed_vector_counts_and_its_zero_takes_what_is_stated():
    part = issued(Numeric("w", "", [5e6, 3e-7, 0]))
    assert "or 1e-10, if that is more" in wording.instructions(part)
    answers = [5e6, 3e-7, 9e-11], [5e6, 3e-7, 2e-10], [5e6, 0, 0]
    assert credits(part, *answers) == [1, 0, 0]


def test_an_ordinary_key_keeps_its_millionth():
    part = issued(Numeric("v", "", [3, 0.1 + 0.2 - 0.3, 0.00012345]))
    assert credits(part, [3, 9e-7, 0.000123], [3, 2e-6, 0.000123]) == [1, 0]


def errors(x, y):
    return y - np.polyval(np.polyfit(x, y, 1), x)


@pytest.mark.parametrize("size", [1e-9, 1, 1e4, 1e12])
@pytest.mark.parametrize("total", [np.sum, np.mean])
def test_a_sum_of_residuals_is_zero_whatever_the_size_of_the_data(size, total):
    @exercise(draw=lambda rng: {"x": rng.permutation(9), "y": size * rng.integers(10, 999, 9) / 10})
    def residuals(x, y):
        key = total(errors(x, y))
        return Problem("", [Numeric("s", "", key, why=f"${tex(key)}$")], {"x": x, "y": y})

    for variant in variants(residuals, 10):
        x, y = variant.data.values()
        own = total(y - np.c_[np.ones(9), x] @ np.linalg.lstsq(np.c_[np.ones(9), x], y)[0])
        assert credits(variant["s"], 0, own, size) == [1, 1, 0]
        assert size > 1e4 or variant["s"].why == "$0$"


def test_a_small_difference_of_large_givens_is_not_round_off():
    @exercise(draw=lambda rng: {"start": 1.7e12, "end": 1.7e12 + 2.5})
    def interval(start, end):
        return Problem("", [Numeric("gap", "", end - start)])

    assert credits(Variant(interval, 0)["gap"], 2.5, 0, 2.6) == [1, 0, 0]


def test_a_tiny_key_from_a_tiny_given_needs_no_option():
    @exercise(draw=lambda rng: {"charge": 1.6e-19, "seconds": 0.3})
    def current(charge, seconds):
        return Problem("", [Numeric("amps", "", charge / seconds)])

    assert credits(Variant(current, 0)["amps"], 5.333e-19, 0) == [1, 0]


def photon(**options):
    @exercise(draw=lambda rng: {"nm": int(rng.choice([431, 577, 613]))})
    def energy(nm):
        return Problem("", [Numeric("E", "", 6.626e-34 * 2.998e8 / (nm * 1e-9), **options)])

    return energy


def test_a_key_that_may_be_round_off_needs_an_absolute_tolerance_but_is_still_marked():
    with pytest.raises(ValueError, match="absolute_tolerance=0"):
        Variant(photon(), 0)
    [already_issued] = photon().pose(**thaw('{"nm": 431}')).parts
    assert mark(already_issued, already_issued.computed).credit == 1
    part = Variant(photon(absolute_tolerance=0), 0)["E"]
    assert credits(part, part.computed, 0) == [1, 0]


def test_a_stated_absolute_tolerance_is_told_and_applied():
    part = issued(Numeric("k", "", 0, absolute_tolerance=0.01))
    assert "or 0.01, if" in wording.instructions(part)
    assert credits(part, 0.009, 0.011) == [1, 0]


def test_small_mistakes_and_follow_through_are_told_apart():
    half = Mistake("half", "", 0.5)

    @exercise(draw=lambda rng: {"a": 7e-9})
    def small(a):
        second = Numeric("c", "", lambda b: b * 3, mistakes={half: lambda b: b * 1.5})
        return Problem("", [Numeric("b", "", a / 3), second])

    variant = Variant(small, 0)
    found = [variant.marks(b=4e-9, c=c)["c"].credit for c in (1.2e-8, 6e-9, 2e-8, 0)]
    assert found == [1, 0.5, 0, 0]
    assert variant.marks(b=1e-7, c=3e-7)["c"].credit == 0


def test_a_function_with_small_results_is_checked_and_marked_at_their_scale():
    part = Function(
        "f",
        "",
        lambda x: x * 1e-12 / 3,
        example=[2.0],
        inputs=[[5.0], [7e9]],
        absolute_tolerance=0,
    )
    part = issued(part)
    assert r"6.66667 \times 10^{-13}" in wording.instructions(part)
    for function, credit in ((lambda x: x / 3e12, 1), (lambda x: round(x / 3e12, 9), 0)):
        answer = observe({"f": function}, "f", part.calls)
        assert part.mark(answer, {}).credit == credit
        assert (complaint("f", answer, part.form) is None) == credit


def test_a_formula_is_judged_at_the_scale_of_its_trials():
    trials = [{"a": 2e-5, "b": 3.3e-4}, {"a": 7e-5, "b": 1.9e-4}]
    part = issued(Expression("f", "", "a * b / 7", trials))
    assert credits(part, "b * a / 7", "a * b", "0") == [1, 0, 0]
    zero = issued(Expression("f", "", "sum(v - mean(v))", [{"v": [0.1, 0.7, 2.9]}]))
    assert credits(zero, "0", "sum(v)") == [1, 0]


@pytest.mark.parametrize("target", [0, 5e-9])
def test_a_condition_on_a_small_quantity_is_not_met_by_everything(target):
    u = np.array([1e-9, 2e-9])
    conditions = [Condition("", lambda v: u @ v, target), Condition("", np.any, True)]
    right, other = ([1, 2], [3, 1]) if target else ([2, -1], [-4, 2])
    part = issued(Property("v", "", right, conditions))
    assert credits(part, other, [1, 1]) == [1, 0]
    assert "its own size" in wording.instructions(part)


def test_small_numbers_are_typeset_and_round_off_beside_large_ones_is_not():
    assert tex(1e-18) == r"1 \times 10^{-18}"
    assert tex([2, 0.1 + 0.2 - 0.3]) == tex([2, 0])
    assert all("10^" in tex(vector) for vector in ([1e-18, 0], [5000, 3e-7], [3, 6.6e-34]))


@pytest.mark.parametrize(
    "column", [[6.8e-7, 1.25e-9], [0.1234567, 2.5], [1e5, 3e-7], [np.nan, 1.5]]
)
def test_a_table_shows_its_data_unrounded(column):
    rows = table(pd.DataFrame({"x": column})).splitlines()[2:]
    np.testing.assert_array_equal([float(row.strip("| ")) for row in rows], column)
