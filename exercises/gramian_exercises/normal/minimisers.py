"""Finding more best parameter vectors when the columns are dependent."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Condition, Mistake, Problem, Property, SelectAll, exercise, tex
from gramian_exercises.normal.fits import draw_fit
from gramian_exercises.notation import BEST, ZERO, Y
from gramian_exercises.small_numbers import distinct
from gramian_exercises.twins import Twins, draw_twins, stated
from gramian_exercises.typesetting import combination, row
from gramian_reference import Array

U, V, Z = (rf"\vec{{{letter}}}" for letter in "uvz")

PREDICTIONS_CHANGED = Mistake(
    "predictions changed",
    f"This vector makes different predictions from ${BEST}$, as happens when ${BEST}$ is scaled, "
    f"so its error is larger. The only safe change is to add a ${Z}$ with "
    f"$X {Z} = {ZERO}$.",
)
SAME_VECTOR = Mistake(
    "the same minimiser again",
    "This is the vector that you were given. Look for a dependence among the columns of $X$, and "
    "use it to move weight from one column to the others.",
)

COMBINATIONS = {
    "a sum or average of minimisers": Twins(
        rf"$\frac{{1}}{{2}} ({U} + {V})$",
        f"${U} + {V}$",
        "Adding two minimisers doubles the predictions. Averaging them leaves the predictions as "
        "they were.",
    ),
    "what may be scaled": Twins(
        f"${U} + <c> ({V} - {U})$",
        f"$<c> {U}$",
        f"$X ({V} - {U}) = {ZERO}$, so any multiple of the difference can be added. Scaling a "
        "minimiser scales its predictions.",
    ),
    "a difference of minimisers": Twins(
        f"$2 {U} - {V}$",
        f"${U} - {V}$",
        f"${U} - {V}$ predicts 0 for every observation. So it is not a minimiser itself, but a "
        f"step that can be added to one, as in ${U} + ({U} - {V})$.",
    ),
    "a combination of minimisers": Twins(
        f"$<c> {V} - <less> {U}$",
        f"$<c> {V} + <less> {U}$",
        f"The predictions of $a {U} + b {V}$ are $a + b$ times the best ones, so $a + b$ has to "
        "be 1.",
    ),
    "shares of two minimisers": Twins(
        rf"$\frac{{1}}{{<c>}} (<less> {U} + {V})$",
        rf"$\frac{{1}}{{<c>}} (<c> {U} + {V})$",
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
        "facts": draw_twins(rng, COMBINATIONS, 4),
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
        f"Give a different parameter vector with the same mean squared error as ${BEST}$. At "
        "least one entry must differ by 0.1 or more.",
        w + z,
        [
            Condition(f"It makes the same predictions as ${BEST}$.", lambda v: X @ v, X @ w),
            Condition(
                f"Some entry differs from that of ${BEST}$ by at least 0.1.",
                lambda v: float(abs(v - w).max() >= 0.1 - 1e-9),
                1,
            ),
        ],
        mistakes={PREDICTIONS_CHANGED: 2 * w, SAME_VECTOR: w},
        why=rf"The columns of $X$ satisfy $\vec{{c}}_3 = {combination(mix, columns)}$, so "
        f"$X {Z} = {ZERO}$ for ${Z} = {row(z)}$. Adding any multiple of ${Z}$ changes no "
        f"prediction. The minimisers are exactly the vectors ${row(w)} + t {row(z)}$, and $t = 1$ "
        f"gives ${row(w + z)}$.",
        points=2,
    )
    claims, reasons = stated(
        COMBINATIONS, facts, ("A minimiser", "Not a minimiser"), c=c, less=c - 1
    )
    combined = SelectAll(
        "combined_minimisers",
        f"Let ${U}$ and ${V}$ be two different minimisers for this data. Which of these must be "
        "minimisers too?",
        claims,
        why=f"Every minimiser makes the same predictions, here ${row(X @ w)}$, and any vector that "
        f"makes them is a minimiser.\n\n{reasons}",
        points=2,
    )
    text = (
        rf"$$X = {tex(X)}, \quad {Y} = {tex(y)}$$"
        f"\n\nFor this data, ${BEST} = {row(w)}$ minimises the mean squared error."
    )
    return Problem(text, [another, combined])
