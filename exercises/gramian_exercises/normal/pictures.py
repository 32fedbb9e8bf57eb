"""The loss surface, and how it relates to the scatter plot and to the projection."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    Choice,
    ClaimPair,
    Mistake,
    Numeric,
    Problem,
    TrueFalse,
    claims_from,
    distinct,
    draw_claims,
    exercise,
    fill,
)
from gramian_exercises.design.errors import OBSERVED_FOR_ERROR
from gramian_exercises.mistakes import LENGTH_SQUARED, NO_LEADING_ONE, SIZES_ADDED, WEIGHTS_SWAPPED
from gramian_exercises.normal import drawings
from gramian_exercises.normal.fits import draw_fit
from gramian_exercises.typesetting import combination, products, row, table
from gramian_reference import Array

RISE_NOT_SQUARED = Mistake(
    "rise not squared",
    "The surface is a bowl, not a cone: its height grows with the *square* of the step.",
)
FLOOR_LEFT_OUT = Mistake(
    "least error left out",
    "This is how far the surface rises. It starts from the least mean squared error, not from 0.",
)
TILT_MISREAD = Mistake(
    "tilt misread",
    r"Along the valley, the line's height at $\bar{x}$, which is $w_0 + w_1 \bar{x}$, changes "
    r"little. If $\bar{x} > 0$, a larger $w_0$ then needs a smaller $w_1$; if $\bar{x} < 0$, a "
    "larger one.",
)
CENTRE_MISREAD = Mistake(
    "centred data misjudged",
    r"$\bar{x} = 0$ exactly when the two columns of $X$ are orthogonal. Then the best intercept "
    "does not depend on the slope, and the ellipses line up with the axes.",
)
HEIGHT_AS_SUM = Mistake(
    "height taken as the sum of squares",
    "The weights are right. The height of the surface is the *mean* squared error, "
    r"$\| \vec{e} \|^2 / n$.",
    credit=0.5,
)
HEIGHT_AS_ZERO = Mistake(
    "bowl taken to touch zero",
    "The weights are right. At the bottom the *slope* of the surface is 0, but its height is 0 "
    "only if the line passes through every point.",
    credit=0.5,
)

# By the sign of the mean of x: the option, and what the ellipses do.
TILTS = {
    1: ("Positive", "their long axes fall from left to right"),
    -1: ("Negative", "their long axes rise from left to right"),
    0: ("Zero", "their axes are horizontal and vertical"),
}
VIEWS = {
    "the space of the projection": ClaimPair(
        r"The vectors in Picture 2 belong to $\mathbb{R}^{<n>}$.",
        r"The vectors in Picture 2 belong to $\mathbb{R}^{3}$.",
        "Those vectors have one entry for each observation. The drawing only looks "
        "three-dimensional, because it shows a plane and one direction out of it.",
    ),
    "a point of the loss surface": ClaimPair(
        "Each point of the surface in Picture 3 stands for a line in Picture 1.",
        "Each point of the surface in Picture 3 stands for an observation in Picture 1.",
        "A point of the surface is an intercept, a slope and the mean squared error of that line. "
        "All the observations go into every height.",
    ),
    "where the right angle is": ClaimPair(
        r"The error vector $\vec{e}$ is perpendicular to the plane in Picture 2.",
        "The errors are measured perpendicular to the line in Picture 1.",
        "In the scatter plot each error is a *vertical* gap, $y_i - h(x_i)$. The right angle is in "
        "Picture 2, between the whole error vector and the column space.",
    ),
    "which vector is the projection": ClaimPair(
        r"The point of the plane in Picture 2 that is closest to $\vec{y}$ is $X \vec{w}^*$.",
        r"The point of the plane in Picture 2 that is closest to $\vec{y}$ is $\vec{w}^*$.",
        r"$\vec{w}^*$ has two entries, and locates the bottom of the bowl. The projection is "
        r"$X \vec{w}^*$, which has an entry for each observation.",
    ),
    "what spans the plane": ClaimPair(
        "The plane in Picture 2 is spanned by the vector of ones and the vector of the $x_i$.",
        "The plane in Picture 2 is spanned by the vector of the $y_i$ and the vector of the $x_i$.",
        r"The plane is the column space of $X$, and $\vec{y}$ is not a column of $X$. It would lie "
        "in the plane only if the points were all on a line.",
    ),
    "another line in the other pictures": ClaimPair(
        "The predictions of any other line of the model lie in the plane too, further from "
        r"$\vec{y}$.",
        "The predictions of any other line of the model lie off the plane, further from "
        r"$\vec{y}$.",
        r"Every line's predictions are $X \vec{w}$ for some $\vec{w}$, so they lie in the column "
        "space. Changing the line moves that point within the plane.",
    ),
    "what a new target changes": ClaimPair(
        "Changing one $y_i$ changes the surface in Picture 3, but not the plane in Picture 2.",
        "Changing one $y_i$ changes the plane in Picture 2, but not the surface in Picture 3.",
        r"The plane depends on $X$ alone. The mean squared error depends on $\vec{y}$ as well.",
    ),
}


def draw_surface(rng: np.random.Generator) -> dict[str, Any]:
    mean = rng.integers(-1, 2) * rng.choice([0.8, 1, 1.2])
    return {
        "best": distinct(rng, 4, 2),
        "mean": mean,
        "variance": rng.choice([0.4, 0.6] if mean else [0.4, 2.5]),
        "least": rng.integers(3, 60),
        "x_new": rng.integers(2, 10),
        "step": rng.integers(2, 6) * rng.choice([-1, 1]),
    }


@exercise(draw=draw_surface, topic="normal equations")
def loss_surface(
    best: Array, mean: float, variance: float, least: int, x_new: int, step: int
) -> Problem:
    """Reading a loss surface"""
    sign, answer = int(np.sign(mean)), ref.predict(best, x_new)
    option, look = TILTS[sign]

    prediction = Numeric(
        "surface_prediction",
        fill("What does the best line predict at $x = <x_new>$?", x_new=x_new),
        answer,
        mistakes={WEIGHTS_SWAPPED: best @ [x_new, 1], NO_LEADING_ONE: best[1] * x_new},
        why=fill(
            r"The bottom of the bowl is at the centre of the ellipses, $\vec{w}^* = <best>$. The "
            "prediction is $<products> = <answer>$.",
            best=row(best),
            products=products([1, x_new], best),
            answer=answer,
        ),
    )
    height = Numeric(
        "surface_height",
        f"The best line is moved {'up' if step > 0 else 'down'} by {abs(step)}, keeping its slope. "
        "What is its mean squared error now? Work it out, since the contours have no labels.",
        least + step**2,
        mistakes={RISE_NOT_SQUARED: least + abs(step), FLOOR_LEFT_OUT: step**2},
        why=fill(
            "Each error $e_i$ becomes $<error>$, whose square is $<square>$. The errors of the "
            "best line average 0, so the mean of these is $<least> + <increase> = <mse>$.",
            error=combination([1, -step], ["e_i", ""]),
            square=combination([1, -2 * step, step**2], ["e_i^2", "e_i", ""]),
            least=least,
            increase=step**2,
            mse=least + step**2,
        ),
    )
    slips = {TILT_MISREAD: TILTS[-sign][0], CENTRE_MISREAD: TILTS[0][0]}
    tilt = Choice(
        "surface_tilt",
        r"What do the contours show about $\bar{x}$, the mean of the inputs?",
        option,
        mistakes=slips if sign else {CENTRE_MISREAD: TILTS[1][0], TILT_MISREAD: TILTS[-1][0]},
        why=fill(
            r"For a given slope $w_1$, the best intercept is $w_0 = \bar{y} - w_1 \bar{x}$. As "
            r"$w_1$ rises it moves left if $\bar{x} > 0$, moves right if $\bar{x} < 0$, and stays "
            r"where it is if $\bar{x} = 0$. The ellipses lean with it. Here <look>, so $\bar{x}$ "
            "is <option>.",
            look=look,
            option=option.lower(),
        ),
    )
    text = fill(
        "For the model $h(x) = w_0 + w_1 x$ and some data, the first picture is the graph of the "
        r"mean squared error $R_\text{sq}(w_0, w_1)$. In the second it is seen from above, and "
        "each curve joins points of equal height. The least mean squared error is <least>, and the "
        "best intercept and slope are whole numbers.",
        least=least,
    )
    description = (
        "The surface's contours, with w0 across and w1 up. They are ellipses "
        f"around the point {row(best)}, and {look}."
    )
    pictures = [
        drawings.bowl("A bowl-shaped surface.", mean, variance),
        drawings.contours(description, (best[0], best[1]), mean, variance),
    ]
    family = f"mean of x {['negative', 'zero', 'positive'][sign + 1]}"
    return Problem(text, [prediction, height, tilt], pictures=pictures, family=family)


def draw_views(rng: np.random.Generator) -> dict[str, Any]:
    x, y = draw_fit(rng, int(rng.integers(4, 6)))
    return {"x": x, "y": y, "facts": draw_claims(rng, VIEWS, 4)}


@exercise(draw=draw_views, topic="normal equations")
def three_pictures(x: Array, y: Array, facts: dict[str, bool]) -> Problem:
    """Three pictures of one fit"""
    X, n = ref.design_matrix(x), len(x)
    w = ref.solve_normal_equations(X, y).round(9)
    e, least = ref.error_vector(X, y, w), ref.mean_squared_error(X, y, w)
    claims = claims_from(VIEWS, facts, n=n)

    distance = Numeric(
        "pictures_distance",
        r"In Picture 2, how far is the tip of $\vec{y}$ from the plane?",
        ref.norm(e),
        mistakes={
            LENGTH_SQUARED: e @ e,
            SIZES_ADDED: abs(e).sum(),
            OBSERVED_FOR_ERROR: ref.norm(y),
        },
        why=fill(
            r"The closest point of the plane is $\vec{p} = X \vec{w}^* = <p>$. The distance is the "
            r"length of $\vec{e} = \vec{y} - \vec{p} = <e>$, whose entries are the signed vertical "
            r"gaps of Picture 1: $\| \vec{e} \| = \sqrt{<total>}$.",
            p=row(y - e),
            e=row(e),
            total=e @ e,
        ),
    )
    bottom = Numeric(
        "pictures_bottom",
        "Give the lowest point of the surface in Picture 3: its $w_0$, its $w_1$ and its height.",
        lambda pictures_distance: [*w, pictures_distance**2 / n],
        mistakes={HEIGHT_AS_SUM: [*w, e @ e], HEIGHT_AS_ZERO: [*w, 0]},
        why=fill(
            "It lies over the intercept and slope of the best line, and its height is that line's "
            r"mean squared error, $\| \vec{e} \|^2 / n = <total> / <n>$. So it is $<lowest>$.",
            total=e @ e,
            n=n,
            lowest=row([*w, least]),
        ),
    )
    verdicts = TrueFalse("pictures_claims", "Judge each statement.", claims, points=2)
    text = fill(
        "<table>\n\nThe least-squares line for these points is $h(x) = <line>$. Picture 1 shows "
        r"the points and the line. Picture 2 is a sketch of the observation vector $\vec{y}$, the "
        r"prediction vector $\vec{p}$ and the error vector $\vec{e}$. Picture 3 is the graph of "
        "the mean squared error of $h(x) = w_0 + w_1 x$.",
        table=table({"$x$": x, "$y$": y}),
        line=combination(w, ["", "x"]),
    )
    surface = "Picture 3: a curved surface over the axes w0 and w1."
    pictures = [
        drawings.data_and_line(x, y, w),
        drawings.PROJECTION,
        drawings.bowl(surface, x.mean().round(1), x.var().round(1), "Picture 3"),
    ]
    return Problem(text, [distance, bottom, verdicts], pictures=pictures)
