"""Exercises with tables, cells, a model and a class, as an instructor would write them."""

import numpy as np
import pandas as pd

from gramian import (
    Behaviour,
    Code,
    Function,
    Mistake,
    Numeric,
    Problem,
    Text,
    Value,
    ValueFunction,
    exercise,
)

TOTAL = Mistake("total", "That is the sum, and not the mean.", credit=0.5)
NO_INTERCEPT = Mistake("no intercept", "Fit an intercept too.")
UNCENTRED = Mistake("uncentred", "Subtract the mean that `fit` saw.", credit=0.25)


def draw_teas(rng):
    teas = pd.read_csv("data/teas.csv", index_col="tea", parse_dates=["since"])
    return {"teas": teas.sample(20, random_state=rng).astype({"shop": "category"})}


def summary(table, column="price"):
    return table[column].idxmax(), {"mean": table[column].mean()}


def spread(values, ddof=0):
    return np.std(values, ddof=ddof)


@exercise(draw=draw_teas)
def prices(teas):
    """Prices"""
    long = np.arange(400) * teas["price"].max()
    parts = [
        Text("Look at `teas` first."),
        Code("""
            def by_shop(table):
                return table.groupby("shop", observed=True)["price"]

            teas.head()
        """),
        Value(
            "means",
            "Find each shop's mean price in `teas`.",
            lambda teas: teas.groupby("shop", observed=True)["price"].mean(),
            mistakes={TOTAL: lambda teas: teas.groupby("shop", observed=True)["price"].sum()},
            hint="Try `by_shop(teas)`.",
            starter="groups = by_shop(teas)\nmeans = ...",
        ),
        Numeric(
            "gap",
            "How far apart are the `means`?",
            lambda means: means.max() - means.min(),
        ),
        Value(
            "cheapest",
            "Keep the three cheapest rows.",
            lambda teas: teas.nsmallest(3, "price"),
            match="order",
        ),
        ValueFunction(
            "summary",
            "Give the label of a column's largest entry, and a dict with its mean.",
            summary,
            example=(teas.dropna()[:2],),
            inputs=[(teas,), (teas, "weight")],
        ),
        Function("spread", "Give the deviation.", spread, example=(long,), inputs=[(long[:9], 1)]),
        Code("print('That is all.')"),
    ]
    return Problem("`teas` is a price list.", parts, given={"teas": teas})


@exercise(draw=lambda rng: {})
def interlude():
    """Models"""
    return Problem("The rest is about models.", [Code("rate = 2")])


class Centring:
    def fit(self, values):
        self.mean = np.mean(values)
        return self

    def transform(self, values):
        return np.asarray(values) - self.mean


class Uncentred(Centring):
    def transform(self, values):
        return np.asarray(values)


def fitted(X, y):
    return np.poly1d(np.polyfit(X, y, 1))


def through_zero(X, y):
    return np.poly1d([X @ y / (X @ X), 0])


@exercise(draw=lambda rng: {"rows": rng.normal(size=(12, 2)).round(2)})
def modelling(rows):
    """A model and a class"""
    X, y, new = rows[:8, 0], rows[:8, 1], rows[8:, 0]
    model = Behaviour(
        "model",
        "Fit `y` on `X`.",
        fitted,
        use=lambda model, X: model(X),
        example=(new[:1],),
        inputs=[(new,)],
        mistakes={NO_INTERCEPT: through_zero},
    )
    centring = Behaviour(
        "Centre",
        "Write a class that centres.",
        Centring,
        use=lambda Centre, seen, new: Centre().fit(seen).transform(new),
        example=([1, 2, 3], [4, 6]),
        inputs=[(y, new)],
        mistakes={UNCENTRED: Uncentred},
    )
    return Problem("Here are `X` and `y`.", [model, centring], given={"X": X, "y": y})
