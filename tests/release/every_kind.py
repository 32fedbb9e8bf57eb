"""An instructor's own exercise, with a part of each kind that the starter lacks."""

import numpy as np

from gramian import (
    Claim,
    Condition,
    Dimensions,
    Expression,
    Mistake,
    Plot,
    Problem,
    Property,
    SelectAll,
    TrueFalse,
    Written,
    exercise,
)

ROWS = Mistake("rows for columns", "The error is orthogonal to the columns.")
SWAPPED = Mistake("swapped", "Rows come first.", credit=0.5)
UNSCALED = Mistake("not normalised", "Divide by the length.", credit=0.25)
PREDICTIONS = Mistake("predictions", "Those are the predictions.", credit=0.4)
NO_INTERCEPT = Mistake("no intercept", "The line has an intercept.", credit=0.5)


def five_points(rng):
    x = rng.permutation(9)[:5]
    return {"x": x, "y": 20 + 2 * x + rng.integers(-1, 2, 5)}


def with_pyplot(x, y):
    import matplotlib.pyplot as plt

    figure = plt.figure()
    plt.scatter(x, y)
    plt.plot(x, np.polyval(np.polyfit(x, y, 1), x))
    plt.show()
    return figure


@exercise(draw=five_points)
def every_kind(x, y):
    X, (slope, intercept) = np.column_stack([np.ones(5), x]), np.polyfit(x, y, 1)
    claims = [
        Claim("The error is orthogonal to each column.", True),
        Claim("The errors sum to zero.", True),
        Claim("The predictions are in the span of the columns.", True),
        Claim("The error is orthogonal to each row.", False, ROWS),
    ]
    step = np.array([1, -1, 0, 0, 0])
    conditions = [Condition("It sums to 0.", np.sum, 0), Condition("Length 1.", np.linalg.norm, 1)]
    parts = [
        SelectAll("ticked", "Which hold?", claims),
        TrueFalse("judged", "Which hold?", claims),
        Dimensions("size", "How big is $X$?", (5, 2), mistakes={SWAPPED: (2, 5)}),
        Property("unit", "Find one.", step / 2**0.5, conditions, mistakes={UNSCALED: step}),
        Expression(
            "formula",
            "Give the best weights.",
            "inv(X.T @ X) @ X.T @ y",
            [{"X": X, "y": y}],
            mistakes={PREDICTIONS: "X @ pinv(X) @ y"},
        ),
        Plot(
            "picture",
            "Draw the data and the best line.",
            (x, y),
            lambda t: intercept + slope * t,
            mistakes={NO_INTERCEPT: lambda t: slope * t},
            solutions=[with_pyplot],
        ),
        Written(
            "reason", "Why do the errors sum to zero?", r"Because $\vec{1} \cdot \vec{e} = 0$."
        ),
    ]
    return Problem("Fit a line, with an intercept.", parts, given={"x": x, "y": y})
