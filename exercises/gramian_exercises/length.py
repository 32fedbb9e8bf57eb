"""Which expression is the length of a vector."""

from typing import Any

import numpy as np

from gramian import Choice, Mistake, Problem, exercise

# In each expression, V stands for the vector, E for its i-th entry and N for its number of entries.
RIGHT = (r"\sqrt{V \cdot V}", r"\sqrt{V^T V}", r"(V^T V)^{1/2}", r"\sqrt{\sum_{i=1}^{N} E^2}")
WRONG = {
    Mistake(
        "squared length",
        "This is the sum of the squared entries, which is the *square* of the length. "
        "The length is its square root.",
    ): (r"V \cdot V", r"V^T V", r"\sum_{i=1}^{N} E^2"),
    Mistake(
        "squared a vector",
        "A column vector cannot be multiplied by itself as a matrix, so it has no square. "
        "The product that gives a number is the dot product.",
    ): (r"\sqrt{V^2}", r"(V^2)^{1/2}"),
    Mistake(
        "outer product",
        "A column times a row is a square matrix. For a number, the transpose goes on the left.",
    ): (r"\sqrt{V V^T}", r"(V V^T)^{1/2}"),
    Mistake(
        "root of each term",
        "This adds up the entries' absolute values. For $(3, 4)$ that gives 7, but the length "
        "is 5: the root is taken of the whole sum.",
    ): (r"\sum_{i=1}^{N} \sqrt{E^2}", r"\sum_{i=1}^{N} \lvert E \rvert"),
    Mistake(
        "summed before squaring",
        "Each entry is squared *before* adding. Otherwise entries can cancel, and $(1, -1)$ "
        "would have length 0.",
    ): (r"\sqrt{\left( \sum_{i=1}^{N} E \right)^2}",),
}


def draw_expressions(rng: np.random.Generator) -> dict[str, Any]:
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
    symbols = str.maketrans({"V": rf"\vec{{{letter}}}", "E": f"{letter}_i", "N": str(n)})

    def written(text: str) -> str:
        return f"${text.translate(symbols)}$"

    length = written(r"\| V \|")
    expression = Choice(
        "norm_expression",
        f"Which of these is equal to its length {length}, whatever its entries are?",
        written(RIGHT[right]),
        mistakes={m: written(WRONG[m][wrong[m.name]]) for m in WRONG if m.name in wrong},
        why="By Pythagoras, the squared length is the sum of the squared entries. That sum is a "
        "dot product, " + written(r"\sum_{i=1}^{N} E^2 = V \cdot V = V^T V") + ", and the length "
        "is its square root.",
    )
    vector = written("V") + rf" be a column vector in $\mathbb{{R}}^{n}$"
    return Problem(f"Let {vector}, with entries ${letter}_1, \\ldots, {letter}_{n}$.", [expression])
