"""Span and linear independence."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Choice, Mistake, Numeric, Problem, exercise, fill, nonzero, require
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
    equations = [
        fill(
            "$<combination> = <entry>$",
            combination=combination([u[i], v[i]], ["s", "t"]),
            entry=b[i],
        )
        for i in known
    ]
    found = Numeric(
        "span_weights",
        r"Find the weights $(s, t)$ for which $\vec{b} = s \vec{u} + t \vec{v}$.",
        weights,
        mistakes={WEIGHTS_SWAPPED: weights[::-1]},
        why=fill(
            "The known entries give <first> and <second>. The only solution of these two equations "
            "is $(s, t) = <weights>$.",
            first=equations[0],
            second=equations[1],
            weights=row(weights),
        ),
    )
    orthogonal = b[gap] - ref.dot(u, b) / u[gap]
    entry = Numeric(
        "span_entry",
        "Find $k$.",
        lambda span_weights: ref.dot(span_weights, [u[gap], v[gap]]),
        mistakes={MADE_ORTHOGONAL: orthogonal},
        why=fill(
            "The same weights must give entry <place>, so $k = <products> = <k>$.",
            place=gap + 1,
            products=products(weights, [u[gap], v[gap]]),
            k=b[gap],
        ),
    )
    story = fill(
        r"For exactly one value of $k$, the vector $\vec{b}$ is in the span of $\vec{u}$ and "
        r"$\vec{v}$."
        "\n\n"
        r"$$\vec{u} = <u>, \qquad \vec{v} = <v>, \qquad \vec{b} = <b>$$",
        u=u,
        v=v,
        b=with_unknown(b, gap, "k"),
    )
    return Problem(story, [found, entry])


def _normal(p: Array, q: Array) -> Any:
    """The shortest integer vector in the direction orthogonal to both."""
    normal: Any = np.cross(p, q)
    return normal // np.gcd.reduce(normal)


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
        kind, reason = (
            "dependent",
            fill(r"They are dependent, because $\vec{r} = <mixture>$.", mixture=mixture),
        )
    elif r @ p or r @ q:
        kind = "independent"
        reason = fill(
            r"Even so, they are independent. Every combination of $\vec{p}$ and $\vec{q}$ is "
            r"orthogonal to $<normal>$, whose dot product with $\vec{r}$ is $<dot>$. So $\vec{r}$ "
            "lies outside the plane that those two span.",
            normal=row(_normal(p, q)),
            dot=_normal(p, q) @ r,
        )
    else:
        kind, reason = "orthogonal", "Non-zero orthogonal vectors are always independent."
    verdict = Choice(
        "independence_verdict",
        "Which statement about these three vectors is true?",
        KINDS[kind],
        mistakes={mistake: KINDS[other] for other, mistake in SLIPS[kind].items()},
        others=[text for other, text in KINDS.items() if other not in (kind, *SLIPS[kind])],
        why=fill(
            r"The dot products are $\vec{p} \cdot \vec{q} = <pq>$, $\vec{p} \cdot \vec{r} = <pr>$ "
            r"and $\vec{q} \cdot \vec{r} = <qr>$, so <which> pair is orthogonal. <reason>",
            pq=p @ q,
            pr=p @ r,
            qr=q @ r,
            which="every" if kind == "orthogonal" else "not every",
            reason=reason,
        ),
    )
    story = fill(
        "Let\n\n"
        r"$$\vec{p} = <p>, \qquad \vec{q} = <q>, \qquad \vec{r} = <r>$$",
        p=p,
        q=q,
        r=r,
    )
    return Problem(story, [verdict])
