"""Claims in pairs that look alike, one true and one false, so that looks tell nothing."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from gramian import Claim, Mistake


class Twins(NamedTuple):
    """`mistake` is that of believing the false twin, and its feedback refutes it."""

    true: str
    proof: str
    false: str
    mistake: Mistake


def draw_truths(rng: np.random.Generator, names: Iterable[str], count: int) -> dict[str, bool]:
    """Which pairs to use and which twin of each, with at least one true and one false."""
    pattern = int(rng.integers(1, 2**count - 1))
    chosen = rng.choice(list(names), count, replace=False)
    return {str(name): bool(pattern >> i & 1) for i, name in enumerate(chosen)}


def claims(pool: Mapping[str, Twins], truths: Mapping[str, bool]) -> list[Claim]:
    return [
        Claim(pool[name].true, True) if true else Claim(pool[name].false, False, pool[name].mistake)
        for name, true in truths.items()
    ]


def reasons(pool: Mapping[str, Twins], truths: Mapping[str, bool]) -> str:
    return "\n".join(
        f"- {pool[name].true} **True.** {pool[name].proof}"
        if true
        else f"- {pool[name].false} **False.** {pool[name].mistake.feedback}"
        for name, true in truths.items()
    )
