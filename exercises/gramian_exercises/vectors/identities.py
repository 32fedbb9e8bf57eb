"""Which rules of algebra matrices and dot products obey."""

from typing import Any

import numpy as np

from gramian import (
    ClaimPair,
    Mistake,
    Problem,
    SelectAll,
    TrueFalse,
    claims_from,
    draw_claims,
    exercise,
)

COMMUTED = Mistake(
    "factors commuted",
    "This changes the order of two factors, and $AB$ need not equal $BA$. Compare them for "
    r"$A = \begin{bmatrix} 0 & 1 \\ 0 & 0 \end{bmatrix}$ and $B = A^T$.",
)
ORDER_KEPT = Mistake(
    "order kept in a transpose",
    "Transposing a product *reverses* its factors: $(AB)^T = B^T A^T$.",
)
MATRIX_RULES = {
    "left": ClaimPair(
        "$A(B + C) = AB + AC$.",
        "$A(B + C) = BA + CA$.",
        "Multiplication distributes, and $A$ stays on the left.",
        fallacy=COMMUTED,
    ),
    "right": ClaimPair(
        "$(A - B)C = AC - BC$.",
        "$(A - B)C = AC - CB$.",
        "Multiplication distributes, and $C$ stays on the right.",
        fallacy=COMMUTED,
    ),
    "grouping": ClaimPair(
        "$(AB)C = A(BC)$.",
        "$(AB)C = A(CB)$.",
        "Multiplication is associative: brackets may move as long as the order stays.",
        fallacy=COMMUTED,
    ),
    "order": ClaimPair(
        "$AB + C = C + AB$.",
        "$AB + C = C + BA$.",
        "Addition is commutative.",
        fallacy=COMMUTED,
    ),
    "square": ClaimPair(
        "$(A + B)^2 = A^2 + AB + BA + B^2$.",
        "$(A + B)^2 = A^2 + 2AB + B^2$.",
        "Distribute $(A + B)(A + B)$, keeping each product in its order.",
        fallacy=COMMUTED,
    ),
    "sum transposed": ClaimPair(
        "$(A + B)^T = B^T + A^T$.",
        "$(A + B)^T = A + B^T$.",
        "A sum is transposed term by term, and terms can be added in any order.",
        fallacy=Mistake(
            "one term transposed",
            "A transpose applies to every term of a sum: $(A + B)^T = A^T + B^T$.",
        ),
    ),
    "product transposed": ClaimPair(
        "$(BC)^T = C^T B^T$.",
        "$(BC)^T = B^T C^T$.",
        "Transposing a product reverses its factors.",
        fallacy=ORDER_KEPT,
    ),
    "three transposed": ClaimPair(
        "$(A^T B C)^T = C^T B^T A$.",
        "$(A^T B C)^T = A B^T C^T$.",
        "Reverse the factors and transpose each, with $(A^T)^T = A$.",
        fallacy=ORDER_KEPT,
    ),
    "scalar": ClaimPair(
        "$(3A)(3B) = 9AB$.",
        "$(3A)(3B) = 3AB$.",
        "Scalars, unlike matrices, can be moved to the front.",
        fallacy=Mistake(
            "scalar taken out once", "Each factor brings its own 3, which makes $9AB$."
        ),
    ),
}
DOT_RULES = {
    "order": ClaimPair(
        r"$\vec{u}^T \vec{v} = \vec{v}^T \vec{u}$.",
        r"$\vec{u} \vec{v}^T = \vec{v} \vec{u}^T$.",
        r"Both are the number $\sum_i u_i v_i$.",
        fallacy=Mistake(
            "outer product commuted",
            "A column times a row is a matrix, and swapping the vectors transposes it: "
            "entry $(i, j)$ is $u_i v_j$ on one side and $v_i u_j$ on the other.",
        ),
    ),
    "distributive": ClaimPair(
        r"$\vec{u} \cdot (\vec{v} - \vec{w}) = \vec{u} \cdot \vec{v} - \vec{w} \cdot \vec{u}$.",
        r"$\vec{u} \cdot (\vec{v} - \vec{w}) = \vec{u} \cdot \vec{v} + \vec{w} \cdot \vec{u}$.",
        "The dot product distributes, and its order does not matter.",
        fallacy=Mistake(
            "order changes the sign",
            r"$\vec{w} \cdot \vec{u}$ equals $\vec{u} \cdot \vec{w}$, so the minus sign stays.",
        ),
    ),
    "grouping": ClaimPair(
        r"$(\vec{u} \cdot \vec{v}) \vec{w} = (\vec{v} \cdot \vec{u}) \vec{w}$.",
        r"$(\vec{u} \cdot \vec{v}) \vec{w} = (\vec{v} \cdot \vec{w}) \vec{u}$.",
        r"Both sides scale $\vec{w}$ by the same number.",
        fallacy=Mistake(
            "dot product regrouped",
            r"One side is a multiple of $\vec{w}$ and the other is a multiple of $\vec{u}$.",
        ),
    ),
    "scaled": ClaimPair(
        r"$\| -2 \vec{u} \| = 2 \| \vec{u} \|$.",
        r"$\| -2 \vec{u} \| = 4 \| \vec{u} \|$.",
        "Scaling a vector scales its length by the scalar's absolute value.",
        fallacy=Mistake(
            "scalar squared in a length",
            "The *squared* length is multiplied by 4, so the length is multiplied by 2.",
        ),
    ),
    "squares": ClaimPair(
        r"$(\vec{u} + \vec{v}) \cdot (\vec{u} - \vec{v}) = \| \vec{u} \|^2 - \| \vec{v} \|^2$.",
        r"$(\vec{u} + \vec{v}) \cdot (\vec{u} + \vec{v}) = \| \vec{u} \|^2 + \| \vec{v} \|^2$.",
        "After distributing, the two cross terms cancel.",
        fallacy=Mistake(
            "cross term dropped",
            r"Distributing also gives $2 (\vec{u} \cdot \vec{v})$, which need not be 0.",
        ),
    ),
    "moved matrix": ClaimPair(
        r"$(A \vec{u}) \cdot \vec{v} = \vec{u} \cdot (A^T \vec{v})$.",
        r"$(A \vec{u}) \cdot \vec{v} = \vec{u} \cdot (A \vec{v})$.",
        r"Both are $\vec{u}^T A^T \vec{v}$.",
        fallacy=Mistake(
            "matrix moved without a transpose",
            r"The left side is $\vec{u}^T A^T \vec{v}$ and the right is $\vec{u}^T A \vec{v}$.",
        ),
    ),
}


def draw_rules(rng: np.random.Generator) -> dict[str, Any]:
    return {
        "matrices": draw_claims(rng, MATRIX_RULES, 5),
        "vectors": draw_claims(rng, DOT_RULES, 4),
    }


@exercise(draw=draw_rules, topic="vectors and matrices")
def algebra_rules(matrices: dict[str, bool], vectors: dict[str, bool]) -> Problem:
    """The rules of matrix algebra"""
    claims = claims_from(MATRIX_RULES, matrices)
    of_matrices = TrueFalse(
        "matrix_rules",
        "Is each of these true for *all* such matrices?",
        claims,
        points=2,
    )
    claims = claims_from(DOT_RULES, vectors)
    of_vectors = SelectAll(
        "dot_product_rules",
        "Which of these are true for *all* such vectors and matrices?",
        claims,
        points=2,
    )
    story = (
        r"Let $A$, $B$ and $C$ be $n \times n$ matrices, and let $\vec{u}$, $\vec{v}$ and "
        r"$\vec{w}$ be column vectors in $\mathbb{R}^n$, where $n \geq 2$."
    )
    return Problem(story, [of_matrices, of_vectors])
