"""Near misses and shortcuts earn nothing anywhere in the bank, and its questions are repeatable."""

from functools import partial

import numpy as np
import pytest

from gramian import Numeric, Outcome
from gramian.answers.calls import observe
from gramian.authoring.bank import installed_banks, load_bank
from gramian.variants.draw import draw_question
from gramian.variants.question import Question
from gramian.variants.repeatable import Posed, require_repeatable
from gramian.variants.stress import trial_stream
from posing import variants

BANK = load_bank(installed_banks())


def encoder(is_same):
    return lambda values, levels: [[is_same(v, k) for k in levels[1:]] for v in values]


def signed_by(rule):
    return lambda X: np.linalg.qr(X)[0] * np.sign(rule(np.linalg.qr(X)[0]))


def gradient_with_ones(X, y, w):
    return -2 / len(y) * X.T @ (y - w[0] - X[:, 1:] @ w[1:])


NEAR_MISSES = {
    "one_hot_function": [
        ("encode_levels", encoder(lambda v, k: k in v)),
        ("encode_levels", encoder(lambda v, k: v in k)),
        ("encode_levels", encoder(str.startswith)),
        ("encode_levels", encoder(str.endswith)),
        ("encode_levels", encoder(lambda v, k: v.lower() == k.lower())),
        ("encode_levels", lambda values, levels: np.c_[values] == sorted(levels)[1:]),
    ],
    "regression_functions": [
        ("design_matrix", lambda x: np.c_[np.ones(len(x)), abs(x)]),
        ("design_matrix", lambda x: np.c_[x / np.where(x, x, 1), x]),
        ("design_matrix", lambda x: np.c_[np.ones(len(x)), x].round(2)),
        ("error_vector", lambda X, y, w: (y - X @ w).round(2)),
        ("mean_squared_error", lambda X, y, w: np.mean((y - X @ w) ** 2).round(2)),
        ("solve_normal_equations", lambda X, y: np.linalg.lstsq(abs(X), y)[0]),
    ],
    "prediction_functions": [
        ("predict_all", lambda X, w: (X @ w).round(2)),
        ("predict_one", lambda w, x: w @ (x if x[0] == 1 else np.r_[1, x])),
    ],
    "descent_functions": [("mse_gradient", gradient_with_ones)],
    "gram_schmidt_function": [
        ("orthonormalise", signed_by(lambda Q: Q[0])),
        ("orthonormalise", signed_by(np.diag)),
        ("orthonormalise", signed_by(lambda Q: Q.sum(axis=0))),
    ],
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_hidden_inputs_tell_near_misses_apart(name):
    for variant in variants(BANK[name], 10):
        for part, function in NEAR_MISSES[name]:
            answer = observe({part: function}, part, variant[part].calls)
            assert variant[part].mark(answer, {}).credit == 0


def test_the_identity_and_then_the_given_vector_earn_nothing():
    for variant in variants(BANK["projection_matrix_by_hand"], 20):
        y = variant.data["projector_y"]
        marks = variant.marks(projector=np.eye(3), projector_applied=y)
        assert [mark.credit for mark in marks.values()] == [0, 0]
        wrong = 1.5 * variant["projector"].key
        marks = variant.marks(projector=wrong, projector_applied=wrong @ y)
        assert marks["projector_applied"].credit == 1


def test_work_from_a_rounded_right_answer_is_correct():
    for variant in variants(BANK["projection_matrix_by_hand"], 150):
        typed = variant["projector"].key.round(5)
        marks = variant.marks(projector=typed, projector_applied=typed @ variant.givens["y"])
        assert {mark.outcome for mark in marks.values()} == {Outcome.CORRECT}


def test_no_zero_follows_from_a_given_that_is_repeated():
    tried = 0
    for variant in (v for exercise in BANK.values() for v in variants(exercise, 1)):
        for part in variant.section.parts:
            if not isinstance(part, Numeric) or len(part.builds_on) != 1 or not part.key.any():
                continue
            [first] = part.builds_on
            for given in part.posed_from.arrays:
                if given.shape == first.key.shape:
                    marks = variant.marks(**{first.name: given, part.name: 0 * part.key})
                    assert marks[part.name].outcome is not Outcome.FOLLOWS
                    tried += 1
    assert tried > 20


def test_every_exercise_is_posed_alike_in_another_process():
    posed = [
        Posed(*draw_question(Question(name), exercise, partial(trial_stream, number))[:2])
        for name, exercise in BANK.items()
        for number in range(3)
    ]
    require_repeatable(posed)
