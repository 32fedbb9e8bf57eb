"""New weights for columns that are rescaled, reordered or mixed."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    ClaimPair,
    Mistake,
    Numeric,
    Problem,
    TrueFalse,
    claims_from,
    distinct,
    draw_claims,
    exercise,
    fill,
    nonzero,
    pick,
)
from gramian_exercises.multiple.units import SAME_DIRECTION, SLOPES_SHIFTED, WEIGHTS_KEPT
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
    r"Predictions and errors depend only on the column space and on $\vec{y}$. Rescaling a column, "
    "or adding a multiple of another column to it, changes the weights but not that space.",
)


def _term(powers: Array, letters: str = "xz") -> str:
    pairs = zip(letters, powers, strict=True)
    return " ".join(
        letter if p == 1 else fill("<letter>^<p>", letter=letter, p=p) for letter, p in pairs if p
    )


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
        fill("| $<term>$ | $<s>$ | $<old>$ | $<v>$ |", term=_term(p) or 1, s=ratio(s), old=old, v=v)
        for p, s, old, v in zip(powers, scales, w, new, strict=True)
    )
    change = f"multiplied by {c}" if c > 1 else f"divided by {round(1 / c)}"
    weights = Numeric(
        "weights_rescaled_powers",
        fill(
            "Every value of $x$ is <change>, the columns are built again from the new values, and "
            r"the model is fitted again. Find the new $\vec{w}^*$.",
            change=change,
        ),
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
        fill(
            "Somebody else multiplies every original value of $x$ by a positive number $k$, and "
            "their $w_<j>^*$ comes out as $<shrinks>$ times the original one. Find $k$.",
            j=j,
            shrinks=ratio(shrinks),
        ),
        unknown,
        mistakes={SAME_DIRECTION: 1 / unknown, POWER_FORGOTTEN: unknown**power},
        why=fill(
            "The column $x^<power>$ is multiplied by $k^<power>$, so its weight is divided by "
            "$k^<power>$. From $1 / k^<power> = <shrinks>$, $k = <unknown>$.",
            power=power,
            shrinks=ratio(shrinks),
            unknown=ratio(unknown),
        ),
    )
    model = " + ".join(fill("w_<i> <term>", i=i, term=_term(p)) for i, p in enumerate(powers))
    story = fill(
        "The model\n\n$$h(x, z) = <model>$$\n\nis fitted by least squares. Its design matrix has "
        r"linearly independent columns, and $\vec{w}^* = <w>$.",
        model=model,
        w=row(w),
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
        return fill(r"\begin{bmatrix} <columns> \end{bmatrix}", columns=columns)

    def regrouped(change: Array, weights: Array) -> str:
        columns = [combination(column, names) for column in change.T]
        groups = [column if column in names else f"({column})" for column in columns]
        return fill(
            "$$<fitted> = <regrouped>$$",
            fitted=combination(w, names),
            regrouped=combination(weights.round(9), groups),
        )

    shuffle = np.diag(scales)[:, order]
    shuffled = ref.equivalent_weights(w, shuffle)
    reordered = Numeric(
        "weights_reordered",
        fill("Find the optimal parameter vector for the design matrix $<M>$.", M=matrix(shuffle)),
        shuffled,
        mistakes={SAME_DIRECTION: (w * scales)[order], ORDER_KEPT: w / scales, WEIGHTS_KEPT: w},
        why=fill(
            "The new columns span the same space, so they must build the same predictions:\n\n"
            "<working>\n\nEach weight follows its column, and is divided by that column's factor: "
            "$<shuffled>$.",
            working=regrouped(shuffle, shuffled),
            shuffled=row(shuffled),
        ),
    )
    (i, j), unit, mix = pair, np.eye(4), np.eye(4)
    mix[j, i] = amount
    new = ref.equivalent_weights(w, mix)
    mixed = Numeric(
        "weights_mixed",
        fill("Find the optimal parameter vector for the design matrix $<M>$.", M=matrix(mix)),
        new,
        mistakes={
            WEIGHTS_KEPT: w,
            WRONG_WEIGHT: w - amount * w[j] * unit[i],
            NOT_CANCELLED: w + amount * w[i] * unit[j],
        },
        why=fill(
            "The span is again the same. Only the new column contains $<source>$, so its weight is "
            "still $<source_weight>$. That brings in $<moved>$ as well, so the weight on "
            "$<target>$ itself becomes $<target_weight> - <amount> = <new_weight>$:\n\n<working>",
            source=names[i],
            source_weight=w[i],
            moved=combination([amount * w[i]], [names[j]]),
            target=names[j],
            target_weight=w[j],
            amount=factor(amount * w[i]),
            new_weight=new[j],
            working=regrouped(mix, new),
        ),
    )
    story = fill(
        "The design matrix $X = <M>$ has linearly independent columns, and its optimal parameter "
        r"vector is $\vec{w}^* = <w>$. Each part below fits the same $\vec{y}$ by least squares, "
        "with other columns.",
        M=matrix(unit),
        w=row(w),
    )
    return Problem(story, [reordered, mixed])


EFFECTS = {
    "weight": ClaimPair(
        "Multiplying $x^{(<j>)}$ by <c> divides $w_<j>^*$ by <c>.",
        "Multiplying $x^{(<j>)}$ by <c> multiplies $w_<j>^*$ by <c>.",
        "The product of the feature and its weight stays the same.",
        SAME_DIRECTION,
    ),
    "the other weights": ClaimPair(
        "Multiplying $x^{(<j>)}$ by <c> leaves $w_<other>^*$ unchanged.",
        "Multiplying $x^{(<j>)}$ by <c> divides $w_<other>^*$ by <c>.",
        "$w_<j>^*$ alone makes up for the change, even if the features are correlated.",
    ),
    "error": ClaimPair(
        "Multiplying $x^{(<j>)}$ by <c> leaves the mean squared error unchanged.",
        "Multiplying $x^{(<j>)}$ by <c> multiplies the mean squared error by <c_squared>.",
        r"The column space is the same, so the projection of $\vec{y}$ onto it is too.",
        FIT_CHANGES,
    ),
    "predictions": ClaimPair(
        "Standardising both features leaves the predictions unchanged.",
        "Standardising both features leaves the weights unchanged.",
        "Standardising shifts and rescales each feature. The column space is the same, so the "
        r"projection of $\vec{y}$ onto it is too. Each slope is multiplied by its feature's "
        "standard deviation.",
        FIT_CHANGES,
    ),
    "shifting a feature": ClaimPair(
        "Adding <c> to $x^{(<j>)}$ leaves $w_<j>^*$ unchanged.",
        "Adding <c> to $x^{(<j>)}$ leaves $w_0^*$ unchanged.",
        "The term gains the constant $<c> w_<j>^*$, which the intercept gives up.",
    ),
    "shift-target": ClaimPair(
        "Adding <c> to $y$ adds <c> to $w_0^*$.",
        "Adding <c> to $y$ adds <c> to $w_<j>^*$.",
        "The fitted plane rises without tilting.",
        SLOPES_SHIFTED,
    ),
    "the error after a shift": ClaimPair(
        "Adding <c> to $y$ leaves the mean squared error unchanged.",
        "Adding <c> to $y$ adds <c_squared> to the mean squared error.",
        "The intercept rises by <c>, so every error is what it was.",
    ),
    "the error after scaling": ClaimPair(
        "Multiplying $y$ by <c> multiplies the mean squared error by <c_squared>.",
        "Multiplying $y$ by <c> multiplies the mean squared error by <c>.",
        "The weights, predictions and errors are multiplied by <c>, and errors are squared.",
    ),
    "scaling everything": ClaimPair(
        "Multiplying $y$ and both features by <c> leaves $w_<j>^*$ unchanged.",
        "Multiplying $y$ and both features by <c> leaves $w_0^*$ unchanged.",
        "Scaling $y$ multiplies every weight by <c>. Scaling the features undoes that for the "
        "slopes, but the column of ones is not scaled.",
    ),
}


def draw_effects(rng: np.random.Generator) -> dict[str, Any]:
    c, j = int(rng.integers(2, 13)), int(rng.integers(1, 3))
    return {"c": c, "j": j, "shown": draw_claims(rng, EFFECTS, 5)}


@exercise(draw=draw_effects, topic="multiple regression")
def rescaling_claims(c: int, j: int, shown: dict[str, bool]) -> Problem:
    """What changes, and what stays"""
    story = (
        r"The model $h(\vec{x}) = w_0 + w_1 x^{(1)} + w_2 x^{(2)}$ is fitted by least squares, and "
        "its design matrix has linearly independent columns. Each statement changes every row of "
        "the original data in the same way, and then fits the model again."
    )
    claims = claims_from(EFFECTS, shown, c=c, c_squared=c * c, j=j, other=3 - j)
    prompt = "Call a statement true if it holds for all such data."
    return Problem(story, [TrueFalse("rescaling_truths", prompt, claims, points=2)])
