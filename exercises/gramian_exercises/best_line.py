"""Fitting a line to a student's own data."""

from typing import Any

import numpy as np
import pandas as pd

import gramian_reference as ref
from gramian import Numeric, Problem, Sketch, exercise, fill, tex
from gramian_exercises.mistakes import NO_LEADING_ONE, WEIGHTS_SWAPPED, line_mistakes, mse_mistakes
from gramian_exercises.stories import STORIES, draw_table
from gramian_reference import Array

# isort: split
# Not used here: instructors' copies of the first release's modules import these from this one.
from gramian_exercises.mistakes import INTERCEPT_SIGN, RATIO_INVERTED, THROUGH_ORIGIN  # noqa: F401


def by_solving(x: Array, y: Array) -> Any:
    X = np.column_stack([np.ones(len(x)), x])
    return np.linalg.solve(X.T @ X, X.T @ y)


def by_averaging(x: Array, y: Array, w_star: Array) -> Any:
    predictions = w_star[0] + w_star[1] * x
    return np.mean((y - predictions) ** 2)


@exercise(draw=draw_table, topic="simple regression")
def best_line(story: str, who: dict[str, str], x: Array, y: Array, x_new: float) -> Problem:
    """A line for your own data"""
    told, n, X = STORIES[story], len(x), ref.design_matrix(x)
    text = (
        f"{told.opening(n, who)}\n\nThe set-up has put the data in two pandas Series, `x` "
        "and `y`. Predict `y` from `x` with the model $h(x) = w_0 + w_1 x$."
    )
    given = {"x": pd.Series(x, name=told.x.label), "y": pd.Series(y, name=told.y.label)}
    w0, w1 = w = ref.solve_normal_equations(X, y)
    mse = ref.mean_squared_error(X, y, w)
    w_star = Numeric(
        "w_star",
        r"Find the parameter vector $\vec{w}^*$ with the least mean squared error on this data: "
        "first the intercept $w_0^*$, then the slope $w_1^*$.",
        w,
        solutions=[by_solving],
        mistakes=line_mistakes(x, y, w),
        sketch=Sketch(x, y, lambda t, w: w[0] + w[1] * t, (told.x.label, told.y.label)),
        why=fill(
            "With a column of ones and a column of $x$ in $X$, the normal equations "
            r"$X^T X \vec{w}^* = X^T \vec{y}$ read"
            "\n\n"
            r"$$<gram> \vec{w}^* = <moment>$$"
            "\n\n"
            r"Solving them gives $w_0^* \approx <w0>$ and $w_1^* \approx <w1>$.",
            gram=tex(X.T @ X, 9),
            moment=tex(X.T @ y, 9),
            w0=w0,
            w1=w1,
        ),
        points=2,
    )
    best_mse = Numeric(
        "best_mse",
        "Find the mean squared error of that line on this data.",
        lambda w_star: ref.mean_squared_error(X, y, w_star),
        solutions=[by_averaging],
        mistakes=mse_mistakes(X, y),
        why=fill(
            r"The errors are $\vec{e} = \vec{y} - X \vec{w}^*$, and their squares add up to "
            r"$\lVert \vec{e} \rVert^2 \approx <total>$. Dividing by $n = <n>$ gives $<mse>$.",
            total=n * mse,
            n=n,
            mse=mse,
        ),
    )
    prediction = Numeric(
        "prediction",
        f"What does the line predict, in {told.y.unit}, for {told.observation(x_new)}? "
        "That value of the feature is in `x_new`.",
        lambda w_star: ref.predict(w_star, x_new),
        solutions=[lambda w_star, x_new: np.dot(w_star, [1, x_new])],
        mistakes={
            NO_LEADING_ONE: lambda w_star, x_new: w_star[1] * x_new,
            WEIGHTS_SWAPPED: lambda w_star, x_new: np.dot(w_star, [x_new, 1]),
        },
        why=fill(
            r"The new row of the design matrix is $(1, <x>)$. Its dot product with $\vec{w}^*$ is "
            r"$<w0> + (<w1>)(<x>) \approx <h>$.",
            x=x_new,
            w0=w0,
            w1=w1,
            h=w0 + w1 * x_new,
        ),
    )
    return Problem(text, [w_star, best_mse, prediction], given | {"x_new": x_new}, family=story)
