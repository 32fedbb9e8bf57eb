"""Claims in pairs, one true and one false, so that a claim's subject does not give it away."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from gramian import Claim, Mistake


class Twins(NamedTuple):
    """`reason` explains both. `mistake` is that of a student who misjudges either."""

    true: str
    false: str
    reason: str
    mistake: Mistake | None = None


Pool = Mapping[str, Twins]
# The pairs that a variant uses, and for each whether it shows the true twin.
Shown = Mapping[str, bool]


def draw_twins(rng: np.random.Generator, names: Iterable[str], count: int) -> dict[str, bool]:
    """Of `count` different pairs, with at least one true claim and one false."""
    chosen = rng.choice(list(names), count, replace=False)
    bits = int(rng.integers(1, 2**count - 1))
    return {str(name): bool(bits >> i & 1) for i, name in enumerate(chosen)}


def claims(pool: Pool, shown: Shown) -> list[Claim]:
    return [
        Claim(pool[name].true if true else pool[name].false, true, pool[name].mistake)
        for name, true in shown.items()
    ]


def verdicts(pool: Pool, shown: Shown, yes: str = "True", no: str = "False") -> str:
    """The worked solution: each claim, its verdict and the reason."""
    return "\n".join(
        f"- {claim.text} **{yes if claim.true else no}.** {pool[name].reason}"
        for name, claim in zip(shown, claims(pool, shown), strict=True)
    )
