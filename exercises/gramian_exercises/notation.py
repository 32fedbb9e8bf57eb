"""The course's models, in LaTeX."""

from collections.abc import Sequence

from gramian import fill

# Only instructors' copies of the first release's modules use these. Ours write the LaTeX out.
W, Y, P, E = r"\vec{w}", r"\vec{y}", r"\vec{p}", r"\vec{e}"
BEST, ZERO, RISK = r"\vec{w}^*", r"\vec{0}", r"R_\text{sq}"
LINE = "$h(x) = w_0 + w_1 x$"


def model(terms: Sequence[str], *, intercept: bool = True) -> str:
    """A weighted sum of the terms, such as w_0 + w_1 a + w_2 b^2."""
    weighted = [fill("w_<j> <term>", j=j, term=term) for j, term in enumerate(terms, 1)]
    return " + ".join(["w_0", *weighted] if intercept else weighted)
