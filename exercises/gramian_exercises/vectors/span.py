"""Span and linear independence."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Choice, Mistake, Numeric, Problem, exercise, require, tex
from gramian_exercises.small_numbers import nonzero
from gramian_exercises.typesetting import combination, products, row
from gramian_exercises.vectors.dot_products import with_unknown
from gramian_reference import Array

WEIGHTS_SWAPPED = Mistake(
    "weights in the other order",
    r"These are the right weights, swapped. The weight on $\vec{u}$ comes first.",
    credit=0.5,
)
MADE_ORTHOGONAL = Mistake(
    "orthogonal, not in the span",
    r"This $k$ makes $\vec{b}$ orthogonal to $\vec{u}$. To be in the span, $\vec{b}$ must be a "
    r"linear combination of $\vec{u}$ and $\vec{v}$.",
)
NEEDS_ORTHOGONAL = Mistake(
    "independent confused with orthogonal",
    "Independent vectors need not be orthogonal. They only have to avoid one of them being a "
    "linear combination of the others.",
)
ONE_PAIR_CHECKED = Mistake(
    "only one pair checked",
    r"$\vec{p}$ and $\vec{q}$ are orthogonal, but there are three pairs to check.",
)
ONLY_MULTIPLES = Mistake(
    "only multiples ruled out",
    "No vector here is a multiple of another, but with three vectors that is not enough: one of "
    "them is a combination of the other *two*.",
)
KINDS = {
    "orthogonal": "They are linearly independent, and every two of them are orthogonal.",
    "independent": "They are linearly independent, and some two of them are not orthogonal.",
    "dependent": "They are linearly dependent, and some two of them are not orthogonal.",
}
SLIPS = {
    "orthogonal": {},
    "independent": {"orthogonal": ONE_PAIR_CHECKED, "dependent": NEEDS_ORTHOGONAL},
    "dependent": {"orthogonal": ONE_PAIR_CHECKED, "independent": ONLY_MULTIPLES},
}


def draw_plane(rng: np.random.Generator) -> dict[str, Any]:
    u, v, gap = nonzero(rng, 3, 3), nonzero(rng, 3, 3), rng.integers(3)
    require(np.cross(u, v)[gap], "the known entries do not fix the weights")
    weights = rng.choice([-4, -3, -2, -1, 1, 2, 3, 4], 2, replace=False)
    return {"u": u, "v": v, "weights": weights, "gap": gap}


@exercise(draw=draw_plane, topic="vectors and matrices")
def span_membership(u: Array, v: Array, weights: Array, gap: int) -> Problem:
    """A vector in a span"""
    b, known = weights @ [u, v], [i for i in range(3) if i != gap]
    equations = [f"${combination([u[i], v[i]], ['s', 't'])} = {b[i]}$" for i in known]
    found = Numeric(
        "span_weights",
        r"Find the weights $(s, t)$ for which $\vec{b} = s \vec{u} + t \vec{v}$.",
        weights,
        mistakes={WEIGHTS_SWAPPED: weights[::-1]},
        why=f"The known entries give {equations[0]} and {equations[1]}. The only solution of "
        f"these two equations is $(s, t) = {row(weights)}$.",
    )
    orthogonal = b[gap] - ref.dot(u, b) / u[gap]
    entry = Numeric(
        "span_entry",
        "Find $k$.",
        lambda span_weights: ref.dot(span_weights, [u[gap], v[gap]]),
        mistakes={MADE_ORTHOGONAL: orthogonal},
        why=f"The same weights must give entry {gap + 1}, so "
        f"$k = {products(weights, [u[gap], v[gap]])} = {b[gap]}$.",
    )
    story = (
        r"For exactly one value of $k$, the vector $\vec{b}$ is in the span of $\vec{u}$ and "
        f"$\\vec{{v}}$.\n\n$$\\vec{{u}} = {tex(u)}, \\qquad \\vec{{v}} = {tex(v)}, \\qquad "
        f"\\vec{{b}} = {with_unknown(b, gap, 'k')}$$"
    )
    return Problem(story, [found, entry])


def _normal(p: Array, q: Array) -> Any:
    """The shortest integer vector in the direction orthogonal to both."""
    return np.cross(p, q) // np.gcd.reduce(np.cross(p, q))


def draw_triple(rng: np.random.Generator) -> dict[str, Any]:
    a, b, c = nonzero(rng, 2, 3)
    p, q = rng.permutation([[a, b, c], [b, -a, 0]], axis=1)
    s, t = nonzero(rng, 2, 2)
    thirds = [_normal(p, q), _normal(p, q) + np.sign(t) * q, s * p + t * q]
    return {"p": p, "q": q, "r": thirds[rng.integers(3)]}


@exercise(draw=draw_triple, topic="vectors and matrices")
def linear_independence(p: Array, q: Array, r: Array) -> Problem:
    """Independence and orthogonality"""
    if ref.rank(np.column_stack([p, q, r])) < 3:
        s, t = ref.solve_normal_equations(np.column_stack([p, q]), r).round()
        mixture = combination([s, t], [r"\vec{p}", r"\vec{q}"])
        kind, reason = "dependent", rf"They are dependent, because $\vec{{r}} = {mixture}$."
    elif r @ p or r @ q:
        kind = "independent"
        reason = (
            r"Even so, they are independent. Every combination of $\vec{p}$ and $\vec{q}$ is "
            rf"orthogonal to ${row(_normal(p, q))}$, whose dot product with $\vec{{r}}$ is "
            rf"${_normal(p, q) @ r}$. So $\vec{{r}}$ lies outside the plane that those two span."
        )
    else:
        kind, reason = "orthogonal", "Non-zero orthogonal vectors are always independent."
    verdict = Choice(
        "independence_verdict",
        "Which statement about these three vectors is true?",
        KINDS[kind],
        mistakes={mistake: KINDS[other] for other, mistake in SLIPS[kind].items()},
        others=[text for other, text in KINDS.items() if other not in (kind, *SLIPS[kind])],
        why=rf"The dot products are $\vec{{p}} \cdot \vec{{q}} = {p @ q}$, $\vec{{p}} \cdot "
        rf"\vec{{r}} = {p @ r}$ and $\vec{{q}} \cdot \vec{{r}} = {q @ r}$, so "
        f"{'every' if kind == 'orthogonal' else 'not every'} pair is orthogonal. {reason}",
    )
    story = (
        f"Let\n\n$$\\vec{{p}} = {tex(p)}, \\qquad \\vec{{q}} = {tex(q)}, \\qquad "
        f"\\vec{{r}} = {tex(r)}$$"
    )
    return Problem(story, [verdict])
