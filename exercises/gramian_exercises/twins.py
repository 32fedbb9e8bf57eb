"""Claims in pairs, one true and one false, so that a claim's subject does not give it away."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from gramian import Claim, Mistake


class Twins(NamedTuple):
    """Two wordings, in which a name in angle brackets, such as `<c>`, stands for a value.

    `reason` explains both, and `mistake` is that of misjudging either. Without one, the mistake
    is called "misjudged" and the pair's name in its pool, and its feedback is the reason.

    Where one reason cannot serve both, `reason` proves the true twin, and `fallacy` is the
    mistake of believing the false one, with feedback that refutes it.
    """

    true: str
    false: str
    reason: str
    mistake: Mistake | None = None
    fallacy: Mistake | None = None


Pool = Mapping[str, Twins]
# The pairs that a variant uses, and for each whether it shows the true twin.
Shown = Mapping[str, bool]


def draw_verdicts(rng: np.random.Generator, count: int) -> list[bool]:
    """Any pattern with both verdicts in it, each as likely as the next."""
    pattern = int(rng.integers(1, 2**count - 1))
    return [bool(pattern >> place & 1) for place in range(count)]


def draw_twins(rng: np.random.Generator, names: Iterable[str], count: int) -> dict[str, bool]:
    """Of `count` different pairs, with at least one true claim and one false."""
    chosen = rng.choice(list(names), count, replace=False).tolist()
    return dict(zip(chosen, draw_verdicts(rng, count), strict=True))


def _explained(name: str, twins: Twins, true: bool) -> tuple[str, Mistake | None]:
    if twins.fallacy:
        return (twins.reason, None) if true else (twins.fallacy.feedback, twins.fallacy)
    return twins.reason, twins.mistake or Mistake(f"misjudged {name}", twins.reason)


def stated(
    pool: Pool, shown: Shown, verdicts: tuple[str, str] = ("True", "False"), **values: object
) -> tuple[list[Claim], str]:
    """The claims, and a worked solution that gives each one's verdict and reason."""
    claims, lines = [], []
    for name, true in shown.items():
        text = pool[name].true if true else pool[name].false
        for letter, value in values.items():
            text = text.replace(f"<{letter}>", str(value))
        reason, mistake = _explained(name, pool[name], true)
        claims.append(Claim(text, true, mistake))
        lines.append(f"- {text} **{verdicts[not true]}.** {reason}")
    return claims, "\n".join(lines)
