"""How numbers, choices and functions are read and marked."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from gramian import Choice, Mistake, Numeric, Problem
from gramian.answers.calls import Answer
from gramian.answers.values import plain
from gramian.media.notebook import wording
from gramian_exercises.best_line import best_line
from posing import variants


def outcome(part, value):
    return part.mark(Answer(plain(value)), {}).outcome.value


class EqualsEverything:
    def __eq__(self, other):
        return True

    def __float__(self):
        return 2.5

    def __array_function__(self, *_):
        return True


class AgreeableArray(np.ndarray):
    __eq__ = __array_function__ = __array_ufunc__ = lambda *_, **__: True


@pytest.mark.parametrize(
    "value",
    [
        *([3, -2], (3.0, -2.0), np.array([[3], [-2]]), np.array([[3.0, -2]]), pd.Series([3, -2])),
        *(
            pd.DataFrame({"w": [3, -2]}),
            [np.float32(3), np.array([-2.0])],
            [Fraction(3), Decimal(-2)],
        ),
    ],
)
def test_every_spelling_of_a_vector_is_one_vector(value):
    assert outcome(Numeric("w", "", [3, -2]), value) == "correct"


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        *(
            (value, "correct")
            for value in (2.5, np.float64(2.5), np.array([[2.5]]), 2.5025, 2.4975)
        ),
        *((value, "wrong") for value in (2.5026, 2.4974, -2.5, 0)),
        *((value, "wrong form") for value in ("2.5", None, np.nan, [2.5, 2.5], True, 10**400, [])),
        (EqualsEverything(), "wrong form"),
        (np.zeros(1).view(AgreeableArray), "wrong form"),
        (..., "not attempted"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_number_is_judged_by_its_value_and_the_stated_tolerance(value, expected):
    part = Numeric("a", "", 2.5)
    assert "within 0.1%" in wording.instructions(part)
    assert outcome(part, value) == expected


def test_a_square_born_of_broadcasting_is_named():
    e = np.array([1.0, 2, 4])
    mark = Numeric("e", "", e).mark(Answer(plain(e[:, None] - 0 * e)), {})
    assert (mark.mistake.name, mark.credit) == ("broadcast to a square", 0)


def shuffled(choice):
    layout = choice.lay_out(lambda: np.random.default_rng(3))
    return choice.laid_out(layout), layout


def test_a_letter_can_be_typed_in_any_usual_way_but_not_hedged():
    choice, _ = shuffled(Choice("c", "", "right", others=["wrong", "worse"]))
    key = choice.key
    for typed in (key, f" {key.lower()} ", f"{key.lower()})", f"({key})", f"{key}.", [key]):
        assert outcome(choice, typed) == "correct"
    for typed in ("ABC", ["A", "B", "C"], "Z", 1, ""):
        assert outcome(choice, typed) == "wrong form"


def test_letters_keep_their_options_when_the_key_or_the_wording_is_corrected():
    issued, layout = shuffled(Choice("c", "", "one", others=["two", "three"]))
    letters = {option.text: letter for letter, option in issued.options.items()}
    assert Choice("c", "", "two", others=["one", "three"]).laid_out(layout).key == letters["two"]
    assert Choice("c", "", "One!", others=["two", "3"]).laid_out(layout).key == letters["one"]
    with pytest.raises(ValueError, match='issued with "three"'):
        Choice("c", "", "one", others=["two"]).laid_out(layout)


def test_a_distractor_that_equals_the_key_is_dropped():
    choice, _ = shuffled(Choice("c", "", "1", mistakes={Mistake("m", ""): "1"}, others=["2"]))
    assert sorted(option.text for option in choice.options.values()) == ["1", "2"]


def consequences(variant, w):
    x, y = variant.data["x"], variant.data["y"]
    mse = ((y - w[0] - w[1] * x) ** 2).mean()
    return {"best_mse": mse, "prediction": w[0] + w[1] * variant.data["x_new"]}


def typed(w, digits):
    return [float(f"{value:.{digits}g}") for value in w]


VARIANTS = variants(best_line, 150)


@pytest.mark.parametrize("works_from_rounded", [True, False])
@pytest.mark.parametrize(
    ("slip", "digits"),
    [(lambda w: w, 4), (lambda w: w[::-1], 4), (lambda w: w * [1.31, 0.77], 3), (lambda w: w, 2)],
    ids=["right", "reversed", "unnamed", "too rounded"],
)
def test_honest_work_from_a_rounded_earlier_answer_earns_full_marks(
    slip, digits, works_from_rounded
):
    for variant in VARIANTS:
        w = slip(variant["w_star"].key)
        later = consequences(variant, typed(w, digits) if works_from_rounded else w)
        marks = variant.marks(w_star=typed(w, digits), **later)
        assert (marks["best_mse"].credit, marks["prediction"].credit) == (1, 1)


@pytest.mark.parametrize("w", [[0, 0], [0, 1], [1, 0], [1, 1], [1e-9, 1e-9], [50, 0], [1e7, 1e7]])
def test_a_placeholder_earns_no_follow_through(w):
    for variant in VARIANTS:
        marks = variant.marks(w_star=w, **consequences(variant, w))
        assert "follows from an earlier answer" not in [m.outcome.value for m in marks.values()]


def test_a_second_mistake_on_top_of_the_first_is_named():
    for variant in VARIANTS[:20]:
        w = variant["w_star"].key[::-1]
        marks = variant.marks(w_star=w, best_mse=12 * consequences(variant, w)["best_mse"])
        assert [mark.mistake.name for mark in marks.values()] == [
            "weights reversed",
            "sum, not mean",
        ]


def test_nothing_follows_from_an_answer_that_breaks_the_recomputation():
    first = Numeric("M", "", [[2, 1], [1, 3]])
    first, second = Problem("", [first, Numeric("N", "", lambda M: np.linalg.inv(M))]).parts
    singular = Answer([[2.0, 4.0], [1.0, 2.0]])
    earlier = {"M": (singular, first.mark(singular, {}))}
    assert second.mark(Answer([[1.0, 2.0], [3.0, 4.0]]), earlier).outcome.value == "wrong"


def followed(key, rule, first, second):
    one, two = Problem("", [Numeric("a", "", key), Numeric("b", "", rule)]).parts
    earlier = {"a": (Answer(plain(first)), one.mark(Answer(plain(first)), {}))}
    return two.mark(Answer(plain(second)), earlier).credit


@pytest.mark.parametrize(
    ("key", "rule", "first", "right", "wrong"),
    [
        ([[9, 20], [20, 60]], np.linalg.inv, [[10, 10], [10, 11]], [[1.1, -1], [-1, 1]], [[0, 0], [0, 0]]),
        ([[9.3, 20], [20, 60]], np.linalg.inv, [[10, 10], [10, 11]], [[1.1, -1], [-1, 1]], [[1, -0.8], [-0.8, 0.8]]),
        ([3, 13, 7], lambda a: a[1] - a[0] ** 2 + a[2], [3, 13, 8], 12, 12.3),
        ([2.5, 7.25], lambda a: 100 * a[0] + a[1], [2.5, 8.25], 258.25, 261),
        ([-5, -1], lambda a: a + 10, [-5, 0], [5, 10], [5, 10.2]),
        (-2, lambda a: 7 * a, -1, -7, -7.2),
    ],
)  # fmt: skip
def test_rounding_excuses_only_what_it_could_have_caused(key, rule, first, right, wrong):
    assert [followed(key, lambda a: rule(a), first, b) for b in (right, wrong)] == [1, 0]
