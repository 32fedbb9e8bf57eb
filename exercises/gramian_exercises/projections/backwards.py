"""Building data that has a given projection."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Condition, Mistake, Problem, Property, exercise, tex
from gramian_exercises.projections.matrix import draw_columns, over_its_denominator
from gramian_exercises.small_numbers import distinct, orthogonal_to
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
        why="Any two independent vectors of the plane that $P$ projects onto will do. Each column "
        "of $P$ is the projection of a standard basis vector, so it lies in that plane: take "
        f"columns {pair[0] + 1} and {pair[1] + 1} of $P$, without the fraction in front. Another "
        f"answer is ${tex(X)}$.",
    )
    story = (
        rf"This matrix projects $\mathbb{{R}}^3$ orthogonally onto a plane:"
        f"\n\n$$P = {over_its_denominator(X)}$$"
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
        r"Find a vector $\vec{y}$ whose orthogonal projection onto $\text{colsp}(X)$ is "
        rf"$\vec{{p}}$, and for which $\|\vec{{y}} - \vec{{p}}\|^2 = {tex(squares)}$.",
        p + e,
        [
            Condition(r"Its projection is $\vec{p}$.", lambda y: ref.projection(X, y), p),
            Condition(
                rf"$\|\vec{{y}} - \vec{{p}}\|^2 = {tex(squares)}$.",
                lambda y: ref.norm(y - p) ** 2,
                squares,
            ),
        ],
        mistakes={NO_ERROR: p, SLANTED_ERROR: p + ref.norm(e) * np.array([1, -1, 0, 0]) / 2**0.5},
        why=r"Write $\vec{y} = \vec{p} + \vec{e}$. Its projection is $\vec{p}$ exactly when "
        r"$X^T \vec{e} = \vec{0}$, which is two equations in four unknowns. Take any solution "
        rf"other than zero and scale it to squared length {tex(squares)}. One that fits is "
        rf"$\vec{{e}} = {row(e)}$, which gives $\vec{{y}} = {row(p + e)}$.",
        points=2,
    )
    story = rf"Let $X = {tex(X)}$. The vector $\vec{{p}} = {tex(p)}$ is in its column space."
    return Problem(story, [part])
