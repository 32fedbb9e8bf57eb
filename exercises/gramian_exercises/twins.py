"""Pairs of claims as the first release's modules use them, kept for instructors' copies of those.

Anything new takes `ClaimPair`, `draw_claims` and `claims_from` from `gramian`.
"""

from collections.abc import Mapping
from dataclasses import replace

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
        pair = pool[name]
        for letter, value in values.items():
            texts = [text.replace(f"<{letter}>", str(value)) for text in (pair.true, pair.false)]
            pair = pair._replace(true=texts[0], false=texts[1])
        claim = pair.claim(name, true)
        claims.append(replace(claim, reason=""))
        lines.append(f"- {claim.text} **{verdicts[not true]}.** {claim.reason}")
    return claims, "\n".join(lines)
