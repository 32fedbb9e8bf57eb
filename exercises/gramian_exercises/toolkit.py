"""Writing the four functions of least squares."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Function, Mistake, Problem, exercise, require
from gramian_exercises import mistakes as common
from gramian_exercises.mistakes import NO_ONES
from gramian_reference import Array

ONES_LAST = Mistake(
    "ones last",
    "The columns are in the wrong order. The ones come first, to meet the intercept $w_0$.",
    credit=0.5,
)
TRANSPOSED = Mistake(
    "transposed",
    "This has one *column* per observation. The design matrix has one *row* for each, so that "
    "$X \\vec{w}$ has one prediction per observation.",
    credit=0.5,
)
SIGN_FLIPPED = Mistake(
    "sign flipped",
    "This is $X \\vec{w} - \\vec{y}$. An error is the observed value minus the predicted one.",
    credit=0.5,
)
PREDICTIONS = Mistake(
    "predictions, not errors",
    "This is the prediction vector $X \\vec{w}$. Subtract it from $\\vec{y}$.",
)
UNSIGNED = Mistake(
    "signs dropped",
    "The errors keep their signs: negative where the prediction is too high.",
)
ONE_FEATURE = Mistake(
    "only one feature",
    "This is right when $X$ has two columns, but it ignores any others. "
    "A matrix product handles any number of them.",
    credit=0.5,
)
NO_INVERSE = Mistake(
    "right-hand side only",
    "This is $X^T \\vec{y}$, one side of the equations. It remains to solve for $\\vec{w}$.",
)
ENTRYWISE_INVERSE = Mistake(
    "inverted entry by entry",
    "In numpy, `M ** -1` and `1 / M` invert each entry, which is not the matrix inverse. "
    "Use `np.linalg.solve`.",
)


def draw_inputs(rng: np.random.Generator) -> dict[str, Any]:
    cases = []
    for columns in (2, 3, 4):
        rows = columns + rng.integers(3, 6)
        X = ref.design_matrix(rng.uniform(0.5, 9.5, (rows, columns - 1)).round(1))
        require(np.linalg.cond(X) < 200, "a design matrix is ill-conditioned")
        y, w = rng.uniform(-5, 25, rows).round(1), rng.uniform(-3, 3, columns).round(1)
        require(w.all(), "a zero weight would hide a column")
        cases.append((X, y, w))
    return {"cases": [*cases, awkward_case(rng)]}


def awkward_case(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """Features that are negative, repeated, 0 and 1, and results that rounding would spoil."""
    first = [1, -0.0625, 0, -0.0625, rng.uniform(0.1, 0.9)]
    X = ref.design_matrix(np.column_stack([first, rng.uniform(-1, 1, 5)]).round(4))
    y, w = rng.uniform(-0.05, 0.05, 5).round(5), rng.uniform(0.01, 0.04, 3).round(5)
    require(np.linalg.cond(X) < 200 and (X.T @ X).all(), "a design matrix is degenerate")
    return X, y, w


def by_solving(X: Array, y: Array) -> Any:
    # Solving the system is faster and more accurate than inverting the matrix.
    return np.linalg.solve(X.T @ X, X.T @ y)


def by_averaging(X: Array, y: Array, w: Array) -> Any:
    e = y - X @ w
    return np.mean(e**2)


def by_filling_in(x: Array) -> Array:
    X = np.ones((len(x), 2))
    X[:, 1] = x
    return X


def by_the_formulas(X: Array, y: Array) -> Array:
    x = X[:, 1]
    slope = np.corrcoef(x, y)[0, 1] * np.std(y) / np.std(x)
    return np.array([np.mean(y) - slope * np.mean(x), slope])


@exercise(draw=draw_inputs, topic="code")
def regression_functions(cases: list[list[Array]]) -> Problem:
    """Least squares in code"""
    X, y, w = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 5, 6]), np.array([2.0, 1])
    design = Function(
        "design_matrix",
        "For the model $h(x) = w_0 + w_1 x$, write `design_matrix(x)`. Given an array of $n$ "
        "values of the feature, it returns the $n \\times 2$ design matrix.",
        ref.design_matrix,
        example=[np.array([4.0, 7, 9])],
        inputs=[[X[:, 1]] for X, _, _ in cases],
        solutions=[
            lambda x: np.column_stack([np.ones(len(x)), x]),
            lambda x: np.array([[1, value] for value in x]),
            by_filling_in,
        ],
        mistakes={
            NO_ONES: lambda x: np.array(x).reshape(-1, 1),
            ONES_LAST: lambda x: np.column_stack([x, np.ones(len(x))]),
            TRANSPOSED: lambda x: np.array([np.ones(len(x)), x]),
        },
        why="Row $i$ is $(1, x_i)$, so its dot product with $\\vec{w}$ is $w_0 + w_1 x_i$, the "
        "prediction for observation $i$.",
    )
    errors = Function(
        "error_vector",
        "Write `error_vector(X, y, w)`, which returns the vector $\\vec{e}$ of errors: each "
        "observed value minus its prediction.",
        ref.error_vector,
        example=[X, y, w],
        inputs=cases,
        solutions=[
            lambda X, y, w: y - X @ w,
            lambda X, y, w: y - np.dot(X, w),
        ],
        mistakes={
            SIGN_FLIPPED: lambda X, y, w: X @ w - y,
            PREDICTIONS: lambda X, y, w: X @ w,
            UNSIGNED: lambda X, y, w: np.abs(y - X @ w),
            ONE_FEATURE: lambda X, y, w: y - (w[0] + w[1] * X[:, 1]),
        },
        why="The predictions are $\\vec{p} = X \\vec{w}$, so $\\vec{e} = \\vec{y} - X \\vec{w}$.",
    )
    mse = Function(
        "mean_squared_error",
        "Write `mean_squared_error(X, y, w)`, which returns the mean squared error "
        "$R_\\text{sq}(\\vec{w})$ of those predictions.",
        ref.mean_squared_error,
        example=[X, y, w],
        inputs=cases,
        solutions=[
            by_averaging,
            lambda X, y, w: np.linalg.norm(y - X @ w) ** 2 / len(y),
        ],
        mistakes={
            common.SUM_NOT_MEAN: lambda X, y, w: np.sum((y - X @ w) ** 2),
            common.ROOT_TAKEN: lambda X, y, w: np.sqrt(np.mean((y - X @ w) ** 2)),
            common.NORM_NOT_SQUARED: lambda X, y, w: np.linalg.norm(y - X @ w) / len(y),
            common.N_MINUS_ONE: lambda X, y, w: np.sum((y - X @ w) ** 2) / (len(y) - 1),
            common.ABSOLUTE_ERROR: lambda X, y, w: np.mean(np.abs(y - X @ w)),
            common.BROADCAST_MSE: lambda X, y, w: np.mean((y - X @ w.reshape(-1, 1)) ** 2),
            ONE_FEATURE: lambda X, y, w: np.mean((y - (w[0] + w[1] * X[:, 1])) ** 2),
        },
        why="The sum of the squared errors is the squared length of the error vector, so "
        "$R_\\text{sq}(\\vec{w}) = \\frac{1}{n} \\lVert \\vec{y} - X \\vec{w} \\rVert^2$.",
    )
    solve = Function(
        "solve_normal_equations",
        "Write `solve_normal_equations(X, y)`, which returns the parameter vector $\\vec{w}^*$ "
        "with the least mean squared error. The columns of $X$ are linearly independent.",
        ref.solve_normal_equations,
        example=[X, y],
        inputs=[[X, y] for X, y, _ in cases],
        solutions=[
            by_solving,
            lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y,
            lambda X, y: np.linalg.lstsq(X, y, rcond=None)[0],
        ],
        mistakes={
            NO_INVERSE: lambda X, y: X.T @ y,
            ENTRYWISE_INVERSE: lambda X, y: (X.T @ X) ** -1 @ X.T @ y,
            ONE_FEATURE: by_the_formulas,
        },
        why="The error is shortest when it is orthogonal to every column of $X$, that is, when "
        "$X^T (\\vec{y} - X \\vec{w}^*) = \\vec{0}$. Rearranged, these are the normal equations "
        "$X^T X \\vec{w}^* = X^T \\vec{y}$. Independent columns make $X^T X$ invertible, so they "
        "have exactly one solution.",
        points=2,
    )
    story = (
        "A linear model's predictions for $n$ observations make up the vector "
        "$\\vec{p} = X \\vec{w}$, also written $\\vec{h}$. The design matrix $X$ has a row for "
        "each observation and a column for each parameter in $\\vec{w}$, also written "
        "$\\theta$.\n\n"
        "Every argument below is a numpy array, and `y` and `w` are one-dimensional. Where `X` is "
        "an argument, it starts with a column of ones and can have **any number of columns**."
    )
    return Problem(story, [design, errors, mse, solve])
