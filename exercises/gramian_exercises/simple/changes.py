"""What happens to the best line when the data change."""

from typing import Any

import numpy as np

from gramian import Mistake, Numeric, Problem, exercise, fill, nonzero
from gramian_exercises.mistakes import MSE_UNCHANGED, SCALE_NOT_SQUARED
from gramian_exercises.simple.points import line
from gramian_exercises.typesetting import combination, exact, factor

TIMES_A = Mistake(
    "slope multiplied by the scale of x",
    "Stretching $x$ spreads the same rise over a longer run, so the slope is *divided* by that "
    "factor.",
)
SHIFT_IGNORED = Mistake(
    "shift of x ignored",
    "The slope is right. Shifting $x$ moves the place where the feature is 0, so it changes the "
    "intercept too.",
    credit=0.5,
)
SIGN_FLIPPED = Mistake(
    "sign of the change",
    "The change has the right size and the wrong direction. Moving the larger $y$ to the larger "
    "$x$ raises the slope, and moving it to the smaller $x$ lowers it.",
    credit=0.5,
)
SWAP_HARMLESS = Mistake(
    "slope unchanged",
    "The means and spreads stay the same, but the slope also depends on which $y$ goes with which "
    "$x$.",
)
OLD_COUNT = Mistake(
    "divided by n, not n + 1", "With the new point there are $n + 1$ points to average over.", 0.5
)
POINT_IGNORED = Mistake(
    "new point ignored",
    "The new point counts in every mean, so it changes this answer even though the slope stays.",
)


def draw_units(rng: np.random.Generator) -> dict[str, Any]:
    a, c = rng.choice([2, 3, 4, 5], 2, replace=False) * nonzero(rng, 1, 2)
    return {
        "w0": nonzero(rng, 12),
        "w1": a * nonzero(rng, 3),
        "mse": rng.integers(2, 16),
        "a": a,
        "b": nonzero(rng, 6),
        "c": c,
        "d": nonzero(rng, 10),
    }


@exercise(draw=draw_units, topic="simple regression")
def change_of_units(w0: int, w1: int, mse: int, a: int, b: int, c: int, d: int) -> Problem:
    """Changing the units"""
    slope, unshifted = c * w1 / a, c * w0 + d
    intercept = unshifted - slope * b
    undone = fill(r"\frac{<shifted>}{<a>}", shifted=combination([1, -b], ["u", ""]), a=a)
    inner = combination([w0, w1], ["", fill(r" \cdot <undone>", undone=undone)])
    in_new_units = combination([c, d], [fill(r"\left( <inner> \right)", inner=inner), ""])
    new_line = Numeric(
        "rescaled_line",
        "Find the line with the least mean squared error for predicting $v$ from $u$. Give its "
        "intercept and then its slope.",
        [intercept, slope],
        mistakes={
            TIMES_A: [unshifted - c * w1 * a * b, c * w1 * a],
            SHIFT_IGNORED: [unshifted, slope],
        },
        why=fill(
            "The change takes lines to lines and scales all errors alike, so the new best line is "
            "the old one in the new units. Substitute $x = <undone>$, and convert the prediction:"
            "\n\n$$<in_new_units> = <new_line>$$",
            undone=undone,
            in_new_units=in_new_units,
            new_line=combination([intercept, slope], ["", "u"]),
        ),
        points=2,
    )
    new_mse = Numeric(
        "rescaled_mse",
        "Find the mean squared error of that new line on the new data.",
        c * c * mse,
        mistakes={SCALE_NOT_SQUARED: abs(c) * mse, MSE_UNCHANGED: mse},
        why=fill(
            "The shift cancels in each error, which is just multiplied by $<c>$. So the mean "
            r"squared error is $<c_factor>^2 \cdot <mse> = <new_mse>$.",
            c=c,
            c_factor=factor(c),
            mse=mse,
            new_mse=c * c * mse,
        ),
    )
    story = fill(
        "On some data set, the line with the least mean squared error is $<line>$, and that error "
        "is <mse>. Every point $(x_i, y_i)$ is now replaced by $(u_i, v_i)$, where\n\n"
        r"$$u_i = <new_x>, \qquad v_i = <new_y>$$",
        line=line(w0, w1),
        mse=mse,
        new_x=combination([a, b], ["x_i", ""]),
        new_y=combination([c, d], ["y_i", ""]),
    )
    return Problem(story, [new_line, new_mse])


def draw_edits(rng: np.random.Generator) -> dict[str, Any]:
    """The spread and the error leave room for the two named points, so such a data set exists."""
    n, mean_x, w0, w1 = (
        rng.choice([9, 19, 24]),
        rng.integers(5, 12),
        nonzero(rng, 15),
        nonzero(rng, 3),
    )
    xs = mean_x + np.array([-rng.integers(1, 4), rng.integers(1, 4)])
    return {
        "n": n,
        "mean_x": mean_x,
        "spread": rng.choice([40, 50, 100]),
        "w0": w0,
        "w1": w1,
        "mse": rng.integers(5, 21),
        "xs": xs,
        "ys": w0 + w1 * xs + nonzero(rng, 3, 2),
        "lift": nonzero(rng, 30, smallest=4),
    }


@exercise(draw=draw_edits, topic="simple regression")
def editing_points(
    n: int, mean_x: int, spread: int, w0: int, w1: int, mse: int, xs: Any, ys: Any, lift: int
) -> Problem:
    """Swapping and adding points"""
    (x1, x2), (y1, y2), mean_y = xs, ys, w0 + w1 * mean_x
    gain = (x2 - x1) * (y1 - y2)
    swapped = Numeric(
        "slope_after_swap",
        fill(
            "The points $(<x1>, <y1>)$ and $(<x2>, <y2>)$ were entered wrongly, and are replaced "
            "by $(<x1>, <y2>)$ and $(<x2>, <y1>)$. Find the slope of the new best line.",
            x1=x1,
            y1=y1,
            x2=x2,
            y2=y2,
        ),
        w1 + gain / spread,
        mistakes={SIGN_FLIPPED: w1 - gain / spread, SWAP_HARMLESS: w1},
        why=fill(
            r"The slope is $\sum_i (x_i - \bar{x}) y_i$ divided by <spread>. Only two terms of "
            "that sum change, by $(<x1> - <mean_x>)(<y2> - <y1_factor>) + (<x2> - <mean_x>)(<y1> - "
            r"<y2_factor>) = <gain>$. So the new slope is $<w1> + \frac{<gain>}{<spread>} = "
            "<new_slope>$.",
            spread=spread,
            x1=x1,
            mean_x=mean_x,
            y2=y2,
            y1_factor=factor(y1),
            x2=x2,
            y1=y1,
            y2_factor=factor(y2),
            gain=gain,
            w1=w1,
            new_slope=exact(w1 + gain / spread),
        ),
    )
    rise = Numeric(
        "rise_after_adding",
        fill(
            "The point $(<mean_x>, <new_y>)$ is added. Find the new best line's intercept minus "
            "the old one's.",
            mean_x=mean_x,
            new_y=mean_y + lift,
        ),
        lift / (n + 1),
        mistakes={OLD_COUNT: lift / n, POINT_IGNORED: 0},
        why=fill(
            r"The new point has $x = \bar{x}$, so it adds 0 to both $\sum_i (x_i - \bar{x}) y_i$ "
            r"and $\sum_i (x_i - \bar{x})^2$, and the slope stays. The intercept "
            r"$\bar{y} - w_1^* \bar{x}$ then changes only with $\bar{y}$, which was "
            "$h(<mean_x>) = <mean_y>$. It changes by $(<new_y> - <mean_y_factor>) / <count> = "
            "<shift>$.",
            mean_x=mean_x,
            mean_y=mean_y,
            new_y=mean_y + lift,
            mean_y_factor=factor(mean_y),
            count=n + 1,
            shift=exact(lift / (n + 1)),
        ),
    )
    far = mean_x + 4
    diluted = Numeric(
        "mse_after_adding",
        fill(
            "The point $(<far>, <prediction>)$ is added. Find the mean squared error of the new "
            "best line, on all the points.",
            far=far,
            prediction=w0 + w1 * far,
        ),
        n * mse / (n + 1),
        mistakes={POINT_IGNORED: mse},
        why=fill(
            "This point lies on the old line, which therefore remains the best: no other line does "
            "better on the old points, or on the new one. The squared errors still add up to "
            r"$<n> \cdot <mse> = <total>$, so their mean is $<total> / <count> = <new_mse>$.",
            n=n,
            mse=mse,
            total=n * mse,
            count=n + 1,
            new_mse=exact(n * mse / (n + 1)),
        ),
    )
    story = fill(
        r"A data set of $n = <n>$ points has $\bar{x} = <mean_x>$ and $\sum_i (x_i - \bar{x})^2 = "
        "<spread>$. Its best line, the one with the least mean squared error, is $<line>$, and "
        "that error is <mse>. Each part starts again from this data set.",
        n=n,
        mean_x=mean_x,
        spread=spread,
        line=line(w0, w1),
        mse=mse,
    )
    return Problem(story, [swapped, rise, diluted])
