"""Reading the picture of an observation vector above the column space."""

from typing import Any

import numpy as np

from gramian import Choice, Mistake, Numeric, Picture, Problem, exercise, fill
from gramian_exercises import mistakes as common

ARROWS = ["observed", "projection", "error", "other", "other error"]

ANY_COMBINATION = Mistake(
    "not the closest",
    r"This arrow belongs to some $\vec{w}$, but not to the best one. The best predictions lie "
    r"directly below $\vec{y}$, where the error meets the plane at a right angle.",
)
OUTSIDE_THE_PLANE = Mistake(
    "observations taken for predictions",
    r"This arrow is $\vec{y}$. Every $X \vec{w}$ is a combination of the columns, so it lies in "
    "the plane.",
)
NOT_AN_ERROR = Mistake(
    "predictions taken for errors",
    r"This arrow is $X \vec{w}^*$. The error runs from its tip to the tip of $\vec{y}$.",
)
SPACE_OF_WEIGHTS = Mistake(
    "space of the weights",
    r"That is the number of entries of $\vec{w}$, and the dimension of the plane. But $\vec{w}$ is "
    r"not in the picture. $\vec{y}$, $X \vec{w}$ and the errors have an entry per observation.",
)
AS_DRAWN = Mistake(
    "dimension of the drawing",
    "The drawing shows only the three-dimensional slice that holds the plane and "
    r"$\vec{y}$. The vectors themselves have an entry per observation.",
)
SIDES_SUBTRACTED = Mistake(
    "sides subtracted",
    r"The error's length is not $\|\vec{y}\| - \|X \vec{w}^*\|$. The three vectors form a right "
    "triangle, so subtract the *squares* of the lengths.",
)
SQUARES_ADDED = Mistake(
    "wrong hypotenuse",
    r"The right angle is between $X \vec{w}^*$ and the error, so $\vec{y}$ is the hypotenuse and "
    "the squares are subtracted.",
)

BLUE, INK = "#2f62b8", "#222222"


def sketch(figure: Any, numbers: dict[str, int], height: float, mirrored: bool) -> None:
    axes = figure.subplots()
    axes.set(aspect="equal", xlim=(7.3, -1.6) if mirrored else (-1.6, 7.3), ylim=(-1.9, 4.2))
    axes.axis("off")
    axes.fill([-1.5, 5.7, 7.2, 0], [-1.7, -1.7, 1.1, 1.1], color="#dfe9fa", ec=BLUE)
    axes.text(0.1, -1.35, "colsp($X$)", color=BLUE, ha="center")
    origin, p, other = np.zeros(2), np.array([3.2, 0.3]), np.array([5.3, -1.1])
    y = np.array([p[0], height])
    ends = [(origin, y), (origin, p), (p, y), (origin, other), (other, y)]
    for name, (start, end) in zip(ARROWS, ends, strict=True):
        style = {"arrowstyle": "-|>", "color": INK, "lw": 1.6, "shrinkA": 0, "shrinkB": 2}
        axes.annotate("", end, start, arrowprops=style)
        badge = {"boxstyle": "circle", "fc": "white", "ec": INK}
        axes.text(*(0.45 * start + 0.55 * end), numbers[name], ha="center", va="center", bbox=badge)
    back, up = -0.33 * p / np.hypot(*p), np.array([0, 0.33])
    axes.plot(*np.array([p + back, p + back + up, p + up]).T, color=INK, lw=1)
    axes.plot(0, 0, "o", color=INK, ms=4)
    axes.text(-0.3, -0.3, "0", ha="center")


def draw_scene(rng: np.random.Generator) -> dict[str, Any]:
    length = int(rng.integers(15, 40))
    return {
        "numbers": dict(zip(ARROWS, rng.permutation(5) + 1, strict=True)),
        "n": int(rng.integers(6, 41)),
        "lengths": [length, length - int(rng.integers(3, 9))],
        "height": round(rng.uniform(3.2, 4), 1),
        "mirrored": bool(rng.integers(2)),
    }


@exercise(draw=draw_scene, topic="projections")
def projection_picture(
    numbers: dict[str, int], n: int, lengths: list[int], height: float, mirrored: bool
) -> Problem:
    """Least squares in a picture"""
    arrow, (long, short) = {name: f"Arrow {k}" for name, k in numbers.items()}, lengths
    squares = long**2 - short**2
    predictions = Choice(
        "prediction_arrow",
        r"Which arrow is the vector of optimal predictions, $X \vec{w}^*$?",
        arrow["projection"],
        mistakes={ANY_COMBINATION: arrow["other"], OUTSIDE_THE_PLANE: arrow["observed"]},
        others=[arrow["error"], arrow["other error"]],
        why=fill(
            r"Arrows <projection> and <other> lie in the plane, so each is $X \vec{w}$ for some "
            r"$\vec{w}$. <projection_arrow> ends at the right angle, the point of the plane "
            r"closest to $\vec{y}$ (arrow <observed>).",
            projection=numbers["projection"],
            other=numbers["other"],
            projection_arrow=arrow["projection"],
            observed=numbers["observed"],
        ),
    )
    errors = Choice(
        "error_arrow",
        "Which arrow is the error vector of those optimal predictions?",
        arrow["error"],
        mistakes={ANY_COMBINATION: arrow["other error"], NOT_AN_ERROR: arrow["projection"]},
        others=[arrow["observed"], arrow["other"]],
        why=fill(
            r"<error_arrow> runs from $X \vec{w}^*$ to $\vec{y}$, at a right angle to the plane. "
            "<other_arrow> is the error of other weights, and is longer.",
            error_arrow=arrow["error"],
            other_arrow=arrow["other error"],
        ),
    )
    space = Numeric(
        "arrow_entries",
        "How many entries does each of the five vectors have?",
        n,
        mistakes={SPACE_OF_WEIGHTS: 2, AS_DRAWN: 3},
        why=fill(
            r"The picture is of $\mathbb{R}^{<n>}$, with an axis for each observation. The plane "
            "is two-dimensional because $X$ has two independent columns.",
            n=n,
        ),
    )
    mse = Numeric(
        "pictured_mse",
        fill(
            r"Suppose that $\|\vec{y}\| = <long>$ and $\|X \vec{w}^*\| = <short>$. Find the mean "
            "squared error of the optimal predictions.",
            long=long,
            short=short,
        ),
        squares / n,
        mistakes={
            common.SUM_NOT_MEAN: squares,
            common.NORM_NOT_SQUARED: squares**0.5 / n,
            SIDES_SUBTRACTED: (long - short) ** 2 / n,
            SQUARES_ADDED: (long**2 + short**2) / n,
        },
        why=fill(
            r"By Pythagoras, $\|\vec{e}\|^2 = <long>^2 - <short>^2 = <squares>$. Dividing by "
            "$n = <n>$ gives $<mse>$.",
            long=long,
            short=short,
            squares=squares,
            n=n,
            mse=squares / n,
        ),
    )
    story = fill(
        "The line $h(x) = w_0 + w_1 x$ is fitted by least squares to <n> points, not all with the "
        r"same $x$. The sketch, which is not to scale, shows $\text{colsp}(X)$ as a plane. One "
        r"arrow is the observation vector $\vec{y}$, two lie in the plane, and the small square "
        "marks a right angle with the plane.",
        n=n,
    )
    described = {
        "observed": "rises from the origin to a point above the plane.",
        "projection": "lies in the plane, from the origin to the right angle.",
        "error": "rises from the right angle to the point above the plane.",
        "other": "lies in the plane, from the origin to a point away from the right angle.",
        "other error": "slants from a point of the plane, not the origin, to the point above it.",
    }
    words = " ".join(sorted(f"{arrow[name]} {described[name]}" for name in ARROWS))
    picture = Picture(
        words, lambda figure: sketch(figure, numbers, height, mirrored), margins=(0, 0, 0, 0)
    )
    return Problem(story, [predictions, errors, space, mse], pictures=[picture])
