"""Finding more best parameter vectors when the columns are dependent."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    ClaimPair,
    Condition,
    Mistake,
    Problem,
    Property,
    SelectAll,
    claims_from,
    distinct,
    draw_claims,
    exercise,
    fill,
)
from gramian_exercises.normal.fits import draw_fit
from gramian_exercises.typesetting import combination, row
from gramian_reference import Array

PREDICTIONS_CHANGED = Mistake(
    "predictions changed",
    r"This vector makes different predictions from $\vec{w}^*$, as happens when $\vec{w}^*$ is "
    r"scaled, so its error is larger. The only safe change is to add a $\vec{z}$ with "
    r"$X \vec{z} = \vec{0}$.",
)
SAME_VECTOR = Mistake(
    "the same minimiser again",
    "This is the vector that you were given. Look for a dependence among the columns of $X$, and "
    "use it to move weight from one column to the others.",
)

COMBINATIONS = {
    "a sum or average of minimisers": ClaimPair(
        r"$\frac{1}{2} (\vec{u} + \vec{v})$",
        r"$\vec{u} + \vec{v}$",
        "Adding two minimisers doubles the predictions. Averaging them leaves the predictions as "
        "they were.",
    ),
    "what may be scaled": ClaimPair(
        r"$\vec{u} + <c> (\vec{v} - \vec{u})$",
        r"$<c> \vec{u}$",
        r"$X (\vec{v} - \vec{u}) = \vec{0}$, so any multiple of the difference can be added. "
        "Scaling a minimiser scales its predictions.",
    ),
    "a difference of minimisers": ClaimPair(
        r"$2 \vec{u} - \vec{v}$",
        r"$\vec{u} - \vec{v}$",
        r"$\vec{u} - \vec{v}$ predicts 0 for every observation. So it is not a minimiser itself, "
        r"but a step that can be added to one, as in $\vec{u} + (\vec{u} - \vec{v})$.",
    ),
    "a combination of minimisers": ClaimPair(
        r"$<c> \vec{v} - <less> \vec{u}$",
        r"$<c> \vec{v} + <less> \vec{u}$",
        r"The predictions of $a \vec{u} + b \vec{v}$ are $a + b$ times the best ones, so $a + b$ "
        "has to be 1.",
    ),
    "shares of two minimisers": ClaimPair(
        r"$\frac{1}{<c>} (<less> \vec{u} + \vec{v})$",
        r"$\frac{1}{<c>} (<c> \vec{u} + \vec{v})$",
        "A weighted average of minimisers is a minimiser, but only if its shares add up to 1.",
    ),
}


def draw_dependent_columns(rng: np.random.Generator) -> dict[str, Any]:
    (x, y), mix, moved = draw_fit(rng, 4), distinct(rng, 3, 2), rng.choice([-2, -1, 1, 2])
    line = ref.solve_normal_equations(ref.design_matrix(x), y).round()
    return {
        "x": x,
        "y": y,
        "mix": mix,
        "w": np.append(line - moved * mix, moved),
        "c": rng.integers(3, 8),
        "facts": draw_claims(rng, COMBINATIONS, 4),
    }


@exercise(draw=draw_dependent_columns, topic="normal equations")
def other_minimisers(
    x: Array, y: Array, mix: Array, w: Array, c: int, facts: dict[str, bool]
) -> Problem:
    """More than one best fit"""
    X = ref.design_matrix(np.column_stack([x, mix[0] + mix[1] * x]))
    z, columns = np.append(mix, -1), [r"\vec{c}_1", r"\vec{c}_2"]
    another = Property(
        "another_minimiser",
        r"Give a different parameter vector with the same mean squared error as $\vec{w}^*$. At "
        "least one entry must differ by 0.1 or more.",
        w + z,
        [
            Condition(r"It makes the same predictions as $\vec{w}^*$.", lambda v: X @ v, X @ w),
            Condition(
                r"Some entry differs from that of $\vec{w}^*$ by at least 0.1.",
                lambda v: float(abs(v - w).max() >= 0.1 - 1e-9),
                1,
            ),
        ],
        mistakes={PREDICTIONS_CHANGED: 2 * w, SAME_VECTOR: w},
        why=fill(
            r"The columns of $X$ satisfy $\vec{c}_3 = <combination>$, so $X \vec{z} = \vec{0}$ for "
            r"$\vec{z} = <z>$. Adding any multiple of $\vec{z}$ changes no prediction. The "
            "minimisers are exactly the vectors $<w> + t <z>$, and $t = 1$ gives $<another>$.",
            combination=combination(mix, columns),
            z=row(z),
            w=row(w),
            another=row(w + z),
        ),
        points=2,
    )
    claims = claims_from(COMBINATIONS, facts, c=c, less=c - 1)
    combined = SelectAll(
        "combined_minimisers",
        r"Let $\vec{u}$ and $\vec{v}$ be two different minimisers for this data. Which of these "
        "must be minimisers too?",
        claims,
        why=fill(
            "Every minimiser makes the same predictions, here $<p>$, and any vector that makes "
            "them is a minimiser.",
            p=row(X @ w),
        ),
        verdict_words=("A minimiser", "Not a minimiser"),
        points=2,
    )
    text = fill(
        r"$$X = <X>, \quad \vec{y} = <y>$$"
        "\n\nFor this data, "
        r"$\vec{w}^* = <w>$ minimises the mean squared error.",
        X=X,
        y=y,
        w=row(w),
    )
    return Problem(text, [another, combined])
