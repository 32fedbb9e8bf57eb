"""Pairs of claims as the first release's modules use them, kept for instructors' copies of those.

Anything new takes `ClaimPair`, `draw_claims` and `claims_from` from `gramian`.
"""

from collections.abc import Mapping

from gramian import Claim, draw_verdicts
from gramian import ClaimPair as Twins
from gramian import draw_claims as draw_twins

__all__ = ["Pool", "Shown", "Twins", "draw_twins", "draw_verdicts", "stated"]

Pool = Mapping[str, Twins]
Shown = Mapping[str, bool]


def stated(
    pool: Pool, shown: Shown, verdicts: tuple[str, str] = ("True", "False"), **values: object
) -> tuple[list[Claim], str]:
    """The claims, and a worked solution that quotes each with its verdict and its reason."""
    claims, lines = [], []
    for name, true in shown.items():
        claim = pool[name].claim(name, true)
        text = claim.text
        for letter, value in values.items():
            text = text.replace(f"<{letter}>", str(value))
        claims.append(Claim(text, true, claim.mistake))
        lines.append(f"- {text} **{verdicts[not true]}.** {claim.reason}")
    return claims, "\n".join(lines)
