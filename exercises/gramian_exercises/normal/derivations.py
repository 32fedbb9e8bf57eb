"""Deriving the normal equations, and what follows from them, in letters other than X and y."""

from typing import Any, NamedTuple

import numpy as np

from gramian import Expression, Mistake, Problem, Written, exercise
from gramian_exercises.notation import BEST, ZERO, E, P, W
from gramian_reference import Array

NOT_SQUARE = Mistake(
    "inverted a matrix that is not square",
    "A matrix with more rows than columns has no inverse, so it cannot be cancelled. Multiplying "
    "by its transpose makes a square matrix, and that is the one to invert.",
)
INVERSE_LEFT_OUT = Mistake(
    "inverse left out",
    "This uses the right-hand side of the normal equations as if it were their solution. The "
    "square matrix on the left still has to be undone.",
)
WRONG_VECTOR = Mistake(
    "weights, predictions and errors confused",
    f"This formula is for another of the three vectors. The normal equations give ${BEST}$; the "
    f"matrix times ${BEST}$ is ${P}$; and the observations minus ${P}$ are ${E}$.",
)


class Goal(NamedTuple):
    """In both texts, <X> stands for the matrix and <y> for the observation vector."""

    statement: str
    working: str


SOLVED = "(<X>^T <X>)^{-1} <X>^T <y>"
VECTORS = {
    "weights": Goal(BEST, SOLVED),
    "predictions": Goal(P, f"<X> {BEST} = <X> {SOLVED}"),
    "errors": Goal(E, f"<y> - <X> {BEST} = <y> - <X> {SOLVED}"),
}
ORTHOGONAL = f"The normal equations rearrange to $<X>^T (<y> - <X> {BEST}) = <X>^T {E} = {ZERO}$."
RIGHT_ANGLE = rf"{ORTHOGONAL} So ${P} \cdot {E} = ({BEST})^T <X>^T {E} = 0$."
PROOFS = {
    "normal equations": Goal(
        f"Starting from the fact that ${E}$ is orthogonal to every column of $<X>$, derive the "
        "normal equations. Say why they have only one solution.",
        f"The entries of $<X>^T {E}$ are the dot products of the columns with ${E}$, so "
        f"$<X>^T (<y> - <X> {BEST}) = {ZERO}$, that is, $<X>^T <X> {BEST} = <X>^T <y>$. If "
        rf"$<X>^T <X> \vec{{v}} = {ZERO}$, then $\| <X> \vec{{v}} \|^2 = \vec{{v}}^T <X>^T <X> "
        rf"\vec{{v}} = 0$, and independent columns force $\vec{{v}} = {ZERO}$. So the square "
        "matrix $<X>^T <X>$ is invertible, and there is exactly one solution.",
    ),
    "Pythagoras": Goal(
        rf"Use the normal equations to show that $\| <y> \|^2 = \| {P} \|^2 + \| {E} \|^2$.",
        rf"{RIGHT_ANGLE} Since $<y> = {P} + {E}$, we get $\| <y> \|^2 = \| {P} \|^2 + "
        rf"2 {P} \cdot {E} + \| {E} \|^2 = \| {P} \|^2 + \| {E} \|^2$.",
    ),
    "squared error": Goal(
        rf"Use the normal equations to show that $\| {E} \|^2 = \| <y> \|^2 - <y> \cdot {P}$.",
        rf"{RIGHT_ANGLE} Then $\| {E} \|^2 = (<y> - {P}) \cdot {E} = <y> \cdot {E} = "
        rf"<y> \cdot (<y> - {P}) = \| <y> \|^2 - <y> \cdot {P}$.",
    ),
    "equal means": Goal(
        f"Use the normal equations to show that the entries of ${P}$ have the same mean as those "
        "of $<y>$. Say where you use the intercept.",
        f"{ORTHOGONAL} Because of the intercept, the first column of $<X>$ is all ones, so the "
        rf"first of these equations is $\sum e_i = 0$. Since ${E} = <y> - {P}$, the entries of "
        f"$<y>$ and of ${P}$ have the same sum, and therefore the same mean.",
    ),
    "minimum": Goal(
        rf"Use the normal equations to show that $\| <y> - <X> {W} \|^2 \geq \| {E} \|^2$ for "
        f"every ${W}$.",
        rf"{ORTHOGONAL} Let $\vec{{v}} = {BEST} - {W}$, so that $<y> - <X> {W} = {E} + <X> "
        rf"\vec{{v}}$. Its squared length is $\| {E} \|^2 + 2 \vec{{v}}^T <X>^T {E} + \| <X> "
        r"\vec{v} \|^2$. The middle term is 0, and the last is not negative.",
    ),
}


def draw_goals(rng: np.random.Generator) -> dict[str, Any]:
    def trial(n: int, d: int) -> list[Array]:
        features = rng.uniform(-5, 5, (n, d)).round(1)
        return [np.column_stack([np.ones(n), features]), rng.uniform(-9, 9, n).round(1)]

    return {
        "matrix": rng.choice(list("ABDMZ")),
        "target": rng.choice(list("btyz")),
        "vector": rng.choice(list(VECTORS)),
        "proof": rng.choice(list(PROOFS)),
        "trials": [trial(6, 2), trial(8, 3)],
    }


@exercise(draw=draw_goals, topic="normal equations")
def normal_derivations(
    matrix: str, target: str, vector: str, proof: str, trials: list[list[Array]]
) -> Problem:
    """Arguing from the normal equations"""

    def lettered(text: str) -> str:
        return text.replace("<X>", matrix).replace("<y>", rf"\vec{{{target}}}")

    def formula(wanted: str, w: str) -> str:
        p = f"{matrix} @ {w}"
        return {"weights": w, "predictions": p, "errors": f"{target} - {p}"}[wanted]

    moment = f"{matrix}.T @ {target}"
    best = f"inv({matrix}.T @ {matrix}) @ {moment}"
    closed = Expression(
        "derived_formula",
        lettered(f"Write ${VECTORS[vector].statement}$ in terms of $<X>$ and $<y>$ alone."),
        formula(vector, best),
        [{matrix: X, target: y} for X, y in trials],
        mistakes={
            NOT_SQUARE: formula(vector, f"inv({matrix}) @ {target}"),
            INVERSE_LEFT_OUT: formula(vector, moment),
            WRONG_VECTOR: formula("weights" if vector == "predictions" else "predictions", best),
        },
        why=lettered(
            f"The normal equations are $<X>^T <X> {BEST} = <X>^T <y>$. Independent columns make "
            f"$<X>^T <X>$ invertible, so ${' = '.join(VECTORS[vector])}$. The inverse cannot be "
            "split into two, because $<X>$ is not square."
        ),
    )
    argument = Written(
        "derived_proof",
        lettered(PROOFS[proof].statement),
        lettered(PROOFS[proof].working),
        why=lettered(
            f"A full answer rests on $<X>^T {E} = {ZERO}$, justifies each step, and never inverts "
            "$<X>$ itself."
        ),
        points=3,
    )
    text = (
        "A model with an intercept has the design matrix $<X>$, with more rows than columns and "
        "with linearly independent columns. The observation vector is $<y>$. Least squares gives "
        f"the parameter vector ${BEST}$, the prediction vector ${P}$ and the error vector ${E}$ "
        "(observed minus predicted)."
    )
    return Problem(lettered(text), [closed, argument], family=f"formula for the {vector}")
