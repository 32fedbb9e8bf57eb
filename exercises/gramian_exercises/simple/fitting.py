"""Fitting a few points by hand."""

from collections.abc import Callable
from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Choice, Mistake, Numeric, Problem, exercise, fill, nonzero, require
from gramian_exercises import mistakes as common
from gramian_exercises.mistakes import INTERCEPT_SIGN, RATIO_INVERTED
from gramian_exercises.simple.points import BEST_LINE, draw_points, observations
from gramian_exercises.typesetting import added, combination, exact, factor, products, row
from gramian_reference import Array

NOT_CENTRED = Mistake(
    "means not subtracted",
    r"This slope is $\sum_i x_i y_i / \sum_i x_i^2$, which is right only for a line through the "
    r"origin. With an intercept, subtract $\bar{x}$ and $\bar{y}$ first.",
)
SLOPE_FIRST = Mistake(
    "weights reversed", "These are the right numbers, but the intercept comes first.", credit=0.5
)
USUAL_SLOPE = Mistake(
    "usual slope formula",
    "This formula, with the means subtracted, is for a model whose intercept is *fitted*. Here the "
    "intercept is fixed, so start again from the derivative of the mean squared error.",
)
THROUGH_THE_MEANS = Mistake(
    "forced through the means",
    "This makes the errors add up to 0. That condition comes from fitting an intercept, and this "
    "model's only parameter is not one.",
)
OFFSET_IGNORED = Mistake(
    "fixed term ignored",
    "The model's fixed term has been left out. Subtract it from each $y_i$ first.",
)


@exercise(draw=draw_points, topic="simple regression")
def line_by_hand(x: Array, y: Array) -> Problem:
    """Slope and intercept by hand"""
    w0, w1 = ref.optimal_intercept(x, y), ref.optimal_slope(x, y)
    dx, dy, X = x - x.mean(), y - y.mean(), ref.design_matrix(x)
    inverted, uncentred = dx @ dy / (dy @ dy), x @ y / (x @ x)
    weights = Numeric(
        "hand_line",
        f"Find {BEST_LINE}. Give $w_0^*$ and then $w_1^*$.",
        [w0, w1],
        mistakes={
            SLOPE_FIRST: [w1, w0],
            INTERCEPT_SIGN: [y.mean() + w1 * x.mean(), w1],
            RATIO_INVERTED: [y.mean() - inverted * x.mean(), inverted],
            NOT_CENTRED: [y.mean() - uncentred * x.mean(), uncentred],
        },
        why=fill(
            r"The means are $\bar{x} = <mean_x>$ and $\bar{y} = <mean_y>$. The deviations from "
            "them are $<dx>$ and $<dy>$, so\n\n$$w_1^* = "
            r"\frac{\sum_i (x_i - \bar{x})(y_i - \bar{y})}{\sum_i (x_i - \bar{x})^2} = "
            r"\frac{<products>}{<squares>} = <w1>$$"
            "\n\nand $w_0^* = "
            r"\bar{y} - w_1^* \bar{x} = <mean_y> - <w1_factor> \cdot <mean_x> = <w0>$.",
            mean_x=exact(x.mean()),
            mean_y=exact(y.mean()),
            dx=row(dx),
            dy=row(dy),
            products=added(dx * dy),
            squares=added(dx**2),
            w1=exact(w1),
            w1_factor=factor(w1),
            w0=exact(w0),
        ),
        points=2,
    )
    e = ref.error_vector(X, y, [w0, w1])
    mse = Numeric(
        "hand_mse",
        "Find the mean squared error of that line.",
        lambda hand_line: ref.mean_squared_error(X, y, hand_line),
        mistakes={
            common.SUM_NOT_MEAN: lambda hand_line: 5 * ref.mean_squared_error(X, y, hand_line),
            common.ABSOLUTE_ERROR: lambda hand_line: np.mean(abs(y - X @ hand_line)),
        },
        why=fill(
            "The predictions are $<p>$ and the errors are $<e>$. Their mean square is "
            "$(<squares>) / 5 = <mse>$.",
            p=row(y - e),
            e=row(e),
            squares=added(e**2),
            mse=exact(ref.dot(e, e) / 5),
        ),
    )
    return Problem(
        f"Work by hand with these five points.\n\n{observations(x=x, y=y)}", [weights, mse]
    )


# What the parameter multiplies, written at x and at x_i, and as a function.
FEATURES: dict[str, tuple[str, str, str, Callable[[Any], Any]]] = {
    "x": ("x", "x_i", "x_i^2", lambda x: x),
    "square": ("x^2", "x_i^2", "x_i^4", lambda x: x**2),
    "absolute": ("|x|", "|x_i|", "x_i^2", np.abs),
    "power": ("2^x", "2^{x_i}", "4^{x_i}", lambda x: 2**x),
}


def draw_one_parameter(rng: np.random.Generator) -> dict[str, Any]:
    feature = str(rng.choice(list(FEATURES)))
    x = np.sort(
        rng.choice(np.arange(0, 4) if feature == "power" else [-3, -2, -1, 1, 2, 3], 3, False)
    )
    z = FEATURES[feature][3](x)
    require(z.sum(), "no curve of this kind passes through the means")
    # Errors orthogonal to z leave the drawn parameter the best one.
    errors = np.cross(z, nonzero(rng, 1, 3) * rng.permutation([1, 1, 0]))
    errors //= np.gcd.reduce(errors)
    offset, w = nonzero(rng, 9), nonzero(rng, 8)
    return {"feature": feature, "offset": offset, "x": x, "y": offset + w * z + errors}


@exercise(draw=draw_one_parameter, topic="simple regression")
def one_parameter_model(feature: str, offset: int, x: Array, y: Array) -> Problem:
    """A model with one parameter"""
    at_x, z_i, squared, transform = FEATURES[feature]
    z, rest = transform(x), combination([1, -offset], ["y_i", ""])

    def ratio(top: str, bottom: str) -> str:
        return fill(r"$\displaystyle \frac{\sum_i <top>}{\sum_i <bottom>}$", top=top, bottom=bottom)

    centred = rf"({z_i} - m)"
    best = ratio(f"{z_i} ({rest})", squared)
    formula = Choice(
        "one_parameter_formula",
        fill(
            "Which formula gives the $w$ with the least mean squared error, on any data for which "
            "it is defined? Here $m$ is the mean of the values $<z_i>$.",
            z_i=z_i,
        ),
        best,
        mistakes={
            USUAL_SLOPE: ratio(
                fill(r"<centred> (y_i - \bar{y})", centred=centred),
                fill("<centred>^2", centred=centred),
            ),
            THROUGH_THE_MEANS: ratio(f"({rest})", z_i),
            OFFSET_IGNORED: ratio(f"{z_i} y_i", squared),
        },
        why=fill(
            r"The mean squared error is $\frac{1}{n} \sum_i (<rest> - w \cdot <z_i>)^2$. Its "
            r"derivative is $-\frac{2}{n} \sum_i <z_i> (<rest> - w \cdot <z_i>)$. Setting that to "
            "0 and solving for $w$ gives <best>.",
            rest=rest,
            z_i=z_i,
            best=best,
        ),
    )
    [w] = ref.solve_normal_equations(z[:, None], y - offset)
    value = Numeric(
        "one_parameter_value",
        f"Find that $w$ for these points.\n\n{observations(x=x, y=y)}",
        w,
        mistakes={
            USUAL_SLOPE: ref.optimal_slope(z, y),
            THROUGH_THE_MEANS: (y - offset).sum() / z.sum(),
            OFFSET_IGNORED: z @ y / (z @ z),
        },
        why=fill(
            "The values of $<z_i>$ are $<z>$, and those of $<rest>$ are $<target>$. So\n\n$$w^* = "
            r"\frac{<products>}{<squares>} = <w>$$",
            z_i=z_i,
            z=row(z),
            rest=rest,
            target=row(y - offset),
            products=products(z, y - offset),
            squares=added(z**2),
            w=exact(w),
        ),
    )
    story = fill(
        r"The model $h(x) = <offset> + w \cdot <at_x>$ has one parameter, $w$. The $<offset>$ is "
        "fixed.",
        offset=offset,
        at_x=at_x,
    )
    return Problem(story, [formula, value])
