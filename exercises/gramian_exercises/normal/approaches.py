"""One line by three routes: the formulas, the normal equations and scikit-learn."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    ClaimPair,
    Mistake,
    Numeric,
    Problem,
    TrueFalse,
    claims_from,
    draw_claims,
    exercise,
    fill,
    tex,
)
from gramian_exercises.stories import STORIES, draw_table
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

CODE = {
    "what predict returns": ClaimPair(
        r"`model.predict(A)` is $X (X^T X)^{-1} X^T \vec{y}$.",
        r"`model.predict(A)` is $(X^T X)^{-1} X^T \vec{y}$.",
        r"$(X^T X)^{-1} X^T \vec{y}$ is $\vec{w}^*$, with one entry for each weight. `predict` "
        r"returns $X \vec{w}^*$, with one for each observation.",
    ),
    "the order of the fitted weights": ClaimPair(
        r"`np.append(model.intercept_, model.coef_)` is $\vec{w}^*$.",
        r"`np.append(model.coef_, model.intercept_)` is $\vec{w}^*$.",
        "`coef_` holds the weights of the features, and `intercept_` holds $w_0^*$. The column of "
        "ones is first in $X$, so the intercept comes first.",
    ),
    "an index into the weights": ClaimPair(
        "`model.coef_[<i>]` is $w_<j>^*$.",
        "`model.coef_[<i>]` is $w_<i>^*$.",
        "`coef_` leaves out the intercept and Python counts from 0, so `coef_[0]` is $w_1^*$.",
    ),
    "sums and means in code": ClaimPair(
        r"`np.mean((y - model.predict(A)) ** 2)` is $R_\text{sq}(\vec{w}^*)$.",
        r"`np.sum((y - model.predict(A)) ** 2)` is $R_\text{sq}(\vec{w}^*)$.",
        r"$R_\text{sq}$ is the *mean* of the squared errors. Their sum is $n$ times as large.",
    ),
    "the norm in code": ClaimPair(
        r"`np.linalg.norm(y - model.predict(A))` is $\| \vec{e} \|$.",
        r"`np.linalg.norm(y - model.predict(A))` is $\| \vec{e} \|^2$.",
        "`np.linalg.norm` includes the square root, so it returns the length and not its square.",
    ),
    "the sign of the errors in code": ClaimPair(
        r"`y - model.predict(A)` is $\vec{e}$.",
        r"`model.predict(A) - y` is $\vec{e}$.",
        "An error is the observed value minus the predicted one.",
    ),
    "the intercept in a prediction": ClaimPair(
        r"`A @ model.coef_ + model.intercept_` is $X \vec{w}^*$.",
        r"`A @ model.coef_` is $X \vec{w}^*$.",
        "`A` has no column of ones and `coef_` has no intercept, so the intercept has to be added "
        "to their product.",
    ),
    "a fit with the intercept off": ClaimPair(
        r"`LinearRegression(fit_intercept=False).fit(X, y).coef_` is $\vec{w}^*$.",
        r"`LinearRegression(fit_intercept=False).fit(A, y).coef_` is $\vec{w}^*$.",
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
        why=fill(
            "Both minimise the same mean squared error, and it has only one minimiser, so they "
            "find the same line. The ones are the <place> column of `X`, which puts the intercept "
            "there too: $<w>$.",
            place="first" if ones_first else "second",
            w=row(w),
        ),
    )
    correlation = Numeric(
        "approach_r",
        fill(
            r"A third student uses the formulas from calculus, and first finds $\sigma_x = <x_sd>$ "
            r"and $\sigma_y = <y_sd>$. What is the correlation $r$?",
            x_sd=x_sd,
            y_sd=y_sd,
        ),
        r,
        mistakes={SLOPE_AS_CORRELATION: w1, RATIO_REPEATED: w1 * y_sd / x_sd},
        why=fill(
            r"The formulas give the same line again, so $r \sigma_y / \sigma_x$ is `coef_`. Hence "
            r"$r = <w1> \cdot <x_sd> / <y_sd> \approx <r>$.",
            w1=w1,
            x_sd=x_sd,
            y_sd=y_sd,
            r=tex(r, 4),
        ),
    )
    mean = Numeric(
        "approach_y_mean",
        fill(r"That student also finds $\bar{x} = <x_mean>$. What is $\bar{y}$?", x_mean=x_mean),
        y_mean,
        mistakes={FORMULA_SIGN: w0 - w1 * x_mean, INTERCEPT_AS_MEAN: w0},
        why=fill(
            r"`intercept_` is $\bar{y} - w_1^* \bar{x}$, so $\bar{y} = <w0> + <w1> \cdot <x_mean> "
            r"\approx <y_mean>$.",
            w0=w0,
            w1=factor(w1),
            x_mean=factor(x_mean),
            y_mean=tex(y_mean, 5),
        ),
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
    return sizes | {"facts": draw_claims(rng, CODE, 5)}


@exercise(draw=draw_code, topic="normal equations")
def sklearn_formulas(n: int, d: int, i: int, facts: dict[str, bool]) -> Problem:
    """scikit-learn in the course's notation"""
    claims = claims_from(CODE, facts, i=i, j=i + 1)
    prompt = "Judge each statement. It is true only if it holds for all such data."
    text = fill(
        "The numpy array `A` holds <d> features of <n> observations, and the one-dimensional array "
        r"`y` holds the observation vector $\vec{y}$."
        "\n\n```python\nmodel = LinearRegression().fit(A, y)\nX = np.column_stack([np.ones(<n>), "
        "A])\n```\n\nThe columns of the design matrix $X$ are linearly independent. As usual "
        r"$\vec{w}^*$ is its best parameter vector, from $w_0^*$ to $w_<d>^*$, "
        r"$\vec{e} = \vec{y} - X \vec{w}^*$ is the error vector, and $R_\text{sq}$ is the mean "
        "squared error.",
        d=d,
        n=n,
    )
    return Problem(text, [TrueFalse("sklearn_claims", prompt, claims, points=2)])
