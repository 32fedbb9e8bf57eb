"""Reading a design matrix: its size, its entries and the model behind it."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    Choice,
    Dimensions,
    Mistake,
    Numeric,
    Problem,
    distinct,
    exercise,
    fill,
    require,
)
from gramian_exercises.design import features
from gramian_exercises.design.features import CURVED, HINGES, PLAIN, design, written
from gramian_exercises.mistakes import TRANSPOSED
from gramian_exercises.notation import model
from gramian_exercises.typesetting import combination, row, table
from gramian_reference import Array

MONOMIALS = ("a", "b", "c", "a^2", "b^2", "c^2", "a b", "a c", "b c")

VARIABLES_COUNTED = Mistake(
    "variables counted, not terms",
    "This allows one column for each variable. The model makes several features out of the same "
    "variables, and every term with a weight of its own needs a column.",
)
ONES_NOT_COUNTED = Mistake(
    "column of ones not counted",
    "The intercept $w_0$ has a column too: the first, which is all ones. So $d$ features make "
    "$d + 1$ columns, and the feature of $w_j$ is in column $j + 1$.",
)
ROW_FOR_COLUMN = Mistake(
    "row taken for column", "The row picks the observation, and the column picks the feature."
)
WEIGHT_IN_MATRIX = Mistake(
    "weight inside the matrix",
    r"$X$ is made from the data alone. The weights are in $\vec{w}$, and meet it only in "
    r"$X \vec{w}$.",
)
ORDER_IGNORED = Mistake(
    "column order ignored",
    r"In $X \vec{w}$ the first weight multiplies the first column, the second weight the second, "
    "and so on. The weights have to be in the order of the columns.",
)
WRONG_FEATURE = Mistake(
    "another feature",
    "One of this model's features is not a column of the matrix. Work out each feature for a row "
    "or two of the table, and compare.",
)


def draw_large_model(rng: np.random.Generator) -> dict[str, Any]:
    d = rng.integers(5, 9)
    i, j = rng.choice(np.arange(2, d + 1), 2, replace=False)
    require(i != j + 1, "two wrong readings of the entry would name the same feature")
    chosen = np.sort(rng.permutation(len(MONOMIALS))[:d])
    return {"n": rng.integers(30, 400), "chosen": chosen, "i": i, "j": j}


@exercise(draw=draw_large_model, topic="design matrix")
def design_dimensions(n: int, chosen: list[int], i: int, j: int) -> Problem:
    """The size of a design matrix, and one of its entries"""
    terms = [MONOMIALS[k] for k in chosen]
    d = len(terms)

    def value(term: str, observation: int) -> str:
        return fill(
            "The value of $<term>$ for observation <observation>",
            term=term,
            observation=observation,
        )

    shape = Dimensions(
        "design_shape",
        "What are the dimensions of $X$?",
        (n, d + 1),
        mistakes={VARIABLES_COUNTED: (n, 4), ONES_NOT_COUNTED: (n, d), TRANSPOSED: (d + 1, n)},
        why=fill(
            "There is a row for each of the <n> observations and a column for each of the "
            r"<columns> weights $w_0, \ldots, w_<d>$, so $X$ is $<n> \times <columns>$.",
            n=n,
            columns=d + 1,
            d=d,
        ),
    )
    entry = Choice(
        "design_entry",
        f"What is in row {i}, column {j} of $X$? Rows and columns are counted from 1.",
        value(terms[j - 2], i),
        mistakes={
            ONES_NOT_COUNTED: value(terms[j - 1], i),
            ROW_FOR_COLUMN: value(terms[i - 2], j),
            WEIGHT_IN_MATRIX: value(fill("w_<j> <term>", j=j - 1, term=terms[j - 2]), i),
        },
        others=[value(fill("w_<j> <term>", j=j, term=terms[j - 1]), i), value(terms[i - 1], j)],
        why=fill(
            "Row <i> describes observation <i>. Column 1 goes with $w_0$, so column <j> goes with "
            "$w_<previous>$ and holds what that weight multiplies, $<term>$.",
            i=i,
            j=j,
            previous=j - 1,
            term=terms[j - 2],
        ),
    )
    text = fill(
        "A data set has <n> observations of three variables $a$, $b$ and $c$, and of a target $y$. "
        "Let $X$ be the design matrix of the model\n\n$$h(a, b, c) = <model>$$\n\nwith its columns "
        "in the order of the weights.",
        n=n,
        model=model(terms),
    )
    return Problem(text, [shape, entry])


def draw_matrices(rng: np.random.Generator) -> dict[str, Any]:
    a, b = features.draw_variable(rng), features.draw_variable(rng)
    real, decoy = map(str, rng.choice(CURVED, 2, replace=False))
    terms = features.draw_terms(rng, PLAIN, [real], HINGES)
    mixed = features.draw_terms(rng, ["a"], ["b"], CURVED)
    require(ref.rank(design(mixed, a, b)) == 4, "more than one vector would fit the columns")
    require((design([real], a, b) != design([decoy], a, b)).any(), "two features coincide")
    order = rng.permutation(4)
    require((order != np.arange(4)).sum() > 1, "the columns are not shuffled")
    return {
        "a": a,
        "b": b,
        "terms": terms,
        "decoys": [decoy if term == real else term for term in terms],
        "turn": rng.integers(1, 3),
        "mixed": mixed,
        "w": distinct(rng, 9, 4),
        "order": order,
    }


@exercise(draw=draw_matrices, topic="design matrix")
def matching_columns(
    a: Array,
    b: Array,
    terms: list[str],
    decoys: list[str],
    turn: int,
    mixed: list[str],
    w: Array,
    order: list[int],
) -> Problem:
    """Matching columns to weights"""
    X, Z = design(terms, a, b), design(mixed, a, b)[:, order]
    headings = [["1", *written(mixed)][k] for k in order]

    def option(names: list[str], start: int = 0) -> str:
        return fill("$h(a, b) = <model>$", model=model(written(names[start:] + names[:start])))

    which = Choice(
        "matching_model",
        fill(
            r"For which model is $X \vec{w}$ the vector of predictions, if $\vec{w} = (w_0, w_1, "
            "w_2, w_3)$ and $X$ is this matrix?\n\n$$X = <X>$$",
            X=X,
        ),
        option(terms),
        mistakes={ORDER_IGNORED: option(terms, turn), WRONG_FEATURE: option(decoys)},
        others=[option(decoys, turn)],
        why=fill(
            "The first observation has $a = <a0>$ and $b = <b0>$, and its row $<X0>$ is "
            "$(1, <terms>)$. The other rows confirm it, and the weights multiply the columns in "
            "that order.",
            a0=a[0],
            b0=b[0],
            X0=row(X[0]),
            terms=", ".join(written(terms)),
        ),
    )
    weights = Numeric(
        "shuffled_weights",
        fill(
            "Another model has been fitted: $h(a, b) = <fitted>$. The columns of its design matrix "
            "were then shuffled, giving\n\n$$Z = <Z>$$\n\nFind the vector "
            r"$\vec{v}$ for which $Z \vec{v}$ is this model's vector of predictions.",
            fitted=combination(w, ["", *written(mixed)]),
            Z=Z,
        ),
        w[order],
        mistakes={ORDER_IGNORED: w},
        why=fill(
            "Comparing with the table, the columns of $Z$ are $(<headings>)$. Each keeps the "
            r"weight that it has in the model, so $\vec{v} = <ordered>$.",
            headings=", ".join(headings),
            ordered=row(w[order]),
        ),
    )
    text = (
        f"Here are four observations of two variables.\n\n{table({'$a$': a, '$b$': b})}\n\n"
        "Both matrices below have their rows in this order."
    )
    return Problem(text, [which, weights])
