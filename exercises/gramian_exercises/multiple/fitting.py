"""Fitting several features, or a curve, to a student's own data."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, exercise, fill, tex
from gramian_exercises import mistakes as common
from gramian_exercises.mistakes import NO_ONES, TARGET_IN_X
from gramian_exercises.multiple.studies import CURVES, MODEL, STUDIES, draw_curve, draw_records
from gramian_exercises.typesetting import row
from gramian_reference import Array

COLUMNS_REORDERED = Mistake(
    "columns out of order",
    "These are the right columns in another order. They go in the order of the weights.",
    credit=0.5,
)
DOUBLED = Mistake("doubled, not squared", "The last column is $2x$. Write `x ** 2` for a square.")
SEPARATE_SLOPES = Mistake(
    "one feature at a time",
    "These slopes come from a separate line for each feature. Features that are correlated have "
    "to be fitted together, in one design matrix.",
)
BASELINE_MOVED = Mistake(
    "another level left out",
    "This leaves out the last level. It makes the same predictions, but the weights asked for are "
    "differences from the first level.",
    credit=0.5,
)


def _weights(
    name: str, prompt: str, X: Array, y: Array, solution: Callable[..., Any], slips: Any
) -> Numeric:
    best, (gram, moment) = ref.solve_normal_equations(X, y), ref.normal_equations(X, y)
    return Numeric(
        name,
        prompt,
        best,
        solutions=[solution],
        mistakes=slips,
        why=fill(
            r"The normal equations $X^T X \vec{w}^* = X^T \vec{y}$ read"
            "\n\n$$<gram> "
            r"\vec{w}^* = <moment>$$"
            "\n\nand `np.linalg.solve` gives "
            r"$\vec{w}^* \approx <best>$.",
            gram=tex(gram, 8),
            moment=tex(moment, 8),
            best=row(best),
        ),
        points=2,
    )


def _error_explained(X: Array, y: Array) -> str:
    least = ref.mean_squared_error(X, y, ref.solve_normal_equations(X, y))
    return fill(
        r"The squares of the errors $\vec{y} - X \vec{w}^*$ add up to about $<total>$. Dividing by "
        "$n = <n>$ gives $<least>$.",
        total=len(y) * least,
        n=len(y),
        least=least,
    )


def plane_by_solving(records: pd.DataFrame) -> Any:
    X = np.column_stack([np.ones(len(records)), records.iloc[:, :2]])
    return np.linalg.solve(X.T @ X, X.T @ records.iloc[:, -1])


def plane_by_averaging(records: pd.DataFrame, plane_weights: Array) -> Any:
    X = np.column_stack([np.ones(len(records)), records.iloc[:, :2]])
    return np.mean((records.iloc[:, -1] - X @ plane_weights) ** 2)


def groups_by_solving(records: pd.DataFrame) -> Any:
    dummies = pd.get_dummies(records.iloc[:, 2], drop_first=True, dtype=float)
    X = np.column_stack([np.ones(len(records)), records.iloc[:, :2], dummies])
    return np.linalg.solve(X.T @ X, X.T @ records.iloc[:, -1])


@exercise(draw=draw_records, topic="multiple regression")
def fit_several_features(
    story: str, who: dict[str, str], first: Array, second: Array, level: Any, y: Array
) -> Problem:
    """Several features of your own data"""
    study, n, X = STUDIES[story], len(y), ref.design_matrix(np.column_stack([first, second]))
    levels, (one, two) = list(study.levels), (feature.column for feature in study.features)
    values = [levels[i] for i in level]
    dummies, slopes = ref.one_hot(values, levels), [ref.optimal_slope(x, y) for x in X.T[1:]]
    design = Numeric(
        "plane_design",
        f"Build the design matrix $X$ of the model {MODEL}.",
        X,
        solutions=[
            lambda records: np.column_stack([np.ones(len(records)), records.iloc[:, :2]]),
        ],
        mistakes={
            TARGET_IN_X: np.column_stack([X[:, :2], y]),
            NO_ONES: X[:, 1:],
            COLUMNS_REORDERED: X[:, [1, 2, 0]],
        },
        why=fill(
            "Each of the <n> rows is a 1, then `<one>`, then `<two>`. The first is $<X0>$.",
            n=n,
            one=one,
            two=two,
            X0=row(X[0]),
        ),
    )
    weights = _weights(
        "plane_weights",
        r"Find the $\vec{w}^* = (w_0^*, w_1^*, w_2^*)$ with the least mean squared error.",
        *(X, y, plane_by_solving),
        {SEPARATE_SLOPES: [y.mean() - X[:, 1:].mean(axis=0) @ slopes, *slopes]},
    )
    mse = Numeric(
        "plane_mse",
        "Find the mean squared error of that fit on this data.",
        lambda plane_weights: ref.mean_squared_error(X, y, plane_weights),
        solutions=[plane_by_averaging],
        mistakes={
            common.SUM_NOT_MEAN: lambda plane_weights: ref.norm(y - X @ plane_weights) ** 2,
            common.ROOT_TAKEN: lambda plane_weights: ref.norm(y - X @ plane_weights) / n**0.5,
        },
        why=_error_explained(X, y),
    )
    with_groups = _weights(
        "grouped_weights",
        f"Now add `{study.category}` as two one-hot columns: one for *{levels[1]}*, then one for "
        f"*{levels[2]}*, and none for *{levels[0]}*. Find all five optimal weights, with those "
        "two last.",
        *(np.hstack([X, dummies[:, 1:]]), y, groups_by_solving),
        {BASELINE_MOVED: ref.solve_normal_equations(np.hstack([X, dummies[:, :-1]]), y)},
    )
    table = pd.DataFrame({one: first, two: second, study.category: values, study.target.column: y})
    text = fill(
        "<story>\n\nThe DataFrame `records` has <n> rows, with $x^{(1)}$ in `<one>`, $x^{(2)}$ in "
        "`<two>` and $y$ in `<column>`.",
        story=study.told(who),
        n=n,
        one=one,
        two=two,
        column=study.target.column,
    )
    return Problem(text, [design, weights, mse, with_groups], {"records": table})


def parabola_by_solving(curve_x: Array, curve_y: Array) -> Any:
    X = np.column_stack([np.ones(len(curve_x)), curve_x, curve_x**2])
    return np.linalg.solve(X.T @ X, X.T @ curve_y)


def parabola_by_averaging(curve_x: Array, curve_y: Array, parabola_weights: Array) -> Any:
    X = np.column_stack([np.ones(len(curve_x)), curve_x, curve_x**2])
    return np.mean((curve_y - X @ parabola_weights) ** 2)


@exercise(draw=draw_curve, topic="multiple regression")
def fit_parabola(story: str, who: dict[str, str], x: Array, y: Array) -> Problem:
    """A curve for your own data"""
    curve, n, X = CURVES[story], len(x), ref.polynomial_design_matrix(x, 2)
    design = Numeric(
        "parabola_design",
        "Build the design matrix $X$, with its columns in the order of the weights.",
        X,
        solutions=[
            lambda curve_x: np.column_stack([np.ones(len(curve_x)), curve_x, curve_x**2]),
        ],
        mistakes={
            COLUMNS_REORDERED: lambda curve_x: np.vander(curve_x, 3),
            NO_ONES: lambda curve_x: np.column_stack([curve_x, curve_x**2]),
            DOUBLED: np.column_stack([X[:, :2], 2 * x]),
            TARGET_IN_X: np.column_stack([X[:, :2], y]),
        },
        why=fill(
            "The model is curved in $x$ but linear in its weights, so $x^2$ is one more column. "
            "Each row is $(1, x_i, x_i^2)$, and the first is $<X0>$.",
            X0=row(X[0]),
        ),
    )
    weights = _weights(
        "parabola_weights",
        r"Find the $\vec{w}^* = (w_0^*, w_1^*, w_2^*)$ with the least mean squared error.",
        *(X, y, parabola_by_solving),
        {common.REVERSED: ref.solve_normal_equations(X, y)[::-1]},
    )
    mse = Numeric(
        "parabola_mse",
        "Find the mean squared error of that curve on this data.",
        lambda parabola_weights: ref.mean_squared_error(X, y, parabola_weights),
        solutions=[parabola_by_averaging],
        mistakes={
            common.SUM_NOT_MEAN: lambda parabola_weights: ref.norm(y - X @ parabola_weights) ** 2,
            common.ROOT_TAKEN: lambda parabola_weights: ref.norm(y - X @ parabola_weights) / n**0.5,
        },
        why=_error_explained(X, y),
    )
    text = (
        f"{curve.text.format(**who)} The Series `curve_x` holds the {curve.x.name}, and `curve_y` "
        f"the {curve.y.name}. Predict $y$ with the model $h(x) = w_0 + w_1 x + w_2 x^2$."
    )
    given = {
        "curve_x": pd.Series(x, name=curve.x.label),
        "curve_y": pd.Series(y, name=curve.y.label),
    }
    return Problem(text, [design, weights, mse], given)
