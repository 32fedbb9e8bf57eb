"""Orthonormal bases: making one by Gram-Schmidt, and using it."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    ClaimPair,
    Condition,
    Function,
    Mistake,
    Numeric,
    Problem,
    Property,
    SelectAll,
    claims_from,
    draw_claims,
    exercise,
    fill,
    nonzero,
    pick,
    require,
    tex,
)
from gramian_exercises.typesetting import combination, row
from gramian_reference import Array

NOT_NORMALISED = Mistake(
    "not normalised",
    "The columns are orthogonal, but not all of length 1. Divide each by its length.",
    credit=0.5,
)
ONLY_NORMALISED = Mistake(
    "only normalised",
    "The columns have length 1 but are not orthogonal. Before scaling a column, subtract its "
    "projection onto each earlier one.",
)
UNIT_FORMULA = Mistake(
    "unit-vector formula on a longer vector",
    r"$(\vec{b} \cdot \vec{a}) \vec{a}$ is the projection when $\vec{a}$ has length 1. Otherwise, "
    r"divide by $\vec{a} \cdot \vec{a}$.",
)
PROJECTION_KEPT = Mistake(
    "projection kept",
    r"This is the part of $\vec{b}$ *along* $\vec{a}$. Gram-Schmidt subtracts it from $\vec{b}$.",
)
PREVIOUS_ONLY = Mistake(
    "only the previous column removed",
    "Each column is made orthogonal to the one just before it. It has to be made orthogonal to "
    "*all* the earlier ones.",
)
TALL_AS_SQUARE = Mistake(
    "tall Q taken for an orthogonal matrix",
    "Orthonormal columns give $Q^T Q = I$. Only for a square $Q$ does $Q Q^T = I$ follow. For a "
    "tall one, $Q Q^T$ is the projection onto the column space.",
)

# Each has a whole-number length, so that normalising needs no square roots.
WHOLE_LENGTH = [(1, 1, 1, 1), (0, 1, 2, 2), (1, 2, 2, 4), (0, 2, 3, 6)]


def draw_pair(rng: np.random.Generator) -> dict[str, Any]:
    a = rng.permutation(pick(rng, WHOLE_LENGTH)) * rng.choice([-1, 1], 4)
    p, q, r, s = a
    turned = np.array(pick(rng, [(-q, p, -s, r), (-r, s, p, -q), (-s, -r, q, p)]))
    return {"a": a, "b": nonzero(rng, 3) * a + nonzero(rng, 2) * turned}


@exercise(draw=draw_pair, topic="projections")
def gram_schmidt_by_hand(a: Array, b: Array) -> Problem:
    """An orthonormal basis"""
    X, along = np.column_stack([a, b]), ref.projection(a, b).round()
    rest, (Q, R) = b - along, ref.gram_schmidt(X)
    difference = combination([1, -ref.dot(a, b) / ref.dot(a, a)], [r"\vec{b}", r"\vec{a}"])
    remainder = Numeric(
        "orthogonal_remainder",
        r"Gram-Schmidt keeps the part of $\vec{b}$ that is orthogonal to $\vec{a}$. Find that "
        "part, before any scaling.",
        rest,
        mistakes={UNIT_FORMULA: b - (a @ b) * a, PROJECTION_KEPT: along},
        why=fill(
            r"Subtract the projection onto $\vec{a}$. Since $\vec{b} \cdot \vec{a} = <ab>$ and "
            r"$\vec{a} \cdot \vec{a} = <aa>$, what remains is $<difference> = <rest>$.",
            ab=a @ b,
            aa=a @ a,
            difference=difference,
            rest=row(rest),
        ),
    )
    basis = Property(
        "orthonormal_basis",
        r"Find a $4 \times 2$ matrix $Q$ whose columns are an orthonormal basis of the span of "
        r"$\vec{a}$ and $\vec{b}$.",
        Q,
        [
            Condition("Each column has length 1.", lambda A: np.linalg.norm(A, axis=0), [1, 1]),
            Condition(
                "The columns are orthogonal.",
                lambda A: A[:, 0] @ A[:, 1] / np.linalg.norm(A, axis=0).prod(),
                0,
            ),
            Condition(
                r"The columns span the same plane as $\vec{a}$ and $\vec{b}$.",
                ref.projection_matrix,
                ref.projection_matrix(X),
            ),
        ],
        mistakes={
            NOT_NORMALISED: np.column_stack([a, rest]),
            ONLY_NORMALISED: X / np.linalg.norm(X, axis=0),
        },
        why=fill(
            r"$\vec{a}$ and $<rest>$ are orthogonal and span the plane. Dividing them by their "
            "lengths, $<length_a>$ and $<length_b>$, gives the columns of\n\n$$Q "
            r"\approx <Q>$$"
            "\n\nAny other orthonormal basis of the plane is also right.",
            rest=row(rest),
            length_a=R[0, 0],
            length_b=R[1, 1],
            Q=tex(Q, 4),
        ),
    )
    return Problem(fill(r"Let $\vec{a} = <a>$ and $\vec{b} = <b>$.", a=a, b=b), [remainder, basis])


FACTORS = {
    "identity": ClaimPair(
        "$Q^T Q = I$.",
        "$Q Q^T = I$.",
        r"$Q^T Q$ holds the dot products of the orthonormal columns. $Q Q^T$ is $<n> \times <n>$ "
        "with rank <k>, so it is not $I$.",
        TALL_AS_SQUARE,
    ),
    "unit": ClaimPair(
        "Every column of $Q$ has length 1.",
        "Every row of $Q$ has length 1.",
        "The columns are normalised, so the squares of all entries add up to <k>. That is too "
        "little for <n> rows of length 1.",
        TALL_AS_SQUARE,
    ),
    "projecting with Q": ClaimPair(
        r"$Q Q^T \vec{y}$ is the projection of $\vec{y}$ onto $\text{colsp}(X)$.",
        r"$Q^T \vec{y}$ is the projection of $\vec{y}$ onto $\text{colsp}(X)$.",
        r"$Q^T \vec{y}$ holds <k> coefficients. Multiplying by $Q$ makes the projection.",
    ),
    "the weights from R": ClaimPair(
        r"$R \vec{w}^* = Q^T \vec{y}$.",
        r"$\vec{w}^* = Q^T \vec{y}$.",
        r"The normal equations become $R^T R \vec{w}^* = R^T Q^T \vec{y}$, and $R^T$ cancels. "
        r"$Q^T \vec{y}$ alone holds the weights for the columns of $Q$, not for those of $X$.",
    ),
    "the Gram matrix from R": ClaimPair(
        "$X^T X = R^T R$.", "$X^T X = Q^T Q$.", "$X^T X = R^T Q^T Q R$, and $Q^T Q = I$."
    ),
    "the form of R": ClaimPair(
        "$R$ is upper triangular.",
        "$R$ is diagonal.",
        "Each column of $X$ is built from the columns of $Q$ up to its own. $R$ is diagonal only "
        "if the columns of $X$ were orthogonal to begin with.",
    ),
    "the columns of Q": ClaimPair(
        "The first column of $Q$ is a multiple of the first column of $X$.",
        "The last column of $Q$ is a multiple of the last column of $X$.",
        "The first column is only scaled. Later ones first lose their projections onto the earlier "
        "ones.",
    ),
}


def draw_factors(rng: np.random.Generator) -> dict[str, Any]:
    n, k = int(rng.integers(10, 60)), int(rng.integers(3, 8))
    return {"n": n, "k": k, "shown": draw_claims(rng, FACTORS, 5)}


@exercise(draw=draw_factors, topic="projections")
def qr_claims(n: int, k: int, shown: dict[str, bool]) -> Problem:
    """The QR decomposition"""
    story = fill(
        r"Gram-Schmidt on the linearly independent columns of a $<n> \times <k>$ matrix $X$, from "
        r"left to right, gives $X = QR$, where $Q$ is $<n> \times <k>$. The vector $\vec{w}^*$ "
        r"minimises $\|\vec{y} - X \vec{w}\|^2$.",
        n=n,
        k=k,
    )
    claims = claims_from(FACTORS, shown, n=n, k=k)
    prompt = r"Which of these hold for every such $X$ and $\vec{y}$?"
    return Problem(story, [SelectAll("qr_truths", prompt, claims, points=2)])


def draw_matrices(rng: np.random.Generator) -> dict[str, Any]:
    matrices = [rng.uniform(-3, 6, (k + rng.integers(2, 5), k)).round(1) for k in (2, 3, 4)]
    require(all(np.linalg.cond(X) < 100 for X in matrices), "a matrix is ill-conditioned")
    signs = {np.sign(entry) for X in matrices for entry in np.linalg.qr(X)[1].diagonal()}
    require(len(signs) > 1, "numpy's own Q would pass, as it is or negated")
    # Negating X negates Q, so no rule that takes the signs from Q alone can pass.
    return {"matrices": [*matrices, -matrices[1]]}


def by_subtracting(X: Array) -> Array:
    Q = np.zeros(X.shape)
    for j in range(X.shape[1]):
        rest = X[:, j] - Q[:, :j] @ (Q[:, :j].T @ X[:, j])
        Q[:, j] = rest / np.linalg.norm(rest)
    return Q


def without_normalising(X: Array) -> Array:
    Q = np.array(X, dtype=float)
    for j in range(X.shape[1]):
        for i in range(j):
            Q[:, j] -= (Q[:, j] @ Q[:, i]) / (Q[:, i] @ Q[:, i]) * Q[:, i]
    return Q


def against_the_previous(X: Array) -> Array:
    Q = np.zeros(X.shape)
    for j in range(X.shape[1]):
        rest = X[:, j] - (X[:, j] @ Q[:, j - 1]) * Q[:, j - 1]
        Q[:, j] = rest / np.linalg.norm(rest)
    return Q


@exercise(draw=draw_matrices, topic="code")
def gram_schmidt_function(matrices: list[Array]) -> Problem:
    """Gram-Schmidt in code"""
    part = Function(
        "orthonormalise",
        "Write `orthonormalise(X)`, which returns the matrix $Q$ that Gram-Schmidt makes from the "
        "columns of $X$, taken from left to right. Scale only by positive numbers: "
        "`np.linalg.qr` may give other signs.",
        lambda X: ref.gram_schmidt(X)[0],
        example=[np.array([[3.0, 3], [4, 4], [0, 2]])],
        inputs=[[X] for X in matrices],
        solutions=[by_subtracting],
        mistakes={
            NOT_NORMALISED: without_normalising,
            ONLY_NORMALISED: lambda X: X / np.linalg.norm(X, axis=0),
            PREVIOUS_ONLY: against_the_previous,
        },
        why=r"If the finished columns make up $Q$, then $Q Q^T \vec{x}$ is the projection of the "
        r"next column $\vec{x}$ onto their span. Subtract it, and divide the rest by its length.",
        points=2,
    )
    story = "`X` is a numpy array of floats, with any number of linearly independent columns."
    return Problem(story, [part])
