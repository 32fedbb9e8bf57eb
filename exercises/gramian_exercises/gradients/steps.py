"""Steps of gradient descent by hand, forwards and backwards."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, distinct, exercise, fill, nonzero, pick, require
from gramian_exercises.typesetting import combination, factor, row
from gramian_reference import Array

UPHILL = Mistake(
    "stepped uphill", "The gradient points uphill, so a step of descent *subtracts* it."
)
NO_STEP_SIZE = Mistake(
    "step size left out", r"Multiply the gradient by the step size $\alpha$ before subtracting it."
)
STALE_GRADIENT = Mistake(
    "gradient not recomputed",
    "This uses the first gradient again. Each step uses the gradient at the point where it starts.",
)
GRADIENT_AT_THE_END = Mistake(
    "gradient taken at the end",
    "This undoes the step with the gradient at the point where it *ended*. The step used the "
    "gradient at its start, which is the unknown, so there is an equation to solve.",
)
STEP_SIZE_INVERTED = Mistake(
    "step size inverted", "The step size is the distance moved divided by the gradient."
)

UPDATE = r"$\vec{w}^{(t + 1)} = \vec{w}^{(t)} - \alpha \nabla f(\vec{w}^{(t)})$"


def draw_bowl(rng: np.random.Generator) -> dict[str, Any]:
    (a, b), c = rng.integers(1, 4, 2), nonzero(rng, 2)
    require(4 * a * b > c * c, "the function has no single minimum")
    return {
        "a": a,
        "b": b,
        "c": c,
        "start": distinct(rng, 5, 2),
        "alpha": pick(rng, [0.1, 0.2, 0.05]),
    }


@exercise(draw=draw_bowl, topic="gradients")
def descent_by_hand(a: int, b: int, c: int, start: Array, alpha: float) -> Problem:
    """Two steps of gradient descent"""
    H = np.array([[2 * a, c], [c, 2 * b]])
    after = ref.descent_step(start, H @ start, alpha)
    partials = ", ".join(combination(line, ["w_1", "w_2"]) for line in H)

    def worked(w: Array) -> str:
        return fill(
            "At $<w>$ the gradient is $<gradient>$, so the step leads to $<w> - <alpha> <gradient> "
            "= <step>$.",
            w=row(w),
            gradient=row(H @ w),
            alpha=alpha,
            step=row(ref.descent_step(w, H @ w, alpha)),
        )

    first = Numeric(
        "first_step",
        r"Find $\vec{w}^{(1)}$.",
        after,
        mistakes={UPHILL: start + alpha * H @ start, NO_STEP_SIZE: start - H @ start},
        why=fill(
            r"The partial derivatives give $\nabla f(\vec{w}) = (<partials>)$. <working>",
            partials=partials,
            working=worked(start),
        ),
    )
    second = Numeric(
        "second_step",
        r"Find $\vec{w}^{(2)}$.",
        lambda first_step: ref.descent_step(first_step, H @ first_step, alpha),
        mistakes={
            STALE_GRADIENT: lambda first_step: first_step - alpha * H @ start,
            UPHILL: lambda first_step: first_step + alpha * H @ first_step,
            NO_STEP_SIZE: lambda first_step: first_step - H @ first_step,
        },
        why=worked(after),
    )
    story = fill(
        "Gradient descent, <update>, is run on\n\n"
        r"$$f(\vec{w}) = <quadratic>$$"
        "\n\nfrom "
        r"$\vec{w}^{(0)} = <start>$, with step size $\alpha = <alpha>$.",
        update=UPDATE,
        quadratic=combination([a, c, b], ["w_1^2", "w_1 w_2", "w_2^2"]),
        start=row(start),
        alpha=alpha,
    )
    return Problem(story, [first, second])


def draw_runs(rng: np.random.Generator) -> dict[str, Any]:
    centre = distinct(rng, 6, 2)
    return {
        "widths": rng.choice([1, 2, 3, 4], 2, replace=False),
        "centre": centre,
        "starts": centre + nonzero(rng, 5, (2, 2)),
        "unknown": int(rng.integers(1, 21)) / 100,
        "alpha": pick(rng, [0.05, 0.1]),
    }


@exercise(draw=draw_runs, topic="gradients")
def descent_backwards(
    widths: Array, centre: Array, starts: Array, unknown: float, alpha: float
) -> Problem:
    """Reconstructing a step"""

    def gradient(w: Array) -> Array:
        return 2 * widths * (w - centre)

    known, lost = starts
    reached, slope = ref.descent_step(known, gradient(known), unknown), gradient(known)
    size = Numeric(
        "recovered_step_size",
        fill(
            r"One run steps from $<known>$ to $<reached>$. Find its step size $\alpha$.",
            known=row(known),
            reached=row(reached),
        ),
        unknown,
        mistakes={UPHILL: -unknown, STEP_SIZE_INVERTED: 1 / unknown},
        why=fill(
            "The gradient at the start is $<slope>$. The first entry of the update reads "
            r"$<reached> = <known> - \alpha \cdot <first_slope>$, so $\alpha = <unknown>$. The "
            "second entry agrees.",
            slope=row(slope),
            reached=reached[0],
            known=known[0],
            first_slope=factor(slope[0]),
            unknown=unknown,
        ),
    )
    end, shrink = ref.descent_step(lost, gradient(lost), alpha), 1 - 2 * alpha * widths
    gaps = [combination([1, -centre[i]], [fill("w_<j>", j=i + 1), ""]) for i in range(2)]
    equations = [
        fill(
            "$<end> = w_<number> - <shrink> (<gap>)$",
            end=end[i],
            number=i + 1,
            shrink=2 * alpha * widths[i],
            gap=gaps[i],
        )
        for i in range(2)
    ]
    start = Numeric(
        "recovered_start",
        fill(
            r"Another run, with $\alpha = <alpha>$, is at $<end>$ after one step. Where did it "
            "start?",
            alpha=alpha,
            end=row(end),
        ),
        lost,
        mistakes={
            GRADIENT_AT_THE_END: end + alpha * gradient(end),
            UPHILL: centre + (end - centre) / (2 - shrink),
        },
        why=fill(
            "Call the start $(w_1, w_2)$. The update gives <first> and <second>. Solving each "
            "gives $<lost>$.",
            first=equations[0],
            second=equations[1],
            lost=row(lost),
        ),
    )
    function = combination(widths, [fill("(<gap>)^2", gap=gap) for gap in gaps])
    story = fill(
        "Gradient descent, <update>, is run on\n\n"
        r"$$f(\vec{w}) = <function>$$",
        update=UPDATE,
        function=function,
    )
    return Problem(story, [size, start])
