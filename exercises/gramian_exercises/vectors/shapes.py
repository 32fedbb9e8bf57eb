"""The dimensions of sums and products, typed rather than chosen."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from gramian import Dimensions, Mistake, Problem, exercise, fill, pick
from gramian_exercises.dimensions import CALLED_UNDEFINED, INNER_UNCHECKED, TRANSPOSED
from gramian_reference import Shape, product_shape, sum_shape

TERMS_UNCHECKED = Mistake(
    "terms of different shapes",
    "This is the shape of one term, but the other's differs. Only matrices of the same shape can "
    "be added. (numpy's broadcasting is not matrix addition.)",
)
SUM_CALLED_UNDEFINED = Mistake(
    "sum called undefined",
    "Work out each term by itself. Both are defined and have the same shape, so they can be added.",
)
SHAPES = {"Q": Shape("m", "n"), "R": Shape("n", "p"), "s": Shape("m"), "f": Shape("n")}
# A capital T marks a transpose. No undefined product has a 1 × 1 stretch, which could be read as a
# number, and no sum adds a number to something else.
PRODUCTS = (
    *("sT Q f", "fT QT s", "sT Q R", "RT QT s", "Q f sT", "f sT Q", "s fT R", "RT f sT"),
    *("QT Q R", "RT QT Q", "Q R RT", "R RT QT", "QT Q f", "fT R RT", "Q QT s", "QT s fT"),
    *("fT Q s", "sT QT f"),
)
TERMS = (
    *("Q f", "s", "Q QT s", "QT s", "f", "R RT f", "RT f", "RT QT s", "sT Q", "fT"),
    *("Q", "s fT", "QT", "f sT", "QT Q", "R RT", "f fT", "Q QT", "s sT", "Q R", "s fT R"),
)


def _shapes(product: str) -> list[Shape]:
    return [SHAPES[f[0]].T if f.endswith("T") else SHAPES[f] for f in product.split()]


def _written(product: str) -> str:
    symbols = {"Q": "Q", "R": "R", "s": r"\vec{s}", "f": r"\vec{f}", "T": "^T", " ": " "}
    return "".join(symbols[letter] for letter in product)


@cache
def _sums(defined: bool) -> list[tuple[str, str]]:
    """Undefined sums are near misses: one term has the other's shape, transposed or in part."""
    shapes = {term: Shape(_shapes(term)[0].rows, _shapes(term)[-1].columns) for term in TERMS}
    return [
        (left, right)
        for left, a in shapes.items()
        for right, b in shapes.items()
        if left != right and (a == b if defined else a != b and (a == b.T or a.rows == b.rows))
    ]


def draw_expressions(rng: np.random.Generator) -> dict[str, Any]:
    sums = _sums(bool(rng.random() > 0.15))
    return {
        "sizes": dict(zip("mnp", rng.choice(np.arange(2, 10), 3, replace=False), strict=True)),
        "product": rng.choice(PRODUCTS),
        "terms": pick(rng, sums),
    }


@exercise(draw=draw_expressions, topic="vectors and matrices")
def expression_dimensions(sizes: dict[str, int], product: str, terms: list[str]) -> Problem:
    """Dimensions of products and sums"""

    def pair(shape: Shape | None) -> Any:
        return shape and tuple(sizes.get(str(size), 1) for size in shape)

    def size(shape: Shape | None) -> str:
        rows, columns = pair(shape)
        return fill(r"<rows> \times <columns>", rows=rows, columns=columns)

    def chain(shapes: list[Shape]) -> str:
        return "".join(f"({size(shape)})" for shape in shapes)

    factors = _shapes(product)
    key, outer = product_shape(*factors), Shape(factors[0].rows, factors[-1].columns)
    if key:
        verdict = fill("The inner sizes agree, and the outer ones give $<size>$.", size=size(key))
    else:
        misfit = next([a, b] for a, b in pairwise(factors) if a.columns != b.rows)
        verdict = fill(
            "The inner sizes of $<misfit>$ differ, so the product is undefined.",
            misfit=chain(misfit),
        )
    of_product = Dimensions(
        "typed_product_shape",
        fill("What are the dimensions of $<product>$?", product=_written(product)),
        pair(key),
        mistakes={CALLED_UNDEFINED: None, TRANSPOSED: pair(outer.T)}
        if key
        else {INNER_UNCHECKED: pair(outer)},
        why=fill(
            "After transposing, the factors' shapes are $<shapes>$. <verdict>",
            shapes=chain(factors),
            verdict=verdict,
        ),
    )
    left, right = (product_shape(*_shapes(term)) for term in terms)
    total = sum_shape(left, right)
    each = [
        fill("$<term>$ is $<size>$", term=_written(term), size=size(shape))
        for term, shape in zip(terms, (left, right), strict=True)
    ]
    of_sum = Dimensions(
        "typed_sum_shape",
        fill("What are the dimensions of $<terms>$?", terms=" + ".join(map(_written, terms))),
        pair(total),
        mistakes={SUM_CALLED_UNDEFINED: None, TRANSPOSED: pair(total.T)}
        if total
        else {TERMS_UNCHECKED: pair(left)},
        why=f"{each[0]} and {each[1]}. "
        + ("The sum has that shape too." if total else "They differ, so the sum is undefined."),
    )
    m, n, p = (sizes[letter] for letter in "mnp")
    story = fill(
        r"The matrix $Q$ is $<m> \times <n>$ and the matrix $R$ is $<n> \times <p>$. The vectors "
        r"$\vec{s} \in \mathbb{R}^<m>$ and $\vec{f} \in \mathbb{R}^<n>$ are columns. Follow the "
        "rules of matrix algebra, without numpy's broadcasting.",
        m=m,
        n=n,
        p=p,
    )
    return Problem(story, [of_product, of_sum])
