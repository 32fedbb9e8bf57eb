"""Claims in pairs, one true and one false, so that a claim's subject does not give it away."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from .kinds.claims import Claim, Opposite
from .marks import Mistake
from .typeset import fill


class ClaimPair(NamedTuple):
    """A true statement and a false one on the same subject, of which a variant shows one.

    `reason` explains both, and `mistake` is that of misjudging either. Without one, the mistake
    is called "misjudged" and the pair's name, and its feedback is the reason.

    Where one reason cannot serve both, `reason` proves the true statement, and `fallacy` is the
    mistake of believing the false one, with feedback that refutes it.
    """

    true: str
    false: str
    reason: str
    mistake: Mistake | None = None
    fallacy: Mistake | None = None

    def claim(self, name: str, true: bool) -> Claim:
        """The true or the false claim of the pair that is called `name`."""
        text, other = (self.true, self.false) if true else (self.false, self.true)
        opposite = Opposite(other, partial(self.claim, name, not true))
        if not self.fallacy:
            mistake = self.mistake or Mistake(f"misjudged {name}", self.reason)
            return Claim(text, true, mistake, self.reason, opposite=opposite)
        if true:
            return Claim(text, true, None, self.reason, opposite=opposite)
        return Claim(text, true, self.fallacy, self.fallacy.feedback, opposite=opposite)


def draw_verdicts(rng: np.random.Generator, count: int) -> list[bool]:
    """A list of `count` verdicts with both True and False in it, each such list equally likely."""
    if count < 2:
        raise ValueError("it takes at least two claims to have a true one and a false one")
    pattern = int(rng.integers(1, 2**count - 1))
    return [bool(pattern >> place & 1) for place in range(count)]


def draw_claims(rng: np.random.Generator, pairs: Iterable[str], count: int) -> dict[str, bool]:
    """The names of `count` of the pairs, each with whether its true claim is the one to show."""
    names = list(pairs)
    if count > len(names):
        raise ValueError(f"{count} claims cannot be drawn from {len(names)} pairs")
    chosen = rng.choice(names, count, replace=False).tolist()
    return dict(zip(chosen, draw_verdicts(rng, count), strict=True))


def _filled(pair: ClaimPair, name: str, true: bool, values: Mapping[str, object]) -> Claim:
    """One claim of a pair with the values in all its texts, and the way to the other."""
    claim = pair.claim(name, true)
    mistake = claim.mistake
    if mistake:
        mistake = replace(mistake, feedback=fill(mistake.feedback, **values))
    wording = pair.false if true else pair.true
    opposite = Opposite(wording, partial(_filled, pair, name, not true, values))
    text, reason = fill(claim.text, **values), fill(claim.reason, **values)
    return Claim(text, true, mistake, reason, opposite=opposite)


def claims_from(
    pairs: Mapping[str, ClaimPair], shown: Mapping[str, bool], /, **values: object
) -> list[Claim]:
    """The claims that `draw_claims` chose, with the values in all their texts, as by `fill`."""
    for name in shown:
        if name not in pairs:
            raise ValueError(
                f'no pair is called "{name}", which was drawn; if you have renamed or removed it, '
                "restore it under that name"
            )
    return [_filled(pairs[name], name, true, values) for name, true in shown.items()]
