"""The course's letters and models, in LaTeX."""

from collections.abc import Sequence

W, Y, P, E = (rf"\vec{{{letter}}}" for letter in "wype")
BEST = W + "^*"
ZERO = r"\vec{0}"
RISK = r"R_\text{sq}"
LINE = "$h(x) = w_0 + w_1 x$"


def model(terms: Sequence[str], *, intercept: bool = True) -> str:
    """Such as w_0 + w_1 a + w_2 b^2."""
    weighted = [f"w_{j} {term}" for j, term in enumerate(terms, 1)]
    return " + ".join(["w_0"] * intercept + weighted)
