import numpy as np
import pytest

from gramian import Dimensions, Mistake
from gramian.authoring.marks import Outcome
from one_part import feedback, issued, mark, marked_attempts, public_check

SWAPPED, UNDEFINED = Mistake("swapped", "Rows first.", 0.5), Mistake("undefined", "They fit.")
PART = issued(Dimensions("q", "Size?", (3, 1), mistakes={SWAPPED: (1, 3), UNDEFINED: None}))


@pytest.mark.parametrize(
    "typed", [(3, 1), [3.0, 1], np.array([3, 1]), "3x1", "3 X 1", "3×1", "3 by 1", "(3, 1)"]
)
def test_shapes_are_read_as_students_type_them(typed):
    assert mark(PART, typed).outcome is Outcome.CORRECT


@pytest.mark.parametrize("typed", ["undefined", " Undefined.", "not defined", None])
def test_undefined_is_an_answer(typed):
    assert mark(PART, typed).mistake == UNDEFINED
    assert mark(issued(Dimensions("q", "Size?", None)), typed).credit == 1


@pytest.mark.parametrize(
    "typed", [3, (3,), (3, 1, 1), (3.5, 1), (0, 1), (-3, 1), (np.nan, 1), {3, 1}, "3x1 or 1x3"]
)
def test_anything_else_is_the_wrong_form(typed):
    assert mark(PART, typed).outcome is Outcome.WRONG_FORM
    assert "(rows, columns)" in public_check(PART, typed)
    assert set(feedback(PART, typed)) == {"You gave", "Expected"}


def test_attempts_earn_their_mistakes_credit():
    results = [(mistake, verdict.credit) for mistake, verdict in marked_attempts(PART)]
    assert results == [(None, 1), (SWAPPED, 0.5), (UNDEFINED, 0)]
    assert mark(PART, (3, 3)).outcome is Outcome.WRONG
    assert PART.chance == 1.5 / 5


def test_a_mistake_that_gives_the_key_is_dropped_without_a_redraw():
    square = issued(Dimensions("q", "Size?", (2, 2), mistakes={SWAPPED: (2, 2)}))
    assert [verdict.credit for _, verdict in marked_attempts(square)] == [1]


def test_an_author_cannot_give_the_shape_of_a_flat_array():
    with pytest.raises(ValueError, match="takes \\(rows, columns\\) or None"):
        issued(Dimensions("q", "Size?", (3,)))
