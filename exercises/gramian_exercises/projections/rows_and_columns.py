"""What is orthogonal to the rows, and what to the columns, when counting entries cannot tell."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Choice, Mistake, Problem, exercise, fill, nonzero, require
from gramian_exercises.typesetting import row
from gramian_reference import Array

ROWS_FOR_COLUMNS = Mistake(
    "rows in place of columns",
    r"Predictions are combinations of the *columns* of $X$, so the shortest error is orthogonal "
    r"to the columns: $X^T \vec{e} = \vec{0}$. A column, like $\vec{e}$, has an entry for each "
    r"observation. A row, like $\vec{w}$, has an entry for each parameter.",
)
COLUMNS_FOR_ROWS = Mistake(
    "columns in place of rows",
    "This vector is orthogonal to the columns, as an error vector is. Each prediction is a *row* "
    "dotted with the weights, so a change of weights goes unnoticed when it is orthogonal to "
    "every row.",
)
FIRST_COLUMN_ONLY = Mistake(
    "only the ones checked",
    "These entries add up to 0, so the vector is orthogonal to the column of ones. It is not "
    "orthogonal to the other columns.",
)
FIRST_ROW_ONLY = Mistake(
    "only the first row checked",
    "This vector is orthogonal to the first row of $X$, but not to the other rows.",
)


def draw_square(rng: np.random.Generator) -> dict[str, Any]:
    x = rng.choice(np.arange(-2, 5), 3, replace=False)
    a, b = nonzero(rng, 3, 2)
    X = np.column_stack([np.ones(3, int), x, a + b * x])
    vectors = {
        "columns": np.cross(X[:, 0], x),
        "rows": np.array([a, b, -1]),
        "ones": np.cross(X[:, 0], rng.choice(5, 3, replace=False)),
        "first row": np.cross(X[0], nonzero(rng, 2, 3)),
    }
    for name, v in vectors.items():
        require(v.any(), "a vector is zero")
        require((X.T @ v).any() or name == "columns", "two vectors are orthogonal to the columns")
        require((X @ v).any() or name == "rows", "two vectors are orthogonal to the rows")
        vectors[name] = v // np.gcd.reduce(v) * rng.choice([-1, 1])
    require(ref.rank([vectors["ones"], vectors["first row"]]) == 2, "two vectors are parallel")
    return {"X": X, "vectors": vectors}


@exercise(draw=draw_square, topic="projections")
def rows_or_columns(X: Array, vectors: dict[str, Array]) -> Problem:
    """A square design matrix"""
    shown = {name: fill("$<v>$", v=row(v)) for name, v in vectors.items()}

    def products(matrix: Array, symbol: str) -> str:
        return "\n".join(
            fill(
                r"- For $\vec{v} = <v>$, $<symbol> \vec{v} = <product>$.",
                v=row(v),
                symbol=symbol,
                product=row(matrix @ v),
            )
            for v in vectors.values()
        )

    error = Choice(
        "possible_error",
        r"Which of these could be the error vector $\vec{y} - X \vec{w}^*$, for some $\vec{y}$?",
        shown["columns"],
        mistakes={ROWS_FOR_COLUMNS: shown["rows"], FIRST_COLUMN_ONLY: shown["ones"]},
        others=[shown["first row"]],
        why=fill(
            "A least squares error is orthogonal to every column of $X$, and any such vector is "
            r"the error for some $\vec{y}$. The entries of $X^T \vec{v}$ are the dot products of "
            r"$\vec{v}$ with the columns, and only <vector> makes them all zero."
            "\n\n<products>",
            vector=shown["columns"],
            products=products(X.T, "X^T"),
        ),
    )
    change = Choice(
        "harmless_change",
        r"Which of these can be added to $\vec{w}^*$ without changing any of the predictions?",
        shown["rows"],
        mistakes={COLUMNS_FOR_ROWS: shown["columns"], FIRST_ROW_ONLY: shown["first row"]},
        others=[shown["ones"]],
        why=fill(
            r"$X (\vec{w}^* + \vec{v}) = X \vec{w}^* + X \vec{v}$, so we need "
            r"$X \vec{v} = \vec{0}$. Its entries are the dot products of $\vec{v}$ with the rows, "
            "and only <vector> makes them all zero.\n\n<products>",
            vector=shown["rows"],
            products=products(X, "X"),
        ),
    )
    story = fill(
        "A model with an intercept and two features is fitted to three observations. Its design "
        "matrix has rank 2:\n\n$$X = <X>$$\n\nLet "
        r"$\vec{w}^*$ be any minimiser of $\|\vec{y} - X \vec{w}\|^2$.",
        X=X,
    )
    return Problem(story, [error, change])
