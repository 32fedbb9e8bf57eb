"""Transposes and symmetric matrices."""

from typing import Any

import numpy as np

from gramian import (
    ClaimPair,
    Mistake,
    Problem,
    TrueFalse,
    Written,
    claims_from,
    draw_claims,
    exercise,
    fill,
)

SHIFT = r"\begin{bmatrix} 0 & 1 \\ 0 & 0 \end{bmatrix}"
SYMMETRY = {
    "gram": ClaimPair(
        "$A^T A$ is symmetric.",
        "$A^T B$ is symmetric.",
        "$(A^T A)^T = A^T (A^T)^T = A^T A$.",
        fallacy=Mistake(
            "order kept in a transpose",
            "The transpose of $A^T B$ is $B^T A$, which can differ from it. Take $A = I$ and any "
            "$B$ that is not symmetric.",
        ),
    ),
    "sum": ClaimPair(
        "$A + A^T$ is symmetric.",
        "$A - A^T$ is symmetric.",
        "Its transpose is $A^T + A$, the same sum.",
        fallacy=Mistake(
            "sign of a transposed difference",
            "The transpose of $A - A^T$ is $A^T - A$, its *negative*.",
        ),
    ),
    "square": ClaimPair(
        "If $A$ is symmetric, then so is $A^2$.",
        "If $A^2$ is symmetric, then so is $A$.",
        "$(AA)^T = A^T A^T = AA$.",
        fallacy=Mistake(
            "converse assumed",
            fill(
                "This is the converse of a true statement. $A = <shift>$ is not symmetric, yet its "
                "square is the zero matrix, which is.",
                shift=SHIFT,
            ),
        ),
    ),
    "pair": ClaimPair(
        "If $A$ and $B$ are symmetric, then so is $A - B$.",
        "If $A$ and $B$ are symmetric, then so is $AB$.",
        "$(A - B)^T = A^T - B^T = A - B$.",
        fallacy=Mistake(
            "symmetric factors commuted",
            fill(
                "$(AB)^T = B^T A^T = BA$, which need not be $AB$. For example, "
                r"$\begin{bmatrix} 1 & 0 \\ 0 & 0 \end{bmatrix} \begin{bmatrix} 0 & 1 \\ 1 & 0 "
                r"\end{bmatrix} = <shift>$.",
                shift=SHIFT,
            ),
        ),
    ),
    "sandwich": ClaimPair(
        "If $B$ is symmetric, then so is $A^T B A$.",
        "If $B$ is symmetric, then so is $A B A$.",
        "$(A^T B A)^T = A^T B^T A = A^T B A$.",
        fallacy=Mistake(
            "outer factors not transposed",
            "$(ABA)^T = A^T B A^T$. With $B = I$, the claim would make every $A^2$ symmetric.",
        ),
    ),
    "commuting": ClaimPair(
        "If $A$ is symmetric, then $A^T A = A A^T$.",
        "If $A^T A$ is symmetric, then $A^T A = A A^T$.",
        "Both sides are $A^2$.",
        fallacy=Mistake(
            "two Gram matrices confused",
            fill(
                "$A^T A$ is always symmetric. It holds the dot products of the columns, and "
                "$A A^T$ those of the rows. They differ for $A = <shift>$.",
                shift=SHIFT,
            ),
        ),
    ),
    "zero": ClaimPair(
        "If $A^T A$ is the zero matrix, then so is $A$.",
        "If $A A$ is the zero matrix, then so is $A$.",
        "The diagonal of $A^T A$ holds the columns' squared lengths, so every column is zero.",
        fallacy=Mistake(
            "zero product, zero factor",
            fill(
                "Unlike numbers, non-zero matrices can have a zero product. Square $<shift>$.",
                shift=SHIFT,
            ),
        ),
    ),
}


# Each expression, its transpose term by term, and what is left to say.
PROOFS = {
    "difference": ("M^T M - 2 N^T N", "M^T (M^T)^T - 2 N^T (N^T)^T", ""),
    "mixed": ("M^T N + N^T M", "N^T (M^T)^T + M^T (N^T)^T", ", with its terms swapped"),
    "outer": ("M N^T + N M^T", "(N^T)^T M^T + (M^T)^T N^T", ", with its terms swapped"),
    "nested": ("M^T N N^T M", "M^T (N^T)^T N^T (M^T)^T", ""),
}


def draw_symmetry(rng: np.random.Generator) -> dict[str, Any]:
    return {"truths": draw_claims(rng, SYMMETRY, 4), "proved": rng.choice(list(PROOFS))}


@exercise(draw=draw_symmetry, topic="vectors and matrices")
def symmetric_matrices(truths: dict[str, bool], proved: str) -> Problem:
    """Transposes and symmetry"""
    claims = claims_from(SYMMETRY, truths)
    verdicts = TrueFalse(
        "symmetry_claims",
        "Is each of these true for *all* square matrices $A$ and $B$ of the same size?",
        claims,
        points=2,
    )
    expression, transposed, remark = PROOFS[proved]
    proof = Written(
        "symmetry_proof",
        fill(
            r"Prove that $<expression>$ is symmetric for all $m \times n$ matrices $M$ and $N$.",
            expression=expression,
        ),
        fill(
            "A transpose applies to each term of a sum and reverses each product, so "
            "$(<expression>)^T = <transposed>$. Transposing twice changes nothing, so this is "
            "$<expression>$ again<remark>.",
            expression=expression,
            transposed=transposed,
            remark=remark,
        ),
        why="Transpose the whole expression, and simplify until it reappears. An example is not a "
        "proof, and factors may not change places except through the transpose.",
        points=2,
    )
    return Problem("A matrix is *symmetric* if it equals its own transpose.", [verdicts, proof])
