"""Rank, the four subspaces, and what the two Gram matrices reveal."""

from itertools import combinations
from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Dimensions, Mistake, Numeric, Problem, TrueFalse, exercise, tex
from gramian_exercises.small_numbers import nonzero, pick
from gramian_exercises.twins import Twins, draw_twins, stated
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
    names = [rf"\vec{{a}}_{j + 1}" for j in range(d)]
    relations = [
        f"${names[r + j]} = {combination(mix, names[:r])}$" for j, mix in enumerate(mixes.T)
    ]
    rest = f" The rest add nothing: {', '.join(relations)}." if relations else ""
    slips = {NULL_SPACES_SWAPPED: [r, r, n - r, d - r]}
    if r < (full := min(n, d)):
        slips[FULL_RANK_ASSUMED] = [full, full, d - full, n - full]
    of_matrix = Numeric(
        "subspace_dimensions",
        f"Find the four dimensions for\n\n$$A = {tex(A)}$$",
        [r, r, d - r, n - r],
        mistakes=slips,
        why=f"The first {r} columns are independent, since each has its first non-zero entry in a "
        f"different row.{rest} So the rank is {r}, which is the dimension of both the column space "
        f"and the row space. The null space of $A$ has dimension ${d} - {r} = {d - r}$, and that "
        f"of $A^T$ has ${n} - {r} = {n - r}$.",
    )
    rank, by_rows = columns - nullity, rows - nullity
    of_facts = Numeric(
        "dimensions_from_nullity",
        f"A matrix $B$ has {rows} rows and {columns} columns, and the solutions of "
        rf"$B \vec{{x}} = \vec{{0}}$ form a subspace of dimension {nullity}. Find the four "
        "dimensions for $B$.",
        [rank, rank, nullity, rows - rank],
        mistakes={RANK_FROM_ROWS: [by_rows, by_rows, nullity, columns - by_rows]}
        if 0 <= by_rows <= columns
        else {},
        why="Those solutions are the null space. Its dimension and the rank add up to the number "
        f"of columns, so the rank is ${columns} - {nullity} = {rank}$, for columns and rows alike. "
        f"The null space of $B^T$ has dimension ${rows} - {rank} = {rows - rank}$.",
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
    return {"X": X, "truths": draw_twins(rng, _gram_facts(X), 4)}


def _gram_facts(X: Array) -> dict[str, Twins]:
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
        "columns": Twins(
            "The columns of $X$ are mutually orthogonal.",
            "The columns of $X$ are orthonormal.",
            "Their dot products are the entries of $X^T X$ off the diagonal, which are all 0.",
            fallacy=Mistake(
                "orthogonal taken for orthonormal",
                "Orthonormal columns also have length 1, which would make $X^T X$ the identity.",
            ),
        ),
        "rank": Twins(
            f"$X$ has rank {r}.",
            f"$X$ has rank {min(X.shape) if r < min(X.shape) else max(X.shape)}.",
            rank,
            fallacy=Mistake(
                "size taken for rank",
                "$X$ has the same rank as $X^T X$. Here that is a diagonal matrix, so count its "
                "non-zero entries.",
            ),
        ),
        "length": Twins(
            rf"Column {j + 1} of $X$ has length $\sqrt{{{square}}}$.",
            f"Column {j + 1} of $X$ has length ${square}$.",
            diagonal,
            fallacy=Mistake(
                "root not taken", "The diagonal of $X^T X$ holds the *squared* lengths."
            ),
        ),
        "rows": Twins(
            f"Rows {a + 1} and {b + 1} of $X$ are orthogonal.",
            f"Rows {c + 1} and {e + 1} of $X$ are orthogonal.",
            f"Their dot product is entry $({a + 1}, {b + 1})$ of $X X^T$, which is 0.",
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
        why=rf"$X X^T$ is ${n} \times {n}$, so $X$ has {n} rows. $X^T X$ is ${d} \times {d}$, so "
        f"$X$ has {d} columns.",
    )
    claims, reasons = stated(_gram_facts(X), truths)
    facts = TrueFalse(
        "facts_from_grams",
        "Is each statement true or false?",
        claims,
        why=reasons,
        points=2,
    )
    story = (
        "All that you know about a matrix $X$ is that\n\n"
        f"$$X^T X = {tex(X.T @ X)}, \\qquad X X^T = {tex(X @ X.T)}$$"
    )
    return Problem(story, [shape, facts])
