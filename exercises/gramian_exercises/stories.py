"""Small data sets that could be real: one feature, one target, and a reason to care."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from gramian import pick, require
from gramian_reference import correlation, design_matrix, optimal_intercept

if TYPE_CHECKING:
    from faker import Faker

Span = tuple[float, float]


@dataclass(frozen=True)
class Measure:
    name: str
    unit: str
    span: Span
    decimals: int

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})"


@dataclass(frozen=True)
class Story:
    """`text` can name {person}, {city} and {n}. `case` describes the new observation {x}.

    Both are prose in `str.format`'s notation, since copies of released modules call that on them.
    """

    text: str
    case: str
    x: Measure
    y: Measure
    intercept: Span
    slope: Span
    noise: float

    def opening(self, n: int, who: dict[str, str]) -> str:
        """The story of `n` observations, with the person and the city from `draw_who`."""
        return self.text.format(n=n, **who)

    def observation(self, x: float) -> str:
        """In words, an observation whose feature is `x`."""
        return self.case.format(x=x)


STORIES = {
    "commute": Story(
        "{person} drives to work in {city}, and suspects that leaving later makes the trip "
        "shorter. On {n} mornings {person} noted the time of departure (8.5 means 8:30) and how "
        "long the drive took.",
        "a departure at hour {x}",
        Measure("departure time", "hours after midnight", (6.8, 10.8), 1),
        Measure("commute", "minutes", (20, 120), 0),
        *((118, 145), (-8.5, -6.5), 5.5),
    ),
    "rent": Story(
        "{person} is moving to {city} and wants to know what a fair rent is. The table lists {n} "
        "apartments from this week's advertisements.",
        "an apartment of {x} m²",
        Measure("floor area", "m²", (30, 110), 0),
        Measure("rent", "dollars a month", (500, 2800), -1),
        *((380, 650), (10, 17), 130),
    ),
    "cafe": Story(
        "{person} runs a café in {city} and has to order ice a day ahead. The table shows the "
        "weather and the sales on {n} days.",
        "a day with a high of {x} °C",
        Measure("daily high", "°C", (14, 34), 1),
        Measure("iced drinks sold", "cups", (10, 220), 0),
        *((-45, -15), (4.5, 6.5), 12),
    ),
    "cars": Story(
        "{person} is about to sell a hatchback, and has collected the asking prices of {n} used "
        "cars of the same model around {city}.",
        "a car that is {x} years old",
        Measure("age", "years", (1, 11), 1),
        Measure("price", "thousands of dollars", (2, 32), 1),
        *((23, 29), (-1.9, -1.3), 1.7),
    ),
    "courier": Story(
        "{person} delivers parcels by bicycle in {city} and wants to give customers better "
        "estimates. The table shows the last {n} deliveries.",
        "a delivery over {x} km",
        Measure("distance", "km", (1, 14), 1),
        Measure("delivery time", "minutes", (5, 80), 0),
        *((5, 11), (2.9, 4.1), 4.5),
    ),
    "heating": Story(
        "{person} has had a heat pump installed in a house in {city}, and read its meter on {n} "
        "days of the first winter.",
        "a day that averages {x} °C",
        Measure("mean outdoor temperature", "°C", (-6, 13), 1),
        Measure("electricity used", "kWh", (3, 70), 1),
        *((34, 46), (-2.2, -1.4), 3.5),
    ),
    "wheat": Story(
        "{person} runs field trials at a farm near {city}. This year {n} plots of wheat were each "
        "given a different amount of nitrogen fertiliser.",
        "a plot given {x} kg of nitrogen per hectare",
        Measure("nitrogen", "kg per hectare", (20, 150), 0),
        Measure("yield", "tonnes per hectare", (2, 10), 2),
        *((3, 4.4), (0.018, 0.03), 0.38),
    ),
    "solar": Story(
        "{person} has solar panels on a roof in {city}, and wonders how well the forecast of "
        "sunshine predicts their output. The table covers {n} days.",
        "a day with {x} hours of sunshine",
        Measure("sunshine", "hours", (1, 12), 1),
        Measure("energy produced", "kWh", (1, 45), 1),
        *((3, 7), (1.7, 2.7), 2.6),
    ),
}


@cache
def _faker() -> "Faker":
    # Only a draw needs it, so marking neither waits for it nor needs it installed.
    from faker import Faker

    return Faker("en_US", use_weighting=False)


def fake(rng: np.random.Generator) -> "Faker":
    """A source of names that takes its chance from `rng`."""
    _faker().seed_instance(int(rng.integers(2**63)))
    return _faker()


def draw_who(rng: np.random.Generator) -> dict[str, str]:
    names = fake(rng)
    return {"person": names.first_name(), "city": names.city()}


def draw_story(rng: np.random.Generator, story: str, stories: dict[str, Any]) -> str:
    if story != "any" and story not in stories:
        raise ValueError(f'story must be "any" or one of {", ".join(stories)}')
    return pick(rng, stories) if story == "any" else story


def as_measured(values: Any, measure: Measure) -> Any:
    rounded = np.round(values, measure.decimals) + 0.0
    return rounded.astype(int) if measure.decimals <= 0 else rounded


def draw_table(rng: np.random.Generator, rows: int = 12, story: str = "any") -> dict[str, Any]:
    """Rounded data with a clear trend, and a new x inside its range but away from its mean."""
    if rows < 5:
        raise ValueError("rows must be at least 5")
    story = draw_story(rng, story, STORIES)
    told, who = STORIES[story], draw_who(rng)
    x = as_measured(rng.uniform(*told.x.span, rows), told.x)
    trend = rng.uniform(*told.intercept) + rng.uniform(*told.slope) * x
    noise = np.clip(rng.normal(0, 1, rows), -2.5, 2.5) * told.noise
    y = as_measured(np.clip(trend + noise, *told.y.span), told.y)
    offset = rng.choice([-1, 1]) * rng.uniform(0.5, 0.9) * x.std()
    x_new = as_measured(np.clip(x.mean() + offset, x.min(), x.max()), told.x)
    # So that inv, solve, lstsq, the formulas and sklearn all agree to many more digits than count.
    require(np.linalg.cond(design_matrix(x)) < 2e3, "the design matrix is ill-conditioned")
    require(0.6 < abs(correlation(x, y)) < 0.99, "the trend is too weak or too perfect")
    require(abs(optimal_intercept(x, y)) > 0.03 * y.mean(), "the intercept is nearly zero")
    return {"story": story, "who": who, "x": x, "y": y, "x_new": x_new.item()}
