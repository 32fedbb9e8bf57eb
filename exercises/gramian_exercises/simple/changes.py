"""What happens to the best line when the data change."""

from typing import Any

import numpy as np

from gramian import Mistake, Numeric, Problem, exercise
from gramian_exercises.mistakes import MSE_UNCHANGED, SCALE_NOT_SQUARED
from gramian_exercises.simple.points import line
from gramian_exercises.small_numbers import nonzero
from gramian_exercises.typesetting import combination, exact, factor

TIMES_A = Mistake(
    "slope multiplied by the scale of x",
    "Stretching $x$ spreads the same rise over a longer run, so the slope is *divided* by that "
    "factor.",
)
SHIFT_IGNORED = Mistake(
    "shift of x ignored",
    "The slope is right. Shifting $x$ moves the place where the feature is 0, so it changes the "
    "intercept too.",
    credit=0.5,
)
SIGN_FLIPPED = Mistake(
    "sign of the change",
    "The change has the right size and the wrong direction. Moving the larger $y$ to the larger "
    "$x$ raises the slope, and moving it to the smaller $x$ lowers it.",
    credit=0.5,
)
SWAP_HARMLESS = Mistake(
    "slope unchanged",
    "The means and spreads stay the same, but the slope also depends on which $y$ goes with which "
    "$x$.",
)
OLD_COUNT = Mistake(
    "divided by n, not n + 1", "With the new point there are $n + 1$ points to average over.", 0.5
)
POINT_IGNORED = Mistake(
    "new point ignored",
    "The new point counts in every mean, so it changes this answer even though the slope stays.",
)


def draw_units(rng: np.random.Generator) -> dict[str, Any]:
    a, c = rng.choice([2, 3, 4, 5], 2, replace=False) * nonzero(rng, 1, 2)
    return {
        "w0": nonzero(rng, 12),
        "w1": a * nonzero(rng, 3),
        "mse": rng.integers(2, 16),
        "a": a,
        "b": nonzero(rng, 6),
        "c": c,
        "d": nonzero(rng, 10),
    }


@exercise(draw=draw_units, topic="simple regression")
def change_of_units(w0: int, w1: int, mse: int, a: int, b: int, c: int, d: int) -> Problem:
    """Changing the units"""
    slope, unshifted = c * w1 / a, c * w0 + d
    intercept = unshifted - slope * b
    undone = rf"\frac{{{combination([1, -b], ['u', ''])}}}{{{a}}}"
    inner = combination([w0, w1], ["", rf" \cdot {undone}"])
    in_new_units = combination([c, d], [rf"\left( {inner} \right)", ""])
    new_line = Numeric(
        "rescaled_line",
        "Find the line with the least mean squared error for predicting $v$ from $u$. Give its "
        "intercept and then its slope.",
        [intercept, slope],
        mistakes={
            TIMES_A: [unshifted - c * w1 * a * b, c * w1 * a],
            SHIFT_IGNORED: [unshifted, slope],
        },
        why="The change takes lines to lines and scales all errors alike, so the new best line is "
        f"the old one in the new units. Substitute $x = {undone}$, and convert the prediction:\n\n"
        f"$${in_new_units} = {combination([intercept, slope], ['', 'u'])}$$",
        points=2,
    )
    new_mse = Numeric(
        "rescaled_mse",
        "Find the mean squared error of that new line on the new data.",
        c * c * mse,
        mistakes={SCALE_NOT_SQUARED: abs(c) * mse, MSE_UNCHANGED: mse},
        why=f"The shift cancels in each error, which is just multiplied by ${c}$. So the mean "
        rf"squared error is ${factor(c)}^2 \cdot {mse} = {c * c * mse}$.",
    )
    story = (
        f"On some data set, the line with the least mean squared error is ${line(w0, w1)}$, and "
        f"that error is {mse}. Every point $(x_i, y_i)$ is now replaced by $(u_i, v_i)$, where\n\n"
        f"$$u_i = {combination([a, b], ['x_i', ''])}, \\qquad "
        f"v_i = {combination([c, d], ['y_i', ''])}$$"
    )
    return Problem(story, [new_line, new_mse])


def draw_edits(rng: np.random.Generator) -> dict[str, Any]:
    """The spread and the error leave room for the two named points, so such a data set exists."""
    n, mean_x, w0, w1 = (
        rng.choice([9, 19, 24]),
        rng.integers(5, 12),
        nonzero(rng, 15),
        nonzero(rng, 3),
    )
    xs = mean_x + np.array([-rng.integers(1, 4), rng.integers(1, 4)])
    return {
        "n": n,
        "mean_x": mean_x,
        "spread": rng.choice([40, 50, 100]),
        "w0": w0,
        "w1": w1,
        "mse": rng.integers(5, 21),
        "xs": xs,
        "ys": w0 + w1 * xs + nonzero(rng, 3, 2),
        "lift": nonzero(rng, 30, smallest=4),
    }


@exercise(draw=draw_edits, topic="simple regression")
def editing_points(
    n: int, mean_x: int, spread: int, w0: int, w1: int, mse: int, xs: Any, ys: Any, lift: int
) -> Problem:
    """Swapping and adding points"""
    (x1, x2), (y1, y2), mean_y = xs, ys, w0 + w1 * mean_x
    gain, numerator = (x2 - x1) * (y1 - y2), r"\sum_i (x_i - \bar{x}) y_i"
    swapped = Numeric(
        "slope_after_swap",
        f"The points $({x1}, {y1})$ and $({x2}, {y2})$ were entered wrongly, and are replaced by "
        f"$({x1}, {y2})$ and $({x2}, {y1})$. Find the slope of the new best line.",
        w1 + gain / spread,
        mistakes={SIGN_FLIPPED: w1 - gain / spread, SWAP_HARMLESS: w1},
        why=rf"The slope is ${numerator}$ divided by {spread}. Only two terms of that sum change, "
        f"by $({x1} - {mean_x})({y2} - {factor(y1)}) + ({x2} - {mean_x})({y1} - {factor(y2)}) = "
        rf"{gain}$. So the new slope is ${w1} + \frac{{{gain}}}{{{spread}}} = "
        f"{exact(w1 + gain / spread)}$.",
    )
    rise = Numeric(
        "rise_after_adding",
        f"The point $({mean_x}, {mean_y + lift})$ is added. Find the new best line's intercept "
        "minus the old one's.",
        lift / (n + 1),
        mistakes={OLD_COUNT: lift / n, POINT_IGNORED: 0},
        why=rf"The new point has $x = \bar{{x}}$, so it adds 0 to both ${numerator}$ and "
        r"$\sum_i (x_i - \bar{x})^2$, and the slope stays. The intercept $\bar{y} - w_1^* \bar{x}$ "
        rf"then changes only with $\bar{{y}}$, which was $h({mean_x}) = {mean_y}$. It changes by "
        f"$({mean_y + lift} - {factor(mean_y)}) / {n + 1} = {exact(lift / (n + 1))}$.",
    )
    far = mean_x + 4
    diluted = Numeric(
        "mse_after_adding",
        f"The point $({far}, {w0 + w1 * far})$ is added. Find the mean squared error of the new "
        "best line, on all the points.",
        n * mse / (n + 1),
        mistakes={POINT_IGNORED: mse},
        why="This point lies on the old line, which therefore remains the best: no other line does "
        "better on the old points, or on the new one. The squared errors still add up to "
        rf"${n} \cdot {mse} = {n * mse}$, so their mean is ${n * mse} / {n + 1} = "
        f"{exact(n * mse / (n + 1))}$.",
    )
    story = (
        rf"A data set of $n = {n}$ points has $\bar{{x}} = {mean_x}$ and $\sum_i (x_i - "
        rf"\bar{{x}})^2 = {spread}$. Its best line, the one with the least mean squared error, is "
        f"${line(w0, w1)}$, and that error is {mse}. Each part starts again from this data set."
    )
    return Problem(story, [swapped, rise, diluted])
