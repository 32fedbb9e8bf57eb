"""The best line from summary statistics alone, and the statistics from the line."""

from typing import Any

import numpy as np

from gramian import Mistake, Numeric, Problem, exercise, fill, nonzero
from gramian_exercises.mistakes import RATIO_INVERTED
from gramian_exercises.simple.points import BEST_LINE, line
from gramian_exercises.typesetting import exact, factor

SLOPE = r"w_1^* = r \sigma_y / \sigma_x"
SLOPE_FOR_R = Mistake(
    "slope taken for r",
    fill(
        "The slope and the correlation share a sign, but they differ by a factor: $<formula>$.",
        formula=SLOPE,
    ),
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
        why=fill(
            r"The line passes through $(\bar{x}, \bar{y})$, so $\bar{x} = (\bar{y} - w_0^*) / "
            "w_1^* = (<mean_y> - <w0>) / <w1> = <mean_x>$.",
            mean_y=exact(mean_y),
            w0=factor(w0),
            w1=factor(w1),
            mean_x=mean_x,
        ),
    )
    correlation = Numeric(
        "recovered_r",
        "Find the correlation coefficient $r$.",
        r,
        mistakes={SLOPE_FOR_R: w1, RATIO_INVERTED: w1 * ratio},
        why=fill(
            r"From $<formula>$, $r = w_1^* \sigma_x / \sigma_y = <w1> \cdot <sd_x> / <sd_y> = "
            "<r>$.",
            formula=SLOPE,
            w1=exact(w1),
            sd_x=sd_x,
            sd_y=sd_y,
            r=exact(r),
        ),
    )
    spread = Numeric(
        "recovered_ratio",
        fill(
            "On another data set, the best line has slope $<other_slope>$ and the correlation is "
            r"$<other_r>$. Find $\sigma_y / \sigma_x$ for that data set.",
            other_slope=exact(other_slope),
            other_r=exact(other_r),
        ),
        other_ratio,
        mistakes={RATIO_INVERTED: 1 / other_ratio},
        why=fill(
            "From $<formula>$, the ratio is $w_1^* / r = <other_slope> / <other_r> = "
            "<other_ratio>$.",
            formula=SLOPE,
            other_slope=exact(other_slope),
            other_r=factor(other_r),
            other_ratio=exact(other_ratio),
        ),
    )
    story = fill(
        "On some data set, the line with the least mean squared error is $<line>$. The mean of $y$ "
        r"is $\bar{y} = <mean_y>$, and the standard deviations are $\sigma_x = <sd_x>$ and "
        r"$\sigma_y = <sd_y>$.",
        line=line(w0, w1),
        mean_y=exact(mean_y),
        sd_x=sd_x,
        sd_y=sd_y,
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
        fill("Find $h(<mean_x>)$.", mean_x=mean_x),
        mean_y,
        mistakes={R_FOR_SLOPE: r * mean_x, SHRUNK_MEAN: r * mean_y},
        why=fill(
            r"Here $\bar{x} = <sum_x> / <n> = <mean_x>$. Since $w_0^* = \bar{y} - w_1^* \bar{x}$, "
            r"the slope cancels: $h(\bar{x}) = \bar{y} = <sum_y> / <n> = <mean_y>$.",
            sum_x=n * mean_x,
            n=n,
            mean_x=mean_x,
            sum_y=n * mean_y,
            mean_y=mean_y,
        ),
    )
    y = mean_y + error
    loss = Numeric(
        "totals_loss",
        fill(
            "One of the points is $(<mean_x>, <y>)$. Find the line's squared loss at that point.",
            mean_x=mean_x,
            y=y,
        ),
        lambda totals_prediction: (y - totals_prediction) ** 2,
        mistakes={
            NOT_SQUARED: lambda totals_prediction: abs(y - totals_prediction),
            LOSS_AVERAGED: lambda totals_prediction: (y - totals_prediction) ** 2 / n,
        },
        why=fill(
            "The squared loss is $(y - h(x))^2 = (<y> - <mean_y>)^2 = <square>$.",
            y=y,
            mean_y=mean_y,
            square=error**2,
        ),
    )
    story = fill(
        r"A data set of <n> points has $\sum_i x_i = <sum_x>$, $\sum_i y_i = <sum_y>$ and "
        "correlation $r = <r>$. We fit <best_line>.",
        n=n,
        sum_x=n * mean_x,
        sum_y=n * mean_y,
        r=exact(r),
        best_line=BEST_LINE,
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
        why=fill(
            r"From $<formula>$, $\sigma_y / \sigma_x = <w1> / <r_factor> = <ratio>$. With the "
            r"roles swapped, $v_1 = r \sigma_x / \sigma_y = <r> / <ratio> = <slope>$, which is "
            r"$r^2 / w_1^*$. This line also passes through the means, so $v_0 = \bar{x} - v_1 "
            r"\bar{y} = <mean_x> - <slope_factor> \cdot <mean_y> = <intercept>$.",
            formula=SLOPE,
            w1=exact(w1),
            r_factor=factor(r),
            ratio=exact(ratio),
            r=exact(r),
            slope=exact(slope),
            mean_x=mean_x,
            slope_factor=factor(slope),
            mean_y=mean_y,
            intercept=exact(mean_x - slope * mean_y),
        ),
        points=2,
    )
    story = fill(
        r"A data set has $\bar{x} = <mean_x>$, $\bar{y} = <mean_y>$ and correlation $r = <r>$. For "
        "predicting $y$ from $x$, the line with the least mean squared error is $<line>$.",
        mean_x=mean_x,
        mean_y=mean_y,
        r=exact(r),
        line=line(mean_y - w1 * mean_x, w1),
    )
    return Problem(story, [reverse])
