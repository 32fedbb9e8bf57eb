"""Telling the weights from the projection."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    ClaimPair,
    Expression,
    Mistake,
    Numeric,
    Problem,
    TrueFalse,
    claims_from,
    distinct,
    draw_claims,
    exercise,
    fill,
    pick,
    tex,
)
from gramian_exercises.projections.rows_and_columns import ROWS_FOR_COLUMNS
from gramian_exercises.projections.spans import ERROR_GIVEN, WEIGHTS_GIVEN
from gramian_exercises.small_numbers import orthogonal_to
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


STATEMENTS = {
    "projection": ClaimPair(
        r"$X \vec{w}^*$ is the orthogonal projection of $\vec{y}$ onto $\text{colsp}(X)$.",
        r"$\vec{w}^*$ is the orthogonal projection of $\vec{y}$ onto $\text{colsp}(X)$.",
        "The projection is a combination of the columns, so it has <n> entries: it is "
        r"$X \vec{w}^*$. The <k> entries of $\vec{w}^*$ are the coefficients of that combination.",
        WEIGHTS_OR_PROJECTION,
    ),
    "formula": ClaimPair(
        r"$X (X^T X)^{-1} X^T \vec{y}$ is the vector in $\text{colsp}(X)$ closest to $\vec{y}$.",
        r"$(X^T X)^{-1} X^T \vec{y}$ is the vector in $\text{colsp}(X)$ closest to $\vec{y}$.",
        r"$(X^T X)^{-1} X^T \vec{y}$ is $\vec{w}^*$, in $\mathbb{R}^{<k>}$. It takes another $X$ "
        r"in front to get a vector in the column space, which lies in $\mathbb{R}^{<n>}$.",
        WEIGHTS_OR_PROJECTION,
    ),
    "size": ClaimPair(
        r"The projection of $\vec{y}$ onto $\text{colsp}(X)$ has <n> entries.",
        r"The projection of $\vec{y}$ onto $\text{colsp}(X)$ has <k> entries.",
        r"It holds a prediction for each of the <n> rows. It is $\vec{w}^*$ that has <k> entries.",
        WEIGHTS_OR_PROJECTION,
    ),
    "entry": ClaimPair(
        r"The second entry of $X \vec{w}^*$ is the prediction for the second observation.",
        r"The second entry of $\vec{w}^*$ is the prediction for the second observation.",
        r"That prediction is the second row of $X$ times $\vec{w}^*$, the second entry of "
        r"$X \vec{w}^*$. The second entry of $\vec{w}^*$ is the weight of the second column.",
        WEIGHTS_OR_PROJECTION,
    ),
    "error-prediction": ClaimPair(
        r"$\vec{e}$ is orthogonal to $X \vec{w}^*$.",
        r"$\vec{e}$ is orthogonal to $\vec{w}^*$.",
        r"$\vec{e}$ is orthogonal to all of $\text{colsp}(X)$, which contains $X \vec{w}^*$. It "
        r"has <n> entries and $\vec{w}^*$ has <k>, so those two have no dot product.",
        WEIGHTS_OR_PROJECTION,
    ),
    "error-columns": ClaimPair(
        r"$\vec{e}$ is orthogonal to every column of $X$.",
        r"$\vec{e}$ is orthogonal to every row of $X$.",
        r"Each entry of $X^T \vec{e} = \vec{0}$ is a column of $X$ dotted with $\vec{e}$. A row "
        "has <k> entries, so it cannot even be dotted with the <n> errors.",
        ROWS_FOR_COLUMNS,
    ),
    "null-space": ClaimPair(
        r"$\vec{e}$ is in the null space of $X^T$.",
        r"$\vec{e}$ is in the null space of $X$.",
        r"The normal equations say $X^T \vec{e} = \vec{0}$. The product $X \vec{e}$ is undefined, "
        r"since $X$ has <k> columns and $\vec{e}$ has <n> entries.",
        ROWS_FOR_COLUMNS,
    ),
    "combination": ClaimPair(
        r"$X \vec{w}^*$ is a linear combination of the columns of $X$.",
        r"$X \vec{w}^*$ is a linear combination of the rows of $X$.",
        r"$X \vec{w}^*$ adds up the <k> columns, each times its weight. A combination of rows "
        "would have <k> entries, not <n>.",
        ROWS_FOR_COLUMNS,
    ),
    "subspace": ClaimPair(
        r"$\text{colsp}(X)$ is a subspace of $\mathbb{R}^{<n>}$.",
        r"$\text{colsp}(X)$ is a subspace of $\mathbb{R}^{<k>}$.",
        r"Each column has <n> entries, so the span lies in $\mathbb{R}^{<n>}$. Its *dimension* is "
        "<k>.",
        ROWS_FOR_COLUMNS,
    ),
    "what the errors are orthogonal to": ClaimPair(
        r"$\vec{e}$ is orthogonal to $X \vec{v}$ for every $\vec{v}$ in $\mathbb{R}^{<k>}$.",
        r"$\vec{y} - X \vec{v}$ is orthogonal to $\text{colsp}(X)$ for every $\vec{v}$ in "
        r"$\mathbb{R}^{<k>}$.",
        r"$(X \vec{v})^T \vec{e} = \vec{v}^T X^T \vec{e} = 0$ for any $\vec{v}$. But the only "
        r"weights whose *own* error is orthogonal to the column space are $\vec{w}^*$.",
    ),
    "inside": ClaimPair(
        r"$\vec{y} - \vec{e}$ is in $\text{colsp}(X)$.",
        r"$\vec{y} + \vec{e}$ is in $\text{colsp}(X)$.",
        r"$\vec{y} - \vec{e} = X \vec{w}^*$. In contrast, $\vec{y} + \vec{e} = X \vec{w}^* + 2 "
        r"\vec{e}$ sticks out twice as far as $\vec{y}$ does.",
        TARGET_IN_SPAN,
    ),
    "error-target": ClaimPair(
        r"$\vec{e} \cdot \vec{y} = \|\vec{e}\|^2$.",
        r"$\vec{e} \cdot \vec{y} = 0$.",
        r"$\vec{e} \cdot \vec{y} = \vec{e} \cdot (X \vec{w}^* + \vec{e}) = 0 + \|\vec{e}\|^2$, "
        "which is positive.",
        TARGET_IN_SPAN,
    ),
    "the right triangle": ClaimPair(
        r"$\|\vec{y}\|^2 = \|X \vec{w}^*\|^2 + \|\vec{e}\|^2$.",
        r"$\|X \vec{w}^*\|^2 = \|\vec{y}\|^2 + \|\vec{e}\|^2$.",
        r"The right angle is between $X \vec{w}^*$ and $\vec{e}$, so $\vec{y}$ is the hypotenuse.",
    ),
}


def draw_statements(rng: np.random.Generator) -> dict[str, Any]:
    n, k = int(rng.integers(20, 200)), int(rng.integers(3, 9))
    return {"n": n, "k": k, "shown": draw_claims(rng, STATEMENTS, 5)}


@exercise(draw=draw_statements, topic="projections")
def projection_claims(n: int, k: int, shown: dict[str, bool]) -> Problem:
    """The geometry of a least squares fit"""
    story = fill(
        r"The design matrix $X$ is $<n> \times <k>$, with linearly independent columns. The vector "
        r"$\vec{w}^*$ minimises $\|\vec{y} - X \vec{w}\|^2$, and the error vector "
        r"$\vec{e} = \vec{y} - X \vec{w}^*$ is not zero.",
        n=n,
        k=k,
    )
    prompt = "Judge each statement. One that involves an undefined product is false."
    claims = claims_from(STATEMENTS, shown, n=n, k=k)
    return Problem(story, [TrueFalse("geometry_claims", prompt, claims, points=2)])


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
        fill(
            r"For $\vec{y} = <y>$, the normal equations have the solution $<w>$. Find the "
            r"orthogonal projection of $\vec{y}$ onto $\text{colsp}(X)$.",
            y=row(y),
            w=row(w),
        ),
        ref.projection(X, y),
        mistakes={WEIGHTS_GIVEN: w, ERROR_GIVEN: y - p, TARGET_IN_SPAN: y},
        why=fill(
            r"The normal equations give the weights $\vec{w}^*$. The projection is the combination "
            "of columns that they describe:\n\n$$X "
            r"\vec{w}^* = <columns> = <p>$$",
            columns=combination(w, [tex(column) for column in X.T]),
            p=p,
        ),
    )
    equations = [
        fill("<row> = <entry>", row=combination(X[i], ["w_0^*", "w_1^*"]), entry=q[i])
        for i in (0, 1)
    ]
    backwards = Numeric(
        "weights_of_projection",
        fill(
            "Another observation vector, $<z>$, has the orthogonal projection $<q>$ onto "
            r"$\text{colsp}(X)$. Find the optimal parameter vector $\vec{w}^*$ for it.",
            z=row(z),
            q=row(q),
        ),
        v,
        mistakes={PROJECTION_GIVEN: q, FIRST_ENTRIES: q[:2]},
        why=fill(
            r"The projection equals $X \vec{w}^*$ exactly, so there is nothing left to fit, and "
            r"any two rows settle the weights. From $<first>$ and $<second>$, $\vec{w}^* = <v>$.",
            first=equations[0],
            second=equations[1],
            v=row(v),
        ),
    )
    story = fill(
        "The model $h(x) = w_0 + w_1 x$ is fitted by least squares at $x = <x>$, so its design "
        "matrix is\n\n$$X = <X>$$",
        x=row(x)[1:-1],
        X=X,
    )
    return Problem(story, [forwards, backwards])


SIZES = [(6, 2), (8, 3)]
ASKED_FOR = {
    "weights": "the coefficients of the combination of the columns of $<X>$ closest to $<y>$",
    "projection": "the combination of the columns of $<X>$ that is closest to $<y>$",
    "error": "the part of $<y>$ that is orthogonal to every column of $<X>$",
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
    vector = fill(r"\vec{<y>}", y=y)
    part = Expression(
        "projection_expression",
        f"Write an expression for {fill(ASKED_FOR[asked], X=X, y=vector)}.",
        formulas[asked],
        [dict(zip(letters, sample, strict=True)) for sample in samples],
        mistakes=mistakes[asked],
        why=fill(
            r"The normal equations give the coefficients $\vec{w}^* = (<X>^T <X>)^{-1} <X>^T "
            r"<vector>$, one for each column. The closest combination is $<X> \vec{w}^*$, and the "
            r"remainder $<vector> - <X> \vec{w}^*$ is orthogonal to every column. So the answer is "
            "`<formula>`.",
            X=X,
            vector=vector,
            formula=formulas[asked],
        ),
    )
    story = fill(
        "The matrix $<X>$ has more rows than columns, and its columns are linearly independent. "
        "The vector $<vector>$ has an entry for each row.",
        X=X,
        vector=vector,
    )
    return Problem(story, [part])
