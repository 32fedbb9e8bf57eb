"""What the exercises on one feature share: their notation, and points with a tidy best line."""

from itertools import combinations
from typing import Any

import numpy as np

from gramian import fill, nonzero
from gramian_exercises.small_numbers import balanced
from gramian_exercises.typesetting import combination, table
from gramian_reference import Array

BEST_LINE = "the line $h(x) = w_0^* + w_1^* x$ with the least mean squared error"
DEVIATIONS = (
    r"Standard deviations divide by $n$, as in $\sigma_x^2 = \frac{1}{n} \sum_i (x_i - \bar{x})^2$."
)


def line(w0: float, w1: float) -> str:
    return f"h(x) = {combination([w0, w1], ['', 'x'])}"


def observations(**rows: Array) -> str:
    """A Markdown table with a column for each observation."""
    points = enumerate(zip(*rows.values(), strict=True), 1)
    # Through `str`, a measured 6.0 keeps its decimal.
    columns = {str(i): [fill("$<v>$", v=str(value)) for value in point] for i, point in points}
    return table({"$i$": [fill("$<name>_i$", name=name) for name in rows], **columns})


def draw_points(rng: np.random.Generator) -> dict[str, Any]:
    """Five points with whole means, slope and intercept: a line plus errors orthogonal to X."""
    x = rng.choice([xs for xs in combinations(range(10), 5) if sum(xs) % 5 == 0])
    errors = balanced(5, 5)
    errors = errors[(errors @ x == 0) & (np.count_nonzero(errors, axis=1) >= 3)]
    # The size of the errors is drawn first, so that no mean squared error is a good guess.
    squares = (errors**2).sum(axis=1)
    errors = errors[squares == rng.choice(np.unique(squares))]
    slope = nonzero(rng, 3)
    intercept = rng.integers(6, 15) - min(slope, 0) * x.max()
    return {"x": x, "y": intercept + slope * x + rng.choice(errors)}
