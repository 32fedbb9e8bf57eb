"""New weights for columns that are rescaled, reordered or mixed."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, TrueFalse, exercise, tex
from gramian_exercises.multiple.units import SAME_DIRECTION, SLOPES_SHIFTED, WEIGHTS_KEPT
from gramian_exercises.small_numbers import distinct, nonzero, pick
from gramian_exercises.twins import Pool, Shown, Twins, draw_twins, stated
from gramian_exercises.typesetting import combination, factor, ratio, row
from gramian_reference import Array

POWER_FORGOTTEN = Mistake(
    "power forgotten",
    "Multiplying $x$ by $c$ multiplies the column $x^2$ by $c^2$, and the column $x^3$ by $c^3$. "
    "Each weight is divided by what its *own column* is multiplied by.",
)
PRODUCT_MISSED = Mistake(
    "product term missed",
    "The powers are right. The product term contains the rescaled variable too, so its column "
    "changes and so does its weight.",
    credit=0.5,
)
ORDER_KEPT = Mistake(
    "weights not reordered",
    "The rescaling is right, but each weight has to move with its column.",
    credit=0.5,
)
WRONG_WEIGHT = Mistake(
    "wrong weight adjusted",
    "Surprisingly, the weight of the replaced column stays, because no other column holds that "
    "feature. It is the weight of the feature *mixed in* that has to make up the difference.",
)
NOT_CANCELLED = Mistake(
    "adjusted the wrong way",
    "The new column already brings in some of the other feature, so that amount is *subtracted* "
    "from the other feature's own weight.",
    credit=0.5,
)
FIT_CHANGES = Mistake(
    "rescaling taken to change the fit",
    "Predictions and errors depend only on the column space and on $\\vec{y}$. Rescaling a column, "
    "or adding a multiple of another column to it, changes the weights but not that space.",
)


def _term(powers: Array, letters: str = "xz") -> str:
    pairs = zip(letters, powers, strict=True)
    return " ".join(letter if p == 1 else f"{letter}^{p}" for letter, p in pairs if p)


def draw_terms(rng: np.random.Generator) -> dict[str, Any]:
    terms = [(1, 0), (0, 1), pick(rng, [(2, 0), (3, 0)]), pick(rng, [(1, 1), (2, 1), (1, 2)])]
    powers = np.array([(0, 0), *rng.permutation(terms)])
    c, shrunk = pick(rng, [2, 3, 4, 5, 10]), bool(rng.integers(2))
    # Whichever way x is scaled, both the old weights and the new are whole numbers.
    w = distinct(rng, 9, 5) * (1 if shrunk else c ** powers[:, 0])
    unknown = int(rng.integers(2, 11))
    return {
        "powers": powers,
        "w": w,
        "c": 1 / c if shrunk else c,
        "unknown": pick(rng, [unknown, 1 / unknown]),
    }


@exercise(draw=draw_terms, topic="multiple regression")
def rescaled_powers(powers: Array, w: Array, c: float, unknown: float) -> Problem:
    """A variable that appears in several terms"""
    of_x, mixed = powers[:, 0], powers.all(axis=1)
    scales = float(c) ** of_x
    new = ref.equivalent_weights(w, np.diag(scales))
    rows = "\n".join(
        f"| ${_term(p) or 1}$ | ${ratio(s)}$ | ${old}$ | ${tex(v)}$ |"
        for p, s, old, v in zip(powers, scales, w, new, strict=True)
    )
    change = f"multiplied by {c}" if c > 1 else f"divided by {round(1 / c)}"
    weights = Numeric(
        "weights_rescaled_powers",
        f"Every value of $x$ is {change}, the columns are built again from the new values, and "
        r"the model is fitted again. Find the new $\vec{w}^*$.",
        new,
        mistakes={
            POWER_FORGOTTEN: w / np.where(of_x, c, 1),
            SAME_DIRECTION: w * scales,
            PRODUCT_MISSED: np.where(mixed, w, new),
            WEIGHTS_KEPT: w,
        },
        why="Each column becomes a multiple of what it was, so the span and the best predictions "
        "stay. Each weight is divided by the factor on its own column.\n\n"
        f"| Column | Factor | Old weight | New weight |\n|--:|--:|--:|--:|\n{rows}",
        points=2,
    )
    j = int(np.argmax(np.where(mixed, 0, of_x)))
    power, shrinks = int(of_x[j]), unknown ** -int(of_x[j])
    recovered = Numeric(
        "unknown_rescaling",
        "Somebody else multiplies every original value of $x$ by a positive number $k$, and their "
        f"$w_{j}^*$ comes out as ${ratio(shrinks)}$ times the original one. Find $k$.",
        unknown,
        mistakes={SAME_DIRECTION: 1 / unknown, POWER_FORGOTTEN: unknown**power},
        why=f"The column $x^{power}$ is multiplied by $k^{power}$, so its weight is divided by "
        f"$k^{power}$. From $1 / k^{power} = {ratio(shrinks)}$, $k = {ratio(unknown)}$.",
    )
    model = " + ".join(f"w_{i} {_term(p)}" for i, p in enumerate(powers))
    story = (
        f"The model\n\n$$h(x, z) = {model}$$\n\nis fitted by least squares. Its design matrix has "
        rf"linearly independent columns, and $\vec{{w}}^* = {row(w)}$."
    )
    return Problem(story, [weights, recovered])


def draw_mixing(rng: np.random.Generator) -> dict[str, Any]:
    order = pick(rng, [(1, 3, 2), (2, 1, 3), (2, 3, 1), (3, 1, 2), (3, 2, 1)])
    scales = np.array([1, *rng.permutation([1, *distinct(rng, 5, 2, smallest=2)])])
    return {
        "w": distinct(rng, 9, 4) * scales,
        "order": np.array([0, *order]),
        "scales": scales,
        "pair": rng.choice([1, 2, 3], 2, replace=False),
        "amount": nonzero(rng, 4),
    }


@exercise(draw=draw_mixing, topic="multiple regression")
def remade_columns(w: Array, order: Any, scales: Array, pair: Any, amount: int) -> Problem:
    """New columns from old ones"""
    names = [r"\vec{1}", r"\vec{a}", r"\vec{b}", r"\vec{c}"]

    def matrix(change: Array) -> str:
        columns = " & ".join(combination(column, names) for column in change.T)
        return rf"\begin{{bmatrix}} {columns} \end{{bmatrix}}"

    def regrouped(change: Array, weights: Array) -> str:
        columns = [combination(column, names) for column in change.T]
        groups = [column if column in names else f"({column})" for column in columns]
        return f"$${combination(w, names)} = {combination(weights.round(9), groups)}$$"

    shuffle = np.diag(scales)[:, order]
    shuffled = ref.equivalent_weights(w, shuffle)
    reordered = Numeric(
        "weights_reordered",
        f"Find the optimal parameter vector for the design matrix ${matrix(shuffle)}$.",
        shuffled,
        mistakes={SAME_DIRECTION: (w * scales)[order], ORDER_KEPT: w / scales, WEIGHTS_KEPT: w},
        why="The new columns span the same space, so they must build the same predictions:\n\n"
        f"{regrouped(shuffle, shuffled)}\n\nEach weight follows its column, and is divided by that "
        f"column's factor: ${row(shuffled)}$.",
    )
    (i, j), unit, mix = pair, np.eye(4), np.eye(4)
    mix[j, i] = amount
    new = ref.equivalent_weights(w, mix)
    mixed = Numeric(
        "weights_mixed",
        f"Find the optimal parameter vector for the design matrix ${matrix(mix)}$.",
        new,
        mistakes={
            WEIGHTS_KEPT: w,
            WRONG_WEIGHT: w - amount * w[j] * unit[i],
            NOT_CANCELLED: w + amount * w[i] * unit[j],
        },
        why=f"The span is again the same. Only the new column contains ${names[i]}$, so its weight "
        f"is still ${w[i]}$. That brings in ${combination([amount * w[i]], [names[j]])}$ as well, "
        f"so the weight on ${names[j]}$ itself becomes ${w[j]} - {factor(amount * w[i])} = "
        f"{tex(new[j])}$:\n\n{regrouped(mix, new)}",
    )
    story = (
        f"The design matrix $X = {matrix(unit)}$ has linearly independent columns, and its optimal "
        rf"parameter vector is $\vec{{w}}^* = {row(w)}$. Each part below fits the same "
        r"$\vec{y}$ by least squares, with other columns."
    )
    return Problem(story, [reordered, mixed])


def effects(c: int, j: int) -> Pool:
    x, w, other = f"$x^{{({j})}}$", f"$w_{j}^*$", f"$w_{3 - j}^*$"
    scale, shift = f"Multiplying {x} by {c}", f"Adding {c} to {x}"
    same = "The column space is the same, so the projection of $\\vec{y}$ onto it is too."
    return {
        "weight": Twins(
            f"{scale} divides {w} by {c}.",
            f"{scale} multiplies {w} by {c}.",
            "The product of the feature and its weight stays the same.",
            SAME_DIRECTION,
        ),
        "the other weights": Twins(
            f"{scale} leaves {other} unchanged.",
            f"{scale} divides {other} by {c}.",
            f"{w} alone makes up for the change, even if the features are correlated.",
        ),
        "error": Twins(
            f"{scale} leaves the mean squared error unchanged.",
            f"{scale} multiplies the mean squared error by {c * c}.",
            same,
            FIT_CHANGES,
        ),
        "predictions": Twins(
            "Standardising both features leaves the predictions unchanged.",
            "Standardising both features leaves the weights unchanged.",
            f"Standardising shifts and rescales each feature. {same} Each slope is multiplied by "
            "its feature's standard deviation.",
            FIT_CHANGES,
        ),
        "shifting a feature": Twins(
            f"{shift} leaves {w} unchanged.",
            f"{shift} leaves $w_0^*$ unchanged.",
            f"The term gains the constant ${c} w_{j}^*$, which the intercept gives up.",
        ),
        "shift-target": Twins(
            f"Adding {c} to $y$ adds {c} to $w_0^*$.",
            f"Adding {c} to $y$ adds {c} to {w}.",
            "The fitted plane rises without tilting.",
            SLOPES_SHIFTED,
        ),
        "the error after a shift": Twins(
            f"Adding {c} to $y$ leaves the mean squared error unchanged.",
            f"Adding {c} to $y$ adds {c * c} to the mean squared error.",
            f"The intercept rises by {c}, so every error is what it was.",
        ),
        "the error after scaling": Twins(
            f"Multiplying $y$ by {c} multiplies the mean squared error by {c * c}.",
            f"Multiplying $y$ by {c} multiplies the mean squared error by {c}.",
            f"The weights, predictions and errors are multiplied by {c}, and errors are squared.",
        ),
        "scaling everything": Twins(
            f"Multiplying $y$ and both features by {c} leaves {w} unchanged.",
            f"Multiplying $y$ and both features by {c} leaves $w_0^*$ unchanged.",
            f"Scaling $y$ multiplies every weight by {c}. Scaling the features undoes that for "
            "the slopes, but the column of ones is not scaled.",
        ),
    }


def draw_effects(rng: np.random.Generator) -> dict[str, Any]:
    c, j = int(rng.integers(2, 13)), int(rng.integers(1, 3))
    return {"c": c, "j": j, "shown": draw_twins(rng, effects(c, j), 5)}


@exercise(draw=draw_effects, topic="multiple regression")
def rescaling_claims(c: int, j: int, shown: Shown) -> Problem:
    """What changes, and what stays"""
    pool = effects(c, j)
    story = (
        r"The model $h(\vec{x}) = w_0 + w_1 x^{(1)} + w_2 x^{(2)}$ is fitted by least squares, and "
        "its design matrix has linearly independent columns. Each statement changes every row of "
        "the original data in the same way, and then fits the model again."
    )
    claims, reasons = stated(pool, shown)
    prompt = "Call a statement true if it holds for all such data."
    return Problem(story, [TrueFalse("rescaling_truths", prompt, claims, why=reasons, points=2)])
