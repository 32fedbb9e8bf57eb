"""Deriving the normal equations, and what follows from them, in letters other than X and y."""

from typing import Any, NamedTuple

import numpy as np

from gramian import Expression, Mistake, Problem, Written, exercise, fill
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
    r"This formula is for another of the three vectors. The normal equations give $\vec{w}^*$; the "
    r"matrix times $\vec{w}^*$ is $\vec{p}$; and the observations minus $\vec{p}$ are $\vec{e}$.",
)


class Goal(NamedTuple):
    """In both texts, <X> stands for the matrix and <y> for the observation vector."""

    statement: str
    working: str


VECTORS = {
    "weights": Goal(r"\vec{w}^*", "(<X>^T <X>)^{-1} <X>^T <y>"),
    "predictions": Goal(r"\vec{p}", r"<X> \vec{w}^* = <X> (<X>^T <X>)^{-1} <X>^T <y>"),
    "errors": Goal(r"\vec{e}", r"<y> - <X> \vec{w}^* = <y> - <X> (<X>^T <X>)^{-1} <X>^T <y>"),
}
ORTHOGONAL = (
    r"The normal equations rearrange to $<X>^T (<y> - <X> \vec{w}^*) = <X>^T \vec{e} = \vec{0}$."
)
RIGHT_ANGLE = ORTHOGONAL + r" So $\vec{p} \cdot \vec{e} = (\vec{w}^*)^T <X>^T \vec{e} = 0$."
PROOFS = {
    "normal equations": Goal(
        r"Starting from the fact that $\vec{e}$ is orthogonal to every column of $<X>$, derive the "
        "normal equations. Say why they have only one solution.",
        r"The entries of $<X>^T \vec{e}$ are the dot products of the columns with $\vec{e}$, so "
        r"$<X>^T (<y> - <X> \vec{w}^*) = \vec{0}$, that is, $<X>^T <X> \vec{w}^* = <X>^T <y>$. If "
        r"$<X>^T <X> \vec{v} = \vec{0}$, then $\| <X> \vec{v} \|^2 = \vec{v}^T <X>^T <X> \vec{v} = "
        r"0$, and independent columns force $\vec{v} = \vec{0}$. So the square matrix $<X>^T <X>$ "
        "is invertible, and there is exactly one solution.",
    ),
    "Pythagoras": Goal(
        r"Use the normal equations to show that $\| <y> \|^2 = \| \vec{p} \|^2 + \| \vec{e} \|^2$.",
        RIGHT_ANGLE
        + r" Since $<y> = \vec{p} + \vec{e}$, we get $\| <y> \|^2 = \| \vec{p} \|^2 + 2 \vec{p} "
        r"\cdot \vec{e} + \| \vec{e} \|^2 = \| \vec{p} \|^2 + \| \vec{e} \|^2$.",
    ),
    "squared error": Goal(
        r"Use the normal equations to show that $\| \vec{e} \|^2 = \| <y> \|^2 - <y> \cdot "
        r"\vec{p}$.",
        RIGHT_ANGLE
        + r" Then $\| \vec{e} \|^2 = (<y> - \vec{p}) \cdot \vec{e} = <y> \cdot \vec{e} = <y> \cdot "
        r"(<y> - \vec{p}) = \| <y> \|^2 - <y> \cdot \vec{p}$.",
    ),
    "equal means": Goal(
        r"Use the normal equations to show that the entries of $\vec{p}$ have the same mean as "
        "those of $<y>$. Say where you use the intercept.",
        ORTHOGONAL
        + " Because of the intercept, the first column of $<X>$ is all ones, so the first of these "
        r"equations is $\sum e_i = 0$. Since $\vec{e} = <y> - \vec{p}$, the entries of $<y>$ and "
        r"of $\vec{p}$ have the same sum, and therefore the same mean.",
    ),
    "minimum": Goal(
        r"Use the normal equations to show that $\| <y> - <X> \vec{w} \|^2 \geq \| \vec{e} \|^2$ "
        r"for every $\vec{w}$.",
        ORTHOGONAL
        + r" Let $\vec{v} = \vec{w}^* - \vec{w}$, so that $<y> - <X> \vec{w} = \vec{e} + <X> "
        r"\vec{v}$. Its squared length is $\| \vec{e} \|^2 + 2 \vec{v}^T <X>^T \vec{e} + \| <X> "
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
    letters = {"X": matrix, "y": fill(r"\vec{<y>}", y=target)}
    goal = VECTORS[vector]

    def formula(wanted: str, w: str) -> str:
        p = f"{matrix} @ {w}"
        return {"weights": w, "predictions": p, "errors": f"{target} - {p}"}[wanted]

    moment = f"{matrix}.T @ {target}"
    best = f"inv({matrix}.T @ {matrix}) @ {moment}"
    closed = Expression(
        "derived_formula",
        fill("Write $<goal>$ in terms of $<X>$ and $<y>$ alone.", goal=goal.statement, **letters),
        formula(vector, best),
        [{matrix: X, target: y} for X, y in trials],
        mistakes={
            NOT_SQUARE: formula(vector, f"inv({matrix}) @ {target}"),
            INVERSE_LEFT_OUT: formula(vector, moment),
            WRONG_VECTOR: formula("weights" if vector == "predictions" else "predictions", best),
        },
        why=fill(
            r"The normal equations are $<X>^T <X> \vec{w}^* = <X>^T <y>$. Independent columns make "
            "$<X>^T <X>$ invertible, so $<goal> = <working>$. The inverse cannot be split into "
            "two, because $<X>$ is not square.",
            goal=goal.statement,
            working=fill(goal.working, **letters),
            **letters,
        ),
    )
    argument = Written(
        "derived_proof",
        fill(PROOFS[proof].statement, **letters),
        fill(PROOFS[proof].working, **letters),
        why=fill(
            r"A full answer rests on $<X>^T \vec{e} = \vec{0}$, justifies each step, and never "
            "inverts $<X>$ itself.",
            **letters,
        ),
        points=3,
    )
    text = (
        "A model with an intercept has the design matrix $<X>$, with more rows than columns and "
        "with linearly independent columns. The observation vector is $<y>$. Least squares gives "
        r"the parameter vector $\vec{w}^*$, the prediction vector $\vec{p}$ and the error vector "
        r"$\vec{e}$ (observed minus predicted)."
    )
    return Problem(fill(text, **letters), [closed, argument], family=f"formula for the {vector}")
