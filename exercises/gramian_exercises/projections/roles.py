"""Telling the weights from the projection."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Expression, Mistake, Numeric, Problem, TrueFalse, exercise, tex
from gramian_exercises.projections.rows_and_columns import ROWS_FOR_COLUMNS
from gramian_exercises.projections.spans import ERROR_GIVEN, WEIGHTS_GIVEN
from gramian_exercises.small_numbers import distinct, orthogonal_to, pick
from gramian_exercises.twins import Pool, Shown, Twins, draw_twins, stated
from gramian_exercises.typesetting import combination, row
from gramian_reference import Array

WEIGHTS_OR_PROJECTION = Mistake(
    "weights and projection confused",
    r"$\vec{w}^*$ is a recipe, with one amount for each *column* of $X$. $X \vec{w}^*$ is what the "
    r"recipe makes, with one prediction for each *row*. Only $X \vec{w}^*$ lives in the same "
    r"space as $\vec{y}$ and $\vec{e}$. Counting entries tells the two apart.",
)
TARGET_IN_SPAN = Mistake(
    "observations taken for predictions",
    r"$\vec{y} = X \vec{w}^* + \vec{e}$. Unless the fit is perfect, $\vec{y}$ sticks out of the "
    r"column space, and the part that sticks out is $\vec{e}$.",
)
PROJECTION_GIVEN = Mistake(
    "projection in place of weights",
    r"This is the projection $X \vec{w}^*$, with an entry for each observation. $\vec{w}^*$ holds "
    "the coefficients that build it from the columns of $X$, one for each column.",
)
INSIDE_PART = Mistake(
    "projection in place of error",
    "This is the part that lies *in* the column space. The orthogonal part is what remains when "
    "it is subtracted.",
)
FIRST_ENTRIES = Mistake(
    "predictions read as weights",
    r"These are entries of the projection, each one a prediction $w_0^* + w_1^* x_i$. Two of "
    "them give two equations for the weights.",
)


def statements(n: int, k: int) -> Pool:
    w, p, e, y, span = r"\vec{w}^*", r"X \vec{w}^*", r"\vec{e}", r"\vec{y}", r"\text{colsp}(X)"
    tall, short = rf"\mathbb{{R}}^{{{n}}}", rf"\mathbb{{R}}^{{{k}}}"
    return {
        "projection": Twins(
            f"${p}$ is the orthogonal projection of ${y}$ onto ${span}$.",
            f"${w}$ is the orthogonal projection of ${y}$ onto ${span}$.",
            f"The projection is a combination of the columns, so it has {n} entries: it is ${p}$. "
            f"The {k} entries of ${w}$ are the coefficients of that combination.",
            WEIGHTS_OR_PROJECTION,
        ),
        "formula": Twins(
            f"$X (X^T X)^{{-1}} X^T {y}$ is the vector in ${span}$ closest to ${y}$.",
            f"$(X^T X)^{{-1}} X^T {y}$ is the vector in ${span}$ closest to ${y}$.",
            f"$(X^T X)^{{-1}} X^T {y}$ is ${w}$, in ${short}$. It takes another $X$ in front to "
            f"get a vector in the column space, which lies in ${tall}$.",
            WEIGHTS_OR_PROJECTION,
        ),
        "size": Twins(
            f"The projection of ${y}$ onto ${span}$ has {n} entries.",
            f"The projection of ${y}$ onto ${span}$ has {k} entries.",
            f"It holds a prediction for each of the {n} rows. It is ${w}$ that has {k} entries.",
            WEIGHTS_OR_PROJECTION,
        ),
        "entry": Twins(
            f"The second entry of ${p}$ is the prediction for the second observation.",
            f"The second entry of ${w}$ is the prediction for the second observation.",
            f"That prediction is the second row of $X$ times ${w}$, the second entry of ${p}$. "
            f"The second entry of ${w}$ is the weight of the second column.",
            WEIGHTS_OR_PROJECTION,
        ),
        "error-prediction": Twins(
            f"${e}$ is orthogonal to ${p}$.",
            f"${e}$ is orthogonal to ${w}$.",
            f"${e}$ is orthogonal to all of ${span}$, which contains ${p}$. It has {n} entries and "
            f"${w}$ has {k}, so those two have no dot product.",
            WEIGHTS_OR_PROJECTION,
        ),
        "error-columns": Twins(
            f"${e}$ is orthogonal to every column of $X$.",
            f"${e}$ is orthogonal to every row of $X$.",
            f"Each entry of $X^T {e} = \\vec{{0}}$ is a column of $X$ dotted with ${e}$. A row has "
            f"{k} entries, so it cannot even be dotted with the {n} errors.",
            ROWS_FOR_COLUMNS,
        ),
        "null-space": Twins(
            f"${e}$ is in the null space of $X^T$.",
            f"${e}$ is in the null space of $X$.",
            f"The normal equations say $X^T {e} = \\vec{{0}}$. The product $X {e}$ is undefined, "
            f"since $X$ has {k} columns and ${e}$ has {n} entries.",
            ROWS_FOR_COLUMNS,
        ),
        "combination": Twins(
            f"${p}$ is a linear combination of the columns of $X$.",
            f"${p}$ is a linear combination of the rows of $X$.",
            f"${p}$ adds up the {k} columns, each times its weight. A combination of rows would "
            f"have {k} entries, not {n}.",
            ROWS_FOR_COLUMNS,
        ),
        "subspace": Twins(
            f"${span}$ is a subspace of ${tall}$.",
            f"${span}$ is a subspace of ${short}$.",
            f"Each column has {n} entries, so the span lies in ${tall}$. Its *dimension* is {k}.",
            ROWS_FOR_COLUMNS,
        ),
        "what the errors are orthogonal to": Twins(
            f"${e}$ is orthogonal to $X \\vec{{v}}$ for every $\\vec{{v}}$ in ${short}$.",
            f"${y} - X \\vec{{v}}$ is orthogonal to ${span}$ for every $\\vec{{v}}$ in ${short}$.",
            f"$(X \\vec{{v}})^T {e} = \\vec{{v}}^T X^T {e} = 0$ for any $\\vec{{v}}$. But the only "
            f"weights whose *own* error is orthogonal to the column space are ${w}$.",
        ),
        "inside": Twins(
            f"${y} - {e}$ is in ${span}$.",
            f"${y} + {e}$ is in ${span}$.",
            f"${y} - {e} = {p}$. In contrast, ${y} + {e} = {p} + 2 {e}$ sticks out twice as far "
            f"as ${y}$ does.",
            TARGET_IN_SPAN,
        ),
        "error-target": Twins(
            f"${e} \\cdot {y} = \\|{e}\\|^2$.",
            f"${e} \\cdot {y} = 0$.",
            f"${e} \\cdot {y} = {e} \\cdot ({p} + {e}) = 0 + \\|{e}\\|^2$, which is positive.",
            TARGET_IN_SPAN,
        ),
        "the right triangle": Twins(
            f"$\\|{y}\\|^2 = \\|{p}\\|^2 + \\|{e}\\|^2$.",
            f"$\\|{p}\\|^2 = \\|{y}\\|^2 + \\|{e}\\|^2$.",
            f"The right angle is between ${p}$ and ${e}$, so ${y}$ is the hypotenuse.",
        ),
    }


def draw_statements(rng: np.random.Generator) -> dict[str, Any]:
    n, k = int(rng.integers(20, 200)), int(rng.integers(3, 9))
    return {"n": n, "k": k, "shown": draw_twins(rng, statements(n, k), 5)}


@exercise(draw=draw_statements, topic="projections")
def projection_claims(n: int, k: int, shown: Shown) -> Problem:
    """The geometry of a least squares fit"""
    pool = statements(n, k)
    story = (
        rf"The design matrix $X$ is ${n} \times {k}$, with linearly independent columns. The "
        r"vector $\vec{w}^*$ minimises $\|\vec{y} - X \vec{w}\|^2$, and the error vector "
        r"$\vec{e} = \vec{y} - X \vec{w}^*$ is not zero."
    )
    prompt = "Judge each statement. One that involves an undefined product is false."
    claims, reasons = stated(pool, shown)
    return Problem(story, [TrueFalse("geometry_claims", prompt, claims, why=reasons, points=2)])


def draw_two_fits(rng: np.random.Generator) -> dict[str, Any]:
    x = np.sort(rng.choice(np.arange(1, 8), 4, replace=False))
    X = ref.design_matrix(x)
    first, second = (X @ distinct(rng, 6, 2) + orthogonal_to(rng, X) for _ in range(2))
    return {"X": X, "y": first, "z": second}


@exercise(draw=draw_two_fits, topic="projections")
def weights_or_projection(X: Array, y: Array, z: Array) -> Problem:
    """Two fits with one design matrix"""
    w, v = (ref.solve_normal_equations(X, target).round() for target in (y, z))
    p, q, x = X @ w, X @ v, X[:, 1]
    forwards = Numeric(
        "closest_in_span",
        rf"For $\vec{{y}} = {row(y)}$, the normal equations have the solution ${row(w)}$. Find the "
        r"orthogonal projection of $\vec{y}$ onto $\text{colsp}(X)$.",
        ref.projection(X, y),
        mistakes={WEIGHTS_GIVEN: w, ERROR_GIVEN: y - p, TARGET_IN_SPAN: y},
        why=r"The normal equations give the weights $\vec{w}^*$. The projection is the "
        "combination of columns that they describe:\n\n"
        rf"$$X \vec{{w}}^* = {combination(w, [tex(column) for column in X.T])} = {tex(p)}$$",
    )
    equations = [f"{combination(X[i], ['w_0^*', 'w_1^*'])} = {tex(q[i])}" for i in (0, 1)]
    backwards = Numeric(
        "weights_of_projection",
        rf"Another observation vector, ${row(z)}$, has the orthogonal projection ${row(q)}$ onto "
        r"$\text{colsp}(X)$. Find the optimal parameter vector $\vec{w}^*$ for it.",
        v,
        mistakes={PROJECTION_GIVEN: q, FIRST_ENTRIES: q[:2]},
        why=r"The projection equals $X \vec{w}^*$ exactly, so there is nothing left to fit, and "
        f"any two rows settle the weights. From ${equations[0]}$ and ${equations[1]}$, "
        rf"$\vec{{w}}^* = {row(v)}$.",
    )
    story = (
        f"The model $h(x) = w_0 + w_1 x$ is fitted by least squares at $x = {row(x)[1:-1]}$, so "
        f"its design matrix is\n\n$$X = {tex(X)}$$"
    )
    return Problem(story, [forwards, backwards])


SIZES = [(6, 2), (8, 3)]
ASKED_FOR = {
    "weights": "the coefficients of the combination of the columns of ${X}$ closest to {y}",
    "projection": "the combination of the columns of ${X}$ that is closest to {y}",
    "error": "the part of {y} that is orthogonal to every column of ${X}$",
}


def draw_formula(rng: np.random.Generator) -> dict[str, Any]:
    samples = [[rng.normal(size=(n, k)).round(2), rng.normal(size=n).round(2)] for n, k in SIZES]
    letters = [pick(rng, "ABMXZ"), pick(rng, "buvyz")]
    return {"asked": pick(rng, ASKED_FOR), "letters": letters, "samples": samples}


@exercise(draw=draw_formula, topic="projections")
def projection_formula(asked: str, letters: list[str], samples: list[list[Array]]) -> Problem:
    """From words to a formula"""
    X, y = letters
    w = f"inv({X}.T @ {X}) @ {X}.T @ {y}"
    formulas = {"weights": w, "projection": f"{X} @ {w}", "error": f"{y} - {X} @ {w}"}
    mistakes = {
        "weights": {PROJECTION_GIVEN: formulas["projection"]},
        "projection": {WEIGHTS_GIVEN: w, ERROR_GIVEN: formulas["error"]},
        "error": {INSIDE_PART: formulas["projection"]},
    }
    vector = rf"\vec{{{y}}}"
    part = Expression(
        "projection_expression",
        f"Write an expression for {ASKED_FOR[asked].format(X=X, y=f'${vector}$')}.",
        formulas[asked],
        [dict(zip(letters, sample, strict=True)) for sample in samples],
        mistakes=mistakes[asked],
        why=rf"The normal equations give the coefficients $\vec{{w}}^* = ({X}^T {X})^{{-1}} {X}^T "
        rf"{vector}$, one for each column. The closest combination is ${X} \vec{{w}}^*$, and the "
        rf"remainder ${vector} - {X} \vec{{w}}^*$ is orthogonal to every column. So the answer is "
        f"`{formulas[asked]}`.",
    )
    story = (
        f"The matrix ${X}$ has more rows than columns, and its columns are linearly independent. "
        f"The vector ${vector}$ has an entry for each row."
    )
    return Problem(story, [part])
