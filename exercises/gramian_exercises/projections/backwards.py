"""Building data that has a given projection."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Condition, Mistake, Problem, Property, distinct, exercise, fill
from gramian_exercises.projections.matrix import draw_columns, over_its_denominator
from gramian_exercises.small_numbers import orthogonal_to
from gramian_exercises.typesetting import row
from gramian_reference import Array

TOO_FEW_DIRECTIONS = Mistake(
    "columns span only a line",
    "The columns lie in the right plane, but they do not span it. Two independent ones are needed.",
)
NO_ERROR = Mistake(
    "error of the wrong size",
    r"This vector has the right projection, but not the right distance from it. Scale the part "
    "that is orthogonal to the columns until its length fits.",
)
SLANTED_ERROR = Mistake(
    "error not orthogonal",
    r"This vector is the right distance from $\vec{p}$, but $\vec{p}$ is not its projection. The "
    "difference has to be orthogonal to *both* columns of $X$.",
)


@exercise(draw=draw_columns, topic="projections")
def columns_from_projection(X: Array) -> Problem:
    """From a projection matrix back to columns"""
    P = ref.projection_matrix(X)
    pair = max(([0, 1], [0, 2], [1, 2]), key=lambda pair: round(np.linalg.det(P[pair][:, pair]), 9))

    def directions(A: Array) -> Array:
        return np.asarray(A / np.maximum(np.linalg.norm(A, axis=0), 1e-300))

    part = Property(
        "columns_for_projector",
        r"Find a $3 \times 2$ matrix $X$ for which $X (X^T X)^{-1} X^T = P$.",
        X,
        [
            Condition(
                "Each column is left unchanged by $P$.",
                lambda A: np.linalg.norm(P @ directions(A) - directions(A)),
                0,
            ),
            # Not by their rank, since rounding turns one direction into two.
            Condition(
                "The two columns span the whole plane.",
                lambda A: np.abs(ref.projection_matrix(directions(A)) - P).max() < 0.01,
                True,
            ),
        ],
        mistakes={TOO_FEW_DIRECTIONS: np.outer(X[:, 0], [1, 2])},
        why=fill(
            "Any two independent vectors of the plane that $P$ projects onto will do. Each column "
            "of $P$ is the projection of a standard basis vector, so it lies in that plane: take "
            "columns <i> and <j> of $P$, without the fraction in front. Another answer is $<X>$.",
            i=pair[0] + 1,
            j=pair[1] + 1,
            X=X,
        ),
    )
    story = fill(
        r"This matrix projects $\mathbb{R}^3$ orthogonally onto a plane:"
        "\n\n$$P = <P>$$",
        P=over_its_denominator(X),
    )
    return Problem(story, [part])


def draw_fit(rng: np.random.Generator) -> dict[str, Any]:
    X = ref.design_matrix(np.sort(rng.choice(np.arange(-2, 6), 4, replace=False)))
    return {"X": X, "w": distinct(rng, 6, 2), "e": orthogonal_to(rng, X)}


@exercise(draw=draw_fit, topic="projections")
def observations_from_projection(X: Array, w: Array, e: Array) -> Problem:
    """From a projection back to observations"""
    p, squares = X @ w, ref.dot(e, e)
    part = Property(
        "observations_for_projection",
        fill(
            r"Find a vector $\vec{y}$ whose orthogonal projection onto $\text{colsp}(X)$ is "
            r"$\vec{p}$, and for which $\|\vec{y} - \vec{p}\|^2 = <squares>$.",
            squares=squares,
        ),
        p + e,
        [
            Condition(r"Its projection is $\vec{p}$.", lambda y: ref.projection(X, y), p),
            Condition(
                fill(r"$\|\vec{y} - \vec{p}\|^2 = <squares>$.", squares=squares),
                lambda y: ref.norm(y - p) ** 2,
                squares,
            ),
        ],
        mistakes={NO_ERROR: p, SLANTED_ERROR: p + ref.norm(e) * np.array([1, -1, 0, 0]) / 2**0.5},
        why=fill(
            r"Write $\vec{y} = \vec{p} + \vec{e}$. Its projection is $\vec{p}$ exactly when "
            r"$X^T \vec{e} = \vec{0}$, which is two equations in four unknowns. Take any solution "
            "other than zero and scale it to squared length <squares>. One that fits is "
            r"$\vec{e} = <e>$, which gives $\vec{y} = <y>$.",
            squares=squares,
            e=row(e),
            y=row(p + e),
        ),
        points=2,
    )
    story = fill(r"Let $X = <X>$. The vector $\vec{p} = <p>$ is in its column space.", X=X, p=p)
    return Problem(story, [part])
