"""What follows from Xᵀe = 0, and what does not."""

from typing import Any

import numpy as np

from gramian import (
    ClaimPair,
    Dimensions,
    Mistake,
    Problem,
    SelectAll,
    claims_from,
    draw_claims,
    exercise,
    fill,
)

ONE_NUMBER = Mistake(
    "one number for a vector",
    r"$X^T \vec{e}$ holds a dot product for *each* column of $X$. So it is the zero vector, which "
    "is as many equations as there are weights, and not the number 0.",
)
PER_OBSERVATION = Mistake(
    "an entry for each observation",
    r"$\vec{e}$ has an entry for each observation, but $X^T \vec{e}$ has one for each row of "
    "$X^T$, that is, for each column of $X$.",
)
FEATURES_ONLY = Mistake(
    "no entry for the ones", "The column of ones is a column of $X$ too, and has its own entry."
)

ZEROS = {
    "what the errors are orthogonal to": ClaimPair(
        r"$\sum p_i e_i$",
        r"$\sum y_i e_i$",
        r"The errors are orthogonal to the column space of $X$. $\vec{p}$ lies in it, but "
        r"$\vec{y}$ need not: $\vec{y} \cdot \vec{e} = (\vec{p} + \vec{e}) \cdot \vec{e} = \| "
        r"\vec{e} \|^2$.",
    ),
    "whether errors cancel": ClaimPair(
        r"$\sum e_i$",
        r"$\sum e_i^2$",
        "The column of ones makes the errors cancel in their sum. Their squares cannot cancel, and "
        "add up to 0 only for a perfect fit.",
    ),
    "the sides of the normal equations": ClaimPair(
        r"$X^T X \vec{w}^* - X^T \vec{y}$",
        r"$X^T X \vec{w}^*$",
        r"The normal equations say that $X^T X \vec{w}^*$ equals $X^T \vec{y}$. Their difference "
        "is zero, but neither side has to be.",
    ),
    "the error vector and Xᵀe": ClaimPair(
        r"$X^T (\vec{y} - X \vec{w}^*)$",
        r"$\vec{y} - X \vec{w}^*$",
        r"$\vec{y} - X \vec{w}^*$ is the error vector. It is orthogonal to every column of $X$, so "
        "$X^T$ sends it to zero, but it is zero itself only for a perfect fit.",
    ),
    "errors against a feature": ClaimPair(
        r"$\sum x_i^{(<j>)} e_i$",
        r"$\sum (x_i^{(<j>)})^2 e_i$",
        "The errors are orthogonal to each feature, because it is a column of $X$. The square of a "
        "feature need not be a combination of the columns.",
    ),
    "the predictions' mean or variance": ClaimPair(
        r"The mean of the $y_i$ minus the mean of the $p_i$",
        r"The variance of the $y_i$ minus the variance of the $p_i$",
        "The errors add up to 0, so the two means agree. The variances differ by the mean squared "
        "error.",
    ),
    "the right triangle": ClaimPair(
        r"$\| \vec{y} \|^2 - \| \vec{p} \|^2 - \| \vec{e} \|^2$",
        r"$\| \vec{y} \| - \| \vec{p} \| - \| \vec{e} \|$",
        r"$\vec{p}$ and $\vec{e}$ are the legs of a right triangle with hypotenuse $\vec{y}$. By "
        "Pythagoras the *squares* of their lengths add up; the lengths themselves need not.",
    ),
}

OVERALL = {
    "a constant term": ClaimPair(
        "$h = <c> w_1 + w_2 x$",
        "$h = <c> + w_1 x$",
        "A constant that is multiplied by a weight makes a constant column, a multiple of "
        r"$\vec{1}$. A constant with no weight is not fitted, and makes no column.",
    ),
    "a difference of columns": ClaimPair(
        "$h = w_1 (x + <c>) + w_2 (x - <c>)$",
        "$h = w_1 (x + <c>) + w_2 (x^2 - <c>)$",
        r"Subtracting two shifted copies of $x$ leaves a multiple of $\vec{1}$. With $x$ in one "
        "column and $x^2$ in the other, no combination cancels them both.",
    ),
    "columns for groups": ClaimPair(
        "$h = w_1 g + w_2 (1 - g) + w_3 x$",
        "$h = w_1 g + w_2 g x + w_3 x$",
        r"The columns $g$ and $1 - g$ add up to $\vec{1}$. But $g$, $g x$ and $x$ are all 0 "
        "wherever $g = 0$ and $x = 0$, so no combination of those three is always 1.",
    ),
    "a sum of columns": ClaimPair(
        "$h = w_1 x + w_2 (<c> - x)$",
        "$h = w_1 x^2 + w_2 (<c> - x)$",
        "Adding $x$ to a constant minus $x$ leaves a constant. A multiple of $x^2$ cannot cancel "
        "the $x$ in that way.",
    ),
    "a model with powers": ClaimPair(
        "$h = w_0 + w_1 x^{<c>}$",
        "$h = w_1 x + w_2 x^{<c>}$",
        r"An intercept gives the column $\vec{1}$, whatever the other features are. Positive "
        "powers of $x$ alone cannot be combined into a constant.",
    ),
}
IN_A_GROUP = {
    "the group's own column": ClaimPair(
        "$h = w_1 g + w_2 x$",
        "$h = w_0 + w_1 x$",
        "A column $g$ is enough, with or without an intercept. An intercept alone balances the "
        "errors of all the points together, and one group's may offset the other's.",
    ),
    "the other group's column": ClaimPair(
        "$h = w_0 + w_1 (1 - g) + w_2 x$",
        "$h = w_1 (1 - g) + w_2 x$",
        "The column $1 - g$ balances the errors of the other group. It gives $g$ as well only "
        "when there is a column of ones to subtract it from.",
    ),
    "a slope for the group": ClaimPair(
        "$h = w_0 + w_1 g + w_2 g x$",
        "$h = w_0 + w_1 x + w_2 g x$",
        r"The column $g x$ makes $\sum x_i e_i$ zero within the group. For the plain sum, $g$ "
        "itself has to be a combination of the columns.",
    ),
    "a difference within the group": ClaimPair(
        "$h = w_1 g (x + <c>) + w_2 g x$",
        "$h = w_1 g (x + <c>) + w_2 x$",
        "Subtracting $g x$ from the first column leaves a multiple of $g$. Subtracting $x$ does "
        "not, since $x$ is not 0 outside the group.",
    ),
    "a recoded group": ClaimPair(
        "$h = w_0 + w_1 (<c> g - 1)$",
        "$h = w_1 (<c> g - 1) + w_2 x$",
        "Adding a column of ones to the recoded column leaves a multiple of $g$. Without the ones, "
        "nothing cancels the $-1$.",
    ),
}


def draw_quantities(rng: np.random.Generator) -> dict[str, Any]:
    d = rng.integers(2, 25)
    sizes = {"n": rng.integers(50, 500), "d": d, "j": rng.integers(1, d + 1)}
    return sizes | {"facts": draw_claims(rng, ZEROS, 5)}


@exercise(draw=draw_quantities, topic="normal equations")
def must_be_zero(n: int, d: int, j: int, facts: dict[str, bool]) -> Problem:
    """The errors of the best fit"""
    claims = claims_from(ZEROS, facts, j=j)
    shape = Dimensions(
        "orthogonality_shape",
        r"With $\vec{e}$ as a column vector, what are the dimensions of $X^T \vec{e}$?",
        (d + 1, 1),
        mistakes={ONE_NUMBER: (1, 1), PER_OBSERVATION: (n, 1), FEATURES_ONLY: (d, 1)},
        why=fill(
            r"$X^T$ is $<columns> \times <n>$ and $\vec{e}$ is $<n> \times 1$. So "
            r"$X^T \vec{e} = \vec{0}$ is <columns> equations, one for each column of $X$.",
            columns=d + 1,
            n=n,
        ),
    )
    zeros = SelectAll(
        "zero_quantities",
        "Which of these are zero (the number 0 or a zero vector), whatever the data is?",
        claims,
        why=r"Everything follows from $X^T \vec{e} = \vec{0}$.",
        verdict_words=("Always zero", "Not always zero"),
        points=2,
    )
    text = fill(
        r"A model with an intercept and <d> features is fitted to <n> observations $\vec{y}$ by "
        r"least squares. Its design matrix is $X$, its best parameter vector is $\vec{w}^*$, its "
        r"predictions are $\vec{p} = X \vec{w}^*$ and its errors are $\vec{e} = \vec{y} - "
        r"\vec{p}$. Write $x_i^{(<j>)}$ for feature <j> of observation $i$. Sums run over all the "
        "observations.",
        d=d,
        n=n,
        j=j,
    )
    return Problem(text, [shape, zeros])


def draw_models(rng: np.random.Generator) -> dict[str, Any]:
    overall, grouped = draw_claims(rng, OVERALL, 4), draw_claims(rng, IN_A_GROUP, 4)
    return {"c": rng.integers(2, 8), "overall": overall, "grouped": grouped}


@exercise(draw=draw_models, topic="normal equations")
def residual_sums(c: int, overall: dict[str, bool], grouped: dict[str, bool]) -> Problem:
    """When do the errors add up to zero?"""
    words = ("Guaranteed", "Not guaranteed")
    claims = claims_from(OVERALL, overall, c=c)
    everyone = SelectAll(
        "balanced_overall",
        "For which models must the errors of all the observations add up to 0?",
        claims,
        why=r"The sum of the errors is $\vec{1} \cdot \vec{e}$, where $\vec{1}$ is all ones, and "
        r"$\vec{e}$ is orthogonal to the column space of $X$. So the sum is sure to be 0 when "
        r"$\vec{1}$ is a combination of the columns. It need not be a column itself.",
        verdict_words=words,
        points=2,
    )
    claims = claims_from(IN_A_GROUP, grouped, c=c)
    group = SelectAll(
        "balanced_in_group",
        "For which models must the errors of the observations with $g = 1$ add up to 0?",
        claims,
        why=r"That sum is $\sum g_i e_i$, the dot product of the errors with the column $g$. It is "
        "sure to be 0 when $g$ is a combination of the columns of $X$.",
        verdict_words=words,
        points=2,
    )
    text = (
        "Each observation has a number $x$, a feature $g$ that is 0 or 1, and a target $y$. Each "
        "model below is fitted by least squares, and its errors (or residuals) are $y_i$ minus the "
        "prediction $h$. Choose a model only if the statement holds for every data set."
    )
    return Problem(text, [everyone, group])
