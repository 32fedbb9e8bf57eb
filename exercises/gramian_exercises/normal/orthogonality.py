"""What follows from Xᵀe = 0, and what does not."""

from typing import Any

import numpy as np

from gramian import Dimensions, Mistake, Problem, SelectAll, exercise
from gramian_exercises.notation import BEST, ZERO, E, P, Y
from gramian_exercises.twins import Twins, draw_twins, stated

ONE_NUMBER = Mistake(
    "one number for a vector",
    f"$X^T {E}$ holds a dot product for *each* column of $X$. So it is the zero vector, which is "
    "as many equations as there are weights, and not the number 0.",
)
PER_OBSERVATION = Mistake(
    "an entry for each observation",
    f"${E}$ has an entry for each observation, but $X^T {E}$ has one for each row of $X^T$, that "
    "is, for each column of $X$.",
)
FEATURES_ONLY = Mistake(
    "no entry for the ones", "The column of ones is a column of $X$ too, and has its own entry."
)

ZEROS = {
    "what the errors are orthogonal to": Twins(
        r"$\sum p_i e_i$",
        r"$\sum y_i e_i$",
        f"The errors are orthogonal to the column space of $X$. ${P}$ lies in it, but ${Y}$ need "
        rf"not: ${Y} \cdot {E} = ({P} + {E}) \cdot {E} = \| {E} \|^2$.",
    ),
    "whether errors cancel": Twins(
        r"$\sum e_i$",
        r"$\sum e_i^2$",
        "The column of ones makes the errors cancel in their sum. Their squares cannot cancel, and "
        "add up to 0 only for a perfect fit.",
    ),
    "the sides of the normal equations": Twins(
        f"$X^T X {BEST} - X^T {Y}$",
        f"$X^T X {BEST}$",
        f"The normal equations say that $X^T X {BEST}$ equals $X^T {Y}$. Their difference is zero, "
        "but neither side has to be.",
    ),
    "the error vector and Xᵀe": Twins(
        f"$X^T ({Y} - X {BEST})$",
        f"${Y} - X {BEST}$",
        f"${Y} - X {BEST}$ is the error vector. It is orthogonal to every column of $X$, so $X^T$ "
        "sends it to zero, but it is zero itself only for a perfect fit.",
    ),
    "errors against a feature": Twins(
        r"$\sum x_i^{(<j>)} e_i$",
        r"$\sum (x_i^{(<j>)})^2 e_i$",
        "The errors are orthogonal to each feature, because it is a column of $X$. The square of a "
        "feature need not be a combination of the columns.",
    ),
    "the predictions' mean or variance": Twins(
        r"The mean of the $y_i$ minus the mean of the $p_i$",
        r"The variance of the $y_i$ minus the variance of the $p_i$",
        "The errors add up to 0, so the two means agree. The variances differ by the mean squared "
        "error.",
    ),
    "the right triangle": Twins(
        rf"$\| {Y} \|^2 - \| {P} \|^2 - \| {E} \|^2$",
        rf"$\| {Y} \| - \| {P} \| - \| {E} \|$",
        f"${P}$ and ${E}$ are the legs of a right triangle with hypotenuse ${Y}$. By Pythagoras "
        "the *squares* of their lengths add up; the lengths themselves need not.",
    ),
}

ONES = r"\vec{1}"
OVERALL = {
    "a constant term": Twins(
        "$h = <c> w_1 + w_2 x$",
        "$h = <c> + w_1 x$",
        "A constant that is multiplied by a weight makes a constant column, a multiple of "
        f"${ONES}$. A constant with no weight is not fitted, and makes no column.",
    ),
    "a difference of columns": Twins(
        "$h = w_1 (x + <c>) + w_2 (x - <c>)$",
        "$h = w_1 (x + <c>) + w_2 (x^2 - <c>)$",
        f"Subtracting two shifted copies of $x$ leaves a multiple of ${ONES}$. With $x$ in one "
        "column and $x^2$ in the other, no combination cancels them both.",
    ),
    "columns for groups": Twins(
        "$h = w_1 g + w_2 (1 - g) + w_3 x$",
        "$h = w_1 g + w_2 g x + w_3 x$",
        f"The columns $g$ and $1 - g$ add up to ${ONES}$. But $g$, $g x$ and $x$ are all 0 "
        "wherever $g = 0$ and $x = 0$, so no combination of those three is always 1.",
    ),
    "a sum of columns": Twins(
        "$h = w_1 x + w_2 (<c> - x)$",
        "$h = w_1 x^2 + w_2 (<c> - x)$",
        "Adding $x$ to a constant minus $x$ leaves a constant. A multiple of $x^2$ cannot cancel "
        "the $x$ in that way.",
    ),
    "a model with powers": Twins(
        "$h = w_0 + w_1 x^{<c>}$",
        "$h = w_1 x + w_2 x^{<c>}$",
        f"An intercept gives the column ${ONES}$, whatever the other features are. Positive powers "
        "of $x$ alone cannot be combined into a constant.",
    ),
}
IN_A_GROUP = {
    "the group's own column": Twins(
        "$h = w_1 g + w_2 x$",
        "$h = w_0 + w_1 x$",
        "A column $g$ is enough, with or without an intercept. An intercept alone balances the "
        "errors of all the points together, and one group's may offset the other's.",
    ),
    "the other group's column": Twins(
        "$h = w_0 + w_1 (1 - g) + w_2 x$",
        "$h = w_1 (1 - g) + w_2 x$",
        "The column $1 - g$ balances the errors of the other group. It gives $g$ as well only "
        "when there is a column of ones to subtract it from.",
    ),
    "a slope for the group": Twins(
        "$h = w_0 + w_1 g + w_2 g x$",
        "$h = w_0 + w_1 x + w_2 g x$",
        r"The column $g x$ makes $\sum x_i e_i$ zero within the group. For the plain sum, $g$ "
        "itself has to be a combination of the columns.",
    ),
    "a difference within the group": Twins(
        "$h = w_1 g (x + <c>) + w_2 g x$",
        "$h = w_1 g (x + <c>) + w_2 x$",
        "Subtracting $g x$ from the first column leaves a multiple of $g$. Subtracting $x$ does "
        "not, since $x$ is not 0 outside the group.",
    ),
    "a recoded group": Twins(
        "$h = w_0 + w_1 (<c> g - 1)$",
        "$h = w_1 (<c> g - 1) + w_2 x$",
        "Adding a column of ones to the recoded column leaves a multiple of $g$. Without the ones, "
        "nothing cancels the $-1$.",
    ),
}


def draw_quantities(rng: np.random.Generator) -> dict[str, Any]:
    d = rng.integers(2, 25)
    sizes = {"n": rng.integers(50, 500), "d": d, "j": rng.integers(1, d + 1)}
    return sizes | {"facts": draw_twins(rng, ZEROS, 5)}


@exercise(draw=draw_quantities, topic="normal equations")
def must_be_zero(n: int, d: int, j: int, facts: dict[str, bool]) -> Problem:
    """The errors of the best fit"""
    claims, reasons = stated(ZEROS, facts, ("Always zero", "Not always zero"), j=j)
    shape = Dimensions(
        "orthogonality_shape",
        f"With ${E}$ as a column vector, what are the dimensions of $X^T {E}$?",
        (d + 1, 1),
        mistakes={ONE_NUMBER: (1, 1), PER_OBSERVATION: (n, 1), FEATURES_ONLY: (d, 1)},
        why=rf"$X^T$ is ${d + 1} \times {n}$ and ${E}$ is ${n} \times 1$. So $X^T {E} = {ZERO}$ "
        f"is {d + 1} equations, one for each column of $X$.",
    )
    zeros = SelectAll(
        "zero_quantities",
        "Which of these are zero (the number 0 or a zero vector), whatever the data is?",
        claims,
        why=f"Everything follows from $X^T {E} = {ZERO}$.\n\n{reasons}",
        points=2,
    )
    text = (
        f"A model with an intercept and {d} features is fitted to {n} observations ${Y}$ by least "
        f"squares. Its design matrix is $X$, its best parameter vector is ${BEST}$, its "
        f"predictions are ${P} = X {BEST}$ and its errors are ${E} = {Y} - {P}$. Write "
        f"$x_i^{{({j})}}$ for feature {j} of observation $i$. Sums run over all the observations."
    )
    return Problem(text, [shape, zeros])


def draw_models(rng: np.random.Generator) -> dict[str, Any]:
    overall, grouped = draw_twins(rng, OVERALL, 4), draw_twins(rng, IN_A_GROUP, 4)
    return {"c": rng.integers(2, 8), "overall": overall, "grouped": grouped}


@exercise(draw=draw_models, topic="normal equations")
def residual_sums(c: int, overall: dict[str, bool], grouped: dict[str, bool]) -> Problem:
    """When do the errors add up to zero?"""
    verdicts = ("Guaranteed", "Not guaranteed")
    claims, reasons = stated(OVERALL, overall, verdicts, c=c)
    everyone = SelectAll(
        "balanced_overall",
        "For which models must the errors of all the observations add up to 0?",
        claims,
        why=rf"The sum of the errors is ${ONES} \cdot {E}$, where ${ONES}$ is all ones, and "
        f"${E}$ is orthogonal to the column space of $X$. So the sum is sure to be 0 when ${ONES}$ "
        f"is a combination of the columns. It need not be a column itself.\n\n{reasons}",
        points=2,
    )
    claims, reasons = stated(IN_A_GROUP, grouped, verdicts, c=c)
    group = SelectAll(
        "balanced_in_group",
        "For which models must the errors of the observations with $g = 1$ add up to 0?",
        claims,
        why=r"That sum is $\sum g_i e_i$, the dot product of the errors with the column $g$. It "
        f"is sure to be 0 when $g$ is a combination of the columns of $X$.\n\n{reasons}",
        points=2,
    )
    text = (
        "Each observation has a number $x$, a feature $g$ that is 0 or 1, and a target $y$. Each "
        "model below is fitted by least squares, and its errors (or residuals) are $y_i$ minus the "
        "prediction $h$. Choose a model only if the statement holds for every data set."
    )
    return Problem(text, [everyone, group])
