"""Reasoning from XᵀX without the data: what it tells, what it can be, and how it changes."""

from typing import Any

import numpy as np

from gramian import Choice, Mistake, Numeric, Problem, exercise, tex
from gramian_exercises.design.gram_entries import COLUMN_RULE, DEVIATION_FOR_VARIANCE
from gramian_exercises.notation import LINE, Y, model
from gramian_exercises.small_numbers import nonzero
from gramian_exercises.typesetting import combination, factor, row
from gramian_reference import Array

SUMS_FOR_MEANS = Mistake(
    "sums in place of means",
    "The entries are sums over the observations. Divide by $n$, which is the top left entry of "
    "$X^T X$: the dot product of the column of ones with itself.",
)
SIZE_FOR_COUNT = Mistake(
    "size of the matrix for n",
    "$X^T X$ has a row for each *weight*, however many observations there are. The number of "
    "observations is its top left entry.",
)
MEAN_SQUARE = Mistake(
    "mean square for variance",
    "This is the mean of the squares. The variance is that minus the square of the mean.",
)
NEGATIVE_DIAGONAL = Mistake(
    "negative diagonal",
    "A diagonal entry of $X^T X$ is the dot product of a column with itself. That is a sum of "
    "squares, so it cannot be negative. Only entries off the diagonal can.",
)
NOT_SYMMETRIC = Mistake(
    "not symmetric",
    "A dot product does not depend on the order of its two columns, so $X^T X$ is symmetric.",
)
NEGATIVE_VARIANCE = Mistake(
    "negative variance",
    r"This matrix makes the variance $\frac{1}{n} \sum x_i^2 - \bar{x}^2$ negative. Put another "
    "way, its determinant is negative, and that of $X^T X$ never is.",
)
FACTOR_ONCE = Mistake(
    "factor not squared",
    "Where both columns of a dot product are multiplied by $c$, the product is multiplied by "
    "$c^2$, not by $c$.",
)
ONES_CHANGED = Mistake(
    "ones changed with the feature",
    "Only the column of $x$ changes. The ones stay ones, so the top left entry is still $n$, and "
    "the entries beside it involve the changed column only once.",
)
ONES_KEPT = Mistake(
    "ones not multiplied",
    "Multiplying a matrix by a number multiplies *every* entry, the ones included.",
)
CROSS_TERM = Mistake(
    "cross term dropped",
    r"$(x_i + c)^2$ is $x_i^2 + 2 c x_i + c^2$, so the sum of squares also gains $2 c \sum x_i$.",
    credit=0.5,
)
SHIFTED_ONCE = Mistake(
    "shift counted once",
    "All $n$ values move by $c$, so their sum moves by $n c$, and the sum of their squares "
    "contains $c^2$ once for each of them.",
)
COUNT_KEPT = Mistake(
    "count not raised",
    "The new row starts with a 1, so the top left entry, which is $n$, goes up by 1.",
    credit=0.5,
)
NEW_VALUE_NOT_SQUARED = Mistake(
    "new value not squared",
    r"The bottom right entry is $\sum x_i^2$, so it gains the *square* of the new value.",
    credit=0.5,
)


def _of_line(n: float, sum_x: float, sum_xx: float) -> Array:
    return np.array([[n, sum_x], [sum_x, sum_xx]])


def _draw_sums(rng: np.random.Generator) -> list[int]:
    """n, Σx and Σx² of some whole numbers, with a mean well away from 0."""
    x = np.append(rng.integers(1, 7, rng.integers(2, 8)), [2, 5]) * rng.choice([-1, 1])
    return [len(x), x.sum(), x @ x]


def draw_products(rng: np.random.Generator) -> dict[str, Any]:
    n, means = rng.choice([5, 10, 20, 30, 40]), rng.choice(np.arange(2, 10), 3, replace=False)
    means *= rng.choice([-1, 1], 3)
    # Covariances smaller than these keep the covariance matrix positive definite.
    covariance = np.diag(rng.integers(3, 25, 2)) + rng.integers(-2, 3) * (1 - np.eye(2, dtype=int))
    centre = np.append(1, means[:2])
    return {
        "gram": n * (np.outer(centre, centre) + np.pad(covariance, (1, 0))),
        "moment": n * (centre * means[2] + np.append(0, rng.integers(-6, 7, 2))),
        "column": rng.integers(1, 3),
    }


@exercise(draw=draw_products, topic="design matrix")
def gram_read_backwards(gram: Array, moment: Array, column: int) -> Problem:
    """What XᵀX and Xᵀy say about the data"""
    n, sums, letter = gram[0, 0], np.append(gram[0, 1:], moment[0]), "ab"[column - 1]
    square, mean = gram[column, column], gram[0, column] / n
    spread = square / n - mean**2
    means = Numeric(
        "recovered_means",
        r"Find the three means $(\bar{a}, \bar{b}, \bar{y})$.",
        sums / n,
        mistakes={SUMS_FOR_MEANS: sums, SIZE_FOR_COUNT: sums / 3},
        why=f"{COLUMN_RULE} A dot product with the column of ones is a plain sum. So the first "
        rf"row of $X^T X$ is $(n, \sum a_i, \sum b_i) = {row(gram[0])}$, and the first entry of "
        rf"$X^T {Y}$ is $\sum y_i = {moment[0]}$. Dividing the sums by $n = {n}$ gives "
        f"${row(sums / n)}$.",
    )
    variance = Numeric(
        "recovered_variance",
        rf"Find the variance of ${letter}$, which is "
        rf"$\frac{{1}}{{n}} \sum ({letter}_i - \bar{{{letter}}})^2$.",
        lambda recovered_means: square / n - recovered_means[column - 1] ** 2,
        mistakes={
            MEAN_SQUARE: square / n,
            SUMS_FOR_MEANS: n * spread,
            DEVIATION_FOR_VARIANCE: spread**0.5,
        },
        why=rf"The diagonal holds the sums of squares: $\sum {letter}_i^2 = {square}$. The "
        "variance is the mean of the squares minus the square of the mean, "
        rf"$\frac{{{square}}}{{{n}}} - {factor(mean)}^2 = {tex(spread)}$.",
    )
    text = (
        f"Let $X$ be the design matrix of $h(a, b) = {model('ab')}$, with its columns in the order "
        "of the weights. All that you know of the data is\n\n"
        rf"$$X^T X = {tex(gram)}, \quad X^T {Y} = {tex(moment)}$$"
    )
    return Problem(text, [means, variance])


def draw_candidates(rng: np.random.Generator) -> dict[str, Any]:
    real, negative, lopsided, (n, sum_x, _) = (_draw_sums(rng) for _ in range(4))
    return {
        "real": _of_line(*real),
        "negative": _of_line(*negative) * [[1, 1], [1, -1]],
        "lopsided": _of_line(*lopsided) * [[1, 1], [-1, 1]],
        "narrow": _of_line(n, sum_x, sum_x**2 // n - int(rng.integers(1, 5))),
    }


@exercise(draw=draw_candidates, topic="design matrix")
def possible_gram(real: Array, negative: Array, lopsided: Array, narrow: Array) -> Problem:
    """What XᵀX can be"""

    def variance(G: Array) -> str:
        (n, sum_x), (_, sum_xx) = G
        return (
            rf"$\frac{{{sum_xx}}}{{{n}}} - \left( \frac{{{sum_x}}}{{{n}}} \right)^2 \approx "
            f"{tex(sum_xx / n - (sum_x / n) ** 2, 3)}$"
        )

    choice = Choice(
        "possible_gram_matrix",
        "Only one of these matrices could be $X^T X$. Which?",
        f"${tex(real)}$",
        mistakes={
            NEGATIVE_DIAGONAL: f"${tex(negative)}$",
            NOT_SYMMETRIC: f"${tex(lopsided)}$",
            NEGATIVE_VARIANCE: f"${tex(narrow)}$",
        },
        why=r"$X^T X = \begin{bmatrix} n & \sum x_i \\ \sum x_i & \sum x_i^2 \end{bmatrix}$ is "
        "symmetric and has no negative number on its diagonal, which rules out two of the four. "
        r"For the others, work out the variance $\frac{1}{n} \sum x_i^2 - \bar{x}^2$. With "
        f"${tex(narrow)}$ it would be {variance(narrow)}, which is impossible. With "
        f"${tex(real)}$ it is {variance(real)}.",
    )
    text = f"Let $X$ be the design matrix of {LINE} for some data, with the column of ones first."
    return Problem(text, [choice])


def draw_changes(rng: np.random.Generator) -> dict[str, Any]:
    whole, scale = rng.choice([2, 3, 4, 5, 10], 2, replace=False)
    shift, new = nonzero(rng, 6, 2, smallest=2)
    return {"sums": _draw_sums(rng), "whole": whole, "scale": scale, "shift": shift, "new": new}


@exercise(draw=draw_changes, topic="design matrix")
def gram_after_changes(sums: list[int], whole: int, scale: int, shift: int, new: int) -> Problem:
    """How XᵀX changes with the data"""
    n, s, q = sums
    G, moved = _of_line(n, s, q), combination([1, shift], ["x_i", ""])
    s_moved, q_moved = s + n * shift, q + 2 * shift * s + n * shift**2
    scaled, longer = _of_line(n, scale * s, scale**2 * q), _of_line(n + 1, s + new, q + new**2)
    multiplied = Numeric(
        "gram_multiplied",
        f"Let $Z = {whole} X$. Find $Z^T Z$.",
        whole**2 * G,
        mistakes={FACTOR_ONCE: whole * G, ONES_KEPT: _of_line(n, whole * s, whole**2 * q)},
        why=f"Both factors bring a {whole}: $({whole} X)^T ({whole} X) = {whole**2} X^T X = "
        f"{tex(whole**2 * G)}$.",
    )
    rescaled = Numeric(
        "gram_rescaled",
        f"A change of units replaces every $x_i$ by ${scale} x_i$. Find the new $X^T X$.",
        scaled,
        mistakes={FACTOR_ONCE: _of_line(n, scale * s, scale * q), ONES_CHANGED: scale**2 * G},
        why=rf"The given matrix says that $n = {n}$, $\sum x_i = {s}$ and $\sum x_i^2 = {q}$. "
        rf"The ones do not change, so neither does $n$. The sum becomes $\sum {scale} x_i = "
        rf"{scale * s}$, and the sum of squares $\sum ({scale} x_i)^2 = {scale**2} \cdot {q}$. "
        f"That gives ${tex(scaled)}$.",
    )
    shifted = Numeric(
        "gram_shifted",
        f"Every $x_i$ is replaced by ${moved}$. Find the new $X^T X$.",
        _of_line(n, s_moved, q_moved),
        mistakes={
            CROSS_TERM: _of_line(n, s_moved, q + n * shift**2),
            SHIFTED_ONCE: _of_line(n, s + shift, q + 2 * shift * s + shift**2),
        },
        why=rf"There are still {n} values. Their sum is $\sum ({moved}) = {s} + {n} \cdot "
        rf"{factor(shift)} = {s_moved}$. Multiplying out each square, $\sum ({moved})^2 = "
        + combination([1, 2 * shift, shift**2], [r"\sum x_i^2", r"\sum x_i", "n"])
        + f" = {q_moved}$. That gives ${tex(_of_line(n, s_moved, q_moved))}$.",
    )
    extended = Numeric(
        "gram_extended",
        f"One more observation is made, at $x = {new}$. Find the new $X^T X$.",
        longer,
        mistakes={
            COUNT_KEPT: _of_line(n, s + new, q + new**2),
            NEW_VALUE_NOT_SQUARED: _of_line(n + 1, s + new, q + new),
        },
        why=f"Each entry is a sum over the rows of $X$, so the new row ${row([1, new])}$ adds one "
        f"term to each: ${tex(G)} + {tex(longer - G)} = {tex(longer)}$.",
    )
    text = (
        f"The design matrix $X$ of {LINE} has the column of ones first, and\n\n"
        f"$$X^T X = {tex(G)}$$\n\nEach part starts again from this same data."
    )
    return Problem(text, [multiplied, rescaled, shifted, extended])
