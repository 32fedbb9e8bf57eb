"""Reading and drawing the picture of data and line."""

from itertools import combinations
from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Choice, Mistake, Picture, Problem, exercise, fill
from gramian_exercises.simple.points import observations
from gramian_exercises.typesetting import exact
from gramian_reference import Array

SIGN_OF_R = Mistake(
    "sign of r",
    "The strength is right. The sign of $r$ is that of the slope: positive if the cloud rises from "
    "left to right, and negative if it falls.",
)
STRENGTH_OF_R = Mistake(
    "strength of r",
    "The sign is right. The size of $r$ says how tightly the points hug a line, however steep it "
    "is: near 1 for a narrow band, and near 0 for a round cloud.",
)
LOSSES_CONFUSED = Mistake(
    "losses confused",
    "The model is right. Squaring makes one large error very costly, so it is *squared* loss that "
    "pulls a fit towards an outlier.",
)
MODELS_CONFUSED = Mistake(
    "models confused", "The constant model ignores $x$, so its graph is the horizontal one."
)
FITS = {
    "constant, squared": "It is horizontal, at the mean of $y$, which the outlier drags its way.",
    "constant, absolute": "It is horizontal, at the median of $y$, with at most half of the "
    "points on either side.",
    "line, squared": "It slopes, and is tilted away from the other points by the outlier.",
    "line, absolute": "It slopes, and stays with the bulk of the points despite the outlier.",
}


def draw_cloud(rng: np.random.Generator) -> dict[str, Any]:
    """Noise that is orthogonal to x gives the cloud just the correlation that was drawn."""
    sizes = [rng.choice([0.35, 0.4, 0.45]), rng.choice([0.9, 0.95])]
    r, x, noise = (
        rng.choice(sizes) * rng.choice([-1, 1]),
        rng.uniform(0, 10, 60),
        rng.normal(size=60),
    )
    noise -= ref.projection(ref.design_matrix(x), noise)
    standard = r * (x - x.mean()) / x.std() + (1 - r * r) ** 0.5 * noise / noise.std()
    y = rng.uniform(40, 60) + rng.uniform(2, 12) * standard
    return {"x": x.round(2), "y": y.round(2), "sizes": sizes}


@exercise(draw=draw_cloud, topic="simple regression")
def correlation_from_plot(x: Array, y: Array, sizes: list[float]) -> Problem:
    """Reading a scatter plot"""
    r = ref.correlation(x, y)
    size, other = sorted(sizes, key=lambda size: abs(size - abs(r)))
    sign = 1 if r > 0 else -1
    look = f"{'rises' if r > 0 else 'falls'} from left to right, in a " + (
        "narrow band" if size > other else "wide, loose cloud"
    )

    def draw(figure: Any) -> None:
        axes = figure.add_subplot(xlabel="x", ylabel="y")
        axes.scatter(x, y, s=16)

    nearest = Choice(
        "plotted_r",
        "Which of these is closest to the correlation coefficient $r$?",
        fill("$<slope>$", slope=exact(sign * size)),
        mistakes={
            SIGN_OF_R: fill("$<opposite>$", opposite=exact(-sign * size)),
            STRENGTH_OF_R: fill("$<other>$", other=exact(sign * other)),
        },
        others=[fill("$<other_opposite>$", other_opposite=exact(-sign * other))],
        why=fill(
            "The plot <look>. The direction gives the sign and the width gives the size: "
            r"$r \approx <r>$.",
            look=look,
            r=f"{r:.2f}",
        ),
    )
    picture = Picture(f"A scatter plot that {look}.", draw, margins=(0.7, 0.5, 0.1, 0.1))
    story = f"The plot shows {len(x)} points, whose $y$ runs from {y.min():.0f} to {y.max():.0f}."
    return Problem(story, [nearest], pictures=[picture])


def draw_outlier(rng: np.random.Generator) -> dict[str, Any]:
    x = np.arange(1, 10) + rng.uniform(-0.3, 0.3, 9)
    y = rng.choice([-1, 1]) * rng.uniform(1.2, 1.6) * (x - 5) + rng.uniform(-1, 1, 9)
    # An outlier near one end tilts the line, and one beyond the trend's own end moves the mean.
    outlier = rng.choice([1, 7])
    y[outlier] += np.sign(y[outlier]) * rng.uniform(24, 30)
    return {
        "x": x.round(1),
        "y": (y + 45).round(1),
        "panels": rng.permutation(list(FITS)).tolist(),
        "asked": rng.choice(list(FITS)),
    }


def _fits(x: Array, y: Array) -> dict[str, Array]:
    X = ref.design_matrix(x)
    # Some line with the least absolute error passes through two of the points.
    pairs = [np.linalg.solve(X[[i, j]], y[[i, j]]) for i, j in combinations(range(len(x)), 2)]
    return {
        "constant, squared": np.array([ref.optimal_constant(y), 0]),
        "constant, absolute": np.array([np.median(y), 0]),
        "line, squared": ref.solve_normal_equations(X, y),
        "line, absolute": min(pairs, key=lambda w: float(abs(y - X @ w).sum())),
    }


@exercise(draw=draw_outlier, topic="simple regression")
def model_from_plot(x: Array, y: Array, panels: list[str], asked: str) -> Problem:
    """Four fits to the same points"""
    model, loss = asked.split(", ")
    fits, number = _fits(x, y), {fit: f"Panel {i}." for i, fit in enumerate(panels, 1)}

    def draw(figure: Any) -> None:
        # Shared axes would do, but each tick costs time, even one that has no label.
        ends = {fit: ref.design_matrix([0, 10]) @ fits[fit] for fit in panels}
        heights = np.concatenate([y, *ends.values()])
        low, high = heights.min() - 2, heights.max() + 2
        for place, fit in enumerate(panels):
            axes = figure.add_subplot(2, 2, place + 1, ylim=(low, high))
            axes.set_xticks([0, 5, 10] if place > 1 else [])
            axes.set_yticks([] if place % 2 else np.arange(np.ceil(low / 10) * 10, high, 10))
            axes.plot(x, y, "o", markersize=3.7)
            axes.plot([0, 10], ends[fit], color="tab:orange")
            axes.set_title(number[fit].rstrip("."), y=1)

    same_model = next(fit for fit in FITS if fit != asked and fit.startswith(model))
    same_loss = next(fit for fit in FITS if fit != asked and fit.endswith(loss))
    formula = "h(x) = w" if model == "constant" else "h(x) = w_0 + w_1 x"
    panel = Choice(
        "plotted_fit",
        fill(
            "Which panel shows the model $<formula>$ with the least average *<loss>* loss?",
            formula=formula,
            loss=loss,
        ),
        number[asked],
        mistakes={LOSSES_CONFUSED: number[same_model], MODELS_CONFUSED: number[same_loss]},
        others=[number[fit] for fit in FITS if fit not in (asked, same_model, same_loss)],
        why=f"{number[asked]} {FITS[asked]}",
    )
    lines = " ".join(
        f"{number[fit]} Intercept {fits[fit][0]:.1f}, slope {fits[fit][1]:.1f}." for fit in panels
    )
    described = f"Four panels, each with the table's points and a line. {lines}"
    picture = Picture(described, draw, (6, 5), margins=(0.4, 0.3, 0.1, 0.3))
    story = (
        "Each panel shows the same nine points with one fit: a constant or a line, chosen to "
        "minimise the average squared loss or the average absolute loss. All four combinations "
        f"appear.\n\n{observations(x=x, y=y)}"
    )
    return Problem(story, [panel], pictures=[picture])
