"""Categories as one-hot columns: counting them, reading their weights and building them."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    ClaimPair,
    Function,
    Mistake,
    Numeric,
    Problem,
    SelectAll,
    claims_from,
    draw_claims,
    exercise,
    fill,
    pick,
)
from gramian_exercises.multiple.studies import STUDIES, draw_fitted, two_digits
from gramian_exercises.typesetting import combination, factor, row
from gramian_reference import Array

NO_INTERCEPT_COLUMN = Mistake("ones not counted", "The column of ones counts too.", credit=0.5)
DROPPED_EARLY = Mistake(
    "levels dropped", "This drops a level from each category. Here every level has a column."
)
FULL_RANK = Mistake(
    "rank taken for columns",
    "In each category, every row has exactly one 1. So that category's columns add up to the "
    "column of ones, and the columns are dependent.",
)
ONE_DEPENDENCY = Mistake(
    "only one dependency", "*Each* category's columns add up to the ones, so each costs one."
)
DROPPING_LOSES = Mistake(
    "dropping taken to lose something",
    "A dropped level's column is the ones minus the other levels of its category. While it can be "
    "rebuilt like that, the span, the rank and the predictions stay as they were.",
)
OFFSET_ONLY = Mistake(
    "offset taken for intercept",
    "This weight is the group's *difference* from the baseline group. Add $w_0^*$ to it.",
)
GAP_REVERSED = Mistake("gap reversed", "The subtraction is the wrong way round.", credit=0.5)
GAP_FROM_BASELINE = Mistake(
    "compared with the baseline",
    "This weight compares the group with the *baseline*. Subtract the other group's weight.",
)
OTHER_GROUP_KEPT = Mistake(
    "third group not rebased",
    "Every level's weight is a difference from the baseline, so a new baseline changes them all.",
    credit=0.5,
)
EVERY_DUMMY = Mistake(
    "every level kept",
    "This keeps a column for every level. Next to a column of ones they would be dependent, so "
    "leave out the first.",
    credit=0.5,
)
LAST_DROPPED = Mistake(
    "last level dropped", "This leaves out the last level, not the first.", credit=0.5
)
PART_OF_A_NAME = Mistake(
    "part of a name",
    'Between strings, `in` looks for a part: `"bus" in "night bus"` is true. Compare with `==`.',
)
LEVELS_FROM_DATA = Mistake(
    "levels taken from the data",
    "This takes the levels from `values`, in sorted order. Use `levels`, so that new data gets "
    "the same columns even when some level is missing from it.",
)

SALES = [("store", 6, 25), ("product line", 4, 15), ("sales channel", 2, 5)]


DROPPINGS = {
    "span": ClaimPair(
        "Dropping one <name> column leaves the column space unchanged.",
        "Dropping one <name> column makes the column space smaller.",
        "It equals the ones minus the other <name> columns.",
        DROPPING_LOSES,
    ),
    "two": ClaimPair(
        "Dropping two <name> columns lowers the rank by 1.",
        "Dropping two <name> columns lowers the rank by 2.",
        "The first is redundant. Without the second too, the model cannot tell those two levels "
        "apart.",
        DROPPING_LOSES,
    ),
    "inverse": ClaimPair(
        "Dropping one level of each category makes $X^T X$ invertible.",
        "Dropping one <name> column makes $X^T X$ invertible.",
        "There are three dependencies, one in each category, and all three have to go.",
        ONE_DEPENDENCY,
    ),
    "error": ClaimPair(
        "Dropping one level of each category leaves the least mean squared error unchanged.",
        "Dropping one level of each category can raise the least mean squared error.",
        "The span is the same, so the projection is too.",
        DROPPING_LOSES,
    ),
    "dropping the ones": ClaimPair(
        "Dropping the column of ones leaves the rank unchanged.",
        "Dropping the column of ones makes the columns independent.",
        "Any one category's columns add up to the ones, so nothing is lost. But any two categories "
        "still have equal sums, which is a dependency.",
    ),
    "which one-hot columns are orthogonal": ClaimPair(
        "Any two <name> columns are orthogonal.",
        "Each <name> column is orthogonal to the column of ones.",
        "No row has a 1 in two of them. A column's dot product with the ones is its number of rows "
        "with a 1, which is positive.",
    ),
}


def draw_counts(rng: np.random.Generator) -> dict[str, Any]:
    return {
        "levels": [int(rng.integers(low, high + 1)) for _, low, high in SALES],
        "numeric": int(rng.integers(2, 7)),
        "about": int(rng.integers(2)),
        "shown": draw_claims(rng, DROPPINGS, 4),
    }


@exercise(draw=draw_counts, topic="multiple regression")
def one_hot_rank(levels: list[int], numeric: int, about: int, shown: dict[str, bool]) -> Problem:
    """Counting one-hot columns"""
    total = 1 + numeric + sum(levels)
    columns = Numeric(
        "one_hot_columns",
        "How many columns does $X$ have?",
        total,
        mistakes={NO_INTERCEPT_COLUMN: total - 1, DROPPED_EARLY: total - 3},
        why=fill(
            "The ones, the numerical features and a column for each level make "
            "$1 + <numeric> + <levels> = <total>$.",
            numeric=numeric,
            levels=" + ".join(map(str, levels)),
            total=total,
        ),
    )
    rank = Numeric(
        "one_hot_matrix_rank",
        "What is the rank of $X$?",
        lambda one_hot_columns: one_hot_columns - 3,
        mistakes={
            FULL_RANK: lambda one_hot_columns: one_hot_columns,
            ONE_DEPENDENCY: lambda one_hot_columns: one_hot_columns - 1,
        },
        why=fill(
            "In each of the three categories the columns add up to the column of ones, so one "
            "column of each is redundant: $<total> - 3 = <remaining>$.",
            total=total,
            remaining=total - 3,
        ),
    )
    claims = claims_from(DROPPINGS, shown, name=SALES[about][0])
    dropping = SelectAll("one_hot_truths", "Which of these are true?", claims)
    listed = [f"{name} ({k} levels)" for (name, _, _), k in zip(SALES, levels, strict=True)]
    story = (
        f"A retailer predicts the value of an order from {numeric} numerical features and three "
        f"categories: {listed[0]}, {listed[1]} and {listed[2]}. The design matrix $X$ has a column "
        "of ones, the numerical features, and a one-hot column for *every* level. Its columns "
        "have no linear dependencies except those that this encoding forces."
    )
    return Problem(story, [columns, rank, dropping])


def draw_groups(rng: np.random.Generator, story: str = "any") -> dict[str, Any]:
    fitted = draw_fitted(rng, story)
    spans = list(STUDIES[fitted["story"]].levels.values())[1:]
    offsets = [two_digits(rng.uniform(*span)) for span in spans]
    return fitted | {"offsets": np.array(offsets), "group": pick(rng, [0, 1])}


@exercise(draw=draw_groups, topic="multiple regression")
def group_intercepts(
    story: str, who: dict[str, str], w: Array, offsets: Array, group: int
) -> Problem:
    """Reading the weights of a category"""
    study = STUDIES[story]
    baseline, *levels = study.levels
    this, that, own, other = levels[group], levels[1 - group], offsets[group], offsets[1 - group]
    intercept = Numeric(
        "group_intercept",
        fill(
            "For rows whose <category> is *<this>*, the model is a plane in $x^{(1)}$ and "
            "$x^{(2)}$. What is its intercept?",
            category=study.category,
            this=this,
        ),
        w[0] + own,
        mistakes={OFFSET_ONLY: own},
        why=fill(
            "For those rows $d^{(<group>)} = 1$ and $d^{(<other>)} = 0$, so the constant terms add "
            "up to $<worked> = <intercept>$.",
            group=group + 1,
            other=2 - group,
            worked=combination([w[0], own], ["", ""]),
            intercept=w[0] + own,
        ),
    )
    gap = Numeric(
        "group_gap",
        fill(
            "Two rows have the same $x^{(1)}$ and $x^{(2)}$. Find the prediction for the one with "
            "*<that>* minus the prediction for the one with *<this>*.",
            that=that,
            this=this,
        ),
        other - own,
        mistakes={GAP_REVERSED: own - other, GAP_FROM_BASELINE: other},
        why=fill(
            "All other terms cancel, leaving $<other> - <own> = <difference>$.",
            other=other,
            own=factor(own),
            difference=other - own,
        ),
    )
    new = [w[0] + own, -own, other - own]
    rebased = Numeric(
        "rebased_weights",
        f"The model is fitted again with *{this}* as the level that has no column. Find, in this "
        f"order, the new intercept, the weight for *{baseline}* and the weight for *{that}*.",
        new,
        mistakes={OTHER_GROUP_KEPT: [w[0] + own, -own, other]},
        why=fill(
            "The span is the same, so each group keeps its plane. The intercept is now that of "
            "*<this>*, and each weight is a group's intercept minus that one: $<new>$.",
            this=this,
            new=row(new),
        ),
    )
    fit = combination([*w, *offsets], ["", "x^{(1)}", "x^{(2)}", "d^{(1)}", "d^{(2)}"])
    text = fill(
        "<story> The <category> is one of *<baseline>*, *<first>* and *<second>*. Let $d^{(1)}$ be "
        "1 for *<first>* and $d^{(2)}$ be 1 for *<second>*, and let each be 0 otherwise. The "
        "unique least squares fit is\n\n"
        r"$$h(\vec{x}) = <fit>$$",
        story=study.told(who),
        category=study.category,
        baseline=baseline,
        first=levels[0],
        second=levels[1],
        fit=fit,
    )
    return Problem(text, [intercept, gap, rebased])


def draw_labels(rng: np.random.Generator) -> dict[str, Any]:
    cases = []
    # The later cases leave the first level out of their data, and the last.
    for count, present in ((3, slice(3)), (4, slice(1, 4)), (5, slice(4))):
        levels = rng.choice(["bike", "bus", "car", "ferry", "train", "tram"], count, replace=False)
        values = rng.permutation([*levels[present], *rng.choice(levels[present], 3)])
        cases.append([values.tolist(), levels.tolist()])
    # Levels that contain one another or differ only in case, and that are not in sorted order.
    name = str(levels[0])
    alike = [f"{name}s", f"night {name}", name, name.upper(), f"{name} and walk"]
    return {"cases": [*cases, [rng.permutation([*alike, name]).tolist(), alike]]}


@exercise(draw=draw_labels, topic="code")
def one_hot_function(cases: list[list[list[str]]]) -> Problem:
    """A one-hot encoder"""
    part = Function(
        "encode_levels",
        "Write `encode_levels(values, levels)`. It returns a matrix of zeros and ones with a row "
        "for each value, and a column for each level *except the first*, in the order of "
        "`levels`. An entry is 1 where the value equals the level.",
        lambda values, levels: ref.one_hot(values, levels, drop_first=True),
        example=[["rain", "dry", "snow", "rain"], ["dry", "rain", "snow"]],
        inputs=cases,
        solutions=[
            lambda values, levels: np.array([[int(v == k) for k in levels[1:]] for v in values]),
            lambda values, levels: np.eye(len(levels))[[levels.index(v) for v in values], 1:],
        ],
        mistakes={
            EVERY_DUMMY: lambda values, levels: [[int(v == k) for k in levels] for v in values],
            LAST_DROPPED: lambda values, levels: np.c_[values] == levels[:-1],
            PART_OF_A_NAME: lambda values, levels: [[k in v for k in levels[1:]] for v in values],
            LEVELS_FROM_DATA: lambda values, levels: np.c_[values] == np.unique(values)[1:],
        },
        why="Compare each value with each of `levels[1:]`. A row of zeros stands for the first "
        "level, the baseline, whose own column would be redundant next to a column of ones.",
        points=2,
    )
    story = (
        "Both `values` and `levels` are lists of strings. Every value is one of the levels, but "
        "some level may not occur among the values."
    )
    return Problem(story, [part])
