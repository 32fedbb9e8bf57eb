"""Telling what must happen from what can happen."""

from typing import Any, NamedTuple

import numpy as np

from gramian import Choice, Mistake, Problem, exercise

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


def _situations(a: int, b: int, n: int) -> dict[str, Situation]:
    """The lengths have 1 < a < b, and the dimension n is at least 3."""
    u, v, space = r"\vec{u}", r"\vec{v}", rf"\mathbb{{R}}^{n}"
    lengths = rf"${u}, {v} \in {space}$ have $\| {u} \| = {a}$ and $\| {v} \| = {b}$."
    dot, total, difference = rf"{u} \cdot {v}", rf"\| {u} + {v} \|", rf"\| {u} - {v} \|"
    cosine = (
        rf"${dot} = {a} \cdot {b} \cos \theta$, where $\theta$ is the angle between them, so it "
        f"can be any number from ${-a * b}$ to ${a * b}$ and no other."
    )
    triangle = (
        f"As the angle between them varies, ${total}$ takes exactly the values from {b - a} "
        f"(opposite directions) to {a + b} (the same direction)."
    )
    pythagoras = rf"With ${dot} = 0$, ${total}^2$ expands to $\| {u} \|^2 + \| {v} \|^2$"
    too_many = f"At most {n} vectors in ${space}$ can be linearly independent."
    too_few = f"Their span has dimension at most {n - 1}, which is less than {n}."
    wide = f"$A$ has rank at most {n}, which is less than its {n + 2} columns"
    return {
        "dot": Situation(
            lengths,
            (rf"${dot} \geq {a * b + 1}$.", cosine),
            (rf"${dot} \geq {1 - a * b}$.", cosine),
            (rf"${dot} \geq {-a * b}$.", cosine),
        ),
        "sum": Situation(
            lengths,
            (rf"${total} \geq {a + b + 1}$.", triangle),
            (rf"${total} \geq {b}$.", triangle),
            (rf"${total} \geq {b - a}$.", triangle),
        ),
        "orthogonal": Situation(
            rf"${u}, {v} \in {space}$ are orthogonal, and neither is the zero vector.",
            (
                rf"${total} = \| {u} \| + \| {v} \|$.",
                rf"{pythagoras}. The square of the right side is larger by "
                rf"$2 \| {u} \| \| {v} \|$, which is positive.",
            ),
            (
                rf"$({u} + {v}) \cdot ({u} - {v}) = 0$.",
                rf"The product expands to $\| {u} \|^2 - \| {v} \|^2$, which is 0 when the lengths "
                "are equal and not otherwise.",
            ),
            (f"${total} = {difference}$.", f"{pythagoras}, and so does ${difference}^2$."),
        ),
        "independent": Situation(
            rf"${u}, {v} \in {space}$ are linearly independent.",
            (
                f"${a}{u} = {b}{v}$.",
                f"That would make ${u}$ a multiple of ${v}$, and the two dependent.",
            ),
            (
                f"${dot} = 0$.",
                r"$(1, 0, \ldots, 0)$ is independent of $(0, 1, 0, \ldots, 0)$, with dot product "
                r"0, and also of $(1, 1, 0, \ldots, 0)$, with dot product 1.",
            ),
            (
                rf"$\| {a}{u} - {b}{v} \| > 0$.",
                "Only the zero vector has length 0, and a combination of independent vectors is "
                "zero only when all its weights are.",
            ),
        ),
        "many": Situation(
            f"You have {n + 2} different vectors in ${space}$.",
            ("They are linearly independent.", too_many),
            (
                f"They span ${space}$.",
                "They do if they include a basis, and do not if all are multiples of one vector.",
            ),
            ("One of them is a linear combination of the others.", too_many),
        ),
        "few": Situation(
            f"You have {n - 1} different vectors in ${space}$.",
            (f"They span ${space}$.", too_few),
            (
                "They are linearly independent.",
                "They are if they belong to a basis, and are not if one is twice another.",
            ),
            (
                "Some non-zero vector is orthogonal to all of them.",
                f"{too_few} That leaves at least one direction orthogonal to it.",
            ),
        ),
        "wide": Situation(
            rf"$A$ is a matrix of size ${n} \times {n + 2}$.",
            (
                "$A^T A$ is invertible.",
                rf"{wide}. $A^T A$ has the same rank, and is ${n + 2} \times {n + 2}$.",
            ),
            (
                "$A A^T$ is invertible.",
                rf"$A A^T$ is ${n} \times {n}$ and has the rank of $A$. It is invertible when the "
                "rows of $A$ are independent, and not when, say, two of them are equal.",
            ),
            (
                r"$A \vec{x} = \vec{0}$ for some non-zero $\vec{x}$.",
                f"{wide}, so the columns are dependent.",
            ),
        ),
    }


def draw_situations(rng: np.random.Generator) -> dict[str, Any]:
    """Verdicts are drawn independently, so that two of them say nothing about the third."""
    a, b = np.sort(rng.choice(np.arange(2, 10), 2, replace=False))
    n = int(rng.integers(3, 8))
    names = rng.choice(list(_situations(a, b, n)), 3, replace=False)
    return {"a": a, "b": b, "n": n, "asked": {str(s): rng.choice(list(VERDICTS)) for s in names}}


@exercise(draw=draw_situations, topic="vectors and matrices")
def possible_or_guaranteed(a: int, b: int, n: int, asked: dict[str, str]) -> Problem:
    """Impossible, possible or guaranteed"""
    parts = []
    for number, (name, verdict) in enumerate(asked.items(), 1):
        situation = _situations(a, b, n)[name]
        claim, reason = getattr(situation, verdict)
        wrong = [other for other in VERDICTS if other != verdict]
        parts.append(
            Choice(
                f"certainty_{number}",
                f"{situation.premise}\n\n**Claim.** {claim}",
                VERDICTS[verdict],
                mistakes={SLIPS[verdict, w]: VERDICTS[w] for w in wrong if (verdict, w) in SLIPS},
                others=[VERDICTS[w] for w in wrong if (verdict, w) not in SLIPS],
                why=reason,
            )
        )
    story = (
        "Each part stands alone, with an assumption and a claim. The claim is *guaranteed* if it "
        "holds in every case that fits the assumption, and *impossible* if it holds in none."
    )
    return Problem(story, parts)
