"""The rank of a design matrix, which depends on the data as well as on the model."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Choice, Mistake, Problem, exercise, fill
from gramian_exercises.notation import model
from gramian_exercises.typesetting import combination, row
from gramian_reference import Array

ALWAYS_FULL = Mistake(
    "rank taken for full",
    "This is the number of columns. Different formulas can still give dependent columns on these "
    "particular values of $x$.",
)
LINEAR_HINGE = Mistake(
    "straight hinge counted",
    "A hinge that bends to the left of all the data is $x$ minus a constant on every row, which "
    "the first two columns already span.",
)
ZERO_HINGE = Mistake(
    "zero hinge counted", "A hinge that bends to the right of all the data is a column of zeros."
)
DISTINCT_VALUES = Mistake(
    "rank above the columns",
    "This is the number of distinct values. The rank cannot exceed the number of columns either.",
)


def _rank_choice(
    name: str, prompt: str, X: Array, slips: dict[Mistake, int], options: range, why: str
) -> Choice:
    rank = ref.rank(X)
    # Where two mistakes give one number, the first is named.
    named = {value: mistake for mistake, value in reversed(slips.items()) if value != rank}
    return Choice(
        name,
        f"{prompt} What is the rank of the design matrix?",
        f"Rank {rank}",
        mistakes={mistake: f"Rank {value}" for value, mistake in named.items()},
        others=[f"Rank {k}" for k in options if k != rank and k not in named],
        why=why,
    )


def draw_ranks(rng: np.random.Generator) -> dict[str, Any]:
    x = np.sort(rng.choice(np.arange(4, 17), 6, replace=False))
    inside = rng.choice(x[1:-1], rng.integers(4), replace=False)
    outside = [*range(x[0] - 3, x[0]), *range(x[-1] + 1, x[-1] + 4)]
    knots = np.sort([*inside, *rng.choice(outside, 3 - len(inside), replace=False)])
    rank = int(rng.integers(2, 7))
    larger = int(rng.integers(rank + 1, 8))
    values, columns = rng.permutation([rank, larger]) if rank > 2 else (rank, larger)
    seen = rng.choice(np.arange(-4, 6), values, replace=False)
    repeated = rng.permutation([*seen, *rng.choice(seen, 9 - values)])
    return {"x": x, "knots": knots, "repeated": repeated, "degree": columns - 1}


@exercise(draw=draw_ranks, topic="multiple regression")
def rank_from_data(x: Array, knots: Array, repeated: Array, degree: int) -> Problem:
    """The rank of a design matrix"""
    X = np.column_stack([ref.design_matrix(x), *(ref.hinge(x, knot) for knot in knots)])
    hinges, rank = [fill(r"\max(0, x - <knot>)", knot=knot) for knot in knots], ref.rank(X)

    def verdict(knot: float) -> str:
        if knot < x[0]:
            return fill(
                "equals $<shifted>$ on every row, so it adds nothing",
                shifted=combination([1, -knot], ["x", ""]),
            )
        if knot > x[-1]:
            return "is 0 on every row, so it adds nothing"
        return "bends at a data point where no other column bends, so it adds 1"

    listed = "\n".join(
        fill("- $<h>$ <verdict>.", h=h, verdict=verdict(k))
        for h, k in zip(hinges, knots, strict=True)
    )
    hinged = _rank_choice(
        "hinge_rank",
        fill(
            "The data has $x = <values>$, and the model is\n\n$$h(x) = <model>$$\n\n",
            values=row(x)[1:-1],
            model=model(["x", *hinges]),
        ),
        X,
        {
            ALWAYS_FULL: 5,
            LINEAR_HINGE: rank + int((knots < x[0]).sum()),
            ZERO_HINGE: rank + int((knots > x[-1]).sum()),
        },
        range(2, 6),
        f"The ones and $x$ give rank 2.\n\n{listed}\n\nSo the rank is {rank}.",
    )
    count = len(np.unique(repeated))
    polynomial = _rank_choice(
        "polynomial_rank",
        fill(
            "Other data has $x = <values>$, and the model is a polynomial of degree <degree>, with "
            "a weight for every power from $x^0$ to $x^<degree>$.",
            values=row(repeated)[1:-1],
            degree=degree,
        ),
        ref.polynomial_design_matrix(repeated, degree),
        {ALWAYS_FULL: degree + 1, DISTINCT_VALUES: count},
        range(2, 8),
        f"Equal values of $x$ give equal rows, so there are {count} different rows, and there are "
        f"{degree + 1} columns. Powers of distinct values have as high a rank as that shape "
        f"allows, so the rank is the smaller number, {min(count, degree + 1)}.",
    )
    story = "Each design matrix has a row for every value of $x$ and a column for every weight."
    return Problem(story, [hinged, polynomial])
