"""Numbers and sums, as a person would write them."""

import pytest

from gramian_exercises.typesetting import combination, exact, products


@pytest.mark.parametrize(
    ("weights", "written"),
    [
        ((3, -1, 2), "3 - x + 2 z"),
        ((-1, 1, 0), "- 1 + x"),
        ((1, 0, -1 / 3), r"1 - \frac{1}{3} z"),
        ((0, 0, 0), "0"),
    ],
)
def test_a_combination_has_no_double_signs_or_needless_ones(weights, written):
    assert combination(weights, ["", "x", "z"]) == written


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (0.1 + 0.2, "0.3"),
        (105.0625, "105.0625"),
        (-2 / 7, r"-\frac{2}{7}"),
        (0.00012, "0.00012"),
        (2**0.5, "1.41421"),
    ],
)
def test_only_a_simple_fraction_with_a_long_decimal_is_written_as_a_fraction(value, written):
    assert exact(value) == written


def test_negative_factors_are_bracketed():
    assert products([2, -3], [-1, 4]) == r"2 \cdot (-1) + (-3) \cdot 4"
