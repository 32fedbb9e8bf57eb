"""Data sets that could be real, with two features and a category, or with a curve."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import fill, require
from gramian_exercises.stories import Measure, Span, as_measured, draw_story, draw_who


@dataclass(frozen=True)
class Feature:
    """`column` names it in a DataFrame, and its true weight lies within `weight`."""

    column: str
    measure: Measure
    weight: Span


@dataclass(frozen=True)
class Study:
    """`text` can name {person} and {city}. Each level of the category adds its amount to y."""

    text: str
    target: Feature
    features: tuple[Feature, Feature]
    category: str
    levels: dict[str, Span]
    noise: float

    def told(self, who: dict[str, str]) -> str:
        first, second, y = (f.measure for f in (*self.features, self.target))
        return fill(
            "<story> The target $y$ is the <y> in <y_unit>. The features are $x^{(1)}$, the "
            "<first> in <first_unit>, and $x^{(2)}$, the <second> in <second_unit>.",
            story=self.text.format(**who),
            y=y.name,
            y_unit=y.unit,
            first=first.name,
            first_unit=first.unit,
            second=second.name,
            second_unit=second.unit,
        )


# The target's `weight` is the intercept.
STUDIES = {
    "rent": Study(
        "{person} is comparing apartments for rent in {city}.",
        Feature("rent", Measure("monthly rent", "dollars", (300, 3000), -1), (620, 880)),
        (
            Feature("area", Measure("floor area", "square metres", (30, 110), 0), (11, 17)),
            Feature("distance", Measure("distance to work", "kilometres", (1, 14), 1), (-34, -21)),
        ),
        "district",
        {"Northside": (0, 0), "Old Town": (160, 240), "Riverside": (60, 120)},
        90,
    ),
    "delivery": Study(
        "{person} schedules cargo bikes for a courier firm in {city}.",
        Feature("time", Measure("delivery time", "minutes", (5, 120), 0), (6, 12)),
        (
            Feature("distance", Measure("distance", "kilometres", (1, 12), 1), (2.8, 4.2)),
            Feature("load", Measure("load", "kilograms", (4, 70), 0), (0.15, 0.3)),
        ),
        "weather",
        {"dry": (0, 0), "rain": (2.5, 4.5), "snow": (8, 13)},
        3,
    ),
    "cars": Study(
        "{person} values used cars for a dealer in {city}.",
        Feature("price", Measure("price", "dollars", (2000, 40000), -2), (26000, 32000)),
        (
            Feature("age", Measure("age", "years", (1, 10), 1), (-1700, -1100)),
            Feature("power", Measure("engine power", "kilowatts", (55, 140), 0), (35, 70)),
        ),
        "fuel",
        {"diesel": (0, 0), "hybrid": (1800, 3200), "petrol": (-1400, -600)},
        1200,
    ),
    "hikes": Study(
        "{person} is writing a guide to the hiking trails near {city}.",
        Feature("time", Measure("walking time", "minutes", (20, 480), 0), (14, 30)),
        (
            Feature("length", Measure("length", "kilometres", (3, 18), 1), (11, 15)),
            Feature("climb", Measure("climb", "metres", (40, 700), -1), (0.08, 0.14)),
        ),
        "surface",
        {"gravel": (0, 0), "paved": (-16, -8), "rock": (18, 32)},
        10,
    ),
    "tomatoes": Study(
        "{person} grows tomato plants in a greenhouse outside {city}.",
        Feature("harvest", Measure("harvest", "kilograms", (0.5, 12), 1), (1.1, 1.9)),
        (
            Feature("water", Measure("weekly watering", "litres", (4, 14), 1), (0.14, 0.26)),
            Feature("sun", Measure("daily sunshine", "hours", (4, 10), 1), (0.27, 0.45)),
        ),
        "variety",
        {"beefsteak": (0, 0), "cherry": (-1.6, -1.1), "plum": (-0.8, -0.4)},
        0.3,
    ),
}

# For each unit, others that measure the same thing, and how many of them make one of it.
CONVERSIONS: dict[str, dict[str, float]] = {
    "dollars": {"cents": 100, "hundreds of dollars": 0.01, "thousands of dollars": 0.001},
    "square metres": {"square decimetres": 100, "hundreds of square metres": 0.01},
    "kilometres": {"metres": 1000, "hundreds of metres": 10, "tens of kilometres": 0.1},
    "metres": {"kilometres": 0.001, "hundreds of metres": 0.01},
    "minutes": {"seconds": 60, "hours": 1 / 60},
    "hours": {"minutes": 60, "quarters of an hour": 4},
    "years": {"months": 12, "decades": 0.1},
    "kilograms": {"grams": 1000, "hundreds of grams": 10},
    "kilowatts": {"watts": 1000, "megawatts": 0.001},
    "litres": {"millilitres": 1000, "hectolitres": 0.01},
}

MODEL = r"$h(\vec{x}) = w_0 + w_1 x^{(1)} + w_2 x^{(2)}$"


def two_digits(value: float) -> float:
    return float(f"{value:.2g}")


def draw_fitted(rng: np.random.Generator, story: str = "any") -> dict[str, Any]:
    """A study and believable weights for it, to two digits, with no data."""
    study = STUDIES[story := draw_story(rng, story, STUDIES)]
    w = [two_digits(rng.uniform(*f.weight)) for f in (study.target, *study.features)]
    return {"story": story, "who": draw_who(rng), "w": np.array(w)}


def draw_typical(rng: np.random.Generator, measure: Measure) -> float:
    """A whole number from the middle of the measure's range."""
    low, high = measure.span
    return two_digits(round(low + (high - low) * rng.uniform(0.3, 0.7)))


def _check_fit(X: Any, y: Any) -> None:
    # So that inv, solve, lstsq and sklearn all agree to many more digits than count.
    require(np.linalg.cond(X) < 5e4, "the design matrix is ill-conditioned")
    shares = np.abs(ref.solve_normal_equations(X, y)) * np.abs(X).mean(axis=0) / y.mean()
    require(shares.min() > 0.003, "a weight is nearly zero")


def _check_rows(rows: int) -> None:
    if rows < 9:
        raise ValueError("rows must be at least 9")


def draw_records(rng: np.random.Generator, rows: int = 15, story: str = "any") -> dict[str, Any]:
    """Two features, the index of a level in every row, and the target."""
    _check_rows(rows)
    fitted = draw_fitted(rng, story)
    study, w = STUDIES[fitted["story"]], fitted.pop("w")
    first, second = (
        as_measured(rng.uniform(*f.measure.span, rows), f.measure) for f in study.features
    )
    level = rng.permutation(np.arange(rows) % len(study.levels))
    offsets = np.array([rng.uniform(*span) for span in study.levels.values()])
    X = ref.design_matrix(np.column_stack([first, second]))
    noise = np.clip(rng.normal(0, 1, rows), -2.5, 2.5) * study.noise
    target = study.target.measure
    y = as_measured(np.clip(X @ w + offsets[level] + noise, *target.span), target)
    _check_fit(X, y)
    _check_fit(np.hstack([X, ref.one_hot(level, range(len(offsets)), drop_first=True)]), y)
    return fitted | {"first": first, "second": second, "level": level, "y": y}


@dataclass(frozen=True)
class Curve:
    """A parabola, given by where it turns, its height there and its weight on x²."""

    text: str
    x: Measure
    y: Measure
    turn: Span
    height: Span
    bend: Span
    noise: float


CURVES = {
    "fuel": Curve(
        "{person} drove a test track near {city} at a range of steady speeds.",
        Measure("speed", "metres per second", (8, 36), 1),
        Measure("fuel used", "litres per 100 km", (3, 14), 1),
        *((17, 21), (4.4, 5.6), (0.01, 0.016), 0.25),
    ),
    "energy": Curve(
        "{person} manages an office in {city} that is heated on cold days and cooled on hot ones.",
        Measure("outdoor temperature", "°C", (1, 32), 1),
        Measure("energy used", "kWh a day", (60, 400), 0),
        *((15, 19), (110, 150), (0.35, 0.6), 9),
    ),
    "maize": Curve(
        "{person} sowed plots of maize near {city}, from sparse to overcrowded.",
        Measure("density", "plants per m²", (3, 14), 1),
        Measure("yield", "tonnes per hectare", (2, 15), 1),
        *((8.5, 10), (10.5, 13), (-0.11, -0.07), 0.35),
    ),
}


def draw_curve(rng: np.random.Generator, rows: int = 14, story: str = "any") -> dict[str, Any]:
    """One feature, spread over its range, and a target that bends."""
    _check_rows(rows)
    curve = CURVES[story := draw_story(rng, story, CURVES)]
    low, high = curve.x.span
    x = as_measured(low + (high - low) * (rng.permutation(rows) + rng.random(rows)) / rows, curve.x)
    turn, height, bend = (rng.uniform(*span) for span in (curve.turn, curve.height, curve.bend))
    noise = np.clip(rng.normal(0, 1, rows), -2.5, 2.5) * curve.noise
    y = as_measured(np.clip(height + bend * (x - turn) ** 2 + noise, *curve.y.span), curve.y)
    _check_fit(ref.polynomial_design_matrix(x, 2), y)
    return {"story": story, "who": draw_who(rng), "x": x, "y": y}
