"""What the entries of XᵀX and Xᵀy are: dot products of columns, and so sums over the data."""

from typing import Any

import numpy as np

from gramian import Choice, Mistake, Numeric, Problem, exercise, fill, require
from gramian_exercises.mistakes import SUMS_MULTIPLIED
from gramian_exercises.notation import model
from gramian_exercises.typesetting import factor

COLUMN_RULE = (
    "Row $j$ of $X^T$ is column $j$ of $X$, so the entry of $X^T X$ in row $j$, column $k$ is the "
    "dot product of columns $j$ and $k$ of $X$."
)

MEANS_FOR_SUMS = Mistake(
    "means in place of sums",
    "This is $n$ times too small. A dot product is a sum over the observations, and nothing in "
    "it divides by $n$.",
)
MEAN_LEFT_OUT = Mistake(
    "columns taken as centred",
    r"Variances and correlations measure distances from the *mean*, but $X$ holds the values "
    r"themselves. So $\sum x_i^2$ also has the term $n \bar{x}^2$, and $\sum x_i y_i$ the term "
    r"$n \bar{x} \bar{y}$.",
)
SPREAD_LEFT_OUT = Mistake(
    "every value taken as the mean",
    r"This treats every $x_i$ as if it were $\bar{x}$. The spread adds $n \sigma_x^2$ to "
    r"$\sum x_i^2$, and $n r \sigma_x \sigma_y$ to $\sum x_i y_i$.",
)
DEVIATION_FOR_VARIANCE = Mistake(
    "standard deviation for variance",
    r"It is the variance $\sigma^2$, not the standard deviation $\sigma$, that equals the mean of "
    "the squares minus the square of the mean.",
    credit=0.5,
)
NO_DETERMINANT = Mistake(
    "determinant left out",
    r"In the inverse of a $2 \times 2$ matrix, after the diagonal entries trade places and the "
    "others change sign, everything is divided by the determinant.",
)
RECIPROCALS = Mistake(
    "reciprocal of each entry",
    "The inverse of a matrix is not the matrix of reciprocals. Multiply the two together, and you "
    "will not get the identity.",
)
DIAGONAL_NEGATED = Mistake(
    "signs changed on the diagonal",
    "The minus signs belong to the entries *off* the diagonal. Like $X^T X$ itself, its inverse "
    "has a positive diagonal.",
)
DIAGONAL_KEPT = Mistake(
    "diagonal not swapped",
    r"In the inverse of a $2 \times 2$ matrix, the two diagonal entries trade places.",
    credit=0.5,
)
POWERS_MULTIPLIED = Mistake(
    "powers multiplied", "When two powers of the same number are multiplied, the exponents add."
)
COLUMN_MISCOUNTED = Mistake(
    "column miscounted",
    "The first column of $X$ is the column of ones, so the feature of $w_j$ is in column $j + 1$.",
)
TARGET_LEFT_OUT = Mistake(
    "observations left out",
    r"Each entry of $X^T \vec{y}$ is the dot product of a column of $X$ with $\vec{y}$, so every "
    "term has a factor $y_i$.",
)
OVERLAP_IGNORED = Mistake(
    "overlap ignored",
    "The product of two 0-or-1 features is 1 where both are 1, so their dot product counts those "
    "who are in both groups. It is 0 only if the groups have nobody in common.",
)
COUNTS_SQUARED = Mistake(
    "counts multiplied",
    "A dot product multiplies entry by entry and then adds. Since $1^2 = 1$ and $0^2 = 0$, a "
    "0-or-1 column's dot product with itself is just the number of ones in it.",
)

# Who was observed, and two things that each of them may or may not do or have.
GROUPS = (
    ("students", "live on campus", "have a job"),
    ("apartments", "have a balcony", "allow pets"),
    ("flights", "leave at night", "cross an ocean"),
    ("used cars", "are electric", "have a tow bar"),
)


def draw_statistics(rng: np.random.Generator) -> dict[str, Any]:
    return {
        "n": rng.choice([10, 20, 30, 40, 50]),
        "x_mean": rng.integers(2, 8) * rng.choice([-1, 1]),
        "x_sd": rng.integers(2, 6),
        "y_mean": rng.integers(3, 13),
        "y_sd": rng.integers(2, 7),
        "r": rng.integers(2, 10) * rng.choice([-1, 1]) / 10,
    }


@exercise(draw=draw_statistics, topic="design matrix")
def gram_from_statistics(
    n: int, x_mean: int, x_sd: int, y_mean: int, y_sd: int, r: float
) -> Problem:
    """XᵀX and Xᵀy from summary statistics"""
    sum_x, sum_y, covariance = n * x_mean, n * y_mean, r * x_sd * y_sd
    sum_xx, sum_xy = n * (x_sd**2 + x_mean**2), n * (covariance + x_mean * y_mean)

    def ending_in(corner: float) -> Any:
        return np.array([[n, sum_x], [sum_x, corner]])

    G, determinant = ending_in(sum_xx), n * sum_xx - sum_x**2
    adjugate = np.array([[sum_xx, -sum_x], [-sum_x, n]])
    gram = Numeric(
        "statistics_gram",
        "Find $X^T X$.",
        G,
        mistakes={
            SUMS_MULTIPLIED: ending_in(sum_x**2),
            MEAN_LEFT_OUT: ending_in(n * x_sd**2),
            SPREAD_LEFT_OUT: ending_in(n * x_mean**2),
            DEVIATION_FOR_VARIANCE: ending_in(n * (x_sd + x_mean**2)),
            MEANS_FOR_SUMS: G / n,
        },
        why=fill(
            "<column_rule> The columns are the ones and the $x_i$, which leaves three to find.\n\n"
            r"- Ones with ones: $1 + \cdots + 1 = n = <n>$."
            "\n- Ones with $x$: "
            r"$\sum x_i = n \bar{x} = <n> \cdot <x_mean> = <sum_x>$."
            "\n- $x$ with $x$: the variance is the mean of the squares minus the square of the "
            r"mean, so $\sum x_i^2 = n (\sigma_x^2 + \bar{x}^2) = <n> (<x_sd>^2 + <x_mean>^2) = "
            "<sum_xx>$.\n\n$$X^T X = "
            r"\begin{bmatrix} n & \sum x_i \\ \sum x_i & \sum x_i^2 \end{bmatrix} = <G>$$",
            column_rule=COLUMN_RULE,
            n=n,
            x_mean=factor(x_mean),
            sum_x=sum_x,
            x_sd=x_sd,
            sum_xx=sum_xx,
            G=G,
        ),
        points=2,
    )
    moment = Numeric(
        "statistics_moment",
        r"Find $X^T \vec{y}$.",
        [sum_y, sum_xy],
        mistakes={
            SUMS_MULTIPLIED: [sum_y, sum_x * sum_y],
            MEAN_LEFT_OUT: [sum_y, n * covariance],
            SPREAD_LEFT_OUT: [sum_y, n * x_mean * y_mean],
            MEANS_FOR_SUMS: [y_mean, sum_xy / n],
        },
        why=fill(
            r"Each entry is the dot product of a column of $X$ with $\vec{y}$."
            "\n\n- Ones with $y$: "
            r"$\sum y_i = n \bar{y} = <n> \cdot <y_mean> = <sum_y>$."
            "\n- $x$ with $y$: multiplying out the definition of $r$ gives $r "
            r"\sigma_x \sigma_y = \frac{1}{n} \sum x_i y_i - \bar{x} \bar{y}$, so "
            r"$\sum x_i y_i = <n> (<r> \cdot <x_sd> \cdot <y_sd> + <x_mean> \cdot <y_mean>) = "
            "<sum_xy>$.",
            n=n,
            y_mean=y_mean,
            sum_y=sum_y,
            r=r,
            x_sd=x_sd,
            y_sd=y_sd,
            x_mean=factor(x_mean),
            sum_xy=sum_xy,
        ),
        points=2,
    )
    inverse = Numeric(
        "statistics_inverse",
        "Find $(X^T X)^{-1}$.",
        lambda statistics_gram: np.linalg.inv(statistics_gram),
        mistakes={
            NO_DETERMINANT: adjugate,
            RECIPROCALS: 1 / G,
            DIAGONAL_NEGATED: -adjugate / determinant,
            DIAGONAL_KEPT: G * [[1, -1], [-1, 1]] / determinant,
        },
        why=fill(
            r"The determinant is $<n> \cdot <sum_xx> - <sum_x>^2 = <determinant>$. Swap the "
            "diagonal entries, change the sign of the others, and divide by it:\n\n"
            r"$$(X^T X)^{-1} = \frac{1}{<determinant>} <adjugate>$$"
            "\n\nThe determinant is always $n^2 "
            r"\sigma_x^2$, so the inverse exists exactly when the $x_i$ are not all equal.",
            n=n,
            sum_xx=sum_xx,
            sum_x=factor(sum_x),
            determinant=determinant,
            adjugate=adjugate,
        ),
    )
    text = fill(
        "The model $h(x) = w_0 + w_1 x$ is fitted to $n = <n>$ points, with the column of ones "
        "first in $X$. The points are lost, but these statistics remain:\n\n"
        r"$$\bar{x} = <x_mean>, \quad \sigma_x = <x_sd>, \quad \bar{y} = <y_mean>, \quad \sigma_y "
        r"= <y_sd>, \quad r = <r>$$"
        "\n\nThe standard deviations divide by $n$, and $r = "
        r"\frac{1}{n \sigma_x \sigma_y} \sum (x_i - \bar{x})(y_i - \bar{y})$.",
        n=n,
        x_mean=x_mean,
        x_sd=x_sd,
        y_mean=y_mean,
        y_sd=y_sd,
        r=r,
    )
    return Problem(text, [gram, moment, inverse])


def draw_powers(rng: np.random.Generator) -> dict[str, Any]:
    powers = np.sort(rng.choice(np.arange(1, 8), 4, replace=False))
    j, k, m = rng.integers(2, 5, 3)
    p, q = powers[[j - 2, k - 2]]
    require(p * q != powers[j - 1] + powers[k - 1], "two slips give the same power")
    return {"n": rng.integers(10, 100), "powers": powers, "j": j, "k": k, "m": m}


@exercise(draw=draw_powers, topic="design matrix")
def gram_formulas(n: int, powers: list[int], j: int, k: int, m: int) -> Problem:
    """Formulas for the entries of XᵀX and Xᵀy"""

    def power(exponent: int, base: str = "x_i") -> str:
        return base if exponent == 1 else fill("<base>^{<exponent>}", base=base, exponent=exponent)

    def total(term: str) -> str:
        return fill(r"\sum_{i=1}^{<n>} <term>", n=n, term=term)

    def product(left: str, right: str) -> str:
        return fill(
            r"$\left( <left> \right) \left( <right> \right)$", left=total(left), right=total(right)
        )

    p, q, s = powers[j - 2], powers[k - 2], powers[m - 2]
    p_next, q_next, s_next = powers[j - 1], powers[k - 1], powers[m - 1]
    gram = Choice(
        "gram_entry_formula",
        f"What is in row {j}, column {k} of $X^T X$?",
        fill("$<summed>$", summed=total(power(p + q))),
        mistakes={
            SUMS_MULTIPLIED: product(power(p), power(q)),
            POWERS_MULTIPLIED: fill("$<multiplied>$", multiplied=total(power(p * q))),
            COLUMN_MISCOUNTED: fill("$<shifted>$", shifted=total(power(p_next + q_next))),
            MEANS_FOR_SUMS: fill(r"$\frac{1}{<n>} <summed>$", n=n, summed=total(power(p + q))),
        },
        others=[product(power(p_next), power(q_next))],
        why=fill(
            "<column_rule> Column 1 is the ones, so here the two columns hold $<x_p>$ and $<x_q>$. "
            r"Multiply them entry by entry, and add: $<sum_p> \cdot <x_q> = <summed>$.",
            column_rule=COLUMN_RULE,
            x_p=power(p),
            x_q=power(q),
            sum_p=total(power(p)),
            summed=total(power(p + q)),
        ),
    )
    moment = Choice(
        "moment_entry_formula",
        fill(r"What is entry <m> of $X^T \vec{y}$?", m=m),
        fill("$<entry> y_i$", entry=total(power(s))),
        mistakes={
            SUMS_MULTIPLIED: product(power(s), "y_i"),
            COLUMN_MISCOUNTED: fill("$<shifted_entry> y_i$", shifted_entry=total(power(s_next))),
            TARGET_LEFT_OUT: fill("$<entry>$", entry=total(power(s))),
        },
        others=[
            product(power(s_next), "y_i"),
            fill("$<shifted_entry>$", shifted_entry=total(power(s_next))),
        ],
        why=fill(
            r"It is the dot product of $\vec{y}$ with column <m> of $X$. Column 1 is the ones, so "
            "column <m> holds $<x_s>$, and the entry is $<entry> y_i$.",
            m=m,
            x_s=power(s),
            entry=total(power(s)),
        ),
    )
    text = fill(
        "Let $X$ be the design matrix of $h(x) = <model>$ for <n> points $(x_i, y_i)$, with its "
        "columns in the order of the weights. Rows, columns and entries are counted from 1. Choose "
        "the formulas that hold for all data.",
        model=model([power(e, "x") for e in powers]),
        n=n,
    )
    return Problem(text, [gram, moment])


def draw_counts(rng: np.random.Generator) -> dict[str, Any]:
    both, first, second, neither = rng.choice(np.arange(3, 30), 4, replace=False)
    counts = {"n": both + first + second + neither, "a": both + first, "b": both + second}
    return counts | {"both": both, "setting": rng.integers(len(GROUPS))}


@exercise(draw=draw_counts, topic="design matrix")
def gram_from_counts(n: int, a: int, b: int, both: int, setting: int) -> Problem:
    """XᵀX for features that are 0 or 1"""
    who, first, second = GROUPS[setting]
    G = np.array([[n, a, b], [a, a, both], [b, both, b]])
    gram = Numeric(
        "counts_gram",
        "Find $X^T X$.",
        G,
        mistakes={
            OVERLAP_IGNORED: [[n, a, b], [a, a, 0], [b, 0, b]],
            COUNTS_SQUARED: [[n, a, b], [a, a * a, both], [b, both, b * b]],
            SUMS_MULTIPLIED: [[n, a, b], [a, a * a, a * b], [b, a * b, b * b]],
            MEANS_FOR_SUMS: G / n,
        },
        why=fill(
            "<column_rule> For columns of zeros and ones, it counts the rows where both have a 1."
            "\n\n- Ones with ones: all <n> <who>.\n- Ones with $a$, and also $a$ with $a$: the <a> "
            "that <first>.\n- Ones with $b$, and also $b$ with $b$: the <b> that <second>.\n- $a$ "
            "with $b$: the <both> in both groups.\n\n$$X^T X = <G>$$",
            column_rule=COLUMN_RULE,
            n=n,
            who=who,
            a=a,
            first=first,
            b=b,
            second=second,
            both=both,
            G=G,
        ),
        points=2,
    )
    text = fill(
        "A data set has a row for each of <n> <who>. Of these, <a> <first> and <b> <second>; those "
        "numbers include <both> that are in both groups. The feature $a$ is 1 for those that "
        "<first> and 0 for the rest, and $b$ likewise marks those that <second>.\n\nLet $X$ be the "
        "design matrix of $h(a, b) = <model>$, with its columns in the order of the weights.",
        n=n,
        who=who,
        a=a,
        first=first,
        b=b,
        second=second,
        both=both,
        model=model("ab"),
    )
    return Problem(text, [gram], family=who)
