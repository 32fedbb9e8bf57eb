"""Which expression is the length of a vector."""

from typing import Any

import numpy as np

from gramian import Choice, Mistake, Problem, exercise, fill

# Ways to write the length of a vector <v> with <n> entries, and ways to write each mistake.
RIGHT = (
    r"$\sqrt{\vec{<v>} \cdot \vec{<v>}}$",
    r"$\sqrt{\vec{<v>}^T \vec{<v>}}$",
    r"$(\vec{<v>}^T \vec{<v>})^{1/2}$",
    r"$\sqrt{\sum_{i=1}^{<n>} <v>_i^2}$",
)
WRONG = {
    Mistake(
        "squared length",
        "This is the sum of the squared entries, which is the *square* of the length. "
        "The length is its square root.",
    ): (r"$\vec{<v>} \cdot \vec{<v>}$", r"$\vec{<v>}^T \vec{<v>}$", r"$\sum_{i=1}^{<n>} <v>_i^2$"),
    Mistake(
        "squared a vector",
        "A column vector cannot be multiplied by itself as a matrix, so it has no square. "
        "The product that gives a number is the dot product.",
    ): (r"$\sqrt{\vec{<v>}^2}$", r"$(\vec{<v>}^2)^{1/2}$"),
    Mistake(
        "outer product",
        "A column times a row is a square matrix. For a number, the transpose goes on the left.",
    ): (r"$\sqrt{\vec{<v>} \vec{<v>}^T}$", r"$(\vec{<v>} \vec{<v>}^T)^{1/2}$"),
    Mistake(
        "root of each term",
        "This adds up the entries' absolute values. For $(3, 4)$ that gives 7, but the length "
        "is 5: the root is taken of the whole sum.",
    ): (r"$\sum_{i=1}^{<n>} \sqrt{<v>_i^2}$", r"$\sum_{i=1}^{<n>} \lvert <v>_i \rvert$"),
    Mistake(
        "summed before squaring",
        "Each entry is squared *before* adding. Otherwise entries can cancel, and $(1, -1)$ "
        "would have length 0.",
    ): (r"$\sqrt{\left( \sum_{i=1}^{<n>} <v>_i \right)^2}$",),
}


def draw_expressions(rng: np.random.Generator) -> dict[str, Any]:
    """One way to write the length, one for the squared length, and one each for three mistakes."""
    mistakes = list(WRONG)
    offered = [mistakes[0], *(mistakes[i] for i in 1 + rng.permutation(len(mistakes) - 1)[:3])]
    return {
        "letter": rng.choice(list("uvabz")),
        "n": rng.integers(3, 10),
        "right": rng.integers(len(RIGHT)),
        "wrong": {mistake.name: rng.integers(len(WRONG[mistake])) for mistake in offered},
    }


@exercise(draw=draw_expressions, topic="vectors and matrices")
def vector_length(letter: str, n: int, right: int, wrong: dict[str, int]) -> Problem:
    """The length of a vector"""
    values = {"v": letter, "n": n}
    story = (
        r"Let $\vec{<v>}$ be a column vector in $\mathbb{R}^<n>$, "
        r"with entries $<v>_1, \ldots, <v>_<n>$."
    )
    prompt = r"Which of these is equal to its length $\| \vec{<v>} \|$, whatever its entries are?"
    expression = Choice(
        "norm_expression",
        fill(prompt, **values),
        fill(RIGHT[right], **values),
        mistakes={m: fill(WRONG[m][wrong[m.name]], **values) for m in WRONG if m.name in wrong},
        why=fill(
            "By Pythagoras, the squared length is the sum of the squared entries. That sum is a "
            r"dot product, $\sum_{i=1}^{<n>} <v>_i^2 = \vec{<v>} \cdot \vec{<v>} = "
            r"\vec{<v>}^T \vec{<v>}$, and the length is its square root.",
            **values,
        ),
    )
    return Problem(fill(story, **values), [expression])
