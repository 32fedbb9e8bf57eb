"""The best line from summary statistics alone, and the statistics from the line."""

from typing import Any

import numpy as np

from gramian import Mistake, Numeric, Problem, exercise
from gramian_exercises.best_line import RATIO_INVERTED
from gramian_exercises.simple.points import BEST_LINE, line
from gramian_exercises.small_numbers import nonzero
from gramian_exercises.typesetting import exact, factor

SLOPE = r"w_1^* = r \sigma_y / \sigma_x"
SLOPE_FOR_R = Mistake(
    "slope taken for r",
    f"The slope and the correlation share a sign, but they differ by a factor: ${SLOPE}$.",
)
PREDICTED_AT_Y = Mistake(
    "means swapped",
    r"This is $h(\bar{y})$. The line takes $\bar{x}$ to $\bar{y}$, so solve "
    r"$h(\bar{x}) = \bar{y}$ for $\bar{x}$.",
)
INTERCEPT_ADDED = Mistake(
    "sign of the intercept",
    r"From $\bar{y} = w_0^* + w_1^* \bar{x}$, the intercept is *subtracted* from $\bar{y}$.",
)
R_FOR_SLOPE = Mistake(
    "not using the point of means",
    r"This treats $r$ as the slope of a line through the origin. No slope is needed: the best "
    r"line always passes through $(\bar{x}, \bar{y})$.",
)
SHRUNK_MEAN = Mistake(
    "mean multiplied by r",
    r"The correlation scales a point's *distance* from the means. At $\bar{x}$ that distance is "
    r"0, so the prediction is $\bar{y}$ whatever $r$ is.",
)
NOT_SQUARED = Mistake("error not squared", "This is the size of the error. Square it.", credit=0.5)
LOSS_AVERAGED = Mistake(
    "one loss divided by n",
    "A loss belongs to one point. Only the *mean* squared error divides by $n$.",
    credit=0.5,
)
LINE_INVERTED = Mistake(
    "line solved for x",
    "This is the first line solved for $x$. That line minimises vertical errors, and the new one "
    r"minimises horizontal errors. They coincide only when $r = \pm 1$.",
)
R_NOT_SQUARED = Mistake(
    "r not squared",
    r"The two slopes are $r \sigma_y / \sigma_x$ and $r \sigma_x / \sigma_y$, so their product is "
    "$r^2$, not $r$.",
)
SLOPE_KEPT = Mistake(
    "slope kept",
    r"The correlation is symmetric in $x$ and $y$, but the slope is not: $\sigma_x$ and "
    r"$\sigma_y$ change places.",
)


def _correlation(rng: np.random.Generator) -> float:
    return float(nonzero(rng, 9, smallest=2) / 10)


def draw_summary(rng: np.random.Generator) -> dict[str, Any]:
    return {
        "r": _correlation(rng),
        "sd_x": rng.choice([2, 4, 5, 10]),
        "ratio": rng.choice([2, 3, 4, 5, 6]),
        "mean_x": rng.integers(5, 30),
        "w0": nonzero(rng, 20, smallest=3),
        "other_r": _correlation(rng),
        "other_ratio": rng.integers(3, 25) / 2,
    }


@exercise(draw=draw_summary, topic="simple regression")
def statistics_from_line(
    r: float, sd_x: int, ratio: int, mean_x: int, w0: int, other_r: float, other_ratio: float
) -> Problem:
    """Working backwards from the line"""
    w1, sd_y, other_slope = r * ratio, sd_x * ratio, other_r * other_ratio
    mean_y = w0 + w1 * mean_x
    mean = Numeric(
        "recovered_mean",
        r"Find $\bar{x}$.",
        mean_x,
        mistakes={PREDICTED_AT_Y: w0 + w1 * mean_y, INTERCEPT_ADDED: (mean_y + w0) / w1},
        why=r"The line passes through $(\bar{x}, \bar{y})$, so $\bar{x} = (\bar{y} - w_0^*) / "
        f"w_1^* = ({exact(mean_y)} - {factor(w0)}) / {factor(w1)} = {mean_x}$.",
    )
    correlation = Numeric(
        "recovered_r",
        "Find the correlation coefficient $r$.",
        r,
        mistakes={SLOPE_FOR_R: w1, RATIO_INVERTED: w1 * ratio},
        why=rf"From ${SLOPE}$, $r = w_1^* \sigma_x / \sigma_y = {exact(w1)} \cdot {sd_x} / {sd_y} "
        f"= {exact(r)}$.",
    )
    spread = Numeric(
        "recovered_ratio",
        f"On another data set, the best line has slope ${exact(other_slope)}$ and the correlation "
        rf"is ${exact(other_r)}$. Find $\sigma_y / \sigma_x$ for that data set.",
        other_ratio,
        mistakes={RATIO_INVERTED: 1 / other_ratio},
        why=rf"From ${SLOPE}$, the ratio is $w_1^* / r = {exact(other_slope)} / "
        f"{factor(other_r)} = {exact(other_ratio)}$.",
    )
    story = (
        f"On some data set, the line with the least mean squared error is ${line(w0, w1)}$. The "
        rf"mean of $y$ is $\bar{{y}} = {exact(mean_y)}$, and the standard deviations are "
        rf"$\sigma_x = {sd_x}$ and $\sigma_y = {sd_y}$."
    )
    return Problem(story, [mean, correlation, spread])


def draw_totals(rng: np.random.Generator) -> dict[str, Any]:
    return {
        "n": rng.choice([8, 10, 12, 20, 25]),
        "mean_x": rng.integers(3, 15),
        "mean_y": rng.integers(20, 60),
        "r": _correlation(rng),
        "error": nonzero(rng, 22, smallest=5),
    }


@exercise(draw=draw_totals, topic="simple regression")
def prediction_from_totals(n: int, mean_x: int, mean_y: int, r: float, error: int) -> Problem:
    """A prediction from totals"""
    prediction = Numeric(
        "totals_prediction",
        f"Find $h({mean_x})$.",
        mean_y,
        mistakes={R_FOR_SLOPE: r * mean_x, SHRUNK_MEAN: r * mean_y},
        why=rf"Here $\bar{{x}} = {n * mean_x} / {n} = {mean_x}$. Since $w_0^* = \bar{{y}} - w_1^* "
        rf"\bar{{x}}$, the slope cancels: $h(\bar{{x}}) = \bar{{y}} = {n * mean_y} / {n} = "
        f"{mean_y}$.",
    )
    y = mean_y + error
    loss = Numeric(
        "totals_loss",
        f"One of the points is $({mean_x}, {y})$. Find the line's squared loss at that point.",
        lambda totals_prediction: (y - totals_prediction) ** 2,
        mistakes={
            NOT_SQUARED: lambda totals_prediction: abs(y - totals_prediction),
            LOSS_AVERAGED: lambda totals_prediction: (y - totals_prediction) ** 2 / n,
        },
        why=f"The squared loss is $(y - h(x))^2 = ({y} - {mean_y})^2 = {error**2}$.",
    )
    story = (
        rf"A data set of {n} points has $\sum_i x_i = {n * mean_x}$, $\sum_i y_i = {n * mean_y}$ "
        f"and correlation $r = {exact(r)}$. We fit {BEST_LINE}."
    )
    return Problem(story, [prediction, loss])


def draw_reversal(rng: np.random.Generator) -> dict[str, Any]:
    return {
        "r": _correlation(rng),
        "ratio": rng.choice([0.5, 2, 2.5, 4, 5, 10]),
        "mean_x": rng.integers(4, 20),
        "mean_y": 10 * rng.integers(1, 9),
    }


@exercise(draw=draw_reversal, topic="simple regression")
def reverse_regression(r: float, ratio: float, mean_x: int, mean_y: int) -> Problem:
    """Predicting x from y"""
    w1, slope = r * ratio, r / ratio

    def through_the_means(slope: float) -> list[float]:
        return [mean_x - slope * mean_y, slope]

    reverse = Numeric(
        "reverse_line",
        "Now predict $x$ from $y$ on the same data, with the line $g(y) = v_0 + v_1 y$ that "
        r"minimises $\frac{1}{n} \sum_i (x_i - g(y_i))^2$. Give $v_0$ and then $v_1$.",
        through_the_means(slope),
        mistakes={
            LINE_INVERTED: through_the_means(1 / w1),
            R_NOT_SQUARED: through_the_means(r / w1),
            SLOPE_KEPT: through_the_means(w1),
        },
        why=rf"From ${SLOPE}$, $\sigma_y / \sigma_x = {exact(w1)} / {factor(r)} = "
        rf"{exact(ratio)}$. With the roles swapped, $v_1 = r \sigma_x / \sigma_y = {exact(r)} / "
        f"{exact(ratio)} = {exact(slope)}$, which is $r^2 / w_1^*$. This line also passes through "
        rf"the means, so $v_0 = \bar{{x}} - v_1 \bar{{y}} = {mean_x} - {factor(slope)} \cdot "
        f"{mean_y} = {exact(mean_x - slope * mean_y)}$.",
        points=2,
    )
    story = (
        rf"A data set has $\bar{{x}} = {mean_x}$, $\bar{{y}} = {mean_y}$ and correlation $r = "
        f"{exact(r)}$. For predicting $y$ from $x$, the line with the least mean squared error is "
        f"${line(mean_y - w1 * mean_x, w1)}$."
    )
    return Problem(story, [reverse])
