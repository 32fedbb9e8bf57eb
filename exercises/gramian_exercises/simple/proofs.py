"""Proving that other formulas give the same slope."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, Written, exercise, fill
from gramian_exercises.simple.fitting import NOT_CENTRED
from gramian_exercises.simple.points import draw_points
from gramian_exercises.typesetting import exact, factor
from gramian_reference import Array

CANCELS = (
    r"Deviations from a mean add up to zero: $\sum_i (x_i - \bar{x}) = \sum_i x_i - n \bar{x} = 0$."
)
NUMERATOR = (
    r"Hence $\sum_i (x_i - \bar{x})(y_i - \bar{y}) = \sum_i (x_i - \bar{x}) y_i - \bar{y} \sum_i "
    r"(x_i - \bar{x}) = \sum_i (x_i - \bar{x}) y_i$. The same step with $x$ in place of $y$ gives "
    r"$\sum_i (x_i - \bar{x})^2 = \sum_i (x_i - \bar{x}) x_i$."
)
SUMS = (
    r"Multiplying out, with $\sum_i x_i = n \bar{x}$ and $\sum_i y_i = n \bar{y}$, the numerator "
    r"is $\sum_i x_i y_i - n \bar{x} \bar{y}$ and the denominator is $\sum_i x_i^2 - n \bar{x}^2$."
)
# What is to be proved, and the steps that follow CANCELS and NUMERATOR.
THEOREMS = {
    "one mean": (
        r"Prove that $w_1^* = \frac{\sum_i (x_i - \bar{x}) y_i}{\sum_i (x_i - \bar{x}) x_i}$.",
        "Dividing the first result by the second gives the formula.",
    ),
    "sums": (
        r"Prove that $w_1^* = \frac{\sum_i x_i y_i - n \bar{x} \bar{y}}{\sum_i x_i^2 - n "
        r"\bar{x}^2}$.",
        SUMS,
    ),
    "matrix": (
        r"Let row $i$ of $X$ be $(1, x_i)$. Prove that if $X^T X \vec{w} = X^T \vec{y}$, then the "
        r"second entry of $\vec{w}$ is $w_1^*$.",
        r"Write $\vec{w} = (w_0, w_1)$. The two equations are $n w_0 + w_1 \sum_i x_i = \sum_i "
        r"y_i$ and $w_0 \sum_i x_i + w_1 \sum_i x_i^2 = \sum_i x_i y_i$. Subtracting $\bar{x}$ "
        r"times the first from the second removes $w_0$ and leaves $w_1 \sum_i (x_i - \bar{x}) x_i "
        r"= \sum_i (x_i - \bar{x}) y_i$. By the two results above, $w_1 = w_1^*$.",
    ),
}
N_LEFT_OUT = Mistake(
    "n left out",
    r"The means are subtracted once for every point, so the terms are $n \bar{x} \bar{y}$ and "
    r"$n \bar{x}^2$.",
)


def draw_theorem(rng: np.random.Generator) -> dict[str, Any]:
    points = draw_points(rng)
    # Only the totals are shown, so the slope need not be whole.
    points["y"] += rng.permutation([-2, -1, 0, 1, 2])
    return points | {"theorem": rng.choice(list(THEOREMS))}


@exercise(draw=draw_theorem, topic="simple regression")
def slope_formulas(x: Array, y: Array, theorem: str) -> Problem:
    """Other formulas for the slope"""
    claim, ending = THEOREMS[theorem]
    proof = Written(
        "slope_proof",
        claim,
        f"{CANCELS}\n\n{NUMERATOR}\n\n{ending}",
        why=r"Everything rests on $\sum_i (x_i - \bar{x}) = 0$: any constant times that sum can be "
        "added or dropped for free.",
        points=3,
    )
    n, a, b, slope = len(x), x.mean(), y.mean(), ref.optimal_slope(x, y)
    value = Numeric(
        "slope_from_sums",
        fill(
            r"Find $w_1^*$ for $n = <n>$ points with $\sum_i x_i = <sum_x>$, "
            r"$\sum_i y_i = <sum_y>$, $\sum_i x_i^2 = <sum_xx>$ and $\sum_i x_i y_i = <sum_xy>$.",
            n=n,
            sum_x=x.sum(),
            sum_y=y.sum(),
            sum_xx=x @ x,
            sum_xy=x @ y,
        ),
        slope,
        mistakes={NOT_CENTRED: x @ y / (x @ x), N_LEFT_OUT: (x @ y - a * b) / (x @ x - a * a)},
        why=fill(
            r"<sums> Here $\bar{x} = <a>$ and $\bar{y} = <b>$, so"
            "\n\n$$w_1^* = "
            r"\frac{<sum_xy> - <n> \cdot <a> \cdot <b_factor>}{<sum_xx> - <n> \cdot <a>^2} = "
            "<slope>$$",
            sums=SUMS,
            a=exact(a),
            b=exact(b),
            sum_xy=x @ y,
            n=n,
            b_factor=factor(b),
            sum_xx=x @ x,
            slope=exact(slope),
        ),
    )
    story = (
        "For $n$ points whose $x_i$ are not all equal, the line with the least mean squared error "
        "has slope\n\n$$w_1^* = "
        r"\frac{\sum_i (x_i - \bar{x})(y_i - \bar{y})}{\sum_i (x_i - \bar{x})^2}$$"
    )
    return Problem(story, [proof, value])
