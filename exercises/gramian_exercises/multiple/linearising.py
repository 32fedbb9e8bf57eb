"""Turning a curved model into a line by taking logarithms."""

import math
from typing import Any

import numpy as np

from gramian import Choice, Mistake, Numeric, Problem, exercise, fill, nonzero, pick
from gramian_exercises.typesetting import combination

LOG_ON_THE_WRONG_SIDE = Mistake(
    "logarithm on x alone",
    "The weight $w_1$ is in an exponent. Only a logarithm of $y$ brings it down.",
)
LOG_NOT_UNDONE = Mistake(
    "logarithm not undone", r"The line's intercept is $\ln w_0$, not $w_0$. Exponentiate it."
)
BOTH_UNDONE = Mistake(
    "slope exponentiated",
    "The logarithm brought $w_1$ down from the exponent as it was, so it needs no undoing.",
    credit=0.5,
)
WRONG_BASE = Mistake(
    "wrong base", r"These are natural logarithms, so $\ln w_0 = b$ gives $w_0 = e^b$, not $10^b$."
)
SLOPE_SIGN = Mistake(
    "sign of the exponent",
    "Compare the sign in the model's exponent with that of the line's slope.",
    credit=0.5,
)

# The feature that w₁ multiplies once logarithms are taken, and the factor of the model that has it.
SHAPES = {
    "exponential": ("x", "e^{<minus>w_1 x}"),
    "power": (r"\ln x", "x^{<minus>w_1}"),
    "bell": ("x^2", "e^{<minus>w_1 x^2}"),
    "reciprocal": ("1 / x", "e^{<minus>w_1 / x}"),
    "root": (r"\sqrt{x}", r"e^{<minus>w_1 \sqrt{x}}"),
}


def draw_line(rng: np.random.Generator) -> dict[str, Any]:
    return {
        "shape": pick(rng, SHAPES),
        "sign": pick(rng, [-1, 1]),
        "intercept": nonzero(rng, 30, smallest=4) / 10,
        "rate": int(rng.integers(2, 25)) / 10,
    }


@exercise(draw=draw_line, topic="multiple regression")
def linearised_model(shape: str, sign: int, intercept: float, rate: float) -> Problem:
    """Straightening a curve"""
    (feature, curve), slope, scale = SHAPES[shape], sign * rate, math.exp(intercept)
    curve, operator = fill(curve, minus="" if sign > 0 else "-"), "+" if sign > 0 else "-"
    axes = Choice(
        "straight_axes",
        "If the data follows this model exactly, which plot is a straight line?",
        fill(r"$\ln y$ against $<feature>$", feature=feature),
        mistakes={LOG_ON_THE_WRONG_SIDE: r"$y$ against $\ln x$"},
        others=[fill(r"$\ln y$ against $<u>$", u=u) for u, _ in SHAPES.values() if u != feature],
        why=fill(
            r"Taking logarithms gives $\ln y = \ln w_0 <operator> w_1 u$, where $u = <feature>$.",
            operator=operator,
            feature=feature,
        ),
    )
    weights = Numeric(
        "curve_weights",
        fill(
            "On that plot, with $u$ across and $v$ up, the least squares line of some data is "
            "$v = <line>$. Find the $(w_0, w_1)$ that it gives.",
            line=combination([intercept, slope], ["", "u"]),
        ),
        [scale, rate],
        mistakes={
            LOG_NOT_UNDONE: [intercept, rate],
            BOTH_UNDONE: [scale, math.exp(rate)],
            WRONG_BASE: [10**intercept, rate],
            SLOPE_SIGN: [scale, -rate],
        },
        why=fill(
            r"Compare it with $\ln y = \ln w_0 <operator> w_1 u$. Then $w_1 = <rate>$ and "
            r"$w_0 = e^{<intercept>} \approx <scale>$. These minimise the squared error in "
            r"$\ln y$, which is not the same as minimising it in $y$.",
            operator=operator,
            rate=rate,
            intercept=intercept,
            scale=scale,
        ),
    )
    story = fill(
        r"The model $y = w_0 <curve>$, with $x > 0$, $w_0 > 0$ and $w_1 \neq 0$, is not linear in "
        "its weights. It can still be fitted with a line, after transforming the data.",
        curve=curve,
    )
    return Problem(story, [axes, weights])
