"""When the normal equations have one solution, and when they have many."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    Claim,
    ClaimPair,
    Mistake,
    Numeric,
    Problem,
    SelectAll,
    Sketch,
    TrueFalse,
    claims_from,
    draw_claims,
    draw_verdicts,
    exercise,
    fill,
    nonzero,
    require,
)
from gramian_exercises import mistakes as common
from gramian_exercises.typesetting import combination, factor, row, squares
from gramian_reference import Array

COLUMNS_DECIDE = Mistake(
    "independence misjudged",
    "All that matters is whether the *columns* of $X$ are linearly independent. Having enough "
    "rows does not ensure it, and neither a repeated row nor a shape that is not square rules it "
    "out.",
)
MEAN_AS_INTERCEPT = Mistake(
    "mean taken for the intercept",
    r"$\bar{y}$ is the height of the line at the observed $x$, not at $x = 0$. The intercept is "
    r"$\bar{y}$ only when the slope is 0.",
)
SLOPE_TERM_ADDED = Mistake(
    "slope term added",
    r"The line has to satisfy $w_0 + w_1 x = \bar{y}$ at the observed $x$, so $w_1 x$ is "
    r"*subtracted* from $\bar{y}$.",
    credit=0.5,
)

CONDITIONS = {
    "the number of rows needed": ClaimPair(
        r"If $X^T X$ is invertible, then $n \geq <k>$.",
        r"If $n \geq <k>$, then $X^T X$ is invertible.",
        "Independent columns need at least as many rows as columns. But that is not enough: one "
        "column can be a multiple of another however long they are.",
    ),
    "which matrix has an inverse": ClaimPair(
        "$X^T X$ can be invertible when $X$ is not.",
        "$X^T X$ is invertible only if $X$ is.",
        "A matrix with more rows than columns is not square, so it has no inverse. If its columns "
        "are independent, the square matrix $X^T X$ has one all the same.",
    ),
    "independent rows and columns": ClaimPair(
        "If the columns of $X$ are linearly independent, there is only one best parameter vector.",
        "If the rows of $X$ are linearly independent, there is only one best parameter vector.",
        "The weights combine the *columns*, and only independent columns make each combination in "
        "just one way. A wide matrix can have independent rows, but never independent columns.",
    ),
    "the solutions without an inverse": ClaimPair(
        "If $X^T X$ is not invertible, the normal equations have infinitely many solutions.",
        "If $X^T X$ is not invertible, the normal equations have no solution.",
        r"The column space always has a point closest to $\vec{y}$, so there is always a solution. "
        "With dependent columns, infinitely many weight vectors reach that point.",
    ),
    "what all solutions share": ClaimPair(
        "Any two solutions of the normal equations give the same vector of predictions.",
        "Any two solutions of the normal equations have the same intercept.",
        r"The predictions are the projection of $\vec{y}$ onto the column space, which is one "
        "vector whatever the rank. With dependent columns the weights can differ, the intercept "
        "included.",
    ),
    "the rank of the product": ClaimPair(
        "The rank of $X^T X$ is always the same as the rank of $X$.",
        "The rank of $X^T X$ is always the same as its size, $<k>$.",
        "$X$ and $X^T X$ send the same vectors to zero, so they have the same rank. That is the "
        "number of columns only if the columns are independent.",
    ),
    "what uniqueness depends on": ClaimPair(
        r"Whether the best parameter vector is unique never depends on $\vec{y}$.",
        r"Whether the best parameter vector is unique can depend on $\vec{y}$.",
        r"Uniqueness is decided by $X^T X$. The observations appear only in $X^T \vec{y}$, on the "
        "other side of the equations.",
    ),
}
VERTICAL = {
    "the rank with equal inputs": ClaimPair(
        "$X$ has rank 1.",
        "$X$ has rank 2.",
        "The second column of $X$ is a multiple of the column of ones, so together they span only "
        "a line.",
    ),
    "the solutions with equal inputs": ClaimPair(
        "The normal equations have infinitely many solutions.",
        "The normal equations have no solution.",
        r"Every line of the model that has height $\bar{y}$ at the observed $x$ is a best line, "
        "whatever its slope.",
    ),
    "the slope formula with equal inputs": ClaimPair(
        "The usual formula for the best slope divides by 0.",
        "The usual formula for the best slope gives a slope of 0.",
        r"Its denominator is $\sum (x_i - \bar{x})^2$, and every $x_i$ equals $\bar{x}$. The "
        "formula becomes $0 / 0$, which is undefined.",
    ),
    "predictions with equal inputs": ClaimPair(
        "All the best lines make the same prediction at $x = <c>$.",
        "All the best lines make the same prediction at $x = <other>$.",
        "The data fixes the height of the line at the observed $x$, and nowhere else. Lines with "
        "different slopes meet only there.",
    ),
    "more data with equal inputs": ClaimPair(
        "One more observation at $x = <other>$ would make $X^T X$ invertible.",
        "One more observation at $x = <c>$ would make $X^T X$ invertible.",
        "The columns become independent as soon as two values of $x$ differ. More rows with the "
        "same $x$ leave the second column a multiple of the first.",
    ),
}


def _draw_matrix(rng: np.random.Generator, independent: bool) -> Array:
    """Only the last column tells the two sorts apart: shapes and repeated rows occur in both."""
    n = rng.integers(3, 6)
    x = rng.choice(np.arange(0, 6), n, replace=False)
    third = rng.integers(0, 4) + rng.choice([-1, 1, 2]) * x
    if independent:
        third[rng.integers(n)] += rng.choice([-2, 2, 3])
    X = ref.design_matrix(np.column_stack([x, third]))
    return np.vstack([X, X[rng.integers(n)]]) if n < 5 and rng.random() < 0.4 else X


def draw_conditions(rng: np.random.Generator) -> dict[str, Any]:
    matrices = [_draw_matrix(rng, independent) for independent in draw_verdicts(rng, 4)]
    require(len({X.tobytes() for X in matrices}) == 4, "two matrices are the same")
    return {
        "k": rng.integers(3, 10),
        "facts": draw_claims(rng, CONDITIONS, 4),
        "matrices": matrices,
    }


def _dependence(X: Array) -> str:
    w = np.linalg.solve(X[:2, :2], X[:2, 2]).round(9)
    formula = combination(w, [r"\vec{c}_1", r"\vec{c}_2"])
    misses = np.flatnonzero(abs(X[:, :2] @ w - X[:, 2]) > 1e-6)
    if not len(misses):
        return fill(r"The columns are dependent: $\vec{c}_3 = <formula>$.", formula=formula)
    return fill(
        r"By the first two rows, $\vec{c}_3$ could only be $<formula>$, and that fails in row "
        "<miss>.",
        formula=formula,
        miss=misses[0] + 1,
    )


@exercise(draw=draw_conditions, topic="normal equations")
def unique_solution(k: int, facts: dict[str, bool], matrices: list[Array]) -> Problem:
    """When is there only one best fit?"""
    claims = claims_from(CONDITIONS, facts, k=k)
    general = TrueFalse(
        "uniqueness_claims",
        f"These statements are about design matrices $X$ with {k} columns, the first of them all "
        "ones, and with any number $n$ of rows. Judge each one.",
        claims,
        points=2,
    )
    concrete = SelectAll(
        "unique_designs",
        r"For which of these smaller design matrices is $\vec{w}^*$ unique?",
        [
            Claim(fill("$<X>$", X=X), ref.rank(X) == 3, COLUMNS_DECIDE, _dependence(X))
            for X in matrices
        ],
        why=r"It is unique when the columns $\vec{c}_1, \vec{c}_2, \vec{c}_3$ are linearly "
        "independent. The first two always are here, so the question is whether the third is a "
        "combination of them.",
        verdict_words=("Unique", "Not unique"),
        points=2,
    )
    text = (
        "A parameter vector is a best one, with the least mean squared error, exactly when it "
        r"solves the normal equations $X^T X \vec{w}^* = X^T \vec{y}$."
    )
    return Problem(text, [general, concrete])


def draw_equal_inputs(rng: np.random.Generator) -> dict[str, Any]:
    spread = nonzero(rng, 6, 4)
    return {
        "c": rng.integers(2, 10),
        "y": rng.integers(12, 40) + rng.permutation(np.append(spread, -spread.sum())),
        "slope": rng.integers(2, 6) * rng.choice([-1, 1]),
        "facts": draw_claims(rng, VERTICAL, 4),
    }


@exercise(draw=draw_equal_inputs, topic="normal equations")
def equal_inputs(c: int, y: Array, slope: int, facts: dict[str, bool]) -> Problem:
    """When every x is the same"""
    n, mean = len(y), ref.optimal_constant(y)
    w = [mean - slope * c, slope]
    least = ref.mean_squared_error(ref.design_matrix([c] * n), y, w)
    claims = claims_from(VERTICAL, facts, c=c, other=c + abs(slope))
    intercept = Numeric(
        "equal_inputs_intercept",
        fill(
            "With the slope held at $w_1 = <slope>$, which $w_0$ gives the least mean squared "
            "error?",
            slope=slope,
        ),
        w[0],
        mistakes={MEAN_AS_INTERCEPT: mean, SLOPE_TERM_ADDED: mean + slope * c},
        sketch=Sketch([c] * n, y, lambda t, w0: w0 + slope * t),
        why=fill(
            "Every observation gets the same prediction, $w_0 + <c> w_1$, and the best constant "
            r"prediction is the mean, $\bar{y} = <mean>$. So $w_0 = <mean> - <c> \cdot <slope> = "
            "<w0>$.",
            c=c,
            mean=mean,
            slope=factor(slope),
            w0=w[0],
        ),
    )
    mse = Numeric(
        "equal_inputs_mse",
        "What is the least mean squared error that any line of the model can have?",
        least,
        mistakes={
            common.SUM_NOT_MEAN: n * least,
            common.ROOT_TAKEN: least**0.5,
            common.N_MINUS_ONE: n * least / (n - 1),
        },
        why=fill(
            "A best line predicts $<mean>$ for every observation, so its mean squared error is the "
            r"variance of $y$: $\frac{1}{<n>} (<squares>) = <least>$.",
            mean=mean,
            n=n,
            squares=squares(y - mean),
            least=least,
        ),
    )
    verdicts = TrueFalse("equal_inputs_claims", "Judge each statement.", claims, points=2)
    text = fill(
        "An experiment is run <n> times, always at $x = <c>$, and the results are "
        r"$\vec{y} = <y>$. The model is $h(x) = w_0 + w_1 x$, and $X$ is its design matrix.",
        n=n,
        c=c,
        y=row(y),
    )
    return Problem(text, [intercept, mse, verdicts])
