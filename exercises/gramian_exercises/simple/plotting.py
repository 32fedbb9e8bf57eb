"""Drawing the data with their best line."""

from typing import Any

import numpy as np
import pandas as pd

import gramian_reference as ref
from gramian import Mistake, Numeric, Plot, Problem, exercise, fill, tex
from gramian_exercises import mistakes as common
from gramian_exercises.mistakes import THROUGH_ORIGIN
from gramian_exercises.simple.points import BEST_LINE
from gramian_exercises.stories import STORIES, draw_table
from gramian_reference import Array

INTERCEPT_NOT_DRAWN = Mistake(
    "intercept left out",
    "The line has the right slope but misses the data. Its height is $w_0^* + w_1^* x$.",
)
PREDICTIONS_AS_POINTS = Mistake(
    "predictions as points",
    "These markers are the predictions, which all lie on the line. Mark the observed values.",
)


def with_matplotlib(plot_x: Any, plot_y: Any, plot_weights: Array) -> Any:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots()
    axes.scatter(plot_x, plot_y)
    ends = np.array([plot_x.min(), plot_x.max()])
    axes.plot(ends, plot_weights[0] + plot_weights[1] * ends, color="tab:orange")
    axes.set(xlabel=plot_x.name, ylabel=plot_y.name)
    return figure


@exercise(draw=draw_table, topic="simple regression")
def data_and_line(story: str, who: dict[str, str], x: Array, y: Array, x_new: float) -> Problem:
    """The picture of data and line"""
    told, w0, w1 = STORIES[story], ref.optimal_intercept(x, y), ref.optimal_slope(x, y)
    weights = Numeric(
        "plot_weights",
        f"Find {BEST_LINE}. Give $w_0^*$ and then $w_1^*$.",
        [w0, w1],
        solutions=[lambda plot_x, plot_y: np.polyfit(plot_x, plot_y, 1)[::-1]],
        mistakes={common.REVERSED: [w1, w0], THROUGH_ORIGIN: [0, x @ y / (x @ x)]},
        why=fill(
            r"Here $r \approx <r>$, $\sigma_x \approx <sd_x>$ and $\sigma_y \approx <sd_y>$, so "
            r"$w_1^* = r \sigma_y / \sigma_x \approx <w1>$. With $\bar{x} \approx <mean_x>$ and "
            r"$\bar{y} \approx <mean_y>$, $w_0^* = \bar{y} - w_1^* \bar{x} \approx <w0>$.",
            r=ref.correlation(x, y),
            sd_x=x.std(),
            sd_y=y.std(),
            w1=w1,
            mean_x=x.mean(),
            mean_y=y.mean(),
            w0=w0,
        ),
    )
    ends = [
        fill("$(<end>, <height>)$", end=end, height=tex(w0 + w1 * end, 4))
        for end in (x.min(), x.max())
    ]
    figure = Plot(
        "line_figure",
        "Draw the data as a scatter plot, with `plot_x` on the horizontal axis, and that line "
        "across it.",
        (x, y),
        lambda t, plot_weights: plot_weights[0] + plot_weights[1] * t,
        mistakes={
            INTERCEPT_NOT_DRAWN: lambda t, plot_weights: plot_weights[1] * t,
            PREDICTIONS_AS_POINTS: (x, w0 + w1 * x),
        },
        solutions=[with_matplotlib],
        why="Two points fix a line, so evaluate $h$ at the smallest and the largest $x$, and join "
        f"{ends[0]} to {ends[1]}. The errors are the vertical gaps between markers and line.",
        points=2,
    )
    text = (
        f"{told.opening(len(x), who)}\n\nThe feature is in the pandas Series `plot_x`, and "
        "the value to predict is in `plot_y`."
    )
    given = {"plot_x": pd.Series(x, name=told.x.label), "plot_y": pd.Series(y, name=told.y.label)}
    return Problem(text, [weights, figure], given)
