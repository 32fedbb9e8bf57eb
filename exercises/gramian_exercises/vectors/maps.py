"""What a matrix does to a vector."""

from typing import Any

import numpy as np

from gramian import Choice, Mistake, Numeric, Problem, exercise, fill, nonzero, tex
from gramian_exercises.typesetting import column, combination, products, row
from gramian_reference import Array

MIXED_THE_ROWS = Mistake(
    "combined the rows",
    r"This combines the *rows* of $A$, which gives $A^T \vec{v}$. The entries of $\vec{v}$ are "
    "weights on the columns.",
)
SCALED_ROW_SUMS = Mistake(
    "one weight for each row",
    r"This multiplies the whole of row $i$ by $v_i$. Each row meets *all* of $\vec{v}$, in a dot "
    "product.",
)
WEIGHTS_AS_WRITTEN = Mistake(
    "weights in the order written",
    r"Entry $j$ of $\vec{c}$ is the weight on column $j$, wherever that column stands in the sum. "
    "A column that is not used gets the weight 0.",
)
DOTS_AS_WRITTEN = Mistake(
    "dot products in the order written",
    r"Entry $i$ of $M \vec{z}$ comes from row $i$, so the dot products go in the rows' order.",
)
SPACES_SWAPPED = Mistake(
    "input and output swapped",
    "An input needs one entry for each *column*, and the output has one entry for each *row*.",
)
IMAGES_AS_ROWS = Mistake(
    "outputs as rows",
    "Multiplying by a vector with a single 1 picks out a *column*, so the outputs are the columns.",
)
INPUT_NOT_UNDONE = Mistake(
    "outputs taken for columns",
    "These are the two outputs as they stand. Only an input with a single 1 and zeros elsewhere "
    "gives a column by itself. The second input gives a combination of both columns.",
)


def draw_views(rng: np.random.Generator) -> dict[str, Any]:
    # Neither order is the natural one, so that copying the numbers as they come is wrong.
    return {
        "A": rng.integers(-4, 6, (3, 3)),
        "v": rng.choice([-3, -2, -1, 2, 3, 4], 3, replace=False),
        "used": np.sort(rng.choice(4, 3, replace=False))[::-1],
        "weights": rng.choice([-5, -4, -3, -2, 2, 3, 4, 5], 3, replace=False),
        "rows": np.roll(np.arange(3), rng.integers(1, 3)),
        "dots": rng.choice(np.arange(-9, 10), 3, replace=False),
    }


@exercise(draw=draw_views, topic="vectors and matrices")
def matrix_times_vector(
    A: Array, v: Array, used: Any, weights: Array, rows: Any, dots: Array
) -> Problem:
    """Two views of a matrix times a vector"""
    mixture = combination(v, map(tex, A.T))
    product = Numeric(
        "a_times_v",
        fill(r"Find $A \vec{v}$, where $A = <A>$ and $\vec{v} = <v>$.", A=A, v=v),
        A @ v,
        mistakes={MIXED_THE_ROWS: A.T @ v, SCALED_ROW_SUMS: A.sum(axis=1) * v},
        why=fill(
            "As a combination of the columns:\n\n$$<mixture> = <product>$$\n\nAs dot products with "
            "the rows:\n\n$$<rows> = <product>$$",
            mixture=mixture,
            product=A @ v,
            rows=column(products(a, v) for a in A),
        ),
    )
    c = np.zeros(4)
    c[used] = weights
    wanted = combination(weights, [fill(r"\vec{m}_<j>", j=j + 1) for j in used])
    by_columns = Numeric(
        "column_weights",
        fill(
            r"A $3 \times 4$ matrix $M$ has the columns $\vec{m}_1, \ldots, \vec{m}_4$, from left "
            r"to right. Find the vector $\vec{c}$ for which $M \vec{c} = <wanted>$, whatever those "
            "columns are.",
            wanted=wanted,
        ),
        c,
        mistakes={WEIGHTS_AS_WRITTEN: [*weights, 0]},
        why=fill(
            r"$M \vec{c} = c_1 \vec{m}_1 + c_2 \vec{m}_2 + c_3 \vec{m}_3 + c_4 \vec{m}_4$. "
            r"Matching the weight of each column gives $\vec{c} = <c>$.",
            c=row(c),
        ),
    )
    facts = [
        fill(r"$\vec{r}_<i> \cdot \vec{z} = <d>$", i=i + 1, d=d)
        for i, d in zip(rows, dots, strict=True)
    ]
    in_order = dots[np.argsort(rows)]
    by_rows = Numeric(
        "row_dot_products",
        fill(
            r"The rows of $M$, from top to bottom, are $\vec{r}_1^T, \vec{r}_2^T, \vec{r}_3^T$. A "
            r"vector $\vec{z}$ has <first>, <second> and <third>. Find $M \vec{z}$.",
            first=facts[0],
            second=facts[1],
            third=facts[2],
        ),
        in_order,
        mistakes={DOTS_AS_WRITTEN: dots},
        why=fill(
            r"Entry $i$ of $M \vec{z}$ is $\vec{r}_i \cdot \vec{z}$, so $M \vec{z} = <in_order>$.",
            in_order=row(in_order),
        ),
    )
    story = "A matrix times a vector can be read by columns or by rows. Work by hand."
    return Problem(story, [product, by_columns, by_rows])


def draw_map(rng: np.random.Generator) -> dict[str, Any]:
    m, n = rng.choice(np.arange(2, 10), 2, replace=False)
    return {"m": m, "n": n, "B": nonzero(rng, 5, (3, 2)), "k": nonzero(rng, 3)}


@exercise(draw=draw_map, topic="vectors and matrices")
def matrix_as_function(m: int, n: int, B: Array, k: int) -> Problem:
    """A matrix as a function"""

    def between(source: int, target: int) -> str:
        return fill(
            r"From $\mathbb{R}^<source>$ to $\mathbb{R}^<target>$.", source=source, target=target
        )

    spaces = Choice(
        "map_spaces",
        fill(
            r"$A$ is a matrix of size $<m> \times <n>$. Between which spaces does "
            r"$f(\vec{v}) = A \vec{v}$ map?",
            m=m,
            n=n,
        ),
        between(n, m),
        mistakes={SPACES_SWAPPED: between(m, n)},
        others=[between(m, m), between(n, n)],
        why=fill(
            r"$A \vec{v}$ is defined when $\vec{v}$ has an entry for each of the <n> columns, and "
            "the result has an entry for each of the <m> rows.",
            n=n,
            m=m,
        ),
    )
    first, second = B[:, 0], B @ [k, 1]
    both = combination([k, 1], [r"\vec{b}_1", r"\vec{b}_2"])
    matrix = Numeric(
        "map_matrix",
        fill(
            r"Another function, $g(\vec{v}) = B \vec{v}$, has"
            "\n\n$$g "
            r"\left( <e1> \right) = <first>, \qquad g \left( <v> \right) = <second>$$"
            "\n\nFind the matrix $B$.",
            e1=[1, 0],
            first=first,
            v=[k, 1],
            second=second,
        ),
        B,
        mistakes={IMAGES_AS_ROWS: B.T, INPUT_NOT_UNDONE: np.column_stack([first, second])},
        why=fill(
            r"Inputs have 2 entries and outputs 3, so $B$ is $3 \times 2$. Call its columns "
            r"$\vec{b}_1$ and $\vec{b}_2$. The first output is $\vec{b}_1$ itself. The second is "
            "$<both>$, so\n\n"
            r"$$\vec{b}_2 = <combination> = <image>, \qquad B = <B>$$",
            both=both,
            combination=combination([1, -k], [tex(second), tex(first)]),
            image=B[:, 1],
            B=B,
        ),
    )
    story = (
        "Multiplying by a fixed matrix is a linear function: a vector goes in, and one comes out."
    )
    return Problem(story, [spaces, matrix])
