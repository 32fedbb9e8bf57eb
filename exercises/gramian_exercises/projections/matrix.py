"""The matrix that projects: computing it, and what it must be like."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, SelectAll, exercise, require, tex
from gramian_exercises.small_numbers import nonzero
from gramian_exercises.twins import Pool, Shown, Twins, draw_twins, stated
from gramian_exercises.typesetting import row
from gramian_reference import Array

UNSCALED = Mistake(
    "middle factor left out",
    "This is $X X^T$, which projects when the columns of $X$ are orthonormal. These are not, so "
    "$(X^T X)^{-1}$ belongs in the middle.",
)
GIVES_WEIGHTS = Mistake(
    "leading X left out",
    r"This is $(X^T X)^{-1} X^T$, which turns $\vec{y}$ into the weights $\vec{w}^*$. Another $X$ "
    "in front turns those into the projection.",
)
CANCELLED = Mistake(
    "inverse split up",
    "$(X^T X)^{-1}$ cannot be split into $X^{-1} (X^T)^{-1}$, because $X$ is not square. So the "
    "factors do not cancel to $I$.",
)
COMPLEMENT = Mistake(
    "projects onto the errors",
    r"This uses $I - P$, which turns $\vec{y}$ into the error vector.",
)
LOSES_NOTHING = Mistake(
    "projection taken for reversible",
    "This projection flattens: every vector orthogonal to the column space goes to zero. So it "
    "shortens some vectors, cannot be undone and has determinant 0. An *orthogonal projection* is "
    "not an *orthogonal matrix*.",
)
COLUMNS_COUNTED = Mistake(
    "columns counted, not rank",
    "This uses the number of columns of $X$. They are dependent, so the space that they span has "
    "a smaller dimension: the rank.",
)
NULL_SPACE_OF_X = Mistake(
    "null space of X",
    "This is the dimension of the null space of $X$. The matrix $P$ acts on vectors with an entry "
    "for each *row* of $X$.",
)


def draw_columns(rng: np.random.Generator) -> dict[str, Any]:
    """Two small columns, independent because only the second has a zero in it."""
    X = np.column_stack([nonzero(rng, 2, 3), rng.permutation([0, nonzero(rng, 2), 1])])
    require(X[:, 0] @ X[:, 1], "orthogonal columns would make this variant easier")
    return {"X": rng.permutation(X, axis=1)}


def draw_matrix_and_vector(rng: np.random.Generator) -> dict[str, Any]:
    return draw_columns(rng) | {"y": nonzero(rng, 6, 3)}


def over_its_denominator(X: Array) -> str:
    """LaTeX for the projection matrix of integer columns, as a fraction times integers."""
    determinant = round(np.linalg.det(X.T @ X))
    whole = (determinant * ref.projection_matrix(X)).round().astype(int)
    common = np.gcd.reduce(whole, axis=None)
    return rf"\frac{{1}}{{{determinant // common}}} {tex(whole // common)}"


@exercise(draw=draw_matrix_and_vector, topic="projections")
def projection_matrix_by_hand(X: Array, y: Array) -> Problem:
    """A matrix that projects"""
    P, gram = ref.projection_matrix(X), X.T @ X
    (a, b), (_, d) = gram
    matrix = Numeric(
        "projector",
        r"Find the matrix $P$ for which $P \vec{y}$ is the orthogonal projection of $\vec{y}$ onto "
        r"$\text{colsp}(X)$, whatever $\vec{y}$ is. You can type fractions, as in "
        "`np.array([...]) / 7`.",
        P,
        mistakes={
            UNSCALED: X @ X.T,
            GIVES_WEIGHTS: np.linalg.solve(gram, X.T),
            CANCELLED: np.eye(3),
            COMPLEMENT: np.eye(3) - P,
        },
        why=r"The projection is $X \vec{w}^* = X (X^T X)^{-1} X^T \vec{y}$. Here"
        f"\n\n$$X^T X = {tex(gram)}, \\qquad (X^T X)^{{-1}} = "
        rf"\frac{{1}}{{{a * d - b * b}}} {tex([[d, -b], [-b, a]])}$$"
        f"\n\nand so\n\n$$P = X (X^T X)^{{-1}} X^T = {over_its_denominator(X)}$$",
        points=2,
    )
    applied = Numeric(
        "projector_applied",
        rf"Find $P^3 \vec{{y}}$ for $\vec{{y}} = {row(y)}$, which is in `projector_y`.",
        lambda projector: projector @ y,
        solutions=[
            lambda projector, projector_y: projector @ projector_y,
            lambda projector, projector_y: np.linalg.matrix_power(projector, 3) @ projector_y,
        ],
        mistakes={COMPLEMENT: lambda projector: y - projector @ y},
        why=r"$P \vec{y}$ is already in the column space, so projecting it again changes nothing: "
        rf"$P^3 \vec{{y}} = P \vec{{y}} \approx {row(P @ y)}$.",
    )
    return Problem(f"Let $X = {tex(X)}$.", [matrix, applied], given={"projector_y": y})


def properties(n: int, k: int, r: int) -> Pool:
    v, span = r"\vec{v}", r"\text{colsp}(X)"
    flattened = f"$P$ sends the {n - r} dimensions orthogonal to ${span}$ to zero"
    return {
        "projecting twice": Twins(
            "$P^2 = P$.", "$P^2 = I$.", "A second projection moves nothing further."
        ),
        "orthogonal": Twins(
            "$P^T P = P$.",
            "$P^T P = I$.",
            f"$P$ is symmetric, so $P^T P = P^2 = P$. That is not $I$, since {flattened}.",
            LOSES_NOTHING,
        ),
        "the transpose of P": Twins(
            "$P$ is symmetric.",
            "$P$ is invertible.",
            f"$P = Q Q^T$ for an orthonormal basis $Q$ of ${span}$, so it is symmetric. It has no "
            f"inverse, since {flattened}.",
        ),
        "determinant": Twins(
            r"$\det(P) = 0$.", r"$\det(P) = 1$.", f"{flattened}, so it is singular.", LOSES_NOTHING
        ),
        "length": Twins(
            rf"$\|P {v}\| \leq \|{v}\|$ for every ${v}$.",
            rf"$\|P {v}\| = \|{v}\|$ for every ${v}$.",
            f"$P {v}$ is a leg of a right triangle with hypotenuse ${v}$. The two are equally "
            f"long only when ${v}$ is in ${span}$.",
            LOSES_NOTHING,
        ),
        "projecting the columns": Twins(
            "$P X = X$.",
            "$X P = X$.",
            f"Each column of $X$ is its own projection, so $P X = X$. $X P$ is undefined: $X$ has "
            f"{k} columns and $P$ has {n} rows.",
        ),
        "the shape of P": Twins(
            rf"$P$ is ${n} \times {n}$.",
            rf"$P$ is ${k} \times {k}$.",
            f"It turns a vector of {n} observations into a vector of {n} predictions.",
        ),
        "what projecting leaves over": Twins(
            rf"$X^T (I - P) {v} = \vec{{0}}$ for every ${v}$.",
            rf"$X^T P {v} = \vec{{0}}$ for every ${v}$.",
            f"It is the error $(I - P) {v}$ that is orthogonal to the columns. $P {v}$ lies in "
            "their span.",
        ),
        "P after rescaling": Twins(
            "Doubling $X$ leaves $P$ as it is.",
            "Doubling $X$ multiplies $P$ by 4.",
            "$P$ depends only on the column space, and $2X$ has the same one.",
        ),
    }


def draw_properties(rng: np.random.Generator) -> dict[str, Any]:
    n, r = int(rng.integers(40, 100)), int(rng.integers(3, 18))
    k = r + int(rng.integers(1, 3))
    return {"n": n, "k": k, "r": r, "shown": draw_twins(rng, properties(n, k, r), 5)}


@exercise(draw=draw_properties, topic="projections")
def projection_matrix_properties(n: int, k: int, r: int, shown: Shown) -> Problem:
    """What a projection matrix is like"""
    pool, spaces = properties(n, k, r), ref.subspace_dimensions(n, k, r)
    claims, reasons = stated(pool, shown)
    true = SelectAll(
        "projector_claims",
        "Which of these are true? A statement that involves an undefined product is false.",
        claims,
        why=reasons,
        points=2,
    )
    nullity = Numeric(
        "projector_nullity",
        "What is the dimension of the null space of $P$?",
        spaces.left_null_space,
        mistakes={COLUMNS_COUNTED: n - k, NULL_SPACE_OF_X: spaces.null_space, LOSES_NOTHING: 0},
        why=rf"$P$ is ${n} \times {n}$, and its outputs fill $\text{{colsp}}(X)$, so its rank is "
        f"{r}. Its null space, the vectors orthogonal to every column of $X$, has dimension "
        f"${n} - {r} = {n - r}$.",
    )
    story = (
        rf"The matrix $X$ is ${n} \times {k}$ and has rank {r}. For every vector $\vec{{v}}$ of "
        r"the right size, $P \vec{v}$ is the orthogonal projection of $\vec{v}$ onto "
        r"$\text{colsp}(X)$."
    )
    return Problem(story, [true, nullity])
