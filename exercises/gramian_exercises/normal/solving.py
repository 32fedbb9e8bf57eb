"""Solving the normal equations by hand, forwards and backwards."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, Sketch, distinct, exercise, fill
from gramian_exercises import mistakes as common
from gramian_exercises.design.gram_entries import MEANS_FOR_SUMS, NO_DETERMINANT
from gramian_exercises.mistakes import NO_INVERSE, ONES_LAST, SUMS_MULTIPLIED
from gramian_exercises.normal.fits import draw_fit
from gramian_exercises.typesetting import combination, products, row, squares, table
from gramian_reference import Array

EXACT_SOLUTION = Mistake(
    "solved Xw = y",
    "This line passes through the first two points and ignores the rest. $X$ is not square, so "
    r"there is no $X^{-1} \vec{y}$; multiplying by $X^T$ is what brings in every point.",
)
NOT_INVERTED = Mistake(
    "multiplied, not solved",
    r"This multiplies $X^T \vec{y}$ by $X^T X$. To undo $X^T X$, multiply by its *inverse*.",
)
PERFECT_FIT = Mistake(
    "predictions taken for observations",
    r"This takes $\vec{y}$ to be $X \vec{w}^*$, which holds only when the line passes through "
    r"every point. In general $\vec{y} = X \vec{w}^* + \vec{e}$, where all that is known is "
    r"$X^T \vec{e} = \vec{0}$.",
)
ONLY_THE_SUM = Mistake(
    "only the sum of the errors",
    r"This makes the errors add up to 0, but that is only half of $X^T \vec{e} = \vec{0}$. The "
    r"column of $x$ gives a second equation, $\sum x_i e_i = 0$.",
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
        why=fill(
            r"Its entries are dot products of the columns of $X$: $n = <n>$, $\sum x_i = <sum_x>$ "
            r"and $\sum x_i^2 = <squares> = <sum_xx>$. So $X^T X = <G>$.",
            n=n,
            sum_x=sum_x,
            squares=squares(x),
            sum_xx=sum_xx,
            G=G,
        ),
    )
    moment = Numeric(
        "hand_moment",
        r"Find $X^T \vec{y}$.",
        b,
        mistakes={SUMS_MULTIPLIED: [b[0], sum_x * b[0]], ONES_LAST: b[::-1]},
        why=fill(
            r"Its entries are $\sum y_i = <b0>$ and $\sum x_i y_i = <products> = <b1>$.",
            b0=b[0],
            products=products(x, y),
            b1=b[1],
        ),
    )
    solution = Numeric(
        "hand_w",
        r"Solve the normal equations for $\vec{w}^* = (w_0^*, w_1^*)$.",
        lambda hand_gram, hand_moment: np.linalg.solve(hand_gram, hand_moment),
        mistakes={
            common.REVERSED: w[::-1],
            NO_INVERSE: b,
            NO_DETERMINANT: adjugate @ b,
            NOT_INVERTED: G @ b,
            EXACT_SOLUTION: np.linalg.solve(X[:2], y[:2]),
        },
        sketch=Sketch(x, y, lambda t, w: w[0] + w[1] * t),
        why=fill(
            r"The equations are $X^T X \vec{w}^* = X^T \vec{y}$, and the determinant of $X^T X$ is "
            "$<determinant>$. So\n\n"
            r"$$\vec{w}^* = \frac{1}{<determinant>} <adjugate> <b> = <w>$$"
            "\n\nAs a check, the errors $<e>$ are orthogonal to both columns of $X$.",
            determinant=determinant,
            adjugate=adjugate,
            b=b,
            w=w,
            e=row(ref.error_vector(X, y, w)),
        ),
        points=2,
    )
    text = (
        "Fit $h(x) = w_0 + w_1 x$ to these points by least squares.\n\n"
        f"{table({'$x$': x, '$y$': y})}"
    )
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
        r"Find $X^T \vec{y}$.",
        b,
        why=fill(
            r"The normal equations give it without $\vec{y}$: $X^T \vec{y} = X^T X \vec{w}^* = <G> "
            "<w> = <b>$.",
            G=G,
            w=w,
            b=b,
        ),
    )
    observations = Numeric(
        "backwards_y",
        fill(
            "You now learn that $y_<known> = <y_known>$. Find $y_<first_lost>$ and "
            "$y_<second_lost>$, in that order.",
            known=known + 1,
            y_known=y[known],
            first_lost=lost[0] + 1,
            second_lost=lost[1] + 1,
        ),
        y[lost],
        mistakes={
            PERFECT_FIT: p[lost],
            ONLY_THE_SUM: p[lost] - e[known] / 2,
            ERRORS_SUBTRACTED: (p - e)[lost],
        },
        why=fill(
            r"The predictions are $\vec{p} = X \vec{w}^* = <p>$, so $e_<known> = y_<known> - "
            "p_<known> = <e_known>$. The errors are orthogonal to both columns of $X$: "
            r"$e_1 + e_2 + e_3 = 0$ and $<unknown_terms> = 0$. That leaves only $\vec{e} = <e>$, "
            r"and so $\vec{y} = \vec{p} + \vec{e} = <y>$.",
            p=row(p),
            known=known + 1,
            e_known=e[known],
            unknown_terms=combination(x, names),
            e=row(e),
            y=row(y),
        ),
        points=2,
    )
    text = fill(
        "Least squares was used on three points, with\n\n$$X = <X>$$\n\nThe best parameter vector "
        r"is $\vec{w}^* = <w>$, but the observation vector $\vec{y}$ has been lost.",
        X=X,
        w=row(w),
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
    names, (plain, weighted) = [fill("e_<i>", i=k + 1) for k in lost], X[kept].T @ e[kept]
    errors = Numeric(
        "missing_errors",
        fill("Find $<first>$ and $<second>$, in that order.", first=names[0], second=names[1]),
        e[lost],
        mistakes={ONLY_THE_SUM: [-plain / 2] * 2},
        why=fill(
            r"At the best line $X^T \vec{e} = \vec{0}$, which is one equation for each column of "
            "$X$. The known errors add up to $<plain>$, and their products with $x$ to "
            "$<known_terms> = <weighted>$. So\n\n$$<first> + <second> = <minus_plain>, "
            r"\quad <unknown_terms> = <minus_weighted>$$"
            "\n\nand the solution is $<first> = <e_i>$, $<second> = <e_j>$.",
            plain=plain,
            known_terms=products(x[kept], e[kept]),
            weighted=weighted,
            first=names[0],
            second=names[1],
            minus_plain=-plain,
            unknown_terms=combination(x[lost], names),
            minus_weighted=-weighted,
            e_i=e[i],
            e_j=e[j],
        ),
        points=2,
    )
    entries = Numeric(
        "missing_values",
        fill("Find $y_<i>$ and $y_<j>$, in that order.", i=i + 1, j=j + 1),
        lambda missing_errors: p[lost] + missing_errors,
        mistakes={PERFECT_FIT: p[lost], ERRORS_SUBTRACTED: (p - e)[lost]},
        why=fill(
            "Each is its prediction plus its error: $<p> + <e> = <y>$.",
            p=row(p[lost]),
            e=row(e[lost]),
            y=row(y[lost]),
        ),
    )

    def smudged(values: Array) -> list[Any]:
        return ["?" if k in lost else value for k, value in enumerate(values)]

    text = (
        "The model $h(x) = w_0 + w_1 x$ was fitted to five points by least squares. The table "
        "shows each prediction $p_i$ and each error $e_i = y_i - p_i$, but four entries cannot be "
        "read.\n\n"
        + table(
            {"$i$": range(1, 6), "$x_i$": x, "$y_i$": smudged(y), "$p_i$": p, "$e_i$": smudged(e)}
        )
    )
    return Problem(text, [errors, entries])
