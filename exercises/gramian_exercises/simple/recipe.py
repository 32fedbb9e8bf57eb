"""The constant model, and the three steps that lead to any model's parameters."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Choice, Mistake, Numeric, Problem, exercise, fill, nonzero, require
from gramian_exercises import mistakes as common
from gramian_exercises.simple.points import observations
from gramian_exercises.stories import fake
from gramian_exercises.typesetting import added, combination, exact, row
from gramian_reference import Array

MEDIAN_FOR_MEAN = Mistake(
    "median for mean", "The median is best for *absolute* loss. For squared loss it is the mean."
)
MEAN_FOR_MEDIAN = Mistake(
    "mean for median", "The mean is best for *squared* loss. For absolute loss it is the median."
)
NOT_SORTED = Mistake(
    "median without sorting", "This is the middle of the list as given. Sort the values first."
)
TOTAL_LOSS = Mistake(
    "sum, not mean", "This is the total loss. Divide it by the number of observations.", credit=0.5
)
OTHER_LOSS = Mistake(
    "the other loss",
    "Squared loss is $(y_i - h(x_i))^2$ and absolute loss is $|y_i - h(x_i)|$. This uses the one "
    "that was not chosen.",
)
OTHER_MODEL = Mistake(
    "another model", "The loss is right, but $h(x_i)$ has been replaced by a different model."
)


def draw_waits(rng: np.random.Generator) -> dict[str, Any]:
    y = np.append(rng.choice(np.arange(1, 12), 4, replace=False), rng.integers(13, 20))
    y[-1] += -y.sum() % 5
    y = rng.permutation(y) + rng.integers(1, 20)
    require(y.mean() != np.median(y), "the mean is the median")
    return {"person": fake(rng).first_name(), "y": y}


@exercise(draw=draw_waits, topic="simple regression")
def constant_model(person: str, y: Array) -> Problem:
    """The constant model"""
    mean, median, ones = ref.optimal_constant(y), np.median(y), np.ones((len(y), 1))
    best = Numeric(
        "best_constant",
        "Find the $w$ with the least mean squared error.",
        mean,
        mistakes={MEDIAN_FOR_MEAN: median},
        why=fill(
            r"The derivative of $\frac{1}{n} \sum_i (y_i - w)^2$ is $-2 (\bar{y} - w)$, which is 0 "
            "at the mean: $w^* = (<values>) / 5 = <mean>$.",
            values=added(y),
            mean=exact(mean),
        ),
    )
    risk = Numeric(
        "constant_mse",
        "Find the mean squared error of that prediction.",
        lambda best_constant: ref.mean_squared_error(ones, y, [best_constant]),
        mistakes={
            TOTAL_LOSS: lambda best_constant: np.sum((y - best_constant) ** 2),
            common.N_MINUS_ONE: lambda best_constant: np.sum((y - best_constant) ** 2) / 4,
            common.ROOT_TAKEN: lambda best_constant: np.mean((y - best_constant) ** 2) ** 0.5,
        },
        why=fill(
            "The errors are $<errors>$, so it is $(<squares>) / 5 = <variance>$. That is the "
            "variance of the data.",
            errors=row(y - mean),
            squares=added((y - mean) ** 2),
            variance=exact(y.var()),
        ),
    )
    robust = Numeric(
        "absolute_constant",
        r"Find the $w$ with the least mean *absolute* error, $\frac{1}{n} \sum_i |y_i - w|$.",
        median,
        mistakes={MEAN_FOR_MEDIAN: mean} | ({} if y[2] in (mean, median) else {NOT_SORTED: y[2]}),
        why=fill(
            "Moving $w$ helps as long as more values lie ahead of it than behind, so the best $w$ "
            "is the median. The sorted values are $<ordered>$, with <median> in the middle.",
            ordered=row(np.sort(y)),
            median=exact(median),
        ),
    )
    story = (
        f"{person} timed the wait for a bus on five days, in minutes.\n\n{observations(y=y)}\n\n"
        "The constant model $h(x) = w$ predicts the same wait every day."
    )
    return Problem(story, [best, risk, robust])


# Each model's name, its formula at x_i, and which of the intercept and the slope it has.
MODELS = {
    "constant": ("the constant model", "w", (1, 0)),
    "origin": ("a line through the origin", "w x_i", (0, 1)),
    "line": ("the simple linear regression model", "(w_0 + w_1 x_i)", (1, 1)),
}
LOSSES = {"squared": (r"\left( <error> \right)^2", 2), "absolute": (r"\left| <error> \right|", 1)}
STEPS = {
    "model": (
        "Step 1, the model.",
        "It changes which functions $h$ can make the predictions.",
        (
            "adds a term in $x^2$ to the prediction",
            "lets the prediction depend on the logarithm of $x$",
            "lets the prediction depend on a newly measured feature",
        ),
    ),
    "loss": (
        "Step 2, the loss function.",
        "It changes what a single wrong prediction costs.",
        (
            "makes predicting too low cost twice as much as predicting too high",
            "stops charging for errors smaller than 1",
            "charges the fourth power of each error",
        ),
    ),
    "search": (
        "Step 3, the minimisation.",
        "The same average loss is minimised over the same functions, only by another method.",
        (
            "finds the best parameters by a computer search instead of on paper",
            "reads the best parameters off a graph of the average loss",
            "switches to a faster algorithm for finding the best parameters",
        ),
    ),
}


def draw_recipe(rng: np.random.Generator) -> dict[str, Any]:
    model, rival = rng.choice(list(MODELS), 2, replace=False)
    w, x = rng.integers([13, 2], [20, 7]) * MODELS[model][2], np.sort(rng.choice(7, 4, False)) + 3
    errors = nonzero(rng, 12, 4)
    errors[:2] = abs(errors[:2]) * [1, -1]
    return {
        "person": fake(rng).first_name(),
        "model": model,
        "rival": rival,
        "loss": rng.choice(list(LOSSES)),
        "w": w,
        "x": x,
        "y": w[0] + w[1] * x + rng.permutation(errors),
        "step": rng.choice(list(STEPS)),
        "change": rng.integers(3),
    }


@exercise(draw=draw_recipe, topic="simple regression")
def modelling_recipe(
    person: str,
    model: str,
    rival: str,
    loss: str,
    w: Array,
    x: Array,
    y: Array,
    step: str,
    change: int,
) -> Problem:
    """The three steps of modelling"""
    other = next(name for name in LOSSES if name != loss)

    def risk(model: str, loss: str) -> str:
        term = fill(LOSSES[loss][0], error="y_i - " + MODELS[model][1])
        return fill(r"$\frac{1}{n} \sum_{i=1}^{n} <term>$", term=term)

    objective = Choice(
        "recipe_objective",
        "Which function of the parameters is minimised in step 3?",
        risk(model, loss),
        mistakes={
            OTHER_LOSS: risk(model, other),
            OTHER_MODEL: risk(rival, loss),
        },
        others=[risk(rival, other)],
        why=fill(
            "The model predicts $<prediction>$ for observation $i$. Take the <loss> loss of each "
            "prediction, and then average: <risk>.",
            prediction=MODELS[model][1].strip("()"),
            loss=loss,
            risk=risk(model, loss),
        ),
    )
    e = ref.error_vector(ref.design_matrix(x), y, w)
    losses = abs(e) ** LOSSES[loss][1]
    average = Numeric(
        "recipe_risk",
        fill(
            "Find the average loss on this data of $h(x) = <line>$, which need not be the best "
            "choice.",
            line=combination([w[0], w[1]], ["", "x"]),
        ),
        losses.mean(),
        mistakes={TOTAL_LOSS: losses.sum(), OTHER_LOSS: np.mean(abs(e) ** LOSSES[other][1])},
        why=fill(
            "The predictions are $<p>$ and the errors are $<e>$. The average <loss> loss is "
            "$(<losses>) / 4 = <average>$.",
            p=row(y - e),
            e=row(e),
            loss=loss,
            losses=added(losses),
            average=exact(losses.mean()),
        ),
    )
    label, reason, changes = STEPS[step]
    changed = Choice(
        "recipe_step",
        f"Later, {person} {changes[change]}. What is the earliest step that this changes?",
        label,
        others=[text for text, _, _ in STEPS.values() if text != label],
        why=reason,
    )
    story = (
        "The modelling recipe has three steps: (1) choose a model, (2) choose a loss function, and "
        f"(3) minimise the average loss to find the parameters. {person} chooses "
        f"{MODELS[model][0]} and {loss} loss for this data.\n\n{observations(x=x, y=y)}"
    )
    return Problem(story, [objective, average, changed])
