"""How small the best line's error can be, and what its size implies."""

from typing import Any

import numpy as np

from gramian import (
    ClaimPair,
    Mistake,
    Numeric,
    Problem,
    TrueFalse,
    claims_from,
    draw_claims,
    exercise,
    fill,
)
from gramian_exercises.simple.points import BEST_LINE, DEVIATIONS

DEVIATION_FOR_VARIANCE = Mistake(
    "standard deviation for variance",
    r"A mean *squared* error is in squared units, so it compares with $\sigma_y^2$.",
    credit=0.5,
)
SPREAD_OF_X = Mistake("spread of x", "Errors are differences in $y$, so the spread of $y$ counts.")
FACTS = {
    "constant": ClaimPair(
        "$R$ is at most the mean squared error of the best constant prediction.",
        "$R$ is at least the mean squared error of the best constant prediction.",
        "A constant is a line of slope 0, so the best line beats it or ties with it.",
        fallacy=Mistake(
            "inequality reversed",
            "A constant is a line of slope 0, so the best line is never worse than the best "
            r"constant. It is better whenever $r \neq 0$.",
        ),
    ),
    "perfect": ClaimPair(
        "If $R = 0$, then $r^2 = 1$.",
        "If $R = 0$, then $r = 1$.",
        r"$R = \sigma_y^2 (1 - r^2)$, and $\sigma_y > 0$.",
        fallacy=Mistake(
            "r = −1 forgotten", "Points on a *falling* line have $R = 0$ too, with $r = -1$."
        ),
    ),
    "uncorrelated": ClaimPair(
        r"If $r = 0$, then $R = \sigma_y^2$.",
        r"If $r = 0$, then $R = \sigma_y^2 / n$.",
        r"The slope is 0, so the line is the constant $\bar{y}$, whose error is the variance.",
        fallacy=Mistake(
            "divided by n twice",
            r"The line is then the constant $\bar{y}$. Its mean squared error is $\sigma_y^2$, "
            "which already includes the division by $n$.",
        ),
    ),
    "sign": ClaimPair(
        "Replacing every $y_i$ by $-y_i$ and refitting leaves $R$ unchanged.",
        "Replacing every $y_i$ by $2 y_i$ and refitting leaves $R$ unchanged.",
        "The best line is mirrored with the data, and each error only changes its sign.",
        fallacy=Mistake(
            "error taken to be free of units",
            "The correlation stays, but every error doubles, so $R$ is multiplied by 4.",
        ),
    ),
    "errors": ClaimPair(
        "If $R = 0$, then every point lies on the line.",
        "If the errors add up to 0, then every point lies on the line.",
        "Squares cannot be negative, so their mean is 0 only when each is 0.",
        fallacy=Mistake(
            "errors cancel",
            "The best line's errors always add up to 0, because positive and negative ones cancel.",
        ),
    ),
    "strength": ClaimPair(
        r"With $\sigma_y$ fixed, a larger $r^2$ means a smaller $R$.",
        r"With $\sigma_y$ fixed, a larger $r$ means a smaller $R$.",
        r"$R = \sigma_y^2 (1 - r^2)$.",
        fallacy=Mistake(
            "negative r taken for a poor fit",
            r"$R = \sigma_y^2 (1 - r^2)$, so $r = -0.9$ gives a better fit than the larger "
            "$r = 0.1$.",
        ),
    ),
}


def draw_spreads(rng: np.random.Generator) -> dict[str, Any]:
    sd_x, sd_y = rng.choice(np.arange(2, 26), 2, replace=False)
    return {"sd_x": sd_x, "sd_y": sd_y, "truths": draw_claims(rng, FACTS, 4)}


@exercise(draw=draw_spreads, topic="simple regression")
def best_line_error(sd_x: int, sd_y: int, truths: dict[str, bool]) -> Problem:
    """The error of the best line"""
    ceiling = Numeric(
        "largest_best_mse",
        fill(
            r"If $\sigma_x = <sd_x>$ and $\sigma_y = <sd_y>$, what is the largest that $R$ can be?",
            sd_x=sd_x,
            sd_y=sd_y,
        ),
        sd_y**2,
        mistakes={DEVIATION_FOR_VARIANCE: sd_y, SPREAD_OF_X: sd_x**2},
        why=fill(
            r"The flat line at height $\bar{y}$ has mean squared error $\sigma_y^2 = <variance>$, "
            "and the best line cannot do worse. When $r = 0$ it is that flat line.",
            variance=sd_y**2,
        ),
    )
    claims = claims_from(FACTS, truths)
    verdicts = TrueFalse(
        "best_mse_claims",
        "Is each of these true for *every* such data set?",
        claims,
        points=2,
    )
    story = (
        r"A data set of $n$ points has $\sigma_x > 0$, $\sigma_y > 0$ and correlation $r$. We fit "
        f"{BEST_LINE}, and call that error $R$. {DEVIATIONS}"
    )
    return Problem(story, [ceiling, verdicts])
