"""A right value is right whatever its typography or type, and labels are read."""

from collections import deque
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy import sparse

from gramian import Choice, Claim, Dimensions, Expression, Function, Numeric, SelectAll, TrueFalse
from gramian.answers.calls import observe
from gramian.answers.forms import complaint
from gramian.media.notebook import wording
from one_part import feedback, issued, mark, public_check

RNG = np.random.default_rng(0)
TRIALS = [{"X": RNG.normal(size=(n, 2)), "y": RNG.normal(size=n), "c": n + 0.5} for n in (4, 5)]


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("y - c", "y \N{MINUS SIGN} c"),
        ("y - c", "“ｙ\N{NO-BREAK SPACE}\N{EN DASH}\N{ZERO WIDTH SPACE} ｃ”"),
        ("c * y / 2", "c × y ÷ 2"),
        ("c * y / 2", "½ · c · y"),
        ("y @ y", "y · y"),
        ("sum(y * y) / c**2", "sum(y²) × c⁻²"),
        ("inv(X.T @ X) @ X.T @ y", "(XᵀX)⁻¹Xᵀy"),
        ("inv(X.T @ X) @ X.T @ y", "(X.T @ X)⁻¹ @ Xᵀ @ y"),
        ("sqrt(c) - c**2", "−c² + √c"),
    ],
)
def test_a_formula_may_be_typeset(key, typed):
    part = issued(Expression("f", "", key, TRIALS))
    assert (mark(part, typed).credit, public_check(part, typed)) == (1, None)
    assert mark(part, f"2 × ({typed.strip('“”')})").credit == 0


def test_a_superscript_is_not_a_digit_and_a_remainder_is_not_a_product():
    part = issued(Expression("f", "", "32 * c", TRIALS))
    assert [mark(part, typed).credit for typed in ("3² * c", "32 % c")] == [0, 0]
    assert mark(Dimensions("d", "", (32, 1)), "3² × 1").credit == 0


def test_letters_and_dimensions_may_be_typeset():
    choice = Choice("c", "", "1", others=["2"]).laid_out([["", "1"], ["0", "2"]])
    assert [mark(choice, typed).credit for typed in ("Ａ", "（ａ）", "“A”\xa0", "Ｂ")] == [
        1,
        1,
        1,
        0,
    ]
    assert mark(claims(SelectAll, "TFTF"), "‘Ａ’，\xa0Ｃ").credit == 1
    for typed in ("（３，２）", "3\u202f✕\u202f2", "3 ｘ 2"):
        assert mark(Dimensions("d", "", (3, 2)), typed).credit == 1


MATRIX = [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    "value",
    [
        *(np.array(MATRIX, dtype=kind) for kind in (object, complex, bool, np.uint8, np.float16)),
        *(pd.DataFrame(MATRIX).astype(kind) for kind in ("Int64", "Float64", "boolean")),
        np.array(MATRIX) + 1e-17j,
        np.array(MATRIX).view(np.matrix),
        sparse.csr_matrix(MATRIX),
        sparse.coo_array(MATRIX),
        sympy.Matrix(MATRIX),
        [[Fraction(1), Decimal(0)], deque([1 + 0j, np.array(1)])],
        [[1, 0], [sympy.sqrt(4) / 2, np.complex64(1)]],
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_matrix_may_have_any_numeric_type_as_an_answer_or_a_key(value):
    assert mark(Numeric("m", "", MATRIX), value).credit == 1
    assert mark(Numeric("m", "", value), MATRIX).credit == 1


def test_an_imaginary_part_is_not_dropped():
    assert mark(Numeric("a", "", [1, 2]), np.array([1, 2 + 1j])).credit == 0
    with pytest.raises(ValueError, match="real numbers"):
        issued(Numeric("a", "", np.array([1, 2 + 1j])))


FRAME = pd.DataFrame({"mean": [1.0, 2], "max": [3.0, 4]}, index=["cat", "dog"])


def test_a_labelled_key_is_matched_by_label():
    part = issued(Numeric("t", "", FRAME))
    right = FRAME.iloc[::-1, ::-1], FRAME.to_numpy(), FRAME.reset_index(drop=True)
    wrong = FRAME.set_axis(["dog", "cat"]), FRAME.set_axis(["min", "max"], axis=1), FRAME.T
    assert [mark(part, value).credit for value in (*right, *wrong)] == [1, 1, 1, 0, 0, 0]
    assert "matched by its labels" in wording.instructions(part)
    assert "dog, cat" in feedback(part, FRAME.iloc[::-1])["You gave"]


def test_a_series_is_matched_by_label_and_shuffled_rows_by_their_numbers():
    years = pd.Series([5.0, 7, 6], index=[2021, 2022, 2023])
    assert mark(Numeric("s", "", years), years.sort_values().to_frame()).credit == 1
    assert mark(Numeric("s", "", years), years.set_axis([2023, 2022, 2021])).credit == 0
    plain = Numeric("s", "", [5, 7, 6])
    assert mark(plain, pd.Series([5, 7, 6]).sort_values()).credit == 1
    assert [mark(plain, value).credit for value in (years, years.sort_values())] == [1, 0]


def test_a_function_s_result_is_matched_by_label_by_the_public_check_too():
    part = issued(Function("f", "", lambda t: t.sum(), example=[FRAME], inputs=[[FRAME * 2]]))
    for function, credit in (
        (lambda t: t.sum().iloc[::-1], 1),
        (lambda t: t.sum().set_axis(["max", "mean"]), 0),
        (lambda t: t.sum().set_axis(["a", "b"]), 0),
    ):
        answer = observe({"f": function}, "f", part.calls)
        assert part.mark(answer, {}).credit == credit
        assert (complaint("f", answer, part.form) is None) == credit


def claims(kind, truths):
    statements = [Claim(f"claim {i}", truth == "T") for i, truth in enumerate(truths)]
    return kind("q", "", statements).laid_out([[str(i), c.text] for i, c in enumerate(statements)])


def test_the_verdicts_of_a_partly_filled_list_count():
    part, typed = claims(TrueFalse, "TTFF"), [True, True, False, ...]
    assert (mark(part, typed).credit, mark(part, typed).detail) == (0.5, "You left D blank.")
    assert "partly" in public_check(part, typed)
    assert "[True, True, False, ...]" in feedback(part, typed)["You gave"]
    assert mark(claims(TrueFalse, "TTFFF"), typed).credit == pytest.approx(1 / 3)


def test_a_blank_never_pays_more_than_either_verdict():
    part = claims(TrueFalse, "TFTFF")
    for said, place in product(product((True, False), repeat=5), range(5)):
        blank = mark(part, [... if i == place else verdict for i, verdict in enumerate(said)])
        assert blank.credit <= mark(part, said).credit
        assert blank.credit in part.credits


def test_a_blank_entry_is_shown_as_it_was_typed():
    assert (
        "[1.0, ..., &lt;dict&gt;]"
        in feedback(Numeric("v", "", [1, 2, 3]), [1, ..., {}])["You gave"]
    )
