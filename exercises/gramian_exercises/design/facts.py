"""Pools of statements, each in a true and a false wording, so that no topic implies a verdict."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gramian import Claim, Mistake


class Fact(NamedTuple):
    """`name` completes "misjudged ...". It and `reason` have to suit both wordings.

    In a wording, a name in angle brackets, such as `<c>`, stands for a value of the variant.
    """

    name: str
    true: str
    false: str
    reason: str


def draw_verdicts(rng: np.random.Generator, count: int) -> list[bool]:
    """Any pattern with both verdicts in it, each as likely as the next."""
    pattern = int(rng.integers(1, 2**count - 1))
    return [bool(pattern >> place & 1) for place in range(count)]


def draw_facts(rng: np.random.Generator, pool: Sequence[Fact], count: int) -> dict[str, bool]:
    """The names of the facts to show, and for each whether its true wording is the one shown."""
    names = [pool[i].name for i in rng.permutation(len(pool))[:count]]
    return dict(zip(names, draw_verdicts(rng, count), strict=True))


def stated(
    pool: Sequence[Fact],
    shown: Mapping[str, bool],
    verdicts: tuple[str, str] = ("True", "False"),
    **values: Any,
) -> tuple[list[Claim], str]:
    """The claims, and a worked solution that goes through them."""
    facts, claims, lines = {fact.name: fact for fact in pool}, [], []
    for name, true in shown.items():
        fact = facts[name]
        text = fact.true if true else fact.false
        for letter, value in values.items():
            text = text.replace(f"<{letter}>", str(value))
        claims.append(Claim(text, true, Mistake(f"misjudged {name}", fact.reason)))
        lines.append(f"- **{verdicts[not true]}:** {text}\n\n  {fact.reason}")
    return claims, "\n".join(lines)
