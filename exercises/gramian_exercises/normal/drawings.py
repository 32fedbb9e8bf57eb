"""Three views of one fit, each drawn on a pair of matplotlib axes."""

from typing import Any

import numpy as np

from gramian_reference import Array

BLUE, ORANGE, RED, GREEN = "#2b6cb0", "#c96a00", "#c53030", "#22694f"
REACH = 6


def data_and_line(axes: Any, x: Array, y: Array, w: Array) -> None:
    axes.axline((x[0], w[0] + w[1] * x[0]), slope=w[1], color=GREEN)
    axes.vlines(x, y, w[0] + w[1] * x, color=RED)
    axes.plot(x, y, "o", color=ORANGE, markersize=4)
    axes.set(xlabel="$x$", ylabel="$y$")


def projection(axes: Any) -> None:
    """A sketch: the true picture has a dimension for each observation."""
    axes.fill([-1.2, 3.6, 5, 0.2], [-0.8, -0.8, 1, 1], color=BLUE, alpha=0.15)
    origin, foot, tip = (0, 0), (3, 0.2), (3, 2.6)
    for start, end, colour, letter, place in (
        (origin, tip, ORANGE, "y", (1.1, 1.5)),
        (origin, foot, GREEN, "p", (2, 0.3)),
        (foot, tip, RED, "e", (3.15, 1.5)),
    ):
        axes.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": colour, "lw": 2})
        axes.text(*place, rf"$\vec{{{letter}}}$", color=colour, size=12)
    axes.text(-0.6, -0.6, "column space of $X$", color=BLUE, size=9)
    axes.set(ylim=(-1, 3))
    axes.axis("off")


def bowl(axes: Any, mean: float, variance: float) -> None:
    """The surface up to one contour, on three-dimensional axes with no scales."""
    radius, angle = np.meshgrid(np.linspace(0, 1, 12), np.linspace(0, 2 * np.pi, 41))
    w1 = radius * np.sin(angle) / variance**0.5
    axes.plot_surface(radius * np.cos(angle) - mean * w1, w1, radius**2, cmap="winter")
    axes.set(xticks=[], yticks=[], zticks=[])
    for axis, label in ((axes.xaxis, "$w_0$"), (axes.yaxis, "$w_1$"), (axes.zaxis, "MSE")):
        axis.set_label_text(label)
        axis.labelpad = -12


def contours(axes: Any, best: Array, mean: float, variance: float) -> None:
    """`mean` and `variance` are those of x, which decide the shape of the surface."""
    w0, w1 = np.meshgrid(*[np.linspace(-REACH - 1, REACH + 1, 141)] * 2)
    a, b = w0 - best[0], w1 - best[1]
    rise = (a + mean * b) ** 2 + variance * b**2
    axes.contour(w0, w1, rise, [0.1, 1, 3, 7, 14, 25], colors=BLUE)
    ticks = range(-REACH, REACH + 1)
    axes.set(xlabel="$w_0$", ylabel="$w_1$", xticks=ticks, yticks=ticks, aspect="equal")
    axes.tick_params(labelsize=8)
    axes.grid(alpha=0.4)
