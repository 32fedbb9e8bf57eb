"""Products of an m × n matrix A, an m-vector u, an n-vector v and their transposes, such as AT."""

from functools import cache
from itertools import combinations, pairwise, product
from typing import Any

import numpy as np

from gramian import fill, pick
from gramian_reference import Shape, product_shape

FACTORS = {
    "A": "A",
    "AT": "A^T",
    "u": r"\vec{u}",
    "uT": r"\vec{u}^T",
    "v": r"\vec{v}",
    "vT": r"\vec{v}^T",
}


def shape_of(factor: str, m: int | str = "m", n: int | str = "n") -> Shape:
    shape = {"A": Shape(m, n), "u": Shape(m), "v": Shape(n)}[factor[0]]
    return shape.T if factor.endswith("T") else shape


@cache
def _products() -> dict[Shape | None, list[tuple[str, ...]]]:
    """By their shape, the products of three or four factors whose meaning is beyond dispute."""
    found: dict[Shape | None, list[tuple[str, ...]]] = {}
    for factors in (*product(FACTORS, repeat=3), *product(FACTORS, repeat=4)):
        shapes = list(map(shape_of, factors))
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


def size(shape: Shape) -> str:
    return fill(r"<rows> \times <columns>", rows=shape.rows, columns=shape.columns)


def as_option(shape: Shape | None) -> str:
    if shape is None:
        return "The product is undefined."
    return fill("$<size>$ (<kind>)", size=size(shape), kind=shape.kind)


def worked_out(factors: list[str], shapes: list[Shape]) -> str:
    """A worked solution: each factor's dimensions, then the first misfit or else the product's."""
    written = [FACTORS[factor] for factor in factors]
    pairs = zip(written, map(size, shapes), strict=True)
    each = ", ".join(fill("$<factor>$ is $<size>$", factor=f, size=s) for f, s in pairs)
    for i, (left, right) in enumerate(pairwise(shapes)):
        if left.columns != right.rows:
            return fill(
                "From left to right, <each>. In $<pair>$, the number of columns on the left "
                "(<columns>) is not the number of rows on the right (<rows>), so the product is "
                "undefined.",
                each=each,
                pair=" ".join(written[i : i + 2]),
                columns=left.columns,
                rows=right.rows,
            )
    return fill(
        "From left to right, <each>. Each factor has as many columns as the next has rows, so the "
        "product is defined. It has the rows of the first factor and the columns of the last: "
        "$<size>$.",
        each=each,
        size=size(Shape(shapes[0].rows, shapes[-1].columns)),
    )
