"""Writing the four functions of least squares."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Function, Problem, exercise
from gramian_exercises.hidden_inputs import draw_inputs
from gramian_exercises.mistakes import (
    ENTRYWISE_INVERSE,
    MSE_MISTAKES,
    NO_INVERSE,
    NO_ONES,
    ONE_FEATURE,
    ONES_LAST,
    PREDICTIONS,
    SIGN_FLIPPED,
    TRANSPOSED,
    UNSIGNED,
)
from gramian_reference import Array


def by_solving(X: Array, y: Array) -> Any:
    # Solving the system is faster and more accurate than inverting the matrix.
    return np.linalg.solve(X.T @ X, X.T @ y)


def by_averaging(X: Array, y: Array, w: Array) -> Any:
    e = y - X @ w
    return np.mean(e**2)


def by_the_formulas(X: Array, y: Array) -> Array:
    x = X[:, 1]
    x_bar, y_bar = np.sum(x) / len(x), np.sum(y) / len(y)
    slope = np.dot(x - x_bar, y - y_bar) / np.dot(x - x_bar, x - x_bar)
    return np.array([y_bar - slope * x_bar, slope])


@exercise(draw=draw_inputs, topic="code")
def regression_functions(cases: list[list[Array]]) -> Problem:
    """Least squares in code"""
    story = (
        "A linear model's predictions for $n$ observations make up the vector "
        r"$\vec{p} = X \vec{w}$, also written $\vec{h}$. The design matrix $X$ has a row for "
        r"each observation and a column for each parameter in $\vec{w}$, also written "
        r"$\theta$."
        "\n\nEvery argument below is a numpy array, and `y` and `w` are one-dimensional. Where `X` "
        "is an argument, it starts with a column of ones and can have **any number of columns**."
    )
    # The public example of every part but the first.
    X, y, w = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 5, 6]), np.array([2.0, 1])
    design = Function(
        "design_matrix",
        "For the model $h(x) = w_0 + w_1 x$, write `design_matrix(x)`. Given an array of $n$ "
        r"values of the feature, it returns the $n \times 2$ design matrix.",
        ref.design_matrix,
        example=[np.array([4.0, 7, 9])],
        inputs=[[X[:, 1]] for X, _, _ in cases],
        solutions=[lambda x: np.column_stack([np.ones(len(x)), x])],
        mistakes={
            NO_ONES: lambda x: np.array(x).reshape(-1, 1),
            ONES_LAST: lambda x: np.column_stack([x, np.ones(len(x))]),
            TRANSPOSED: lambda x: np.array([np.ones(len(x)), x]),
        },
        why=r"Row $i$ is $(1, x_i)$, so its dot product with $\vec{w}$ is $w_0 + w_1 x_i$, the "
        "prediction for observation $i$.",
    )
    errors = Function(
        "error_vector",
        r"Write `error_vector(X, y, w)`, which returns the vector $\vec{e}$ of errors: each "
        "observed value minus its prediction.",
        ref.error_vector,
        example=[X, y, w],
        inputs=cases,
        solutions=[lambda X, y, w: y - X @ w],
        mistakes={
            SIGN_FLIPPED: lambda X, y, w: X @ w - y,
            PREDICTIONS: lambda X, y, w: X @ w,
            UNSIGNED: lambda X, y, w: np.abs(y - X @ w),
            ONE_FEATURE: lambda X, y, w: y - (w[0] + w[1] * X[:, 1]),
        },
        why=r"The predictions are $\vec{p} = X \vec{w}$, so $\vec{e} = \vec{y} - X \vec{w}$.",
    )
    mse = Function(
        "mean_squared_error",
        "Write `mean_squared_error(X, y, w)`, which returns the mean squared error "
        r"$R_\text{sq}(\vec{w})$ of those predictions.",
        ref.mean_squared_error,
        example=[X, y, w],
        inputs=cases,
        solutions=[by_averaging],
        mistakes=MSE_MISTAKES
        | {ONE_FEATURE: lambda X, y, w: np.mean((y - w[0] - w[1] * X[:, 1]) ** 2)},
        why="The sum of the squared errors is the squared length of the error vector, so "
        r"$R_\text{sq}(\vec{w}) = \frac{1}{n} \lVert \vec{y} - X \vec{w} \rVert^2$.",
    )
    solve = Function(
        "solve_normal_equations",
        r"Write `solve_normal_equations(X, y)`, which returns the parameter vector $\vec{w}^*$ "
        "with the least mean squared error. The columns of $X$ are linearly independent.",
        ref.solve_normal_equations,
        example=[X, y],
        inputs=[[X, y] for X, y, _ in cases],
        solutions=[by_solving],
        mistakes={
            NO_INVERSE: lambda X, y: X.T @ y,
            ENTRYWISE_INVERSE: lambda X, y: (X.T @ X) ** -1 @ X.T @ y,
            ONE_FEATURE: by_the_formulas,
        },
        why="The error is shortest when it is orthogonal to every column of $X$, that is, when "
        r"$X^T (\vec{y} - X \vec{w}^*) = \vec{0}$. Rearranged, these are the normal equations "
        r"$X^T X \vec{w}^* = X^T \vec{y}$. Independent columns make $X^T X$ invertible, so they "
        "have exactly one solution.",
        points=2,
    )
    return Problem(story, [design, errors, mse, solve])
