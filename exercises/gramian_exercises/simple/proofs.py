"""Proving that other formulas give the same slope."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, Written, exercise
from gramian_exercises.simple.fitting import NOT_CENTRED
from gramian_exercises.simple.points import draw_points
from gramian_exercises.typesetting import exact, factor
from gramian_reference import Array

DX, DY = r"(x_i - \bar{x})", r"(y_i - \bar{y})"
CANCELS = rf"Deviations from a mean add up to zero: $\sum_i {DX} = \sum_i x_i - n \bar{{x}} = 0$."
NUMERATOR = (
    rf"Hence $\sum_i {DX}{DY} = \sum_i {DX} y_i - \bar{{y}} \sum_i {DX} = \sum_i {DX} y_i$. The "
    rf"same step with $x$ in place of $y$ gives $\sum_i {DX}^2 = \sum_i {DX} x_i$."
)
SUMS = (
    r"Multiplying out, with $\sum_i x_i = n \bar{x}$ and $\sum_i y_i = n \bar{y}$, the numerator "
    r"is $\sum_i x_i y_i - n \bar{x} \bar{y}$ and the denominator is $\sum_i x_i^2 - n \bar{x}^2$."
)
# What is to be proved, and the steps that follow CANCELS and NUMERATOR.
THEOREMS = {
    "one mean": (
        rf"Prove that $w_1^* = \frac{{\sum_i {DX} y_i}}{{\sum_i {DX} x_i}}$.",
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
        rf"times the first from the second removes $w_0$ and leaves $w_1 \sum_i {DX} x_i = \sum_i "
        rf"{DX} y_i$. By the two results above, $w_1 = w_1^*$.",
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
        why=rf"Everything rests on $\sum_i {DX} = 0$: any constant times that sum can be added or "
        "dropped for free.",
        points=3,
    )
    n, a, b, slope = len(x), x.mean(), y.mean(), ref.optimal_slope(x, y)
    value = Numeric(
        "slope_from_sums",
        rf"Find $w_1^*$ for $n = {n}$ points with $\sum_i x_i = {x.sum()}$, $\sum_i y_i = "
        rf"{y.sum()}$, $\sum_i x_i^2 = {x @ x}$ and $\sum_i x_i y_i = {x @ y}$.",
        slope,
        mistakes={NOT_CENTRED: x @ y / (x @ x), N_LEFT_OUT: (x @ y - a * b) / (x @ x - a * a)},
        why=rf"{SUMS} Here $\bar{{x}} = {exact(a)}$ and $\bar{{y}} = {exact(b)}$, so"
        "\n\n"
        rf"$$w_1^* = \frac{{{x @ y} - {n} \cdot {exact(a)} \cdot {factor(b)}}}"
        rf"{{{x @ x} - {n} \cdot {exact(a)}^2}} = {exact(slope)}$$",
    )
    story = (
        "For $n$ points whose $x_i$ are not all equal, the line with the least mean squared error "
        f"has slope\n\n$$w_1^* = \\frac{{\\sum_i {DX}{DY}}}{{\\sum_i {DX}^2}}$$"
    )
    return Problem(story, [proof, value])
