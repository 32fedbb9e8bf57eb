"""Gradients of the squared error, and of other functions of a vector."""

from typing import Any, NamedTuple

import numpy as np

import gramian_reference as ref
from gramian import (
    Choice,
    Expression,
    Mistake,
    Numeric,
    Problem,
    distinct,
    exercise,
    fill,
    nonzero,
    pick,
)
from gramian_exercises.typesetting import ratio, row
from gramian_reference import Array

SIGN_LOST = Mistake(
    "sign of the gradient",
    r"This points downhill. The error $\vec{y} - X \vec{w}$ *falls* as $X \vec{w}$ rises, so the "
    "chain rule brings a minus sign.",
    credit=0.5,
)
TARGET_LOST = Mistake(
    "cross term lost",
    r"There is no $\vec{y}$ in this. Expanding the square also gives the term "
    r"$-2 \vec{w}^T X^T \vec{y}$, which has a gradient too.",
)
INNER_FACTOR_LOST = Mistake(
    "transpose of X left out",
    "This has an entry for each observation, but a gradient has one for each weight. The chain "
    "rule puts $X^T$ in front.",
)
TWO_LOST = Mistake(
    "factor of 2 lost", "Differentiating a square brings down a factor of 2.", credit=0.5
)
MEAN_LOST = Mistake(
    "gradient of the sum",
    "This is the gradient of the *sum* of squared errors. The mean keeps its factor of $1/n$.",
    credit=0.5,
)
ASSUMED_SYMMETRIC = Mistake(
    "matrix taken for symmetric",
    r"The gradient of $\vec{x}^T M \vec{x}$ is $(M + M^T) \vec{x}$. That is $2 M \vec{x}$ only for "
    "a symmetric $M$.",
)
CHAIN_FACTOR_LOST = Mistake(
    "chain rule incomplete",
    "This is only the gradient of the inner function. Multiply it by the derivative of the outer.",
)
TRANSPOSE_LOST = Mistake(
    "transpose lost",
    r"The gradient of $\vec{v}^T A \vec{x}$ is $A^T \vec{v}$: entry $j$ is *column* $j$ of $A$ "
    r"dotted with $\vec{v}$.",
)


def draw_risk(rng: np.random.Generator) -> dict[str, Any]:
    x = np.sort(rng.choice(np.arange(-2, 6), 4, replace=False))
    X, w = ref.design_matrix(x), distinct(rng, 4, 2)
    return {
        "n": int(rng.integers(5, 60)),
        "form": int(rng.integers(3)),
        "X": X,
        "y": X @ w + nonzero(rng, 4, 4),
        "w": w,
    }


@exercise(draw=draw_risk, topic="gradients")
def squared_error_gradient(n: int, form: int, X: Array, y: Array, w: Array) -> Problem:
    """The gradient of the mean squared error"""
    sign, body, without_target, without_transpose = [
        (-1, r"X^T (\vec{y} - X \vec{w})", r"X^T X \vec{w}", r"(\vec{y} - X \vec{w})"),
        (1, r"X^T (X \vec{w} - \vec{y})", r"X^T X \vec{w}", r"(X \vec{w} - \vec{y})"),
        (1, r"(X^T X \vec{w} - X^T \vec{y})", r"X^T X \vec{w}", r"(X \vec{w} - \vec{y})"),
    ][form]
    formula = Choice(
        "risk_gradient_formula",
        fill(r"Which is $\nabla R(\vec{w})$ for a data set with $n = <n>$?", n=n),
        fill("$<factor> <body>$", factor=ratio(2 * sign, n), body=body),
        mistakes={
            SIGN_LOST: fill("$<factor> <body>$", factor=ratio(-2 * sign, n), body=body),
            TWO_LOST: fill("$<factor> <body>$", factor=ratio(sign, n), body=body),
            MEAN_LOST: fill("$<two> <body>$", two=2 * sign, body=body),
            TARGET_LOST: fill(
                "$<factor> <without_target>$",
                factor=ratio(-2 * sign, n),
                without_target=without_target,
            ),
            INNER_FACTOR_LOST: fill(
                "$<factor> <without_transpose>$",
                factor=ratio(2 * sign, n),
                without_transpose=without_transpose,
            ),
        },
        others=[
            fill("$<factor> <body>$", factor=ratio(-sign, n), body=body),
            fill("$<two> <body>$", two=-2 * sign, body=body),
        ],
        why=fill(
            r"Expanded, $n R = \vec{y}^T \vec{y} - 2 \vec{w}^T X^T \vec{y} + \vec{w}^T X^T X "
            r"\vec{w}$, whose gradient is $-2 X^T \vec{y} + 2 X^T X \vec{w}$. Dividing by <n> "
            "gives $<factor> <body>$. Setting it to zero gives the normal equations.",
            n=n,
            factor=ratio(2 * sign, n),
            body=body,
        ),
    )
    gradient, e = ref.mse_gradient(X, y, w), ref.error_vector(X, y, w)
    value = Numeric(
        "risk_gradient",
        fill(
            r"Another data set has $X = <X>$ and $\vec{y} = <y>$. Find $\nabla R(\vec{w})$ at "
            r"$\vec{w} = <w>$.",
            X=X,
            y=y,
            w=row(w),
        ),
        gradient,
        mistakes={
            SIGN_LOST: -gradient,
            TWO_LOST: gradient / 2,
            MEAN_LOST: gradient * 4,
            INNER_FACTOR_LOST: -e / 2,
        },
        why=fill(
            r"The errors are $\vec{e} = \vec{y} - X \vec{w} = <e>$, so $X^T \vec{e} = <moment>$. "
            r"Multiplying by $-\frac{2}{4}$ gives $<gradient>$.",
            e=row(e),
            moment=row(X.T @ e),
            gradient=row(gradient),
        ),
    )
    story = (
        r"The mean squared error on $n$ observations is $R(\vec{w}) = \frac{1}{n} \|\vec{y} - X "
        r"\vec{w}\|^2$."
    )
    return Problem(story, [formula, value])


class Rule(NamedTuple):
    """A function in LaTeX, its gradient and a slip as formulas, and the derivation."""

    function: str
    gradient: str
    mistake: Mistake
    slip: str
    reason: str


RULES = {
    "quadratic": Rule(
        r"\vec{x}^T A \vec{x} + \vec{b}^T \vec{x}",
        "(A + A.T) @ x + b",
        *(ASSUMED_SYMMETRIC, "2 * A @ x + b"),
        r"$\vec{x}$ appears on both sides of $A$, which gives $A \vec{x} + A^T \vec{x}$. The "
        r"linear term gives $\vec{b}$.",
    ),
    "two-matrices": Rule(
        r"(A \vec{x}) \cdot (B \vec{x})",
        "(A.T @ B + B.T @ A) @ x",
        *(ASSUMED_SYMMETRIC, "2 * A.T @ B @ x"),
        r"This is $\vec{x}^T M \vec{x}$ with $M = A^T B$, whose gradient is $(M + M^T) \vec{x}$.",
    ),
    "bilinear": Rule(
        r"\vec{b}^T A \vec{x} + \|\vec{x}\|^2",
        "A.T @ b + 2 * x",
        *(TRANSPOSE_LOST, "A @ b + 2 * x"),
        r"The first term is $(A^T \vec{b}) \cdot \vec{x}$, with gradient $A^T \vec{b}$. The second "
        r"is a sum of squares, with gradient $2 \vec{x}$.",
    ),
    "residual": Rule(
        r"\|A \vec{x} + \vec{b}\|^2",
        "2 * A.T @ (A @ x + b)",
        *(TRANSPOSE_LOST, "2 * A @ (A @ x + b)"),
        r"Expanded, this is $\vec{x}^T A^T A \vec{x} + 2 \vec{b}^T A \vec{x} + \vec{b}^T \vec{b}$, "
        "and $A^T A$ is symmetric.",
    ),
    "squared-dot": Rule(
        r"(\vec{b} \cdot \vec{x})^2",
        "2 * (b @ x) * b",
        *(CHAIN_FACTOR_LOST, "b"),
        r"The outer function is $u^2$, with derivative $2u$, and $u = \vec{b} \cdot \vec{x}$ has "
        r"gradient $\vec{b}$.",
    ),
    "distance": Rule(
        r"\|\vec{x} - \vec{b}\|",
        "(x - b) / norm(x - b)",
        *(CHAIN_FACTOR_LOST, "2 * (x - b)"),
        r"The outer function is $\sqrt{u}$, with derivative $1 / (2 \sqrt{u})$, and "
        r"$u = \|\vec{x} - \vec{b}\|^2$ has gradient $2 (\vec{x} - \vec{b})$.",
    ),
    "fourth": Rule(
        r"\|\vec{x}\|^4",
        "4 * (x @ x) * x",
        *(CHAIN_FACTOR_LOST, "2 * x"),
        r"The outer function is $u^2$, with derivative $2u$, and $u = \vec{x} \cdot \vec{x}$ has "
        r"gradient $2 \vec{x}$.",
    ),
    "logarithm": Rule(
        r"\ln(\|A \vec{x}\|^2)",
        "2 * A.T @ A @ x / norm(A @ x) ** 2",
        *(CHAIN_FACTOR_LOST, "2 * A.T @ A @ x"),
        r"The outer function is $\ln u$, with derivative $1/u$, and $u = \vec{x}^T A^T A \vec{x}$ "
        r"has gradient $2 A^T A \vec{x}$.",
    ),
}


def draw_functions(rng: np.random.Generator) -> dict[str, Any]:
    def trial(n: int) -> dict[str, Array]:
        shapes = {"A": (n, n), "B": (n, n), "b": (n,), "x": (n,)}
        return {name: rng.normal(size=shape).round(3) for name, shape in shapes.items()}

    names = list(RULES)
    return {
        "rules": [pick(rng, names[:4]), pick(rng, names[4:])],
        "multiples": rng.choice(np.arange(2, 10), 2, replace=False),
        "trials": [trial(3), trial(4)],
    }


@exercise(draw=draw_functions, topic="gradients")
def gradient_rules(rules: list[str], multiples: Any, trials: list[dict[str, Array]]) -> Problem:
    """Gradients of functions of a vector"""
    parts = []
    for name, key, c in zip(["form_gradient", "chain_gradient"], rules, multiples, strict=True):
        rule = RULES[key]
        parts.append(
            Expression(
                name,
                fill(
                    r"Find $\nabla f(\vec{x})$ for $f(\vec{x}) = <c> \left[ <function> \right]$.",
                    c=c,
                    function=rule.function,
                ),
                f"{c} * ({rule.gradient})",
                trials,
                mistakes={rule.mistake: f"{c} * ({rule.slip})"},
                why=f"{rule.reason} In all, the gradient is `{c} * ({rule.gradient})`.",
            )
        )
    story = (
        r"$A$ and $B$ are $n \times n$ matrices, not necessarily symmetric, and $\vec{b}$ and "
        r"$\vec{x}$ are in $\mathbb{R}^n$. Only $\vec{x}$ varies, and $f$ is differentiable there."
    )
    return Problem(story, parts)
