"""Solving the normal equations by hand, forwards and backwards."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, Sketch, exercise, tex
from gramian_exercises import mistakes as common
from gramian_exercises.design.gram_entries import MEANS_FOR_SUMS, NO_DETERMINANT
from gramian_exercises.mistakes import SUMS_MULTIPLIED
from gramian_exercises.normal.fits import draw_fit
from gramian_exercises.notation import BEST, LINE, ZERO, E, P, Y
from gramian_exercises.small_numbers import distinct
from gramian_exercises.toolkit import NO_INVERSE, ONES_LAST
from gramian_exercises.typesetting import combination, products, row, squares, table
from gramian_reference import Array

EXACT_SOLUTION = Mistake(
    "solved Xw = y",
    f"This line passes through the first two points and ignores the rest. $X$ is not square, so "
    f"there is no $X^{{-1}} {Y}$; multiplying by $X^T$ is what brings in every point.",
)
NOT_INVERTED = Mistake(
    "multiplied, not solved",
    f"This multiplies $X^T {Y}$ by $X^T X$. To undo $X^T X$, multiply by its *inverse*.",
)
PERFECT_FIT = Mistake(
    "predictions taken for observations",
    f"This takes ${Y}$ to be $X {BEST}$, which holds only when the line passes through every "
    f"point. In general ${Y} = X {BEST} + {E}$, where all that is known is $X^T {E} = {ZERO}$.",
)
ONLY_THE_SUM = Mistake(
    "only the sum of the errors",
    f"This makes the errors add up to 0, but that is only half of $X^T {E} = {ZERO}$. The column "
    r"of $x$ gives a second equation, $\sum x_i e_i = 0$.",
)
ERRORS_SUBTRACTED = Mistake(
    "errors subtracted",
    "An error is the observed value minus the predicted one, so $y_i = p_i + e_i$, with a plus.",
    credit=0.5,
)


def draw_points(rng: np.random.Generator) -> dict[str, Any]:
    return dict(zip("xy", draw_fit(rng, 4), strict=True))


@exercise(draw=draw_points, topic="normal equations")
def normal_equations_by_hand(x: Array, y: Array) -> Problem:
    """The normal equations by hand"""
    X = ref.design_matrix(x)
    (G, b), w = ref.normal_equations(X, y), ref.solve_normal_equations(X, y)
    (n, sum_x), (_, sum_xx) = G
    adjugate, determinant = np.array([[sum_xx, -sum_x], [-sum_x, n]]), n * sum_xx - sum_x**2
    gram = Numeric(
        "hand_gram",
        "Find $X^T X$, where $X$ is the design matrix with the column of ones first.",
        G,
        mistakes={
            SUMS_MULTIPLIED: [[n, sum_x], [sum_x, sum_x**2]],
            ONES_LAST: G[::-1, ::-1],
            MEANS_FOR_SUMS: G / n,
        },
        why=f"Its entries are dot products of the columns of $X$: $n = {tex(n)}$, "
        rf"$\sum x_i = {tex(sum_x)}$ and $\sum x_i^2 = {squares(x)} = {tex(sum_xx)}$. So "
        f"$X^T X = {tex(G)}$.",
    )
    moment = Numeric(
        "hand_moment",
        f"Find $X^T {Y}$.",
        b,
        mistakes={SUMS_MULTIPLIED: [b[0], sum_x * b[0]], ONES_LAST: b[::-1]},
        why=rf"Its entries are $\sum y_i = {tex(b[0])}$ and "
        rf"$\sum x_i y_i = {products(x, y)} = {tex(b[1])}$.",
    )
    solution = Numeric(
        "hand_w",
        f"Solve the normal equations for ${BEST} = (w_0^*, w_1^*)$.",
        lambda hand_gram, hand_moment: np.linalg.solve(hand_gram, hand_moment),
        mistakes={
            common.REVERSED: w[::-1],
            NO_INVERSE: b,
            NO_DETERMINANT: adjugate @ b,
            NOT_INVERTED: G @ b,
            EXACT_SOLUTION: np.linalg.solve(X[:2], y[:2]),
        },
        sketch=Sketch(x, y, lambda t, w: w[0] + w[1] * t),
        why=f"The equations are $X^T X {BEST} = X^T {Y}$, and the determinant of $X^T X$ is "
        f"${tex(determinant)}$. So\n\n"
        rf"$${BEST} = \frac{{1}}{{{tex(determinant)}}} {tex(adjugate)} {tex(b)} = {tex(w)}$$"
        f"\n\nAs a check, the errors ${row(ref.error_vector(X, y, w))}$ are orthogonal to both "
        "columns of $X$.",
        points=2,
    )
    text = f"Fit {LINE} to these points by least squares.\n\n{table({'$x$': x, '$y$': y})}"
    return Problem(text, [gram, moment, solution])


def draw_lost_targets(rng: np.random.Generator) -> dict[str, Any]:
    x = rng.integers(-1, 3) + np.cumsum([0, *rng.choice([1, 2, 3], 2, replace=False)])
    # With three points, every vector orthogonal to both columns is a multiple of this one.
    e = np.cross([1, 1, 1], x) * rng.choice([-2, -1, 1, 2])
    w = distinct(rng, 6, 2)
    return {"x": x, "y": w[0] + w[1] * x + e, "known": rng.integers(3)}


@exercise(draw=draw_lost_targets, topic="normal equations")
def observations_from_fit(x: Array, y: Array, known: int) -> Problem:
    """From the best line back to the data"""
    X = ref.design_matrix(x)
    (G, b), w = ref.normal_equations(X, y), ref.solve_normal_equations(X, y).round(9)
    p, e = ref.prediction_vector(X, w), ref.error_vector(X, y, w)
    lost, names = [i for i in range(3) if i != known], ["e_1", "e_2", "e_3"]
    moment = Numeric(
        "backwards_moment",
        f"Find $X^T {Y}$.",
        b,
        why=f"The normal equations give it without ${Y}$: "
        f"$X^T {Y} = X^T X {BEST} = {tex(G)} {tex(w)} = {tex(b)}$.",
    )
    observations = Numeric(
        "backwards_y",
        f"You now learn that $y_{known + 1} = {y[known]}$. Find $y_{lost[0] + 1}$ and "
        f"$y_{lost[1] + 1}$, in that order.",
        y[lost],
        mistakes={
            PERFECT_FIT: p[lost],
            ONLY_THE_SUM: p[lost] - e[known] / 2,
            ERRORS_SUBTRACTED: (p - e)[lost],
        },
        why=f"The predictions are ${P} = X {BEST} = {row(p)}$, so "
        f"$e_{known + 1} = y_{known + 1} - p_{known + 1} = {tex(e[known])}$. The errors are "
        f"orthogonal to both columns of $X$: $e_1 + e_2 + e_3 = 0$ and "
        f"${combination(x, names)} = 0$. That leaves only ${E} = {row(e)}$, and so "
        f"${Y} = {P} + {E} = {row(y)}$.",
        points=2,
    )
    text = (
        f"Least squares was used on three points, with\n\n$$X = {tex(X)}$$\n\nThe best parameter "
        f"vector is ${BEST} = {row(w)}$, but the observation vector ${Y}$ has been lost."
    )
    return Problem(text, [moment, observations])


def draw_smudges(rng: np.random.Generator) -> dict[str, Any]:
    x, y = draw_fit(rng, 5)
    return {"x": x, "y": y, "lost": np.sort(rng.choice(5, 2, replace=False))}


@exercise(draw=draw_smudges, topic="normal equations")
def missing_entries(x: Array, y: Array, lost: list[int]) -> Problem:
    """Filling in a table of errors"""
    X, (i, j) = ref.design_matrix(x), lost
    p = ref.projection(X, y).round(9)
    e, kept = y - p, [k for k in range(len(x)) if k not in lost]
    names, (plain, weighted) = [f"e_{k + 1}" for k in lost], X[kept].T @ e[kept]
    errors = Numeric(
        "missing_errors",
        f"Find ${names[0]}$ and ${names[1]}$, in that order.",
        e[lost],
        mistakes={ONLY_THE_SUM: [-plain / 2] * 2},
        why=f"At the best line $X^T {E} = {ZERO}$, which is one equation for each column of $X$. "
        f"The known errors add up to ${tex(plain)}$, and their products with $x$ to "
        f"${products(x[kept], e[kept])} = {tex(weighted)}$. So\n\n"
        rf"$${names[0]} + {names[1]} = {tex(-plain)}, \quad "
        f"{combination(x[lost], names)} = {tex(-weighted)}$$\n\n"
        f"and the solution is ${names[0]} = {tex(e[i])}$, ${names[1]} = {tex(e[j])}$.",
        points=2,
    )
    entries = Numeric(
        "missing_values",
        f"Find $y_{i + 1}$ and $y_{j + 1}$, in that order.",
        lambda missing_errors: p[lost] + missing_errors,
        mistakes={PERFECT_FIT: p[lost], ERRORS_SUBTRACTED: (p - e)[lost]},
        why=f"Each is its prediction plus its error: ${row(p[lost])} + {row(e[lost])} = "
        f"{row(y[lost])}$.",
    )

    def smudged(values: Array) -> list[Any]:
        return ["?" if k in lost else value for k, value in enumerate(values)]

    text = (
        f"The model {LINE} was fitted to five points by least squares. The table shows each "
        "prediction $p_i$ and each error $e_i = y_i - p_i$, but four entries cannot be read.\n\n"
        + table(
            {"$i$": range(1, 6), "$x_i$": x, "$y_i$": smudged(y), "$p_i$": p, "$e_i$": smudged(e)}
        )
    )
    return Problem(text, [errors, entries])
