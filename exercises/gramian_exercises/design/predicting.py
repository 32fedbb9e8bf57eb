"""Using a fitted model on new observations."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import (
    ClaimPair,
    Function,
    Mistake,
    Numeric,
    Problem,
    TrueFalse,
    claims_from,
    distinct,
    draw_claims,
    exercise,
    fill,
    require,
)
from gramian_exercises.design import features
from gramian_exercises.design.features import PLAIN, RAW_VARIABLE, design, written
from gramian_exercises.hidden_inputs import draw_inputs
from gramian_exercises.mistakes import NO_LEADING_ONE, ONE_FEATURE
from gramian_exercises.notation import model
from gramian_exercises.stories import STORIES, draw_table
from gramian_exercises.typesetting import combination, products, row
from gramian_reference import Array

TRANSFORMED_TWICE = Mistake(
    "transformed twice",
    "A value has been squared twice. Once the square is in the new row, all that remains is the "
    "dot product with the weights.",
)
ONE_AT_THE_END = Mistake(
    "1 at the end of the row",
    "The 1 is at the end of the row, so every weight meets the wrong entry. The intercept is the "
    "first weight, so the 1 comes first.",
)
STAR_FOR_AT = Mistake(
    "* in place of @",
    "In numpy, `*` multiplies entry by entry and adds nothing up. Matrix products and dot "
    "products are written with `@`.",
)
CLIPPED = Mistake(
    "prediction cut off at zero",
    "The real quantity cannot be negative, but the line does not know that. Its prediction is "
    "whatever $w_0^* + w_1^* x$ comes to.",
)

# For each story, inputs that could occur but for which the line predicts a negative amount.
FAR = {"commute": (21, 24), "cars": (24, 36), "heating": (30, 38), "cafe": (-15, -4)}
TRUST = {
    "whether the prediction is possible": ClaimPair(
        "The prediction at $x = <far>$ is a value that cannot really occur.",
        "The prediction at $x = <far>$ is a value that could really occur.",
        "The prediction is negative, and this quantity cannot be. A line that is not flat reaches "
        "every value sooner or later, sensible or not.",
    ),
    "what a small error guarantees": ClaimPair(
        "A small mean squared error on this data does not limit the error at $x = <far>$.",
        "A small mean squared error on this data guarantees a small error at $x = <far>$.",
        "The mean squared error measures the fit where there are observations. It says nothing of "
        "whether the trend goes on beyond them.",
    ),
    "where the data gives support": ClaimPair(
        "The data gives more support to the prediction at $x = <near>$ than at $x = <far>$.",
        "The data gives as much support to the prediction at $x = <far>$ as at $x = <near>$.",
        "One input lies among the observed ones, where the line has been checked against data. "
        "The other lies far outside them.",
    ),
    "what least squares promises": ClaimPair(
        "A correctly solved least-squares line can be far off at $x = <far>$.",
        "If the line is far off at $x = <far>$, the normal equations were solved wrongly.",
        "The normal equations find the best line for the observed points. They cannot tell "
        "whether a line is the right model anywhere else.",
    ),
    "which new data would help": ClaimPair(
        "Observations near $x = <far>$ would show whether the trend still holds there.",
        "More observations near $x = <near>$ would show whether the trend holds at $x = <far>$.",
        "More data in the same range pins down the line in that range. Only data from further out "
        "can show that the trend bends or stops there.",
    ),
}


def draw_new_point(rng: np.random.Generator) -> dict[str, Any]:
    a, b = rng.choice(np.arange(2, 8), 2, replace=False)
    terms = features.draw_terms(rng, PLAIN, ["a squared", "b squared"], ["product"])
    return {"a": a, "b": b, "terms": terms, "w": distinct(rng, 6, 4)}


@exercise(draw=draw_new_point, topic="design matrix")
def new_prediction(a: int, b: int, terms: list[str], w: Array) -> Problem:
    """A prediction for a new observation"""
    [new], [raw] = design(terms, a, b), design(features.untransformed(terms), a, b)
    twice = new ** np.array([1, *(2 if term.endswith("squared") else 1 for term in terms)])
    answer = ref.predict(w, new[1:])
    prediction = Numeric(
        "new_point_prediction",
        fill("What does it predict for an observation with $a = <a>$ and $b = <b>$?", a=a, b=b),
        answer,
        mistakes={
            NO_LEADING_ONE: w[1:] @ new[1:],
            ONE_AT_THE_END: w @ np.roll(new, -1),
            RAW_VARIABLE: w @ raw,
            TRANSFORMED_TWICE: w @ twice,
        },
        why=fill(
            "The new row of the design matrix is $(1, <terms>) = <new>$. Its dot product with "
            r"$\vec{w}^*$ is $<products> = <answer>$.",
            terms=", ".join(written(terms)),
            new=row(new),
            products=products(new, w),
            answer=answer,
        ),
    )
    text = fill(
        "The model $h(a, b) = <model>$ has been fitted. Its parameter vector, from $w_0$ to $w_3$, "
        r"is $\vec{w}^* = <w>$.",
        model=model(written(terms)),
        w=row(w),
    )
    return Problem(text, [prediction])


@exercise(draw=draw_inputs, topic="code")
def prediction_functions(cases: list[list[Array]]) -> Problem:
    """Predictions in code"""
    many = Function(
        "predict_all",
        "Write `predict_all(X, w)`, which returns the vector of predictions for a design matrix "
        "`X`. The column of ones is already in `X`.",
        ref.prediction_vector,
        example=[np.array([[1.0, 0], [1, 2], [1, 5]]), np.array([4.0, 3])],
        inputs=[[X, w] for X, _, w in cases],
        solutions=[
            lambda X, w: X @ w,
            lambda X, w: [np.dot(row, w) for row in X],
        ],
        mistakes={
            STAR_FOR_AT: lambda X, w: X * w,
            ONE_FEATURE: lambda X, w: w[0] + w[1] * X[:, 1],
        },
        why=r"Each prediction is the dot product of a row of $X$ with $\vec{w}$, and the product "
        r"$\vec{p} = X \vec{w}$ works out all of them at once.",
    )
    one = Function(
        "predict_one",
        "Write `predict_one(w, x)`, which returns the prediction for one new observation. The "
        "array `x` holds its $d$ features and nothing else.",
        ref.predict,
        example=[np.array([4.0, 3, -1]), np.array([2.0, 5])],
        inputs=[[w, X[0, 1:]] for X, _, w in cases],
        solutions=[
            lambda w, x: w @ np.concatenate([[1], x]),
            lambda w, x: w[0] + w[1:] @ x,
        ],
        mistakes={
            NO_LEADING_ONE: lambda w, x: w[1:] @ x,
            ONE_AT_THE_END: lambda w, x: w @ np.append(x, 1),
            STAR_FOR_AT: lambda w, x: w * np.concatenate([[1], x]),
        },
        why="Put a 1 in front of the features, as in every row of the design matrix, and take the "
        r"dot product with $\vec{w}$. That gives $w_0 + w_1 x_1 + \cdots + w_d x_d$.",
    )
    text = (
        "A linear model has $d$ features, where $d$ can be any number from 1 up. The "
        "one-dimensional numpy array `w` holds its $d + 1$ weights, with the intercept first."
    )
    return Problem(text, [many, one])


def draw_far_point(rng: np.random.Generator) -> dict[str, Any]:
    story = str(rng.choice(list(FAR)))
    drawn, far = draw_table(rng, story=story), rng.integers(*FAR[story])
    w = ref.solve_normal_equations(ref.design_matrix(drawn["x"]), drawn["y"]).round(2)
    require(ref.predict(w, far) < -1, "the prediction is not plainly impossible")
    span = [drawn["x"].min(), drawn["x"].max()]
    return {"story": story, "span": span, "w": w, "far": far, "facts": draw_claims(rng, TRUST, 4)}


@exercise(draw=draw_far_point, topic="design matrix")
def far_prediction(
    story: str, span: list[float], w: Array, far: int, facts: dict[str, bool]
) -> Problem:
    """One more prediction from a line"""
    told, answer = STORIES[story], ref.predict(w, far)
    claims = claims_from(TRUST, facts, far=far, near=round(sum(span) / 2))
    value = Numeric(
        "far_value",
        f"What does the line predict, in {told.y.unit}, for {told.observation(far)}?",
        answer,
        mistakes={NO_LEADING_ONE: w[1] * far, ONE_AT_THE_END: w @ [far, 1], CLIPPED: 0},
        why=fill(
            "The new row is $<new_row>$, so the prediction is $<products> = <answer>$.",
            new_row=row([1, far]),
            products=products([1, far], w),
            answer=answer,
        ),
    )
    verdicts = TrueFalse("far_claims", "Judge each statement.", claims, points=2)
    text = fill(
        "A line predicts $y$, the <target>, from $x$, the <feature>. Least squares gave\n\n"
        "$$h(x) = <line>$$\n\non data in which $x$ runs from $<low>$ to $<high>$.",
        target=told.y.label,
        feature=told.x.label,
        line=combination(w, ["", "x"]),
        low=span[0],
        high=span[1],
    )
    return Problem(text, [value, verdicts], family=story)
