"""Reasoning from XᵀX without the data: what it tells, what it can be, and how it changes."""

from typing import Any

import numpy as np

from gramian import Choice, Mistake, Numeric, Problem, exercise, fill, nonzero, tex
from gramian_exercises.design.gram_entries import COLUMN_RULE, DEVIATION_FOR_VARIANCE
from gramian_exercises.notation import model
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
        why=fill(
            "<column_rule> A dot product with the column of ones is a plain sum. So the first row "
            r"of $X^T X$ is $(n, \sum a_i, \sum b_i) = <first_row>$, and the first entry of "
            r"$X^T \vec{y}$ is $\sum y_i = <sum_y>$. Dividing the sums by $n = <n>$ gives "
            "$<means>$.",
            column_rule=COLUMN_RULE,
            first_row=row(gram[0]),
            sum_y=moment[0],
            n=n,
            means=row(sums / n),
        ),
    )
    variance = Numeric(
        "recovered_variance",
        fill(
            r"Find the variance of $<letter>$, which is $\frac{1}{n} \sum (<letter>_i - "
            r"\bar{<letter>})^2$.",
            letter=letter,
        ),
        lambda recovered_means: square / n - recovered_means[column - 1] ** 2,
        mistakes={
            MEAN_SQUARE: square / n,
            SUMS_FOR_MEANS: n * spread,
            DEVIATION_FOR_VARIANCE: spread**0.5,
        },
        why=fill(
            r"The diagonal holds the sums of squares: $\sum <letter>_i^2 = <square>$. The variance "
            r"is the mean of the squares minus the square of the mean, $\frac{<square>}{<n>} - "
            "<mean>^2 = <spread>$.",
            letter=letter,
            square=square,
            n=n,
            mean=factor(mean),
            spread=spread,
        ),
    )
    text = fill(
        "Let $X$ be the design matrix of $h(a, b) = <model>$, with its columns in the order of the "
        "weights. All that you know of the data is\n\n$$X^T X = <gram>, "
        r"\quad X^T \vec{y} = <moment>$$",
        model=model("ab"),
        gram=gram,
        moment=moment,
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
        return fill(
            r"$\frac{<sum_xx>}{<n>} - \left( \frac{<sum_x>}{<n>} \right)^2 \approx <variance>$",
            sum_xx=sum_xx,
            n=n,
            sum_x=sum_x,
            variance=tex(sum_xx / n - (sum_x / n) ** 2, 3),
        )

    choice = Choice(
        "possible_gram_matrix",
        "Only one of these matrices could be $X^T X$. Which?",
        fill("$<real>$", real=real),
        mistakes={
            NEGATIVE_DIAGONAL: fill("$<negative>$", negative=negative),
            NOT_SYMMETRIC: fill("$<lopsided>$", lopsided=lopsided),
            NEGATIVE_VARIANCE: fill("$<narrow>$", narrow=narrow),
        },
        why=fill(
            r"$X^T X = \begin{bmatrix} n & \sum x_i \\ \sum x_i & \sum x_i^2 \end{bmatrix}$ is "
            "symmetric and has no negative number on its diagonal, which rules out two of the "
            r"four. For the others, work out the variance $\frac{1}{n} \sum x_i^2 - \bar{x}^2$. "
            "With $<narrow>$ it would be <narrow_variance>, which is impossible. With $<real>$ it "
            "is <real_variance>.",
            narrow=narrow,
            narrow_variance=variance(narrow),
            real=real,
            real_variance=variance(real),
        ),
    )
    text = (
        "Let $X$ be the design matrix of $h(x) = w_0 + w_1 x$ for some data, with the column of "
        "ones first."
    )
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
        fill("Let $Z = <whole> X$. Find $Z^T Z$.", whole=whole),
        whole**2 * G,
        mistakes={FACTOR_ONCE: whole * G, ONES_KEPT: _of_line(n, whole * s, whole**2 * q)},
        why=fill(
            "Both factors bring a <whole>: $(<whole> X)^T (<whole> X) = <square> X^T X = "
            "<whole_gram>$.",
            whole=whole,
            square=whole**2,
            whole_gram=whole**2 * G,
        ),
    )
    rescaled = Numeric(
        "gram_rescaled",
        fill(
            "A change of units replaces every $x_i$ by $<scale> x_i$. Find the new $X^T X$.",
            scale=scale,
        ),
        scaled,
        mistakes={FACTOR_ONCE: _of_line(n, scale * s, scale * q), ONES_CHANGED: scale**2 * G},
        why=fill(
            r"The given matrix says that $n = <n>$, $\sum x_i = <s>$ and $\sum x_i^2 = <q>$. The "
            "ones do not change, so neither does $n$. The sum becomes "
            r"$\sum <scale> x_i = <scaled_sum>$, and the sum of squares $\sum (<scale> x_i)^2 = "
            r"<square> \cdot <q>$. That gives $<scaled>$.",
            n=n,
            s=s,
            q=q,
            scale=scale,
            scaled_sum=scale * s,
            square=scale**2,
            scaled=scaled,
        ),
    )
    shifted = Numeric(
        "gram_shifted",
        fill("Every $x_i$ is replaced by $<moved>$. Find the new $X^T X$.", moved=moved),
        _of_line(n, s_moved, q_moved),
        mistakes={
            CROSS_TERM: _of_line(n, s_moved, q + n * shift**2),
            SHIFTED_ONCE: _of_line(n, s + shift, q + 2 * shift * s + shift**2),
        },
        why=fill(
            r"There are still <n> values. Their sum is $\sum (<moved>) = <s> + <n> \cdot <shift> = "
            r"<s_moved>$. Multiplying out each square, $\sum (<moved>)^2 = <expanded> = "
            "<q_moved>$. That gives $<gram>$.",
            n=n,
            moved=moved,
            s=s,
            shift=factor(shift),
            s_moved=s_moved,
            expanded=combination([1, 2 * shift, shift**2], [r"\sum x_i^2", r"\sum x_i", "n"]),
            q_moved=q_moved,
            gram=_of_line(n, s_moved, q_moved),
        ),
    )
    extended = Numeric(
        "gram_extended",
        fill("One more observation is made, at $x = <new>$. Find the new $X^T X$.", new=new),
        longer,
        mistakes={
            COUNT_KEPT: _of_line(n, s + new, q + new**2),
            NEW_VALUE_NOT_SQUARED: _of_line(n + 1, s + new, q + new),
        },
        why=fill(
            "Each entry is a sum over the rows of $X$, so the new row $<new_row>$ adds one term to "
            "each: $<G> + <added> = <longer>$.",
            new_row=row([1, new]),
            G=G,
            added=longer - G,
            longer=longer,
        ),
    )
    text = fill(
        "The design matrix $X$ of $h(x) = w_0 + w_1 x$ has the column of ones first, and\n\n"
        "$$X^T X = <G>$$\n\nEach part starts again from this same data.",
        G=G,
    )
    return Problem(text, [multiplied, rescaled, shifted, extended])
