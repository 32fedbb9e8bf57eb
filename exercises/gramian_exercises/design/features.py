"""Features made from two variables, a and b, that are easy to work out by hand."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

import gramian_reference as ref
from gramian import Mistake, fill
from gramian_reference import Array

KNOT = 4

RAW_VARIABLE = Mistake(
    "raw variable for a feature",
    "A variable has been used as it stands, where the model first transforms it. Each weight "
    "multiplies the whole of its term: for $w_1 a^2$ that is $a^2$, not $a$.",
)


class Feature(NamedTuple):
    """`raw` names the variable that a student who forgets to transform would use."""

    tex: str
    value: Callable[[Any, Any], Any]
    raw: str


FEATURES = {
    "a": Feature("a", lambda a, b: a, "a"),
    "b": Feature("b", lambda a, b: b, "b"),
    "a squared": Feature("a^2", lambda a, b: a**2, "a"),
    "b squared": Feature("b^2", lambda a, b: b**2, "b"),
    "product": Feature("a b", lambda a, b: a * b, "a"),
    "a hinge": Feature(
        fill(r"\max(0, a - <knot>)", knot=KNOT), lambda a, b: np.maximum(0, a - KNOT), "a"
    ),
    "b hinge": Feature(
        fill(r"\max(0, b - <knot>)", knot=KNOT), lambda a, b: np.maximum(0, b - KNOT), "b"
    ),
}
PLAIN = ("a", "b")
CURVED = ("a squared", "b squared", "product")
HINGES = ("a hinge", "b hinge")


def draw_variable(rng: np.random.Generator) -> Any:
    """Four different values, two on each side of the knot."""
    sides = np.arange(1, KNOT), np.arange(KNOT + 1, 10)
    return rng.permutation(np.concatenate([rng.choice(s, 2, replace=False) for s in sides]))


def draw_terms(rng: np.random.Generator, *families: Sequence[str]) -> list[str]:
    """One feature of each family, in any order."""
    return [str(rng.choice(families[i])) for i in rng.permutation(len(families))]


def written(terms: Sequence[str]) -> list[str]:
    return [FEATURES[term].tex for term in terms]


def untransformed(terms: Sequence[str]) -> list[str]:
    return [FEATURES[term].raw for term in terms]


def design(terms: Sequence[str], a: Any, b: Any, *, intercept: bool = True) -> Array:
    columns = np.column_stack([FEATURES[term].value(a, b) for term in terms])
    return ref.design_matrix(columns, intercept=intercept)
