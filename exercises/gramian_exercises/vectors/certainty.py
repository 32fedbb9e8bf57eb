"""Telling what must happen from what can happen."""

from typing import Any, NamedTuple

import numpy as np

from gramian import Choice, Mistake, Problem, exercise, fill

VERDICTS = {
    "impossible": "Impossible.",
    "possible": "Possible, but not guaranteed.",
    "guaranteed": "Guaranteed.",
}
SLIPS = {
    ("possible", "guaranteed"): Mistake(
        "possible taken for guaranteed",
        "An example shows only that a claim is possible. Before calling it guaranteed, try to "
        "build a case in which it fails.",
    ),
    ("possible", "impossible"): Mistake(
        "possible taken for impossible",
        "A case in which the claim fails shows only that it is not guaranteed. It holds in others.",
    ),
    ("guaranteed", "possible"): Mistake(
        "guaranteed taken for possible",
        "This answer needs a case in which the claim fails, and the assumptions leave none.",
    ),
    ("impossible", "possible"): Mistake(
        "impossible taken for possible",
        "This answer needs a case in which the claim holds, and the assumptions leave none.",
    ),
}


class Situation(NamedTuple):
    """What is assumed, and for each verdict a claim with its reason."""

    premise: str
    impossible: tuple[str, str]
    possible: tuple[str, str]
    guaranteed: tuple[str, str]


# The lengths have 1 < a < b, and the dimension n is at least 3.
LENGTHS = (
    r"$\vec{u}, \vec{v} \in \mathbb{R}^<n>$ have $\| \vec{u} \| = <a>$ and $\| \vec{v} \| = <b>$."
)
COSINE = (
    r"$\vec{u} \cdot \vec{v} = <a> \cdot <b> \cos \theta$, where $\theta$ is the angle between "
    "them, so it can be any number from $-<ab>$ to $<ab>$ and no other."
)
TRIANGLE = (
    r"As the angle between them varies, $\| \vec{u} + \vec{v} \|$ takes exactly the values from "
    "<shortest> (opposite directions) to <longest> (the same direction)."
)
TOO_MANY = r"At most <n> vectors in $\mathbb{R}^<n>$ can be linearly independent."
SITUATIONS = {
    "dot": Situation(
        LENGTHS,
        (r"$\vec{u} \cdot \vec{v} \geq <above_ab>$.", COSINE),
        (r"$\vec{u} \cdot \vec{v} \geq -<below_ab>$.", COSINE),
        (r"$\vec{u} \cdot \vec{v} \geq -<ab>$.", COSINE),
    ),
    "sum": Situation(
        LENGTHS,
        (r"$\| \vec{u} + \vec{v} \| \geq <too_long>$.", TRIANGLE),
        (r"$\| \vec{u} + \vec{v} \| \geq <b>$.", TRIANGLE),
        (r"$\| \vec{u} + \vec{v} \| \geq <shortest>$.", TRIANGLE),
    ),
    "orthogonal": Situation(
        r"$\vec{u}, \vec{v} \in \mathbb{R}^<n>$ are orthogonal, and neither is the zero vector.",
        (
            r"$\| \vec{u} + \vec{v} \| = \| \vec{u} \| + \| \vec{v} \|$.",
            r"With $\vec{u} \cdot \vec{v} = 0$, $\| \vec{u} + \vec{v} \|^2$ expands to "
            r"$\| \vec{u} \|^2 + \| \vec{v} \|^2$. The square of the right side is larger by "
            r"$2 \| \vec{u} \| \| \vec{v} \|$, which is positive.",
        ),
        (
            r"$(\vec{u} + \vec{v}) \cdot (\vec{u} - \vec{v}) = 0$.",
            r"The product expands to $\| \vec{u} \|^2 - \| \vec{v} \|^2$, which is 0 when the "
            "lengths are equal and not otherwise.",
        ),
        (
            r"$\| \vec{u} + \vec{v} \| = \| \vec{u} - \vec{v} \|$.",
            r"With $\vec{u} \cdot \vec{v} = 0$, $\| \vec{u} + \vec{v} \|^2$ expands to "
            r"$\| \vec{u} \|^2 + \| \vec{v} \|^2$, and so does $\| \vec{u} - \vec{v} \|^2$.",
        ),
    ),
    "independent": Situation(
        r"$\vec{u}, \vec{v} \in \mathbb{R}^<n>$ are linearly independent.",
        (
            r"$<a>\vec{u} = <b>\vec{v}$.",
            r"That would make $\vec{u}$ a multiple of $\vec{v}$, and the two dependent.",
        ),
        (
            r"$\vec{u} \cdot \vec{v} = 0$.",
            r"$(1, 0, \ldots, 0)$ is independent of $(0, 1, 0, \ldots, 0)$, with dot product 0, "
            r"and also of $(1, 1, 0, \ldots, 0)$, with dot product 1.",
        ),
        (
            r"$\| <a>\vec{u} - <b>\vec{v} \| > 0$.",
            "Only the zero vector has length 0, and a combination of independent vectors is zero "
            "only when all its weights are.",
        ),
    ),
    "many": Situation(
        r"You have <many> different vectors in $\mathbb{R}^<n>$.",
        ("They are linearly independent.", TOO_MANY),
        (
            r"They span $\mathbb{R}^<n>$.",
            "They do if they include a basis, and do not if all are multiples of one vector.",
        ),
        ("One of them is a linear combination of the others.", TOO_MANY),
    ),
    "few": Situation(
        r"You have <few> different vectors in $\mathbb{R}^<n>$.",
        (
            r"They span $\mathbb{R}^<n>$.",
            "Their span has dimension at most <few>, which is less than <n>.",
        ),
        (
            "They are linearly independent.",
            "They are if they belong to a basis, and are not if one is twice another.",
        ),
        (
            "Some non-zero vector is orthogonal to all of them.",
            "Their span has dimension at most <few>, which is less than <n>. That leaves at least "
            "one direction orthogonal to it.",
        ),
    ),
    "wide": Situation(
        r"$A$ is a matrix of size $<n> \times <many>$.",
        (
            "$A^T A$ is invertible.",
            "$A$ has rank at most <n>, which is less than its <many> columns. $A^T A$ has the same "
            r"rank, and is $<many> \times <many>$.",
        ),
        (
            "$A A^T$ is invertible.",
            r"$A A^T$ is $<n> \times <n>$ and has the rank of $A$. It is invertible when the rows "
            "of $A$ are independent, and not when, say, two of them are equal.",
        ),
        (
            r"$A \vec{x} = \vec{0}$ for some non-zero $\vec{x}$.",
            "$A$ has rank at most <n>, which is less than its <many> columns, so the columns are "
            "dependent.",
        ),
    ),
}


def draw_situations(rng: np.random.Generator) -> dict[str, Any]:
    """Verdicts are drawn independently, so that two of them say nothing about the third."""
    a, b = np.sort(rng.choice(np.arange(2, 10), 2, replace=False))
    n = int(rng.integers(3, 8))
    names = rng.choice(list(SITUATIONS), 3, replace=False)
    return {"a": a, "b": b, "n": n, "asked": {str(s): rng.choice(list(VERDICTS)) for s in names}}


@exercise(draw=draw_situations, topic="vectors and matrices")
def possible_or_guaranteed(a: int, b: int, n: int, asked: dict[str, str]) -> Problem:
    """Impossible, possible or guaranteed"""
    values = {"a": a, "b": b, "ab": a * b, "above_ab": a * b + 1, "below_ab": a * b - 1}
    values |= {"shortest": b - a, "longest": a + b, "too_long": a + b + 1}
    values |= {"n": n, "many": n + 2, "few": n - 1}
    parts = []
    for number, (name, verdict) in enumerate(asked.items(), 1):
        situation = SITUATIONS[name]
        claim, reason = getattr(situation, verdict)
        wrong = [other for other in VERDICTS if other != verdict]
        parts.append(
            Choice(
                f"certainty_{number}",
                fill(f"{situation.premise}\n\n**Claim.** {claim}", **values),
                VERDICTS[verdict],
                mistakes={SLIPS[verdict, w]: VERDICTS[w] for w in wrong if (verdict, w) in SLIPS},
                others=[VERDICTS[w] for w in wrong if (verdict, w) not in SLIPS],
                why=fill(reason, **values),
            )
        )
    story = (
        "Each part stands alone, with an assumption and a claim. The claim is *guaranteed* if it "
        "holds in every case that fits the assumption, and *impossible* if it holds in none."
    )
    return Problem(story, parts)
