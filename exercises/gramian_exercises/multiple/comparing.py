"""Comparing the least mean squared errors of models, without fitting them."""

from typing import Any

import numpy as np

from gramian import Choice, Mistake, Numeric, Problem, distinct, exercise, fill, pick
from gramian_exercises.multiple.redundant import COLUMNS, FIT_IMPROVES, FITTED
from gramian_exercises.typesetting import combination
from gramian_reference import Array

TOO_STRICT = Mistake(
    "tie overlooked",
    "The direction is right, but the two can tie: the best fit of the freer model may be one that "
    "the more restricted model can make too.",
    credit=0.5,
)
TOO_CAUTIOUS = Mistake(
    "tie allowed",
    "The direction is right, but here the two cannot tie, because the original error is not zero.",
    credit=0.5,
)
DATA_AS_FEATURES = Mistake(
    "direction taken for guaranteed",
    "A direction is guaranteed when one model can copy the other *on the same data*. Here the "
    "rows differ, or neither model contains the other, so it can go either way.",
)
SPAN_TOO_SMALL = Mistake(
    "span underestimated",
    "These features, with the ones, can be solved for both $x^{(1)}$ and $x^{(2)}$. So the model "
    "can make every prediction that the model with both original features can.",
)

RELATIONS = {
    "<=": "$R'$ can be less than $R$, and it can be equal, but it is never greater.",
    ">=": "$R'$ can be greater than $R$, and it can be equal, but it is never less.",
    "<": "$R'$ is always less than $R$.",
    ">": "$R'$ is always greater than $R$.",
    "=": "$R'$ is always equal to $R$.",
    "?": "$R'$ can be less than $R$, and it can be greater.",
}
SLIPS = {
    "<=": {TOO_STRICT: "<"},
    ">=": {TOO_STRICT: ">"},
    "<": {TOO_CAUTIOUS: "<="},
    ">": {TOO_CAUTIOUS: ">="},
    "=": {},
    "?": {DATA_AS_FEATURES: ">="},
}


def changes(c: int, j: int) -> dict[str, dict[str, tuple[str, str]]]:
    """By relation and name: the change to the model or the data, and the reason for its effect."""
    x, other = fill("x^{(<j>)}", j=j), fill("x^{(<other>)}", other=3 - j)
    freer = (
        "With weight 0 on the new column, the new model copies the old one, so it cannot do "
        "worse. They tie if that column is orthogonal to the old error vector."
    )
    bound = (
        "The original model can make any predictions that this one can, so this one cannot do "
        "better. They tie if the original fit already has "
    )
    return {
        "<=": {
            "power": (fill("The feature $(<x>)^2$ is added.", x=x), freer),
            "product": ("The feature $x^{(1)} x^{(2)}$ is added.", freer),
            "noise": (
                "A die is rolled for each row, and the results are added as a third feature.",
                freer,
            ),
        },
        ">=": {
            "drop": (
                fill("The feature $<x>$ is removed.", x=x),
                fill("<bound>$w_<j>^* = 0$.", bound=bound, j=j),
            ),
            "origin": ("The intercept is removed.", f"{bound}$w_0^* = 0$."),
            "fixed": (
                fill("The weight $w_<j>$ is held at <c>.", j=j, c=c),
                fill("<bound>$w_<j>^* = <c>$.", bound=bound, j=j, c=c),
            ),
            "tied": (
                "The two features are replaced by the single feature $x^{(1)} + x^{(2)}$.",
                f"{bound}$w_1^* = w_2^*$.",
            ),
        },
        "<": {
            "on-plane": (
                "One more row is added, whose $y$ is exactly what the original fit predicts.",
                "The old weights still solve the normal equations, and the sum of squares is the "
                r"same. It is shared among more rows: $R' = \frac{n}{n + 1} R$.",
            ),
            "shrunk": (
                f"Every $y$ is divided by {c}.",
                fill(
                    "The weights and the errors are divided by <c> too, so $R' = R / <square>$.",
                    c=c,
                    square=c * c,
                ),
            ),
            "leak": (
                "The error vector of the original fit is added as a third feature.",
                r"Now $\vec{y} = X \vec{w}^* + \vec{e}$ is in the column space, so $R' = 0$.",
            ),
        },
        ">": {
            "stretched": (
                f"Every $y$ is multiplied by {c}.",
                fill(
                    "The weights and the errors are multiplied by <c> too, so $R' = <square> R$.",
                    c=c,
                    square=c * c,
                ),
            ),
            "off-best": (
                fill("The weight $w_<j>$ is held at <c> more than its optimal value.", j=j, c=c),
                "Independent columns give exactly one minimiser, and it is now ruled out.",
            ),
            "errors-added": (
                r"Every $y$ has its error in the original fit, $y - h(\vec{x})$, added to it.",
                r"The new target $X \vec{w}^* + 2 \vec{e}$ has the same projection, so $R' = 4 R$.",
            ),
        },
        "=": {
            "copies": (
                f"Every row appears {c} times instead of once.",
                f"For any weights, the sum of squares and $n$ are both multiplied by {c}.",
            ),
            "mixed": (
                fill(
                    "The feature $<x>$ is replaced by $<x> + <c> <other>$.", x=x, c=c, other=other
                ),
                "Each set of columns can build the other, so the span is the same.",
            ),
            "redundant": (
                fill("The feature $<c> <x> - <other>$ is added.", c=c, x=x, other=other),
                "The new column is already in the span, so the projection is the same.",
            ),
        },
        "?": {
            "more": (
                f"{c} more rows are collected and added.",
                "Rows on the fitted plane lower the *mean* squared error. Rows far from it can "
                "raise it.",
            ),
            "fewer": (
                "One row is removed.",
                "Removing an outlier lowers the mean squared error. Removing a row that lies on "
                "the fitted plane raises it.",
            ),
            "replaced": (
                fill("The feature $<x>$ is replaced by $(<x>)^2$.", x=x),
                "Neither model contains the other. It depends on which shape suits the data.",
            ),
        },
    }


def draw_changes(rng: np.random.Generator) -> dict[str, Any]:
    c, j = int(rng.integers(2, 10)), int(rng.integers(1, 3))
    relations = rng.choice(list(RELATIONS), 3, replace=False)
    return {"c": c, "j": j, "made": [pick(rng, changes(c, j)[r]) for r in relations]}


@exercise(draw=draw_changes, topic="multiple regression")
def better_or_worse(c: int, j: int, made: list[str]) -> Problem:
    """Better, worse or the same?"""
    found = {name: (r, *told) for r, group in changes(c, j).items() for name, told in group.items()}
    parts = []
    for number, name in enumerate(made, 1):
        relation, change, reason = found[name]
        slips = SLIPS[relation]
        parts.append(
            Choice(
                f"error_after_change_{number}",
                f"{change} Which describes $R'$?",
                RELATIONS[relation],
                mistakes={mistake: RELATIONS[r] for mistake, r in slips.items()},
                others=[t for r, t in RELATIONS.items() if r not in (relation, *slips.values())],
                why=reason,
            )
        )
    story = (
        f"{FITTED} and many rows, and its mean squared error is $R > 0$.\n\nEach part makes one "
        "change to the original model or data. All weights that are free are then fitted again, "
        "and $R'$ is the mean squared error on the data of that new fit. Consider all the data "
        "sets that match this description."
    )
    return Problem(story, parts)


def draw_spans(rng: np.random.Generator) -> dict[str, Any]:
    """Rows of `models` are features, as weights on the ones and the two original features."""
    errors = np.sort(rng.choice(np.arange(8, 99), 4, replace=False))[::-1]
    errors[1:3] = rng.permutation(errors[1:3])
    models = []
    for span in rng.choice(["first", "second", "both"], 2, replace=False):
        a, b, c, d = distinct(rng, 7, 4)
        features = {
            "first": [[abs(a), b, 0], [0, c, 0]],
            "second": [[abs(a), 0, b], [0, 0, c]],
            "both": pick(rng, [[[0, 1, a], [0, 1, b]], [[abs(a), b, 0], [0, c, d]]]),
        }
        models.append(rng.permutation(features[span]))
    return {"errors": errors, "models": models}


@exercise(draw=draw_spans, topic="multiple regression")
def error_from_span(errors: Array, models: list[Array]) -> Problem:
    """Errors without fitting"""
    parts = []
    for number, features in enumerate(models, 1):
        line = int(features[:, 1].any()) + 2 * int(features[:, 2].any())
        written = " and ".join(
            fill("$<feature>$", feature=combination(feature, COLUMNS)) for feature in features
        )
        if line == 3:
            slips = {SPAN_TOO_SMALL: errors[1:3].min()}
            reason = (
                "Both are combinations of the ones, $x^{(1)}$ and $x^{(2)}$, and they can be "
                "solved to get $x^{(1)}$ and $x^{(2)}$ back. So the span is that of the model "
                "with both original features."
            )
        else:
            slips = {FIT_IMPROVES: errors[3]}
            reason = fill(
                "Both are combinations of the ones and $<column>$. There are three columns, but "
                "they span only what the model with $<column>$ alone does.",
                column=COLUMNS[line],
            )
        parts.append(
            Numeric(
                f"error_of_span_{number}",
                f"Find the least mean squared error with an intercept and the features {written}.",
                errors[line],
                mistakes=slips,
                why=fill(
                    "<reason> The same span gives the same projection, and so the same mean "
                    "squared error, $<error>$.",
                    reason=reason,
                    error=errors[line],
                ),
            )
        )
    names = ["none", "$x^{(1)}$", "$x^{(2)}$", "$x^{(1)}$ and $x^{(2)}$"]
    rows = "\n".join(f"| {name} | {error} |" for name, error in zip(names, errors, strict=True))
    story = (
        "Four linear models, each with an intercept, are fitted to the same data by least squares."
        f"\n\n| Features | Mean squared error |\n|:--|--:|\n{rows}"
    )
    return Problem(story, parts)
