"""The matrix that projects: computing it, and what it must be like."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    ClaimPair,
    Mistake,
    Numeric,
    Problem,
    SelectAll,
    claims_from,
    draw_claims,
    exercise,
    fill,
    nonzero,
    require,
)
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
    return fill(
        r"\frac{1}{<denominator>} <whole>", denominator=determinant // common, whole=whole // common
    )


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
        why=fill(
            r"The projection is $X \vec{w}^* = X (X^T X)^{-1} X^T \vec{y}$. Here"
            "\n\n$$X^T X = <gram>, "
            r"\qquad (X^T X)^{-1} = \frac{1}{<determinant>} <adjugate>$$"
            "\n\nand so\n\n$$P = X (X^T X)^{-1} X^T = <P>$$",
            gram=gram,
            determinant=a * d - b * b,
            adjugate=[[d, -b], [-b, a]],
            P=over_its_denominator(X),
        ),
        points=2,
    )
    applied = Numeric(
        "projector_applied",
        fill(r"Find $P^3 \vec{y}$ for $\vec{y} = <y>$, which is in `projector_y`.", y=row(y)),
        lambda projector: projector @ y,
        solutions=[
            lambda projector, projector_y: projector @ projector_y,
            lambda projector, projector_y: np.linalg.matrix_power(projector, 3) @ projector_y,
        ],
        mistakes={COMPLEMENT: lambda projector: y - projector @ y},
        why=fill(
            r"$P \vec{y}$ is already in the column space, so projecting it again changes nothing: "
            r"$P^3 \vec{y} = P \vec{y} \approx <p>$.",
            p=row(P @ y),
        ),
    )
    return Problem(fill("Let $X = <X>$.", X=X), [matrix, applied], given={"projector_y": y})


PROPERTIES = {
    "projecting twice": ClaimPair(
        "$P^2 = P$.", "$P^2 = I$.", "A second projection moves nothing further."
    ),
    "orthogonal": ClaimPair(
        "$P^T P = P$.",
        "$P^T P = I$.",
        "$P$ is symmetric, so $P^T P = P^2 = P$. That is not $I$, since $P$ sends the <nullity> "
        r"dimensions orthogonal to $\text{colsp}(X)$ to zero.",
        LOSES_NOTHING,
    ),
    "the transpose of P": ClaimPair(
        "$P$ is symmetric.",
        "$P$ is invertible.",
        r"$P = Q Q^T$ for an orthonormal basis $Q$ of $\text{colsp}(X)$, so it is symmetric. It "
        r"has no inverse, since $P$ sends the <nullity> dimensions orthogonal to $\text{colsp}(X)$ "
        "to zero.",
    ),
    "determinant": ClaimPair(
        r"$\det(P) = 0$.",
        r"$\det(P) = 1$.",
        r"$P$ sends the <nullity> dimensions orthogonal to $\text{colsp}(X)$ to zero, so it is "
        "singular.",
        LOSES_NOTHING,
    ),
    "length": ClaimPair(
        r"$\|P \vec{v}\| \leq \|\vec{v}\|$ for every $\vec{v}$.",
        r"$\|P \vec{v}\| = \|\vec{v}\|$ for every $\vec{v}$.",
        r"$P \vec{v}$ is a leg of a right triangle with hypotenuse $\vec{v}$. The two are equally "
        r"long only when $\vec{v}$ is in $\text{colsp}(X)$.",
        LOSES_NOTHING,
    ),
    "projecting the columns": ClaimPair(
        "$P X = X$.",
        "$X P = X$.",
        "Each column of $X$ is its own projection, so $P X = X$. $X P$ is undefined: $X$ has <k> "
        "columns and $P$ has <n> rows.",
    ),
    "the shape of P": ClaimPair(
        r"$P$ is $<n> \times <n>$.",
        r"$P$ is $<k> \times <k>$.",
        "It turns a vector of <n> observations into a vector of <n> predictions.",
    ),
    "what projecting leaves over": ClaimPair(
        r"$X^T (I - P) \vec{v} = \vec{0}$ for every $\vec{v}$.",
        r"$X^T P \vec{v} = \vec{0}$ for every $\vec{v}$.",
        r"It is the error $(I - P) \vec{v}$ that is orthogonal to the columns. $P \vec{v}$ lies in "
        "their span.",
    ),
    "P after rescaling": ClaimPair(
        "Doubling $X$ leaves $P$ as it is.",
        "Doubling $X$ multiplies $P$ by 4.",
        "$P$ depends only on the column space, and $2X$ has the same one.",
    ),
}


def draw_properties(rng: np.random.Generator) -> dict[str, Any]:
    n, r = int(rng.integers(40, 100)), int(rng.integers(3, 18))
    k = r + int(rng.integers(1, 3))
    return {"n": n, "k": k, "r": r, "shown": draw_claims(rng, PROPERTIES, 5)}


@exercise(draw=draw_properties, topic="projections")
def projection_matrix_properties(n: int, k: int, r: int, shown: dict[str, bool]) -> Problem:
    """What a projection matrix is like"""
    spaces = ref.subspace_dimensions(n, k, r)
    claims = claims_from(PROPERTIES, shown, n=n, k=k, nullity=n - r)
    true = SelectAll(
        "projector_claims",
        "Which of these are true? A statement that involves an undefined product is false.",
        claims,
        points=2,
    )
    nullity = Numeric(
        "projector_nullity",
        "What is the dimension of the null space of $P$?",
        spaces.left_null_space,
        mistakes={COLUMNS_COUNTED: n - k, NULL_SPACE_OF_X: spaces.null_space, LOSES_NOTHING: 0},
        why=fill(
            r"$P$ is $<n> \times <n>$, and its outputs fill $\text{colsp}(X)$, so its rank is <r>. "
            "Its null space, the vectors orthogonal to every column of $X$, has dimension "
            "$<n> - <r> = <lost>$.",
            n=n,
            r=r,
            lost=n - r,
        ),
    )
    story = fill(
        r"The matrix $X$ is $<n> \times <k>$ and has rank <r>. For every vector $\vec{v}$ of the "
        r"right size, $P \vec{v}$ is the orthogonal projection of $\vec{v}$ onto "
        r"$\text{colsp}(X)$.",
        n=n,
        k=k,
        r=r,
    )
    return Problem(story, [true, nullity])
