"""The dimensions of a product of matrices and vectors."""

from functools import cache
from itertools import combinations, pairwise, product
from typing import Any

import numpy as np

from gramian import Choice, Mistake, Problem, exercise
from gramian_exercises.small_numbers import pick
from gramian_reference import Shape, product_shape

UNDEFINED = "The product is undefined."
CALLED_UNDEFINED = Mistake(
    "called undefined",
    "Every pair of neighbours fits. A transpose swaps rows and columns, so write down each "
    "factor's dimensions *after* transposing.",
)
INNER_UNCHECKED = Mistake(
    "inner dimensions unchecked",
    "These are the outer dimensions, but they count only if every inner pair agrees.",
)
TRANSPOSED = Mistake(
    "rows and columns swapped",
    "Rows come first: a product has the rows of its first factor and the columns of its last.",
)
SHAPE_OF_A = Mistake(
    "shape of the matrix",
    "This is the shape of $A$ alone. Multiplying by the other factors changes it.",
)
SHAPE_OF_LAST = Mistake(
    "shape of the last factor",
    "The last factor gives only the number of columns. The rows come from the first factor.",
)
WRITTEN = {"A": "A", "u": r"\vec{u}", "v": r"\vec{v}"}


def _shape(factor: str, m: int | str = "m", n: int | str = "n") -> Shape:
    shape = {"A": Shape(m, n), "u": Shape(m), "v": Shape(n)}[factor[0]]
    return shape.T if factor.endswith("T") else shape


@cache
def _products() -> dict[Shape | None, list[tuple[str, ...]]]:
    """By their shape, the products of three or four factors whose meaning is beyond dispute."""
    found: dict[Shape | None, list[tuple[str, ...]]] = {}
    names = ("A", "AT", "u", "uT", "v", "vT")
    for factors in (*product(names, repeat=3), *product(names, repeat=4)):
        shapes = list(map(_shape, factors))
        misfits = sum(a.columns != b.rows for a, b in pairwise(shapes))
        runs = (shapes[a:b] for a, b in combinations(range(len(shapes) + 1), 2))
        # A 1 × 1 stretch could be read as a number, which can multiply anything.
        disputable = misfits and any(product_shape(*run) == Shape(1, 1) for run in runs)
        if misfits <= 1 and not disputable and {"A", "AT"} & set(factors):
            found.setdefault(product_shape(*shapes), []).append(factors)
    return found


def draw_product(rng: np.random.Generator) -> dict[str, Any]:
    """The options are drawn first and the answer among them, so that none is a better guess."""
    m, n = rng.choice(np.arange(2, 10), 2, replace=False)
    matrices = [Shape(*"mn"), Shape(*"nm")], [Shape(*"mm"), Shape(*"nn")]
    options = [Shape(1), Shape("m"), Shape("n"), *(pick(rng, pair) for pair in matrices)]
    candidates = _products()[pick(rng, [*options, None])]
    sizes = [[{"m": m, "n": n}.get(str(size), 1) for size in shape] for shape in options]
    return {"m": m, "n": n, "factors": pick(rng, candidates), "sizes": sizes}


def _size(shape: Shape) -> str:
    return rf"{shape.rows} \times {shape.columns}"


def _option(shape: Shape | None) -> str:
    return f"${_size(shape)}$ ({shape.kind})" if shape else UNDEFINED


@exercise(draw=draw_product, topic="vectors and matrices")
def product_dimensions(m: int, n: int, factors: list[str], sizes: list[list[int]]) -> Problem:
    """Dimensions of a product"""
    shapes = [_shape(factor, m, n) for factor in factors]
    written = [WRITTEN[factor[0]] + "^T" * factor.endswith("T") for factor in factors]
    key, outer = product_shape(*shapes), Shape(shapes[0].rows, shapes[-1].columns)
    listed = ", ".join(f"${w}$ is ${_size(s)}$" for w, s in zip(written, shapes, strict=True))
    if key:
        why = (
            "Each factor has as many columns as the next has rows, so the product is defined. It "
            f"has the rows of the first factor and the columns of the last: ${_size(key)}$."
        )
        slips = {CALLED_UNDEFINED: None, TRANSPOSED: key.T, SHAPE_OF_LAST: shapes[-1]}
        slips[SHAPE_OF_A] = Shape(m, n)
    else:
        i = next(i for i, (a, b) in enumerate(pairwise(shapes)) if a.columns != b.rows)
        why = (
            f"In ${written[i]} {written[i + 1]}$, the number of columns on the left "
            f"({shapes[i].columns}) is not the number of rows on the right ({shapes[i + 1].rows}), "
            "so the product is undefined."
        )
        slips = {INNER_UNCHECKED: outer}
    wrong = [shape for shape in (*(Shape(*size) for size in sizes), None) if shape != key]
    named = {shape: mistake for mistake, shape in reversed(slips.items()) if shape in wrong}
    shape = Choice(
        "product_shape",
        f"What are the dimensions of the product ${' '.join(written)}$?",
        _option(key),
        mistakes={mistake: _option(shape) for shape, mistake in named.items()},
        others=[_option(shape) for shape in wrong if shape not in named],
        why=f"From left to right, {listed}. {why}",
    )
    story = (
        rf"Let $A$ be a matrix with {m} rows and {n} columns, and let $\vec{{u}} \in "
        rf"\mathbb{{R}}^{m}$ and $\vec{{v}} \in \mathbb{{R}}^{n}$ be column vectors."
    )
    return Problem(story, [shape], family=key.kind if key else "undefined")
