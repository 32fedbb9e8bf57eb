"""Each change is made to many data sets, and must move the error in just the ways of its key."""

import numpy as np

from gramian_exercises.multiple.comparing import better_or_worse
from judging import errors, fit, least, matching, words
from posing import variants

LESS, EQUAL, GREATER = -1, 0, 1
OUTCOMES = {
    "R' can be less than R, and it can be equal, but it is never greater": {LESS, EQUAL},
    "R' can be greater than R, and it can be equal, but it is never less": {GREATER, EQUAL},
    "R' is always less than R": {LESS},
    "R' is always greater than R": {GREATER},
    "R' is always equal to R": {EQUAL},
    "R' can be less than R, and it can be greater": {LESS, GREATER},
}


def data_sets(rng, c):
    """Random ones, and ones built so that a freer model has nothing to gain."""
    for trial in range(12):
        X, rolls = np.c_[np.ones(12), rng.normal(size=(12, 2))], rng.integers(1, 7, 12)
        y = rng.normal(size=12)
        if trial < 2:
            e = errors(np.c_[X, X**2, X.prod(axis=1), rolls], y)
            y = trial * c * (X[:, 1] + X[:, 2]) + e
        elif trial == 2:
            y += 9 * (X**2).sum(axis=1)
        yield X, y, rolls, trial % 2


def changes(X, y, rolls, far):
    """From the wording of each change to the design matrix and the target after it."""
    w, e, x = fit(X, y), errors(X, y), X.T

    def adding(column, without=()):
        return np.c_[np.delete(X, list(without), 1), column], y

    def holding(j, weight):
        return np.delete(X, j, 1), y - weight * x[j]

    def extending(count, miss):
        return np.r_[X, X[:count]], np.r_[y, X[:count] @ w + miss]

    removed = np.argmax(abs(e)) if far else np.argmin(abs(e))
    return {
        "The feature (x#)^2 is added": lambda j: adding(x[j] ** 2),
        "The feature x1 x2 is added": lambda: adding(x[1] * x[2]),
        "A die is rolled for each row, and the results are added as a third feature": lambda: (
            adding(rolls)
        ),
        "The feature x# is removed": lambda j: holding(j, 0),
        "The intercept is removed": lambda: holding(0, 0),
        "The weight w# is held at #": holding,
        "The two features are replaced by the single feature x1 + x2": lambda: adding(
            x[1] + x[2], without=[1, 2]
        ),
        "One more row is added, whose y is exactly what the original fit predicts": lambda: (
            extending(1, 0)
        ),
        "Every y is divided by #": lambda c: (X, y / c),
        "The error vector of the original fit is added as a third feature": lambda: adding(e),
        "Every y is multiplied by #": lambda c: (X, y * c),
        "The weight w# is held at # more than its optimal value": lambda j, c: holding(j, w[j] + c),
        "Every y has its error in the original fit, y - h(x), added to it": lambda: (
            X,
            y + e,
        ),
        "Every row appears # times instead of once": lambda c: (X.repeat(c, 0), y.repeat(c)),
        "The feature x# is replaced by x# + # x#": lambda j, i, c, k: adding(
            x[i] + c * x[k], without=[j]
        ),
        "The feature # x# - x# is added": lambda c, j, k: adding(c * x[j] - x[k]),
        "# more rows are collected and added": lambda c: extending(c, 50 * far),
        "One row is removed": lambda: (np.delete(X, removed, 0), np.delete(y, removed)),
        "The feature x# is replaced by (x#)^2": lambda j, i: adding(x[i] ** 2, without=[j]),
    }


def test_each_change_moves_the_error_in_the_ways_that_its_key_allows_and_no_others():
    rng, met = np.random.default_rng(0), set()
    for v in variants(better_or_worse, 50):
        cases = [(least(*d[:2]), changes(*d)) for d in data_sets(rng, v.givens["c"])]
        for part in v.section.parts:
            wording, numbers = matching(cases[0][1], part.prompt.split(" Which describes")[0])
            seen = {np.sign(round(least(*made[wording](*numbers)) - R, 9)) for R, made in cases}
            if {LESS, GREATER} <= seen:
                seen.discard(EQUAL)  # The option for both directions says nothing about ties.
            assert seen == OUTCOMES[words(part.answer)], part.prompt
            met.add(wording)
    assert met == set(cases[0][1])
