"""Writing the gradient and the descent loop."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Function, Mistake, Problem, exercise
from gramian_exercises.gradients.formulas import MEAN_LOST, SIGN_LOST, TWO_LOST
from gramian_exercises.gradients.steps import STALE_GRADIENT, UPHILL
from gramian_reference import Array

START_MISSING = Mistake(
    "start left out",
    "The steps are right, but the first row should be the start, which makes `steps + 1` rows.",
    credit=0.5,
)
ONE_STEP_SHORT = Mistake(
    "one step short",
    "The last step is missing. With the start included there are `steps + 1` rows.",
    credit=0.5,
)
SAME_ARRAY = Mistake(
    "one array stored many times",
    "Every row is the final point. `w -= ...` changes one array in place, and the list holds that "
    "same array again and again. Write `w = w - ...`.",
    credit=0.5,
)


def draw_problems(rng: np.random.Generator) -> dict[str, Any]:
    cases = []
    for columns, steps in zip((2, 3, 4), rng.permutation([3, 4, 6]), strict=True):
        rows = columns + rng.integers(3, 6)
        X = ref.design_matrix(rng.uniform(-2, 3, (rows, columns - 1)).round(1))
        y, w = rng.uniform(2, 20, rows).round(1), rng.uniform(-3, 3, columns).round(1)
        cases.append((X, y, w, int(rng.integers(2, 7)) / 100, steps))
    # Nothing promises a column of ones, or results that survive rounding.
    return {"cases": [*cases, (X[:, 1:], (y / 700).round(5), (w[1:] / 300).round(5), 0.05, 2)]}


def by_looping(X: Array, y: Array, w: Array, alpha: float, steps: int) -> Array:
    path = [w]
    for _ in range(steps):
        w = w - alpha * (-2 / len(y)) * X.T @ (y - X @ w)
        path.append(w)
    return np.array(path)


def without_the_start(X: Array, y: Array, w: Array, alpha: float, steps: int) -> Array:
    path = []
    for _ in range(steps):
        w = w - alpha * (-2 / len(y)) * X.T @ (y - X @ w)
        path.append(w)
    return np.array(path)


def in_place(X: Array, y: Array, w: Array, alpha: float, steps: int) -> Array:
    w = w.copy()
    path = [w]
    for _ in range(steps):
        w -= alpha * (-2 / len(y)) * X.T @ (y - X @ w)
        path.append(w)
    return np.array(path)


def with_one_gradient(X: Array, y: Array, w: Array, alpha: float, steps: int) -> Array:
    gradient = -2 / len(y) * X.T @ (y - X @ w)
    return np.array([w - t * alpha * gradient for t in range(steps + 1)])


@exercise(draw=draw_problems, topic="code")
def descent_functions(cases: list[list[Any]]) -> Problem:
    """Gradient descent in code"""
    X, y = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3]]), np.array([1.0, 3, 4, 8])
    w = np.array([0.0, 1])
    gradient = Function(
        "mse_gradient",
        r"Write `mse_gradient(X, y, w)`, which returns $\nabla R(\vec{w})$.",
        ref.mse_gradient,
        example=[X, y, w],
        inputs=[case[:3] for case in cases],
        solutions=[
            lambda X, y, w: -2 / len(y) * X.T @ (y - X @ w),
            lambda X, y, w: 2 * (X.T @ X @ w - X.T @ y) / X.shape[0],
        ],
        mistakes={
            SIGN_LOST: lambda X, y, w: 2 / len(y) * X.T @ (y - X @ w),
            TWO_LOST: lambda X, y, w: X.T @ (X @ w - y) / len(y),
            MEAN_LOST: lambda X, y, w: -2 * X.T @ (y - X @ w),
        },
        why=r"By the chain rule, $\nabla R(\vec{w}) = -\frac{2}{n} X^T (\vec{y} - X \vec{w})$.",
    )
    descent = Function(
        "descent_path",
        "Write `descent_path(X, y, w, alpha, steps)`, which takes `steps` steps of gradient "
        "descent on $R$ from `w`, with step size `alpha`. It returns a matrix with `steps + 1` "
        "rows: the start, and then the weights after each step.",
        ref.gradient_descent,
        example=[X, y, w, 0.1, 2],
        inputs=cases,
        solutions=[by_looping],
        mistakes={
            START_MISSING: without_the_start,
            ONE_STEP_SHORT: lambda X, y, w, alpha, steps: by_looping(X, y, w, alpha, steps - 1),
            SAME_ARRAY: in_place,
            STALE_GRADIENT: with_one_gradient,
            UPHILL: lambda X, y, w, alpha, steps: by_looping(X, y, w, -alpha, steps),
        },
        why=r"Start a list with $\vec{w}$. At each step, replace $\vec{w}$ by the new array "
        r"$\vec{w} - \alpha \nabla R(\vec{w})$ and append it.",
        points=2,
    )
    story = (
        r"The mean squared error is $R(\vec{w}) = \frac{1}{n} \|\vec{y} - X \vec{w}\|^2$. `X`, `y` "
        "and `w` are numpy arrays of floats. `X` has $n$ rows and any number of columns, and `y` "
        "and `w` are one-dimensional."
    )
    return Problem(story, [gradient, descent])
