"""The observation, parameter, prediction and error vectors, and the mean squared error."""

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
    claims_from,
    distinct,
    draw_claims,
    exercise,
    fill,
)
from gramian_exercises import mistakes as common
from gramian_exercises.mistakes import (
    LENGTH_SQUARED,
    NO_LEADING_ONE,
    SIGN_FLIPPED,
    SIZES_ADDED,
    UNSIGNED,
    WEIGHTS_SWAPPED,
)
from gramian_exercises.typesetting import combination, row, squares, table
from gramian_reference import Array

OBSERVED_FOR_ERROR = Mistake(
    "length of the observations",
    r"This is $\| \vec{y} \|$, the size of the observations. The errors are what is left of them "
    "after the predictions are subtracted.",
)

PIECES = {
    "y": (r"The observation vector $\vec{y}$", "holds the $y_i$, and depends on nothing else"),
    "w": (
        r"The parameter vector $\vec{w}$",
        "holds the weights, which here are chosen and not fitted",
    ),
    "X": ("The design matrix $X$", "holds the ones and the $x_i$, and depends on nothing else"),
    "p": (r"The prediction vector $\vec{p}$", r"is $X \vec{w}$, which does not involve $\vec{y}$"),
    "e": (
        r"The error vector $\vec{e}$",
        r"is $\vec{y} - X \vec{w}$, so it changes with any of the three",
    ),
}
# What is altered, and the pieces that change with it.
ALTERATIONS = {
    "y": ("One value of $y$ is corrected, and the line is kept.", "ye"),
    "x": ("One value of $x$ is corrected, and the line is kept.", "Xpe"),
    "w": ("A different intercept is tried on the same data.", "wpe"),
}

FORMULAS = {
    "which vector is squared": ClaimPair(
        r"$\frac{1}{<n>} \| X \vec{w} - \vec{y} \|^2$",
        r"$\frac{1}{<n>} \| X \vec{w} \|^2$",
        r"What gets squared is the difference between $\vec{y}$ and $X \vec{w}$, taken in either "
        "order. The predictions alone say nothing about the fit.",
    ),
    "the square on the length": ClaimPair(
        r"$\frac{1}{<n>} \| \vec{e} \|^2$",
        r"$\frac{1}{<n>} \| \vec{e} \|$",
        r"The sum of the squared errors is $\| \vec{e} \|^2$. Without the square, "
        r"$\| \vec{e} \| / n$ is neither the mean squared error nor the mean absolute error.",
    ),
    "the division by n": ClaimPair(
        r"$\frac{1}{<n>} (\vec{y} - \vec{p}) \cdot (\vec{y} - \vec{p})$",
        r"$(\vec{y} - \vec{p}) \cdot (\vec{y} - \vec{p})$",
        "The dot product of the error vector with itself is the *sum* of the squared errors. The "
        "mean is that sum divided by $n$.",
    ),
    "inner and outer products": ClaimPair(
        r"$\frac{1}{<n>} \vec{e}^T \vec{e}$",
        r"$\frac{1}{<n>} \vec{e} \vec{e}^T$",
        r"$\vec{e}^T \vec{e}$ is a number, the sum of the squared errors. $\vec{e} \vec{e}^T$ is "
        r"an $n \times n$ matrix.",
    ),
    "where the square goes": ClaimPair(
        r"$\frac{1}{<n>} \sum_{i=1}^{<n>} (y_i - p_i)^2$",
        r"$\frac{1}{<n>} \left( \sum_{i=1}^{<n>} (y_i - p_i) \right)^2$",
        "Each error is squared before they are added. Added first, errors of $1$ and $-1$ would "
        "cancel.",
    ),
    "the cross term": ClaimPair(
        r"$\frac{1}{<n>} (\| \vec{y} \|^2 - 2 \vec{y} \cdot \vec{p} + \| \vec{p} \|^2)$",
        r"$\frac{1}{<n>} (\| \vec{y} \|^2 - \vec{y} \cdot \vec{p} + \| \vec{p} \|^2)$",
        r"Multiplying out $(\vec{y} - \vec{p}) \cdot (\vec{y} - \vec{p})$ gives the cross term "
        r"$\vec{y} \cdot \vec{p}$ twice.",
    ),
    "a divisor inside the norm": ClaimPair(
        r"$\| \frac{1}{\sqrt{<n>}} \vec{e} \|^2$",
        r"$\| \frac{1}{<n>} \vec{e} \|^2$",
        r"A factor inside the norm gets squared with it: $\| c \vec{e} \|^2 = c^2 \| \vec{e} "
        r"\|^2$. To divide by $n$, it takes $c = 1 / \sqrt{n}$.",
    ),
}


def draw_guess(rng: np.random.Generator) -> dict[str, Any]:
    x, w = np.sort(rng.choice(np.arange(-2, 8), 4, replace=False)), distinct(rng, 5, 2)
    e = rng.permutation(rng.integers(1, 7, 4) * [1, -1, *rng.choice([-1, 1], 2)])
    question = {"altered": rng.choice(list(ALTERATIONS)), "ask_changed": rng.random() < 0.5}
    return {"x": x, "y": w[0] + w[1] * x + e, "w": w} | question


@exercise(draw=draw_guess, topic="design matrix")
def four_vectors(x: Array, y: Array, w: Array, altered: str, ask_changed: bool) -> Problem:
    """Predictions and errors as vectors"""
    X, n = ref.design_matrix(x), len(x)
    p, e = ref.prediction_vector(X, w), ref.error_vector(X, y, w)
    event, changing = ALTERATIONS[altered]
    changes, stays = "It changes", "It stays the same"
    dependence = SelectAll(
        "line_dependence",
        f"{event} Which of these {'change' if ask_changed else 'stay the same'}?",
        [
            Claim(
                name,
                (k in changing) == ask_changed,
                Mistake(f"misjudged the role of {k}", f"{name} {role}."),
                f"It {role}.",
            )
            for k, (name, role) in PIECES.items()
        ],
        verdict_words=(changes, stays) if ask_changed else (stays, changes),
    )
    predictions = Numeric(
        "line_predictions",
        r"Find the prediction vector $\vec{p}$, also called the hypothesis vector $\vec{h}$.",
        p,
        mistakes={NO_LEADING_ONE: w[1] * x, WEIGHTS_SWAPPED: X @ w[::-1]},
        why=fill(r"$$\vec{p} = X \vec{w} = <X> <w> = <p>$$", X=X, w=w, p=p),
    )
    errors = Numeric(
        "line_errors",
        r"Find the error vector $\vec{e}$: observed minus predicted.",
        lambda line_predictions: y - line_predictions,
        mistakes={SIGN_FLIPPED: -e, UNSIGNED: abs(e)},
        why=fill(
            r"Observed minus predicted: $\vec{e} = <y> - <p> = <e>$.", y=row(y), p=row(p), e=row(e)
        ),
    )
    length = Numeric(
        "line_error_length",
        r"Find $\| \vec{e} \|$.",
        lambda line_errors: ref.norm(line_errors),
        mistakes={
            OBSERVED_FOR_ERROR: ref.norm(y),
            LENGTH_SQUARED: e @ e,
            SIZES_ADDED: abs(e).sum(),
        },
        why=fill(
            r"$\| \vec{e} \| = \sqrt{<squares>} = \sqrt{<total>}$.", squares=squares(e), total=e @ e
        ),
    )
    mse = Numeric(
        "line_mse",
        r"Find the mean squared error $R_\text{sq}(\vec{w})$.",
        lambda line_errors: ref.norm(line_errors) ** 2 / n,
        mistakes={
            common.SUM_NOT_MEAN: e @ e,
            common.NORM_NOT_SQUARED: ref.norm(e) / n,
            common.N_MINUS_ONE: e @ e / (n - 1),
            common.ABSOLUTE_ERROR: abs(e).mean(),
        },
        why=fill(
            r"$R_\text{sq}(\vec{w}) = \frac{1}{n} \| \vec{e} \|^2 = \frac{<total>}{<n>} = <mse>$.",
            total=e @ e,
            n=n,
            mse=e @ e / n,
        ),
    )
    text = fill(
        "<table>\n\nFor the model $h(x) = w_0 + w_1 x$, somebody proposes the line "
        "$h(x) = <line>$. It need not be the best one.",
        table=table({"$x$": x, "$y$": y}),
        line=combination(w, ["", "x"]),
    )
    return Problem(
        text, [predictions, errors, length, mse, dependence], family=f"{altered} altered"
    )


def draw_formulas(rng: np.random.Generator) -> dict[str, Any]:
    return {"n": rng.integers(12, 100), "facts": draw_claims(rng, FORMULAS, 5)}


@exercise(draw=draw_formulas, topic="design matrix")
def mse_formulas(n: int, facts: dict[str, bool]) -> Problem:
    """Ways to write the mean squared error"""
    claims = claims_from(FORMULAS, facts, n=n)
    prompt = r"Which of these equal the mean squared error, whatever the data and $\vec{w}$ are?"
    text = fill(
        r"A linear model is used on $n = <n>$ observations $\vec{y}$. With any parameter vector "
        r"$\vec{w}$, its predictions are $\vec{p} = X \vec{w}$ and its errors are "
        r"$\vec{e} = \vec{y} - \vec{p}$. All of these are column vectors.",
        n=n,
    )
    words = "Equal", "Not equal"
    equal = SelectAll("mse_expressions", prompt, claims, verdict_words=words, points=2)
    return Problem(text, [equal])
