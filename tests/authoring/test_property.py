import numpy as np
import pytest

from gramian import Condition, Mistake, Numeric, Problem, Property
from gramian.answers.calls import Answer
from gramian.answers.values import plain
from gramian.authoring.exercise import RedrawError
from gramian.authoring.marks import Outcome
from gramian.media.notebook import wording
from one_part import feedback, issued, mark, marked_attempts, public_check

U = np.array([100.0, 200, 200])
ORTHOGONAL = Condition("It is orthogonal to $u$.", lambda v: U @ v, 0)
UNIT = Condition("Its length is 1.", np.linalg.norm, 1)
NONZERO = Condition("It is not zero.", np.any, True)
UNSCALED = Mistake("not normalised", "Divide by the length.", credit=0.5)
KEY = np.array([2, -1, 0]) / 5**0.5
PART = issued(Property("v", "Find one.", KEY, [ORTHOGONAL, UNIT], mistakes={UNSCALED: [2, -1, 0]}))


@pytest.mark.parametrize("value", [-KEY, [0, 0.7071, -0.7071], [[2 / 3], [1 / 3], [-2 / 3]]])
def test_any_answer_that_meets_the_conditions_is_right(value):
    assert mark(PART, value).outcome is Outcome.CORRECT


def test_a_mistake_names_answers_that_fail_the_same_conditions_and_no_others():
    assert mark(PART, [0, 5, -5]).mistake == UNSCALED
    for other in ([1, 0, 0], [1, 1, 1], [0, 0, 0]):
        assert (mark(PART, other).outcome, mark(PART, other).credit) == (Outcome.WRONG, 0)


def test_feedback_lists_what_is_not_met():
    unmet = feedback(PART, [1, 0, 0])["Not met"]
    assert "orthogonal" in unmet
    assert "length" not in unmet
    assert "Not met" not in feedback(PART, KEY)


def test_the_stated_tolerance_decides():
    assert "within 0.001 times" in wording.instructions(PART)
    assert [mark(PART, scale * KEY).credit for scale in (1.0009, 1.0011)] == [1, 0.5]


def test_a_tiny_vector_is_not_orthogonal_to_everything():
    part = issued(Property("v", "Find one.", [2, -1, 0], [ORTHOGONAL, NONZERO]))
    assert [mark(part, v).credit for v in ([1e-7] * 3, [2e-7, -1e-7, 0])] == [0, 1]


def test_a_measure_that_fails_or_meddles_harms_nothing():
    def meddle(a):
        a[:] = np.eye(2)
        return 0

    inverts = Condition("It is its own inverse.", lambda a: np.linalg.inv(a) - a, 0)
    part = issued(Property("a", "Find one.", np.eye(2), [Condition("", meddle, 0), inverts]))
    assert [mark(part, a).credit for a in (np.ones((2, 2)), [[0, 1], [1, 0]])] == [0, 1]


@pytest.mark.parametrize("value", [[1, 0], [np.nan, 0, 0], "v"])
def test_the_shape_is_checked_first(value):
    assert mark(PART, value).outcome is Outcome.WRONG_FORM
    assert public_check(PART, value)


def test_typed_attempts_keep_enough_digits_for_a_sensitive_condition():
    magnified = Condition("", lambda v: 1000 * U @ v, 0)
    part = issued(Property("v", "", np.array([4, -1, -1]) / 18**0.5, [magnified, UNIT]))
    assert [verdict.credit for _, verdict in marked_attempts(part)] == [1]


def test_later_parts_follow_from_whichever_right_answer_was_given():
    first, later = Problem("", [PART, Numeric("s", "Sum it.", lambda v: v.sum())]).parts
    earlier = {"v": (Answer(plain(-KEY)), mark(first, -KEY))}
    assert later.mark(Answer(float(-KEY.sum())), earlier).credit == 1


def test_verification_refuses_a_wrong_key_a_right_mistake_and_a_free_zero():
    with pytest.raises(ValueError, match="fails a condition: Its length"):
        issued(Property("v", "", [2, -1, 0], [ORTHOGONAL, UNIT]))
    with pytest.raises(RedrawError, match="looks like another answer"):
        issued(Property("v", "", KEY, [ORTHOGONAL, UNIT], mistakes={UNSCALED: -KEY}))
    with pytest.raises(RedrawError, match="zero earns marks"):
        issued(Property("v", "", KEY, [ORTHOGONAL]))
