"""What the exercises on one feature share: their notation, and points with a tidy best line."""

from functools import cache
from itertools import combinations, product
from typing import Any

import numpy as np

from gramian_reference import Array

from ..vectors.by_hand import combination, nonzero

BEST_LINE = "the line $h(x) = w_0^* + w_1^* x$ with the least mean squared error"
DEVIATIONS = (
    r"Standard deviations divide by $n$, as in $\sigma_x^2 = \frac{1}{n} \sum_i (x_i - \bar{x})^2$."
)


def line(w0: float, w1: float) -> str:
    return f"h(x) = {combination((w0, ''), (w1, 'x'))}"


def table(**rows: Array) -> str:
    """A Markdown table with a column for each observation."""
    count = len(next(iter(rows.values())))
    cells = [["$i$", *map(str, range(1, count + 1))], ["--:"] * (count + 1)]
    cells += [[f"${name}_i$", *(f"${v}$" for v in values)] for name, values in rows.items()]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


@cache
def _balanced_errors() -> Any:
    errors = np.array(list(product(range(-5, 6), repeat=5)))
    return errors[(errors.sum(axis=1) == 0) & (np.count_nonzero(errors, axis=1) >= 3)]


def draw_points(rng: np.random.Generator) -> dict[str, Any]:
    """Five points with whole means, slope and intercept: a line plus errors orthogonal to X."""
    x = rng.choice([xs for xs in combinations(range(10), 5) if sum(xs) % 5 == 0])
    errors = _balanced_errors()[_balanced_errors() @ x == 0]
    # The size of the errors is drawn first, so that no mean squared error is a good guess.
    squares = (errors**2).sum(axis=1)
    errors = errors[squares == rng.choice(np.unique(squares))]
    slope = nonzero(rng, 3)
    intercept = rng.integers(6, 15) - min(slope, 0) * x.max()
    return {"x": x, "y": intercept + slope * x + rng.choice(errors)}
