"""One line by three routes: the formulas, the normal equations and scikit-learn."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, TrueFalse, exercise, tex
from gramian_exercises.notation import BEST, RISK, E, Y
from gramian_exercises.stories import STORIES, draw_table
from gramian_exercises.twins import Twins, draw_twins, stated
from gramian_exercises.typesetting import factor, row

ORDER_OF_COLUMNS = Mistake(
    "weights not in the order of the columns",
    "These are the right two numbers in the wrong order. The solution has one weight for each "
    "column of `X`, and the intercept is wherever the column of ones is.",
    credit=0.5,
)
SLOPE_AS_CORRELATION = Mistake(
    "slope taken for r",
    r"`coef_` is the slope, $r \sigma_y / \sigma_x$. It equals $r$ only when the two standard "
    "deviations are equal.",
)
RATIO_REPEATED = Mistake(
    "ratio applied the wrong way",
    r"The slope already contains $\sigma_y / \sigma_x$. To get $r$ back, divide by that ratio.",
)
FORMULA_SIGN = Mistake(
    "sign in the mean",
    r"The formula is $w_0^* = \bar{y} - w_1^* \bar{x}$. Solving it for $\bar{y}$ turns the minus "
    "into a plus.",
)
INTERCEPT_AS_MEAN = Mistake(
    "intercept taken for the mean",
    r"The intercept is the height of the line at $x = 0$. The line has height $\bar{y}$ at "
    r"$x = \bar{x}$.",
)

SOLUTION = f"(X^T X)^{{-1}} X^T {Y}"
CODE = {
    "what predict returns": Twins(
        f"`model.predict(A)` is $X {SOLUTION}$.",
        f"`model.predict(A)` is ${SOLUTION}$.",
        f"${SOLUTION}$ is ${BEST}$, with one entry for each weight. `predict` returns $X {BEST}$, "
        "with one for each observation.",
    ),
    "the order of the fitted weights": Twins(
        f"`np.append(model.intercept_, model.coef_)` is ${BEST}$.",
        f"`np.append(model.coef_, model.intercept_)` is ${BEST}$.",
        "`coef_` holds the weights of the features, and `intercept_` holds $w_0^*$. The column of "
        "ones is first in $X$, so the intercept comes first.",
    ),
    "an index into the weights": Twins(
        "`model.coef_[<i>]` is $w_<j>^*$.",
        "`model.coef_[<i>]` is $w_<i>^*$.",
        "`coef_` leaves out the intercept and Python counts from 0, so `coef_[0]` is $w_1^*$.",
    ),
    "sums and means in code": Twins(
        f"`np.mean((y - model.predict(A)) ** 2)` is ${RISK}({BEST})$.",
        f"`np.sum((y - model.predict(A)) ** 2)` is ${RISK}({BEST})$.",
        f"${RISK}$ is the *mean* of the squared errors. Their sum is $n$ times as large.",
    ),
    "the norm in code": Twins(
        rf"`np.linalg.norm(y - model.predict(A))` is $\| {E} \|$.",
        rf"`np.linalg.norm(y - model.predict(A))` is $\| {E} \|^2$.",
        "`np.linalg.norm` includes the square root, so it returns the length and not its square.",
    ),
    "the sign of the errors in code": Twins(
        f"`y - model.predict(A)` is ${E}$.",
        f"`model.predict(A) - y` is ${E}$.",
        "An error is the observed value minus the predicted one.",
    ),
    "the intercept in a prediction": Twins(
        f"`A @ model.coef_ + model.intercept_` is $X {BEST}$.",
        f"`A @ model.coef_` is $X {BEST}$.",
        "`A` has no column of ones and `coef_` has no intercept, so the intercept has to be added "
        "to their product.",
    ),
    "a fit with the intercept off": Twins(
        f"`LinearRegression(fit_intercept=False).fit(X, y).coef_` is ${BEST}$.",
        f"`LinearRegression(fit_intercept=False).fit(A, y).coef_` is ${BEST}$.",
        "With `fit_intercept=False` there is one weight for each column and no other. That is the "
        "same model only if the array brings its own column of ones, as `X` does.",
    ),
}


def draw_printout(rng: np.random.Generator) -> dict[str, Any]:
    drawn = draw_table(rng)
    x, y = drawn["x"], drawn["y"]
    w0, w1 = ref.solve_normal_equations(ref.design_matrix(x), y)
    exact = {"w0": w0, "w1": w1, "x_mean": x.mean(), "x_sd": x.std(), "y_sd": y.std()}
    printed = {name: float(f"{value:.4g}") for name, value in exact.items()}
    return printed | {"story": drawn["story"], "ones_first": rng.random() < 0.5}


@exercise(draw=draw_printout, topic="normal equations")
def three_approaches(
    story: str, w0: float, w1: float, x_mean: float, x_sd: float, y_sd: float, ones_first: bool
) -> Problem:
    """Formulas, normal equations and scikit-learn"""
    told, order = STORIES[story], 1 if ones_first else -1
    w, columns = [w0, w1][::order], ", ".join(["np.ones(len(x))", "x"][::order])
    r, y_mean = w1 * x_sd / y_sd, ref.predict([w0, w1], x_mean)
    solved = Numeric(
        "approach_solve",
        "A second student uses the normal equations. What is `w`?\n\n```python\n"
        f"X = np.column_stack([{columns}])\nw = np.linalg.solve(X.T @ X, X.T @ y)\n```",
        w,
        mistakes={ORDER_OF_COLUMNS: w[::-1]},
        why="Both minimise the same mean squared error, and it has only one minimiser, so they "
        f"find the same line. The ones are the {'first' if ones_first else 'second'} column of "
        f"`X`, which puts the intercept there too: ${row(w)}$.",
    )
    correlation = Numeric(
        "approach_r",
        "A third student uses the formulas from calculus, and first finds "
        rf"$\sigma_x = {tex(x_sd)}$ and $\sigma_y = {tex(y_sd)}$. What is the correlation $r$?",
        r,
        mistakes={SLOPE_AS_CORRELATION: w1, RATIO_REPEATED: w1 * y_sd / x_sd},
        why=r"The formulas give the same line again, so $r \sigma_y / \sigma_x$ is `coef_`. Hence "
        rf"$r = {tex(w1)} \cdot {tex(x_sd)} / {tex(y_sd)} \approx {tex(r, 4)}$.",
    )
    mean = Numeric(
        "approach_y_mean",
        rf"That student also finds $\bar{{x}} = {tex(x_mean)}$. What is $\bar{{y}}$?",
        y_mean,
        mistakes={FORMULA_SIGN: w0 - w1 * x_mean, INTERCEPT_AS_MEAN: w0},
        why=r"`intercept_` is $\bar{y} - w_1^* \bar{x}$, so "
        rf"$\bar{{y}} = {tex(w0)} + {factor(w1)} \cdot {factor(x_mean)} \approx {tex(y_mean, 5)}$.",
    )
    text = (
        f"Three students fit a line to the same numpy arrays: `x`, the {told.x.label}, and `y`, "
        f"the {told.y.label}. The first uses scikit-learn. Treat every number shown as exact.\n\n"
        "```python\nmodel = LinearRegression().fit(x.reshape(-1, 1), y)\n"
        f"model.intercept_  # {w0:g}\nmodel.coef_       # array([{w1:g}])\n```"
    )
    return Problem(
        text, [solved, correlation, mean], family=f"ones {'first' if ones_first else 'last'}"
    )


def draw_code(rng: np.random.Generator) -> dict[str, Any]:
    d = rng.integers(2, 8)
    sizes = {"n": rng.integers(30, 300), "d": d, "i": rng.integers(d)}
    return sizes | {"facts": draw_twins(rng, CODE, 5)}


@exercise(draw=draw_code, topic="normal equations")
def sklearn_formulas(n: int, d: int, i: int, facts: dict[str, bool]) -> Problem:
    """scikit-learn in the course's notation"""
    claims, reasons = stated(CODE, facts, i=i, j=i + 1)
    prompt = "Judge each statement. It is true only if it holds for all such data."
    text = (
        f"The numpy array `A` holds {d} features of {n} observations, and the one-dimensional "
        f"array `y` holds the observation vector ${Y}$.\n\n```python\n"
        f"model = LinearRegression().fit(A, y)\nX = np.column_stack([np.ones({n}), A])\n```\n\n"
        f"The columns of the design matrix $X$ are linearly independent. As usual ${BEST}$ is its "
        f"best parameter vector, from $w_0^*$ to $w_{d}^*$, ${E} = {Y} - X {BEST}$ is the error "
        f"vector, and ${RISK}$ is the mean squared error."
    )
    return Problem(text, [TrueFalse("sklearn_claims", prompt, claims, why=reasons, points=2)])
