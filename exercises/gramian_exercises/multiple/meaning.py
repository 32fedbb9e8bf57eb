"""What a weight does and does not say about its feature."""

from typing import Any

import numpy as np

from gramian import (
    Choice,
    ClaimPair,
    Mistake,
    Numeric,
    Problem,
    TrueFalse,
    Written,
    claims_from,
    draw_claims,
    exercise,
    fill,
    tex,
)
from gramian_exercises.multiple.studies import MODEL, STUDIES, draw_fitted
from gramian_exercises.typesetting import factor
from gramian_reference import Array

RAW_WEIGHTS = Mistake(
    "raw weights compared",
    "A raw weight depends on its feature's unit, and can be made as large as you like by changing "
    "that unit. Multiply each by its feature's standard deviation before comparing.",
)
WIDEST_SPREAD = Mistake(
    "spread alone compared", "A wide spread matters only in proportion to the feature's weight."
)
DIVIDED_BY_SPREAD = Mistake(
    "divided by the standard deviation",
    r"The *feature* is divided by $\sigma$, so its weight is multiplied by $\sigma$.",
)
WEIGHTS_SURVIVE = Mistake(
    "weights taken to survive",
    "A weight is the effect of its feature *with the others held fixed*. When features are "
    "correlated, a feature fitted alone also takes the credit for those that are left out.",
)


def draw_spreads(rng: np.random.Generator) -> dict[str, Any]:
    """The winner has neither the largest weight nor the widest spread."""
    effects = np.sort(rng.choice(np.arange(5, 20), 4, replace=False)) * 2
    spreads = np.array([*rng.permutation([0.1, 50, rng.choice([0.5, 20])]), rng.choice([2, 5, 10])])
    order = rng.permutation(4)
    w = (effects / spreads * rng.choice([-1, 1], 4)).round(6)
    return {"w": w[order], "spreads": spreads[order], "j": int(rng.integers(4))}


@exercise(draw=draw_spreads, topic="multiple regression")
def comparing_weights(w: Array, spreads: Array, j: int) -> Problem:
    """Which feature matters most?"""
    names, effects = [fill("$x^{(<i>)}$", i=i) for i in range(1, 5)], w * spreads
    best, raw, wide = (int(np.argmax(abs(values))) for values in (effects, w, spreads))
    standardised = Numeric(
        "standardised_weight",
        fill(
            "Each feature is standardised: its mean is subtracted, and the result is divided by "
            "the standard deviation in the table. The model is fitted again. Find the new "
            "$w_<j>^*$.",
            j=j + 1,
        ),
        effects[j],
        mistakes={DIVIDED_BY_SPREAD: w[j] / spreads[j]},
        why=fill(
            "Subtracting the mean changes only the intercept. Dividing the feature by $<spread>$ "
            r"multiplies its weight by the same: $<spread> \cdot <weight> = <effect>$.",
            spread=spreads[j],
            weight=factor(w[j]),
            effect=effects[j],
        ),
    )
    strongest = Choice(
        "strongest_feature",
        "Which feature moves the prediction furthest, up or down, when it rises by one standard "
        "deviation and the others are held fixed?",
        names[best],
        mistakes={RAW_WEIGHTS: names[raw], WIDEST_SPREAD: names[wide]},
        others=[name for i, name in enumerate(names) if i not in (best, raw, wide)],
        why=fill(
            "Weight times standard deviation gives, in order, $<effects>$. The largest in size is "
            "that of <best>.",
            effects=", ".join(map(tex, effects)),
            best=names[best],
        ),
    )
    rows = zip(names, w, spreads, strict=True)
    story = (
        "A linear model with an intercept has a unique least squares fit. Its four features are "
        "in different units.\n\n| Feature | Weight | Standard deviation |\n|:--|--:|--:|\n"
        + "\n".join(
            fill("| <name> | $<weight>$ | $<sd>$ |", name=name, weight=weight, sd=sd)
            for name, weight, sd in rows
        )
    )
    return Problem(story, [standardised, strongest])


SURVIVALS = {
    "uncorrelated": ClaimPair(
        "If $x^{(1)}$ and $x^{(2)}$ have correlation 0, then $w_1^* = <slope>$.",
        "If $y$ and $x^{(2)}$ have correlation 0, then $w_1^* = <slope>$.",
        "The slope survives when the *features* are uncorrelated. If they are correlated, "
        "$x^{(2)}$ can get a weight and change $w_1^*$ even when it is uncorrelated with $y$.",
        WEIGHTS_SURVIVE,
    ),
    "sign": ClaimPair(
        "$w_1^*$ can be negative.",
        "$w_1^*$ must be positive.",
        "Take $y = -x^{(1)} + <larger> x^{(2)}$, where $x^{(2)}$ against $x^{(1)}$ has slope 1.",
        WEIGHTS_SURVIVE,
    ),
    "size": ClaimPair(
        "$w_1^*$ can be greater than <slope>.",
        "$w_1^*$ must be at most <slope>.",
        "Take $y = <larger> x^{(1)} - x^{(2)}$, where $x^{(2)}$ against $x^{(1)}$ has slope 1.",
        WEIGHTS_SURVIVE,
    ),
    "a weight of zero": ClaimPair(
        "If $w_2^* = 0$, then $w_1^* = <slope>$.",
        "If $w_1^* = <slope>$, then $w_2^* = 0$.",
        "With $w_2^* = 0$ the best plane is a line, so it is the best line. The converse fails: a "
        "feature uncorrelated with $x^{(1)}$ can get any weight and leave $w_1^*$ alone.",
    ),
    "meaning": ClaimPair(
        "Raising $x^{(1)}$ by 1 with $x^{(2)}$ held fixed changes the new prediction by $w_1^*$.",
        "Raising $x^{(1)}$ by 1 with $x^{(2)}$ held fixed must change the new prediction by "
        "<slope>.",
        "That change is $w_1^*$. The old slope, <slope>, also includes the effect of $x^{(2)}$ "
        "moving along with $x^{(1)}$.",
        WEIGHTS_SURVIVE,
    ),
    "when a new feature is used": ClaimPair(
        "If $x^{(2)}$ is orthogonal to the errors of the line, then $w_2^* = 0$.",
        "If $x^{(2)}$ has correlation 0 with $y$, then $w_2^* = 0$.",
        "What counts is whether the new feature explains the *errors*. If it is orthogonal to "
        "them, the line already solves the new normal equations.",
    ),
}


def draw_survivals(rng: np.random.Generator) -> dict[str, Any]:
    slope = int(rng.integers(2, 20))
    return {"slope": slope, "shown": draw_claims(rng, SURVIVALS, 4)}


@exercise(draw=draw_survivals, topic="multiple regression")
def adding_a_feature(slope: int, shown: dict[str, bool]) -> Problem:
    """From one feature to two"""
    story = fill(
        "The least squares line of $y$ on $x^{(1)}$, with an intercept, has slope <slope>. Then "
        r"<model> is fitted to the same rows, and has the unique solution $\vec{w}^*$.",
        slope=slope,
        model=MODEL,
    )
    claims = claims_from(SURVIVALS, shown, slope=slope, larger=slope + 1)
    prompt = "Judge each statement."
    return Problem(story, [TrueFalse("survival_truths", prompt, claims, points=2)])


def draw_weight(rng: np.random.Generator, story: str = "any") -> dict[str, Any]:
    return draw_fitted(rng, story) | {"j": int(rng.integers(1, 3))}


@exercise(draw=draw_weight, topic="multiple regression")
def weight_in_words(story: str, who: dict[str, str], w: Array, j: int) -> Problem:
    """A weight in plain words"""
    study = STUDIES[story]
    feature, other, y = (f.measure for f in (*study.features[:: 3 - 2 * j], study.target))
    part = Written(
        "weight_meaning",
        fill(
            "In two or three sentences, explain what $w_<j>^* = <weight>$ means, with units. Does "
            "it show that changing the <feature> would change the <target>?",
            j=j,
            weight=w[j],
            feature=feature.name,
            target=y.name,
        ),
        f"Between two cases with the same {other.name}, the predicted {y.name} is {abs(w[j]):g} "
        f"{y.unit} {'higher' if w[j] > 0 else 'lower'} for each extra "
        f"{feature.unit.removesuffix('s')} of {feature.name}. The weight alone does not show a "
        "cause: something that is not in the model could move both.",
        why="A full answer gives the size and direction with units, says that the other feature "
        "is held fixed, and speaks of predictions rather than causes.",
        points=2,
    )
    return Problem(f"{study.told(who)} The model {MODEL} is fitted by least squares.", [part])
