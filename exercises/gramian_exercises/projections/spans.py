"""Projecting onto a line and onto a plane, by hand."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, distinct, exercise, fill, nonzero, require
from gramian_exercises.mistakes import LENGTH_SQUARED
from gramian_exercises.small_numbers import orthogonal_to
from gramian_exercises.typesetting import combination, ratio, row
from gramian_reference import Array

NOT_SQUARED = Mistake(
    "divided by the length",
    r"This divides by $\|\vec{v}\|$ where $\vec{v} \cdot \vec{v} = \|\vec{v}\|^2$ belongs. A "
    r"longer $\vec{v}$ spans the same line, so its length has to cancel out of the projection.",
)
WRONG_WAY = Mistake(
    "projected the other way",
    r"This is the projection of $\vec{v}$ onto $\vec{y}$. The answer has to be a multiple of "
    r"$\vec{v}$.",
)
SCALAR_ONLY = Mistake(
    "coefficient only",
    r"This is the right coefficient. Multiply $\vec{v}$ by it to get the vector.",
    credit=0.5,
)
ERROR_GIVEN = Mistake(
    "error in place of projection",
    r"This is the error $\vec{y} - \vec{p}$, the part of $\vec{y}$ that the projection leaves out.",
)
LENGTHS_SUBTRACTED = Mistake(
    "lengths subtracted",
    r"This is $\|\vec{y}\| - \|\vec{p}\|$. Subtract the vectors first, then take the length.",
)
ONE_AT_A_TIME = Mistake(
    "projected onto each vector separately",
    "Projecting onto each vector and adding up works when the vectors are orthogonal. These are "
    "not, so what they share is counted twice. Solve the normal equations, which fit both at once.",
)
UNSOLVED = Mistake(
    "dot products as coefficients",
    r"This is $X^T \vec{y}$, which holds the coefficients when the columns are orthonormal. Here "
    r"it is only the right-hand side of $X^T X \vec{w} = X^T \vec{y}$.",
)
WEIGHTS_GIVEN = Mistake(
    "weights in place of projection",
    r"This is $\vec{w}^*$, which says how much of each column to take. The projection is the "
    r"combination itself, $X \vec{w}^*$, and has as many entries as $\vec{y}$.",
)


def draw_line(rng: np.random.Generator) -> dict[str, Any]:
    v = nonzero(rng, 3, 3)
    error = rng.integers(1, 4) * orthogonal_to(rng, v[:, None])
    return {"v": v, "y": nonzero(rng, 4, smallest=2) * v + error}


@exercise(draw=draw_line, topic="projections")
def project_onto_vector(v: Array, y: Array) -> Problem:
    """Projecting onto a vector"""
    p, along, square = ref.projection(v, y), ref.dot(y, v), ref.dot(v, v)
    projection = Numeric(
        "line_projection",
        r"Find $\vec{p}$, the orthogonal projection of $\vec{y}$ onto $\vec{v}$.",
        p,
        mistakes={
            NOT_SQUARED: along / ref.norm(v) * v,
            WRONG_WAY: ref.projection(y, v),
            SCALAR_ONLY: along / square,
            ERROR_GIVEN: y - p,
        },
        why=fill(
            r"The projection is the multiple $w \vec{v}$ whose error is orthogonal to $\vec{v}$. "
            r"From $(\vec{y} - w \vec{v}) \cdot \vec{v} = 0$,"
            "\n\n$$w = "
            r"\frac{\vec{y} \cdot \vec{v}}{\vec{v} \cdot \vec{v}} = \frac{<along>}{<square>} = "
            r"<weight>, \qquad \vec{p} = w \vec{v} = <p>$$",
            along=along,
            square=square,
            weight=ratio(along, square),
            p=p,
        ),
    )
    distance = Numeric(
        "line_distance",
        r"How far is $\vec{y}$ from the nearest multiple of $\vec{v}$?",
        lambda line_projection: ref.norm(y - line_projection),
        mistakes={
            LENGTH_SQUARED: lambda line_projection: ref.norm(y - line_projection) ** 2,
            LENGTHS_SUBTRACTED: lambda line_projection: ref.norm(y) - ref.norm(line_projection),
        },
        why=fill(
            r"The nearest multiple is $\vec{p}$, and $\vec{y} - \vec{p} = <e>$ has length "
            r"$\sqrt{<square>} \approx <distance>$.",
            e=row(y - p),
            square=ref.norm(y - p) ** 2,
            distance=ref.norm(y - p),
        ),
    )
    story = fill(r"Let $\vec{y} = <y>$ and $\vec{v} = <v>$.", y=y, v=v)
    return Problem(story, [projection, distance])


def draw_plane(rng: np.random.Generator) -> dict[str, Any]:
    X = np.column_stack([nonzero(rng, 2, 4), rng.permutation([0, *nonzero(rng, 2, 3)])])
    require(X[:, 0] @ X[:, 1], "the columns are orthogonal")
    return {"X": X, "y": X @ distinct(rng, 4, 2) + orthogonal_to(rng, X)}


@exercise(draw=draw_plane, topic="projections")
def project_onto_span(X: Array, y: Array) -> Problem:
    """Projecting onto a span"""
    w, (gram, moment) = ref.solve_normal_equations(X, y), ref.normal_equations(X, y)
    p, separate = ref.projection(X, y), moment / np.diag(gram)
    weights = Numeric(
        "plane_coefficients",
        r"Find the coefficients $(w_1, w_2)$ that bring $w_1 \vec{a} + w_2 \vec{b}$ as close as "
        r"possible to $\vec{y}$.",
        w,
        mistakes={ONE_AT_A_TIME: separate, UNSOLVED: moment},
        why=fill(
            r"Make $\vec{a}$ and $\vec{b}$ the columns of $X$. The error must be orthogonal to "
            r"both, which gives the normal equations $X^T X \vec{w} = X^T \vec{y}$:"
            "\n\n$$<gram> "
            r"\vec{w} = <moment>$$"
            "\n\nTheir solution is $<w>$.",
            gram=gram,
            moment=moment,
            w=row(w),
        ),
        points=2,
    )
    combined = combination(w.round(), [r"\vec{a}", r"\vec{b}"])
    projection = Numeric(
        "span_projection",
        r"Find the orthogonal projection of $\vec{y}$ onto the span of $\vec{a}$ and $\vec{b}$.",
        lambda plane_coefficients: ref.prediction_vector(X, plane_coefficients),
        mistakes={ONE_AT_A_TIME: X @ separate, WEIGHTS_GIVEN: w, ERROR_GIVEN: y - p},
        why=fill(
            "It is that closest combination, $<combined> = <p>$. As a check, the error $<e>$ has "
            r"dot product 0 with both $\vec{a}$ and $\vec{b}$.",
            combined=combined,
            p=row(p),
            e=row(y - p),
        ),
    )
    story = fill(
        r"Let $\vec{a} = <first>$, $\vec{b} = <second>$ and $\vec{y} = <y>$.",
        first=X[:, 0],
        second=X[:, 1],
        y=y,
    )
    return Problem(story, [weights, projection])
