"""Rank, the four subspaces, and what the two Gram matrices reveal."""

from itertools import combinations
from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    ClaimPair,
    Dimensions,
    Mistake,
    Numeric,
    Problem,
    TrueFalse,
    claims_from,
    draw_claims,
    exercise,
    fill,
    nonzero,
    pick,
)
from gramian_exercises.typesetting import combination
from gramian_reference import Array

NULL_SPACES_SWAPPED = Mistake(
    "null spaces swapped",
    "A matrix's null space holds inputs, which have an entry for each column. So its dimension is "
    "the number of *columns* minus the rank. For the transpose, it is rows minus rank.",
    credit=0.5,
)
FULL_RANK_ASSUMED = Mistake(
    "full rank assumed",
    "The smaller of the two sizes is only the *largest possible* rank. Look for columns that are "
    "combinations of others.",
)
RANK_FROM_ROWS = Mistake(
    "rank taken from the rows",
    "The rank and the dimension of the null space add up to the number of *columns*, not rows.",
)
GRAMS_SWAPPED = Mistake(
    "rows and columns swapped",
    r"If $X$ is $n \times d$, then $X^T X$ is $d \times d$ and $X X^T$ is $n \times n$.",
)
SIZES = [(n, d) for n in range(3, 7) for d in range(3, 7) if n != d and n + d < 11]


def draw_subspaces(rng: np.random.Generator) -> dict[str, Any]:
    (n, d), r = pick(rng, SIZES), rng.integers(2, 4)
    # A triangle of zeros shows that the first r columns are independent.
    basis = np.tril(nonzero(rng, 2, (n, r)))
    rows, columns = rng.choice(np.arange(6, 16), 2, replace=False)
    return {
        "basis": basis,
        "mixes": nonzero(rng, 2, (r, d - r)) * (rng.permutation(r) < 2)[:, None],
        "rows": rows,
        "columns": columns,
        "nullity": columns - rng.integers(2, min(rows, columns)),
    }


@exercise(draw=draw_subspaces, topic="vectors and matrices")
def four_subspaces(basis: Array, mixes: Array, rows: int, columns: int, nullity: int) -> Problem:
    """Rank and the four subspaces"""
    A = np.hstack([basis, basis @ mixes.reshape(basis.shape[1], -1)])
    (n, d), r = A.shape, ref.rank(A)
    names = [fill(r"\vec{a}_<j>", j=j + 1) for j in range(d)]
    relations = [
        fill("$<name> = <combination>$", name=names[r + j], combination=combination(mix, names[:r]))
        for j, mix in enumerate(mixes.T)
    ]
    rest = f" The rest add nothing: {', '.join(relations)}." if relations else ""
    slips = {NULL_SPACES_SWAPPED: [r, r, n - r, d - r]}
    if r < (full := min(n, d)):
        slips[FULL_RANK_ASSUMED] = [full, full, d - full, n - full]
    of_matrix = Numeric(
        "subspace_dimensions",
        fill("Find the four dimensions for\n\n$$A = <A>$$", A=A),
        [r, r, d - r, n - r],
        mistakes=slips,
        why=fill(
            "The first <r> columns are independent, since each has its first non-zero entry in a "
            "different row.<rest> So the rank is <r>, which is the dimension of both the column "
            "space and the row space. The null space of $A$ has dimension $<d> - <r> = <nullity>$, "
            "and that of $A^T$ has $<n> - <r> = <left_nullity>$.",
            r=r,
            rest=rest,
            d=d,
            nullity=d - r,
            n=n,
            left_nullity=n - r,
        ),
    )
    rank, by_rows = columns - nullity, rows - nullity
    of_facts = Numeric(
        "dimensions_from_nullity",
        fill(
            "A matrix $B$ has <rows> rows and <columns> columns, and the solutions of "
            r"$B \vec{x} = \vec{0}$ form a subspace of dimension <nullity>. Find the four "
            "dimensions for $B$.",
            rows=rows,
            columns=columns,
            nullity=nullity,
        ),
        [rank, rank, nullity, rows - rank],
        mistakes={RANK_FROM_ROWS: [by_rows, by_rows, nullity, columns - by_rows]}
        if 0 <= by_rows <= columns
        else {},
        why=fill(
            "Those solutions are the null space. Its dimension and the rank add up to the number "
            "of columns, so the rank is $<columns> - <nullity> = <rank>$, for columns and rows "
            "alike. The null space of $B^T$ has dimension $<rows> - <rank> = <left_nullity>$.",
            columns=columns,
            nullity=nullity,
            rank=rank,
            rows=rows,
            left_nullity=rows - rank,
        ),
    )
    story = (
        "In each part, list the dimensions of four subspaces in this order: the matrix's column "
        "space, its row space, its null space, and the null space of its transpose."
    )
    return Problem(story, [of_matrix, of_facts])


def draw_sparse(rng: np.random.Generator) -> dict[str, Any]:
    """One non-zero entry in each row makes the columns orthogonal, and some rows too."""
    n, d = rng.choice([(n, d) for n in range(3, 7) for d in range(2, 7) if n != d])
    used = rng.choice(d, rng.integers(2, min(n - 1, d) + 1), replace=False)
    X = np.zeros((n, d), dtype=int)
    X[np.arange(n), rng.permutation(np.resize(used, n))] = nonzero(rng, 2, n)
    return {"X": X, "truths": draw_claims(rng, _gram_facts(X), 4)}


def _gram_facts(X: Array) -> dict[str, ClaimPair]:
    gram, of_rows, r = X.T @ X, X @ X.T, ref.rank(X)
    j, pairs = int(gram.diagonal().argmax()), list(combinations(range(len(X)), 2))
    square = gram[j, j]
    a, b = next(pair for pair in pairs if not of_rows[pair])
    c, e = next(pair for pair in pairs if of_rows[pair])
    rank = (
        f"$X$ has the same rank as $X^T X$, a diagonal matrix with {r} non-zero entries, so its "
        f"rank is {r}."
    )
    diagonal = f"Diagonal entry {j + 1} of $X^T X$ is that column's *squared* length, {square}."
    return {
        "columns": ClaimPair(
            "The columns of $X$ are mutually orthogonal.",
            "The columns of $X$ are orthonormal.",
            "Their dot products are the entries of $X^T X$ off the diagonal, which are all 0.",
            fallacy=Mistake(
                "orthogonal taken for orthonormal",
                "Orthonormal columns also have length 1, which would make $X^T X$ the identity.",
            ),
        ),
        "rank": ClaimPair(
            f"$X$ has rank {r}.",
            f"$X$ has rank {min(X.shape) if r < min(X.shape) else max(X.shape)}.",
            rank,
            fallacy=Mistake(
                "size taken for rank",
                "$X$ has the same rank as $X^T X$. Here that is a diagonal matrix, so count its "
                "non-zero entries.",
            ),
        ),
        "length": ClaimPair(
            fill(r"Column <j> of $X$ has length $\sqrt{<square>}$.", j=j + 1, square=square),
            fill("Column <j> of $X$ has length $<square>$.", j=j + 1, square=square),
            diagonal,
            fallacy=Mistake(
                "root not taken", "The diagonal of $X^T X$ holds the *squared* lengths."
            ),
        ),
        "rows": ClaimPair(
            f"Rows {a + 1} and {b + 1} of $X$ are orthogonal.",
            f"Rows {c + 1} and {e + 1} of $X$ are orthogonal.",
            fill(
                "Their dot product is entry $(<a>, <b>)$ of $X X^T$, which is 0.", a=a + 1, b=b + 1
            ),
            fallacy=Mistake(
                "rows taken for columns",
                "The dot product of two *rows* is an entry of $X X^T$, and this one is not 0.",
            ),
        ),
    }


@exercise(draw=draw_sparse, topic="vectors and matrices")
def gram_matrices(X: Array, truths: dict[str, bool]) -> Problem:
    """What two products say about a matrix"""
    n, d = X.shape
    shape = Dimensions(
        "shape_from_grams",
        "What are the dimensions of $X$?",
        (n, d),
        mistakes={GRAMS_SWAPPED: (d, n)},
        why=fill(
            r"$X X^T$ is $<n> \times <n>$, so $X$ has <n> rows. $X^T X$ is $<d> \times <d>$, so "
            "$X$ has <d> columns.",
            n=n,
            d=d,
        ),
    )
    claims = claims_from(_gram_facts(X), truths)
    facts = TrueFalse(
        "facts_from_grams",
        "Is each statement true or false?",
        claims,
        points=2,
    )
    story = fill(
        "All that you know about a matrix $X$ is that\n\n$$X^T X = <gram>, "
        r"\qquad X X^T = <of_rows>$$",
        gram=X.T @ X,
        of_rows=X @ X.T,
    )
    return Problem(story, [shape, facts])
