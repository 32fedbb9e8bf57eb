"""The observation, parameter, prediction and error vectors, and the mean squared error."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Claim, Mistake, Numeric, Problem, SelectAll, exercise, tex
from gramian_exercises import mistakes as common
from gramian_exercises.best_line import WEIGHTS_SWAPPED
from gramian_exercises.mistakes import LENGTH_SQUARED, NO_LEADING_ONE, SIZES_ADDED
from gramian_exercises.notation import LINE, RISK, E, P, W, Y
from gramian_exercises.small_numbers import distinct
from gramian_exercises.toolkit import SIGN_FLIPPED, UNSIGNED
from gramian_exercises.twins import Twins, draw_twins, stated
from gramian_exercises.typesetting import combination, row, squares, table
from gramian_reference import Array

OBSERVED_FOR_ERROR = Mistake(
    "length of the observations",
    rf"This is $\| {Y} \|$, the size of the observations. The errors are what is left of them "
    "after the predictions are subtracted.",
)

PIECES = {
    "y": (f"The observation vector ${Y}$", "holds the $y_i$, and depends on nothing else"),
    "w": (f"The parameter vector ${W}$", "holds the weights, which here are chosen and not fitted"),
    "X": ("The design matrix $X$", "holds the ones and the $x_i$, and depends on nothing else"),
    "p": (f"The prediction vector ${P}$", f"is $X {W}$, which does not involve ${Y}$"),
    "e": (f"The error vector ${E}$", f"is ${Y} - X {W}$, so it changes with any of the three"),
}
# What is altered, and the pieces that change with it.
ALTERATIONS = {
    "y": ("One value of $y$ is corrected, and the line is kept.", "ye"),
    "x": ("One value of $x$ is corrected, and the line is kept.", "Xpe"),
    "w": ("A different intercept is tried on the same data.", "wpe"),
}

MEAN = r"\frac{1}{<n>}"
FORMULAS = {
    "which vector is squared": Twins(
        rf"${MEAN} \| X {W} - {Y} \|^2$",
        rf"${MEAN} \| X {W} \|^2$",
        f"What gets squared is the difference between ${Y}$ and $X {W}$, taken in either order. "
        "The predictions alone say nothing about the fit.",
    ),
    "the square on the length": Twins(
        rf"${MEAN} \| {E} \|^2$",
        rf"${MEAN} \| {E} \|$",
        rf"The sum of the squared errors is $\| {E} \|^2$. Without the square, $\| {E} \| / n$ is "
        "neither the mean squared error nor the mean absolute error.",
    ),
    "the division by n": Twins(
        rf"${MEAN} ({Y} - {P}) \cdot ({Y} - {P})$",
        rf"$({Y} - {P}) \cdot ({Y} - {P})$",
        "The dot product of the error vector with itself is the *sum* of the squared errors. The "
        "mean is that sum divided by $n$.",
    ),
    "inner and outer products": Twins(
        rf"${MEAN} {E}^T {E}$",
        rf"${MEAN} {E} {E}^T$",
        rf"${E}^T {E}$ is a number, the sum of the squared errors. ${E} {E}^T$ is an "
        r"$n \times n$ matrix.",
    ),
    "where the square goes": Twins(
        rf"${MEAN} \sum_{{i=1}}^{{<n>}} (y_i - p_i)^2$",
        rf"${MEAN} \left( \sum_{{i=1}}^{{<n>}} (y_i - p_i) \right)^2$",
        "Each error is squared before they are added. Added first, errors of $1$ and $-1$ would "
        "cancel.",
    ),
    "the cross term": Twins(
        rf"${MEAN} (\| {Y} \|^2 - 2 {Y} \cdot {P} + \| {P} \|^2)$",
        rf"${MEAN} (\| {Y} \|^2 - {Y} \cdot {P} + \| {P} \|^2)$",
        rf"Multiplying out $({Y} - {P}) \cdot ({Y} - {P})$ gives the cross term ${Y} \cdot {P}$ "
        "twice.",
    ),
    "a divisor inside the norm": Twins(
        rf"$\| \frac{{1}}{{\sqrt{{<n>}}}} {E} \|^2$",
        rf"$\| {MEAN} {E} \|^2$",
        rf"A factor inside the norm gets squared with it: $\| c {E} \|^2 = c^2 \| {E} \|^2$. To "
        r"divide by $n$, it takes $c = 1 / \sqrt{n}$.",
    ),
}


def draw_guess(rng: np.random.Generator) -> dict[str, Any]:
    x, w = np.sort(rng.choice(np.arange(-2, 8), 4, replace=False)), distinct(rng, 5, 2)
    e = rng.permutation(rng.integers(1, 7, 4) * [1, -1, *rng.choice([-1, 1], 2)])
    question = {"altered": rng.choice(list(ALTERATIONS)), "ask_changed": rng.random() < 0.5}
    return {"x": x, "y": w[0] + w[1] * x + e, "w": w} | question


@exercise(draw=draw_guess, topic="design matrix")
def four_vectors(x: Array, y: Array, w: Array, altered: str, ask_changed: bool) -> Problem:
    """Predictions and errors as vectors"""
    X, n = ref.design_matrix(x), len(x)
    p, e = ref.prediction_vector(X, w), ref.error_vector(X, y, w)
    event, changing = ALTERATIONS[altered]
    roles = {piece: f"{name} {role}." for piece, (name, role) in PIECES.items()}
    dependence = SelectAll(
        "line_dependence",
        f"{event} Which of these {'change' if ask_changed else 'stay the same'}?",
        [
            Claim(
                name,
                (k in changing) == ask_changed,
                Mistake(f"misjudged the role of {k}", roles[k]),
            )
            for k, (name, _) in PIECES.items()
        ],
        why="\n".join(
            f"- {role} **{'It changes' if piece in changing else 'It stays the same'}.**"
            for piece, role in roles.items()
        ),
    )
    predictions = Numeric(
        "line_predictions",
        f"Find the prediction vector ${P}$, also called the hypothesis vector $\\vec{{h}}$.",
        p,
        mistakes={NO_LEADING_ONE: w[1] * x, WEIGHTS_SWAPPED: X @ w[::-1]},
        why=f"$${P} = X {W} = {tex(X)} {tex(w)} = {tex(p)}$$",
    )
    errors = Numeric(
        "line_errors",
        f"Find the error vector ${E}$: observed minus predicted.",
        lambda line_predictions: y - line_predictions,
        mistakes={SIGN_FLIPPED: -e, UNSIGNED: abs(e)},
        why=f"Observed minus predicted: ${E} = {row(y)} - {row(p)} = {row(e)}$.",
    )
    length = Numeric(
        "line_error_length",
        rf"Find $\| {E} \|$.",
        lambda line_errors: ref.norm(line_errors),
        mistakes={
            OBSERVED_FOR_ERROR: ref.norm(y),
            LENGTH_SQUARED: e @ e,
            SIZES_ADDED: abs(e).sum(),
        },
        why=rf"$\| {E} \| = \sqrt{{{squares(e)}}} = \sqrt{{{tex(e @ e)}}}$.",
    )
    mse = Numeric(
        "line_mse",
        f"Find the mean squared error ${RISK}({W})$.",
        lambda line_errors: ref.norm(line_errors) ** 2 / n,
        mistakes={
            common.SUM_NOT_MEAN: e @ e,
            common.NORM_NOT_SQUARED: ref.norm(e) / n,
            common.N_MINUS_ONE: e @ e / (n - 1),
            common.ABSOLUTE_ERROR: abs(e).mean(),
        },
        why=rf"${RISK}({W}) = \frac{{1}}{{n}} \| {E} \|^2 = \frac{{{tex(e @ e)}}}{{{n}}} = "
        f"{tex(e @ e / n)}$.",
    )
    text = (
        f"{table({'$x$': x, '$y$': y})}\n\nFor the model {LINE}, somebody proposes the line "
        f"$h(x) = {combination(w, ['', 'x'])}$. It need not be the best one."
    )
    return Problem(
        text, [predictions, errors, length, mse, dependence], family=f"{altered} altered"
    )


def draw_formulas(rng: np.random.Generator) -> dict[str, Any]:
    return {"n": rng.integers(12, 100), "facts": draw_twins(rng, FORMULAS, 5)}


@exercise(draw=draw_formulas, topic="design matrix")
def mse_formulas(n: int, facts: dict[str, bool]) -> Problem:
    """Ways to write the mean squared error"""
    claims, reasons = stated(FORMULAS, facts, ("Equal", "Not equal"), n=n)
    prompt = f"Which of these equal the mean squared error, whatever the data and ${W}$ are?"
    text = (
        f"A linear model is used on $n = {n}$ observations ${Y}$. With any parameter vector ${W}$, "
        f"its predictions are ${P} = X {W}$ and its errors are ${E} = {Y} - {P}$. All of these are "
        "column vectors."
    )
    return Problem(text, [SelectAll("mse_expressions", prompt, claims, why=reasons, points=2)])
