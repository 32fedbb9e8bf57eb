"""Sums, multiples, transposes and products of matrices, by hand."""

from typing import Any

import numpy as np

from gramian import Mistake, Numeric, Problem, exercise, fill, nonzero
from gramian_exercises.typesetting import column, combination, products
from gramian_reference import Array

RESHAPED = Mistake(
    "reshaped, not transposed",
    "The entries were read off row by row and poured into the new shape. In a transpose, each "
    "*row* becomes a *column*: entry $(i, j)$ moves to $(j, i)$.",
)
ROTATED = Mistake(
    "rotated, not transposed",
    "This turns the matrix a quarter turn. A transpose reflects it in the diagonal: the first row "
    "becomes the first column, and the top left entry stays where it is.",
)
SCALAR_DROPPED = Mistake(
    "scalar left out",
    "The second matrix was not scaled. Each scalar multiplies every entry of its own matrix, "
    "before the two are combined.",
)
SIGN_OF_TERM = Mistake(
    "sign of a term",
    "The second term has the wrong sign. Its sign applies to every entry, negative ones included.",
)
ORDER_SWAPPED = Mistake(
    "factors swapped",
    "This is the product in the other order, which is a different matrix. Rows come from the "
    "*left* factor and columns from the *right* one.",
)
PRODUCT_TRANSPOSED = Mistake(
    "product transposed",
    "The numbers are right but misplaced. Row $i$ of the left factor and column $j$ of the right "
    "one give the entry in row $i$ and column $j$.",
    credit=0.5,
)
ENTRYWISE = Mistake(
    "multiplied entry by entry",
    "This multiplies matching entries, as numpy's `*` does. In a matrix product (numpy's `@`), "
    "each entry is the dot product of a row with a column.",
)
ROW_BY_ROW = Mistake(
    "rows times rows",
    "This pairs rows of the left factor with *rows* of the right one. Pair them with its columns.",
)


def draw_terms(rng: np.random.Generator) -> dict[str, Any]:
    rows, columns = rng.permutation([2, 3])
    return {
        "A": rng.integers(-5, 7, (rows, columns)),
        "B": rng.permutation([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])[:6].reshape(columns, rows),
        "a": rng.integers(2, 5),
        "b": nonzero(rng, 4, smallest=2),
    }


@exercise(draw=draw_terms, topic="vectors and matrices")
def matrix_sum(A: Array, B: Array, a: int, b: int) -> Problem:
    """Transposing, scaling and adding"""
    total = combination([a, b], ["A", "B^T"])
    transpose = Numeric(
        "b_transposed",
        "Find $B^T$.",
        B.T,
        mistakes={RESHAPED: B.reshape(A.shape), ROTATED: np.rot90(B, -1)},
        why=fill("Row $i$ of $B$ becomes column $i$ of its transpose, so $B^T = <Bt>$.", Bt=B.T),
    )
    scaled_sum = Numeric(
        "scaled_sum",
        fill("Find $<total>$.", total=total),
        lambda b_transposed: a * A + b * b_transposed,
        mistakes={SCALAR_DROPPED: a * A + np.sign(b) * B.T, SIGN_OF_TERM: a * A - b * B.T},
        why=fill(
            r"$A$ and $B^T$ are both $<rows_a> \times <rows_b>$, so they can be combined, entry by "
            "entry.\n\n$$<total> = <first> <sign> <second> = <result>$$",
            rows_a=len(A),
            rows_b=len(B),
            total=total,
            first=a * A,
            sign="+" if b > 0 else "-",
            second=abs(b) * B.T,
            result=a * A + b * B.T,
        ),
    )
    story = fill(
        "Work by hand with\n\n$$A = <A>, "
        r"\qquad B = <B>$$",
        A=A,
        B=B,
    )
    return Problem(story, [transpose, scaled_sum])


def draw_factors(rng: np.random.Generator) -> dict[str, Any]:
    shapes = {"A": (2, 3), "B": (3, 2), "C": (2, 2), "D": (2, 2)}
    return {name: nonzero(rng, 4, shape) for name, shape in shapes.items()}


def _worked(left: Array, right: Array) -> str:
    rows = [" & ".join(products(row, down) for down in right.T) for row in left]
    return fill("\n\n$$<rows> = <product>$$", rows=column(rows), product=left @ right)


@exercise(draw=draw_factors, topic="vectors and matrices")
def matrix_product(A: Array, B: Array, C: Array, D: Array) -> Problem:
    """Multiplying matrices"""
    oblong = Numeric(
        "product_ab",
        "Find $AB$.",
        A @ B,
        mistakes={ORDER_SWAPPED: B @ A, PRODUCT_TRANSPOSED: (A @ B).T},
        why=r"A $2 \times 3$ matrix times a $3 \times 2$ matrix is $2 \times 2$. Its entry "
        f"$(i, j)$ is the dot product of row $i$ of $A$ with column $j$ of $B$.{_worked(A, B)}",
    )
    square = Numeric(
        "product_dc",
        "Find $DC$.",
        D @ C,
        mistakes={ORDER_SWAPPED: C @ D, ENTRYWISE: D * C, ROW_BY_ROW: D @ C.T},
        why=fill(
            "The rows come from $D$ and the columns from $C$.<working>\n\nThe order matters: "
            "$CD = <product>$.",
            working=_worked(D, C),
            product=C @ D,
        ),
    )
    story = fill(
        "Work by hand with\n\n$$A = <A>, "
        r"\quad B = <B>, \quad C = <C>, \quad D = <D>$$",
        A=A,
        B=B,
        C=C,
        D=D,
    )
    return Problem(story, [oblong, square])
