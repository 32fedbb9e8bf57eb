"""Writing down a design matrix."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, exercise, fill
from gramian_exercises.design import features
from gramian_exercises.design.features import (
    CURVED,
    FEATURES,
    HINGES,
    KNOT,
    PLAIN,
    RAW_VARIABLE,
    design,
    written,
)
from gramian_exercises.mistakes import NO_ONES, ONES_LAST, TARGET_IN_X, TRANSPOSED
from gramian_exercises.notation import model
from gramian_exercises.stories import STORIES, draw_table
from gramian_exercises.typesetting import row, table
from gramian_reference import Array

FEATURE_AS_TARGET = Mistake(
    "feature in place of the target",
    r"These are the values of the feature, which go into $X$. The vector $\vec{y}$ holds what the "
    "model is to predict.",
)
NEEDLESS_ONES = Mistake(
    "ones without an intercept",
    "A column of ones is there to multiply an intercept, and this model has none. There is "
    "exactly one column for each weight.",
)
HINGE_NOT_CUT = Mistake(
    "hinge not cut off",
    r"One column has negative entries where it should have zeros: $\max(0, t)$ is $0$ whenever "
    "$t$ is negative.",
    credit=0.5,
)


def draw_short_table(rng: np.random.Generator) -> dict[str, Any]:
    drawn = draw_table(rng, rows=5)
    del drawn["x_new"]
    return drawn | {"target_first": rng.random() < 0.5}


@exercise(draw=draw_short_table, topic="design matrix")
def design_from_table(
    story: str, who: dict[str, str], x: Array, y: Array, target_first: bool
) -> Problem:
    """From a table to a matrix and a vector"""
    told, n, X = STORIES[story], len(x), ref.design_matrix(x)
    matrix = Numeric(
        "table_X",
        "Write the design matrix $X$, with its rows in the order of the table.",
        X,
        mistakes={
            NO_ONES: x,
            ONES_LAST: X[:, ::-1],
            TRANSPOSED: X.T,
            TARGET_IN_X: np.column_stack([X, y]),
        },
        why=fill(
            r"The first prediction is $w_0 \cdot 1 + w_1 \cdot (<x0>)$, the dot product of $<X0>$ "
            r"with $\vec{w}$, so that is the first row. The other rows follow suit:"
            "\n\n$$X = <X>$$",
            x0=x[0],
            X0=row(X[0]),
            X=X,
        ),
    )
    vector = Numeric(
        "table_y",
        r"Write the observation vector $\vec{y}$.",
        y,
        mistakes={FEATURE_AS_TARGET: x},
        why=fill(
            "It holds what is to be predicted, the <target>, in the order of the rows of $X$: "
            r"$\vec{y} = <y>$.",
            target=told.y.name,
            y=row(y),
        ),
    )
    columns = [(told.x.label, x), (told.y.label, y)]
    text = fill(
        "<story>\n\n<table>\n\nThe model $h(x) = w_0 + w_1 x$ is to predict the <target> from the "
        r"<feature>. Its parameter vector is $\vec{w} = (w_0, w_1)$.",
        story=told.opening(n, who),
        table=table(dict(columns[:: -1 if target_first else 1])),
        target=told.y.name,
        feature=told.x.name,
    )
    return Problem(text, [matrix, vector], family=f"target {'first' if target_first else 'last'}")


def draw_two_models(rng: np.random.Generator) -> dict[str, Any]:
    return {
        "a": features.draw_variable(rng),
        "b": features.draw_variable(rng),
        "y": rng.integers(10, 60, 4),
        "first": features.draw_terms(rng, PLAIN, CURVED, HINGES),
        "second": features.draw_terms(rng, PLAIN, CURVED),
    }


@exercise(draw=draw_two_models, topic="design matrix")
def design_from_features(
    a: Array, b: Array, y: Array, first: list[str], second: list[str]
) -> Problem:
    """Design matrices for two models"""
    X, Z = design(first, a, b), design(second, a, b, intercept=False)
    uncut = X.copy()
    for column, term in enumerate(first, 1):
        if term in HINGES:
            uncut[:, column] = (a if FEATURES[term].raw == "a" else b) - KNOT
    with_intercept = Numeric(
        "first_model_X",
        fill("Write the design matrix of $h(a, b) = <first>$.", first=model(written(first))),
        X,
        mistakes={
            RAW_VARIABLE: design(features.untransformed(first), a, b),
            HINGE_NOT_CUT: uncut,
            NO_ONES: X[:, 1:],
            ONES_LAST: np.roll(X, -1, axis=1),
            TRANSPOSED: X.T,
            TARGET_IN_X: np.column_stack([X, y]),
        },
        why=fill(
            "A row lists what the weights multiply: $(1, <first_terms>)$. With $a = <a0>$ and "
            "$b = <b0>$ that is $<X0>$. For all four observations,\n\n$$X = <X>$$\n\nThe model "
            "bends as a function of $a$ and $b$, but it is linear in the weights, and that is all "
            r"that $X \vec{w}$ needs.",
            first_terms=", ".join(written(first)),
            a0=a[0],
            b0=b[0],
            X0=row(X[0]),
            X=X,
        ),
        points=2,
    )
    without = Numeric(
        "second_model_X",
        fill(
            "Write the design matrix of $h(a, b) = <second>$.",
            second=model(written(second), intercept=False),
        ),
        Z,
        mistakes={
            NEEDLESS_ONES: design(second, a, b),
            RAW_VARIABLE: design(features.untransformed(second), a, b, intercept=False),
            TRANSPOSED: Z.T,
        },
        why=fill(
            "There are two weights and neither stands alone, so there are two columns and no "
            "column of ones. Each row is $(<second_terms>)$:\n\n$$X = <Z>$$",
            second_terms=", ".join(written(second)),
            Z=Z,
        ),
    )
    text = (
        "The variables $a$ and $b$ are used to predict $y$.\n\n"
        f"{table({'$a$': a, '$b$': b, '$y$': y})}\n\n"
        "Keep the rows in the order of the table, and the columns in the order of the weights."
    )
    return Problem(text, [with_intercept, without])
