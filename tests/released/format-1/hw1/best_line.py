"""Fitting a line to a student's own data."""

from typing import Any

import numpy as np
import pandas as pd

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, Sketch, exercise, tex
from gramian_exercises import mistakes as common
from gramian_exercises.mistakes import NO_LEADING_ONE
from gramian_exercises.stories import STORIES, draw_table
from gramian_reference import Array

THROUGH_ORIGIN = Mistake(
    "no column of ones",
    "This is the best line through the origin. To get an intercept, $X$ needs a column of ones.",
)
ROLES_SWAPPED = Mistake(
    "x and y swapped",
    "This line predicts $x$ from $y$. The feature goes into $X$, and the target is $\\vec{y}$.",
)
RATIO_INVERTED = Mistake(
    "ratio inverted",
    "The slope is $r \\sigma_y / \\sigma_x$, not $r \\sigma_x / \\sigma_y$: its unit is that of "
    "$y$ per unit of $x$.",
)
INTERCEPT_SIGN = Mistake(
    "sign in the intercept",
    "The slope is right. The line passes through $(\\bar{x}, \\bar{y})$, so the intercept is "
    "$\\bar{y} - w_1^* \\bar{x}$, with a minus sign.",
    credit=0.5,
)
MIXED_DEVIATIONS = Mistake(
    "two kinds of standard deviation",
    "The slope is slightly off, because $\\sigma_y$ divides by $n - 1$ (as pandas does) and "
    "$\\sigma_x$ by $n$ (as numpy does). Use the same kind for both.",
    credit=0.5,
)
WEIGHTS_SWAPPED = Mistake(
    "intercept and slope swapped",
    "This multiplies the *intercept* by $x$. The prediction is $w_0^* + w_1^* x$.",
)


def by_solving(x: Array, y: Array) -> Any:
    X = np.column_stack([np.ones(len(x)), x])
    return np.linalg.solve(X.T @ X, X.T @ y)


def by_inverting(x: Array, y: Array) -> Any:
    X = np.column_stack([np.ones(len(x)), x])
    return np.linalg.inv(X.T @ X) @ X.T @ y


def by_the_formulas(x: Array, y: Array) -> Any:
    slope = np.corrcoef(x, y)[0, 1] * np.std(y) / np.std(x)
    return [np.mean(y) - slope * np.mean(x), slope]


def with_the_ratio_inverted(x: Array, y: Array) -> Any:
    slope = np.corrcoef(x, y)[0, 1] * np.std(x) / np.std(y)
    return [np.mean(y) - slope * np.mean(x), slope]


def with_a_plus(x: Array, y: Array) -> Any:
    slope = np.corrcoef(x, y)[0, 1] * np.std(y) / np.std(x)
    return [np.mean(y) + slope * np.mean(x), slope]


def with_mixed_deviations(x: Array, y: Array) -> Any:
    slope = np.corrcoef(x, y)[0, 1] * np.std(y, ddof=1) / np.std(x)
    return [np.mean(y) - slope * np.mean(x), slope]


def by_averaging(x: Array, y: Array, w_star: Array) -> Any:
    predictions = w_star[0] + w_star[1] * x
    return np.mean((y - predictions) ** 2)


def with_a_column(x: Array, y: Array, w_star: Array) -> Any:
    predictions = np.array(w_star[0] + w_star[1] * x).reshape(-1, 1)
    return np.mean((np.array(y) - predictions) ** 2)


@exercise(draw=draw_table, topic="simple regression")
def best_line(story: str, who: dict[str, str], x: Array, y: Array, x_new: float) -> Problem:
    """A line for your own data"""
    told, n, X = STORIES[story], len(x), ref.design_matrix(x)
    best, (gram, moment) = ref.solve_normal_equations(X, y), ref.normal_equations(X, y)
    w0, w1 = best
    least = ref.mean_squared_error(X, y, best)
    line_slips: dict[Mistake, Any] = {
        common.REVERSED: lambda x, y: np.polyfit(x, y, 1),
        THROUGH_ORIGIN: lambda x, y: [0, np.dot(x, y) / np.dot(x, x)],
        ROLES_SWAPPED: lambda x, y: np.polyfit(y, x, 1)[::-1],
        RATIO_INVERTED: with_the_ratio_inverted,
        INTERCEPT_SIGN: with_a_plus,
    }
    mse_slips: dict[Mistake, Any] = {
        common.SUM_NOT_MEAN: lambda x, y, w_star: np.sum((y - w_star[0] - w_star[1] * x) ** 2),
        common.ROOT_TAKEN: lambda w_star: ref.mean_squared_error(X, y, w_star) ** 0.5,
        common.NORM_NOT_SQUARED: lambda w_star: ref.norm(ref.error_vector(X, y, w_star)) / n,
        common.ABSOLUTE_ERROR: lambda x, y, w_star: np.mean(abs(y - w_star[0] - w_star[1] * x)),
    }
    # With more rows, n − 1 is within the tolerance of n, and n² entries are too many to try.
    if n <= 100:
        line_slips[MIXED_DEVIATIONS] = with_mixed_deviations
        mse_slips[common.N_MINUS_ONE] = lambda w_star: ref.norm(y - X @ w_star) ** 2 / (n - 1)
        mse_slips[common.BROADCAST_MSE] = with_a_column
    w_star = Numeric(
        "w_star",
        r"Find the parameter vector $\vec{w}^*$ with the least mean squared error on this data: "
        "first the intercept $w_0^*$, then the slope $w_1^*$.",
        best,
        solutions=[
            by_solving,
            by_inverting,
            by_the_formulas,
            lambda x, y: np.linalg.lstsq(np.c_[np.ones(len(x)), x], y, rcond=None)[0],
        ],
        mistakes=line_slips,
        sketch=Sketch(x, y, lambda t, w: w[0] + w[1] * t, (told.x.label, told.y.label)),
        why=r"With a column of ones and a column of $x$ in $X$, the normal equations "
        rf"$X^T X \vec{{w}}^* = X^T \vec{{y}}$ read"
        f"\n\n$${tex(gram, 9)} \\vec{{w}}^* = {tex(moment, 9)}$$\n\n"
        f"Solving them gives $w_0^* \\approx {tex(w0)}$ and $w_1^* \\approx {tex(w1)}$.",
        points=3,
    )
    best_mse = Numeric(
        "best_mse",
        "Find the mean squared error of that line on this data.",
        lambda w_star: ref.mean_squared_error(X, y, w_star),
        solutions=[by_averaging],
        mistakes=mse_slips,
        why=r"The errors are $\vec{e} = \vec{y} - X \vec{w}^*$, and their squares add up to "
        rf"$\lVert \vec{{e}} \rVert^2 \approx {tex(n * least)}$. Dividing by $n = {n}$ gives "
        f"${tex(least)}$.",
    )
    prediction = Numeric(
        "prediction",
        f"What does the line predict, in {told.y.unit}, for {told.case.format(x=x_new)}? "
        "That value of the feature is in `x_new`.",
        lambda w_star: ref.predict(w_star, x_new),
        solutions=[
            lambda w_star, x_new: np.dot(w_star, [1, x_new]),
            lambda w_star, x_new: w_star[0] + w_star[1] * x_new,
        ],
        mistakes={
            NO_LEADING_ONE: lambda w_star, x_new: w_star[1] * x_new,
            WEIGHTS_SWAPPED: lambda w_star, x_new: np.dot(w_star, [x_new, 1]),
        },
        why=f"The new row of the design matrix is $(1, {x_new})$. Its dot product with "
        rf"$\vec{{w}}^*$ is ${tex(w0)} + ({tex(w1)})({x_new}) \approx "
        f"{tex(ref.predict(best, x_new))}$.",
    )
    text = (
        f"{told.text.format(n=n, **who)}\n\nThe set-up has put the data in two pandas Series, `x` "
        "and `y`. Predict `y` from `x` with the model $h(x) = w_0 + w_1 x$."
    )
    given = {"x": pd.Series(x, name=told.x.label), "y": pd.Series(y, name=told.y.label)}
    return Problem(text, [w_star, best_mse, prediction], given | {"x_new": x_new}, family=story)
