"""Views of one fit. Each is a picture of its own, so that those which recur are drawn once."""

from functools import lru_cache
from typing import Any

import numpy as np

from gramian import Picture, fill
from gramian_reference import Array

BLUE, ORANGE, RED, GREEN = "#2b6cb0", "#c96a00", "#c53030", "#22694f"
REACH = 6
PANEL = (3, 3)


def data_and_line(x: Array, y: Array, w: Array) -> Picture:
    def draw(figure: Any) -> None:
        axes = figure.add_subplot(xlabel="$x$", ylabel="$y$")
        axes.axline((x[0], w[0] + w[1] * x[0]), slope=w[1], color=GREEN)
        axes.vlines(x, y, w[0] + w[1] * x, color=RED)
        axes.plot(x, y, "o", color=ORANGE, markersize=4)
        axes.locator_params(nbins=5, integer=True)
        axes.set_title("Picture 1", y=1)

    return Picture("Picture 1: the points and the line.", draw, PANEL, (0.7, 0.5, 0.1, 0.3))


def _projection(figure: Any) -> None:
    """A sketch: the true picture has a dimension for each observation."""
    axes = figure.add_subplot(ylim=(-1, 3), title="Picture 2")
    axes.fill([-1.2, 3.6, 5, 0.2], [-0.8, -0.8, 1, 1], color=BLUE, alpha=0.15)
    origin, foot, tip = (0, 0), (3, 0.2), (3, 2.6)
    for start, end, colour, letter, place in (
        (origin, tip, ORANGE, "y", (1.1, 1.5)),
        (origin, foot, GREEN, "p", (2, 0.3)),
        (foot, tip, RED, "e", (3.15, 1.5)),
    ):
        axes.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": colour, "lw": 2})
        axes.text(*place, fill(r"$\vec{<letter>}$", letter=letter), color=colour, size=12)
    axes.text(-0.6, -0.6, "column space of $X$", color=BLUE, size=9)
    axes.axis("off")


PROJECTION = Picture(
    "Picture 2: arrows y and p from one origin, with p in a plane, the column space of X, and e "
    "joining their tips.",
    _projection,
    PANEL,
    (0, 0.3, 0, 0.3),
)


@lru_cache(512)
def bowl(description: str, mean: float, variance: float, title: str = "") -> Picture:
    """The surface up to one contour. `mean` and `variance` are those of x, and decide its shape."""

    def draw(figure: Any) -> None:
        axes = figure.add_subplot(projection="3d", xticks=[], yticks=[], zticks=[])
        radius, angle = np.meshgrid(np.linspace(0, 1, 12), np.linspace(0, 2 * np.pi, 41))
        w1 = radius * np.sin(angle) / variance**0.5
        axes.plot_surface(radius * np.cos(angle) - mean * w1, w1, radius**2, cmap="winter")
        for axis, label in ((axes.xaxis, "$w_0$"), (axes.yaxis, "$w_1$"), (axes.zaxis, "MSE")):
            axis.set_label_text(label)
            axis.labelpad = -12
        axes.set_title(title, y=1)

    return Picture(description, draw, PANEL, (0, 0.05, 0.25, 0.3))


@lru_cache(1024)
def contours(description: str, best: tuple[int, int], mean: float, variance: float) -> Picture:
    def draw(figure: Any) -> None:
        axes = figure.add_subplot(xlabel="$w_0$", ylabel="$w_1$", aspect="equal")
        # Where the surface has risen by r², (a + mean b)² + variance b² = r².
        angle, radii = np.linspace(0, 2 * np.pi, 121)[:, None], np.sqrt([0.1, 1, 3, 7, 14, 25])
        b = radii * np.sin(angle) / variance**0.5
        axes.plot(best[0] + radii * np.cos(angle) - mean * b, best[1] + b, color=BLUE)
        ticks, span = range(-REACH, REACH + 1), (-REACH - 1, REACH + 1)
        axes.set(xticks=ticks, yticks=ticks, xlim=span, ylim=span)
        axes.tick_params(labelsize=8)
        axes.grid(alpha=0.4)

    return Picture(description, draw, (4, 4), (0.55, 0.5, 0.05, 0.1))
