"""Putting values into LaTeX."""

import numpy as np
import pytest

from gramian import Numeric, Problem, exercise, fill, verify_exercise


def test_braces_and_signs_stay_as_they_are_written():
    text = r"$\frac{<top>}{x^{2}} < 1 > \vec{<top>}$, {top}, <3>"
    assert fill(text, top="a", spare=0) == r"$\frac{a}{x^{2}} < 1 > \vec{a}$, {top}, <3>"


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (np.str_(r"\alpha"), r"\alpha"),
        (np.int64(-(10**15)), "-1000000000000000"),
        (2.0, "2"),
        (1 / 3, "0.333333"),
        (2e-9, r"2 \times 10^{-9}"),
        ([1, 2], r"\begin{bmatrix} 1 \\ 2 \end{bmatrix}"),
    ],
)
def test_text_goes_in_as_it_is_and_numbers_are_typeset(value, written):
    assert fill("<text>", text=value) == written


def test_a_value_is_not_filled_in_turn():
    assert fill("<a> <b>", a="<b>", b=1) == "<b> 1"


def test_a_name_without_a_value_is_refused_and_the_nearest_is_suggested():
    with pytest.raises(ValueError, match=r'has <slop>, but no value.*did you mean "slope"'):
        fill("$<slop>$", slope=2)


def test_verification_notices_a_value_that_fill_rounds():
    @exercise(draw=lambda rng: {"x": 1 + rng.uniform(1e-8, 1e-7)})
    def rounded(x):
        return Problem(
            fill("$x = <x>$", x=x), [Numeric("a", "Find $10^9 (x - 1)$.", 1e9 * (x - 1))]
        )

    [failure] = verify_exercise(rounded, 1).failures
    assert "exact work from that misses" in failure
