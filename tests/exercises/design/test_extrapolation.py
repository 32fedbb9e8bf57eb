"""The claims about a far prediction, on the students' own lines and on a trend that stops."""

import numpy as np
from sklearn.linear_model import LinearRegression

from gramian_exercises.design.predicting import FAR, TRUST, far_prediction
from gramian_exercises.stories import STORIES
from posing import variants

DRAWN = [variant.givens for variant in variants(far_prediction, 20)]


def test_the_far_input_is_outside_the_data_in_every_story():
    assert {givens["story"] for givens in DRAWN} == set(FAR)
    for givens in DRAWN:
        low, high = givens["span"]
        assert low < round((low + high) / 2) < high
        assert not low <= givens["far"] <= high


def test_each_claim_has_an_example_and_its_twin_a_counterexample():
    x, near, far = np.arange(9.0), 4, 30

    def straight(t):
        return 50 - 3 * t

    def stopping(t):
        return np.maximum(straight(t), 20)

    def told_apart(inputs):
        return not np.allclose(straight(inputs), stopping(inputs))

    def miss(t):
        return abs(fit.predict([[t]])[0] - stopping(t))

    def leverage(t):
        """In proportion to the variance of the prediction at t, even if the trend is straight."""
        return [1, t] @ np.linalg.inv(X.T @ X) @ [1, t]

    X, fit = np.vander(x, 2, increasing=True), LinearRegression().fit(x[:, None], stopping(x))
    errors = stopping(x) - fit.predict(x[:, None])
    perfect, solved = np.allclose(errors, 0), np.allclose(X.T @ errors, 0)
    negative = [np.polyval(givens["w"][::-1], givens["far"]) < 0 for givens in DRAWN]
    amounts = all(STORIES[story].y.span[0] >= 0 for story in FAR)
    twins = {
        "whether the prediction is possible": (amounts and all(negative), not all(negative)),
        "what a small error guarantees": (perfect and miss(far) > 50, miss(far) < 1),
        "where the data gives support": (
            leverage(near) < leverage(far),
            leverage(far) <= leverage(near),
        ),
        "what least squares promises": (solved and miss(far) > 50, not solved),
        "which new data would help": [
            told_apart(np.linspace(t - 1, t + 1, 99)) for t in (far, near)
        ],
    }
    assert {name: tuple(pair) for name, pair in twins.items()} == dict.fromkeys(
        TRUST, (True, False)
    )
