"""What a change of units, or of zero point, does to a fitted model."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, exercise, fill, pick, require
from gramian_exercises.mistakes import MSE_UNCHANGED, SCALE_NOT_SQUARED
from gramian_exercises.multiple.studies import (
    CONVERSIONS,
    MODEL,
    STUDIES,
    draw_fitted,
    draw_typical,
    two_digits,
)
from gramian_exercises.typesetting import combination, factor, row
from gramian_reference import Array

SAME_DIRECTION = Mistake(
    "weight scaled with its feature",
    "The weight moves the *opposite* way to its feature. The product $w x$ has to stay the same, "
    "so if $x$ is multiplied by $c$, then $w$ is divided by $c$.",
)
WEIGHTS_KEPT = Mistake(
    "weights unchanged",
    "These are the old weights. With the new numbers they would make different predictions. What "
    "stays the same is the fit, and the weights have to change to keep it so.",
)
ALL_WEIGHTS = Mistake(
    "every weight rescaled",
    "Only one column of $X$ has changed, so only the weight of that column makes up for it.",
)
TARGET_AS_FEATURE = Mistake(
    "target treated as a feature",
    r"Dividing is the rule for a feature. $\vec{w}^* = (X^T X)^{-1} X^T \vec{y}$ is linear in "
    r"$\vec{y}$, so the weights move the *same* way as the target.",
)
INTERCEPT_KEPT = Mistake(
    "intercept not converted",
    "The slopes are right. The intercept is a predicted value too, in the units of $y$, so it is "
    "converted along with them.",
    credit=0.5,
)
FEATURE_FACTOR_USED = Mistake(
    "feature's factor in the error",
    "The feature's units play no part: its weight makes up for them, and the predictions stay put.",
)
SLOPES_SHIFTED = Mistake(
    "slopes shifted too",
    "Adding a constant to every $y$ lifts the whole plane without tilting it. The column of ones "
    "absorbs the constant, so only the intercept changes.",
)
SHIFT_SIGN = Mistake(
    "intercept moved the wrong way",
    "The slopes are right, but the intercept has moved the wrong way. Substitute for the old "
    "variable in the old model, and collect the constants.",
    credit=0.5,
)
SHIFT_UNWEIGHTED = Mistake(
    "shift not weighted",
    "The shift is in the units of the feature, and the intercept is in those of $y$. Multiply the "
    "shift by the feature's weight.",
)
CENTRED_TO_ZERO = Mistake(
    "centring taken to remove the intercept",
    r"The intercept becomes 0 only if $y$ is centred as well. Here it becomes $\bar{y}$.",
)


def draw_units(rng: np.random.Generator, story: str = "any") -> dict[str, Any]:
    fitted = draw_fitted(rng, story)
    study, j = STUDIES[fitted["story"]], int(rng.integers(1, 3))
    for_x, for_y = (CONVERSIONS[f.measure.unit] for f in (study.features[j - 1], study.target))
    x_unit, y_unit = pick(rng, for_x), pick(rng, for_y)
    require(for_x[x_unit] != for_y[y_unit], "the two factors cancel")
    mse = two_digits((study.noise * rng.uniform(1, 1.8)) ** 2)
    return fitted | {"j": j, "x_unit": x_unit, "y_unit": y_unit, "mse": mse}


def _fitted(story: str, who: dict[str, str], w: Array) -> str:
    return fill(
        "<story>\n\nFitting <model> by least squares gives the unique solution "
        r"$\vec{w}^* = <w>$",
        story=STUDIES[story].told(who),
        model=MODEL,
        w=row(w),
    )


@exercise(draw=draw_units, topic="multiple regression")
def converted_units(
    story: str, who: dict[str, str], w: Array, j: int, x_unit: str, y_unit: str, mse: float
) -> Problem:
    """The same data in other units"""
    feature, target = STUDIES[story].features[j - 1].measure, STUDIES[story].target.measure
    c, k = CONVERSIONS[feature.unit][x_unit], CONVERSIONS[target.unit][y_unit]
    scales = np.where(np.arange(3) == j, c, 1)
    new = ref.equivalent_weights(w, np.diag(scales))

    def converted(by: float) -> str:
        return (
            fill("multiplied by $<by>$", by=by)
            if by > 1
            else fill("divided by $<inverse>$", inverse=1 / by)
        )

    of_feature = Numeric(
        "weights_new_feature_unit",
        fill(
            "The <name> is converted to <x_unit>, and the model is fitted again. Find the new "
            r"$\vec{w}^*$.",
            name=feature.name,
            x_unit=x_unit,
        ),
        new,
        mistakes={SAME_DIRECTION: w * scales, WEIGHTS_KEPT: w, ALL_WEIGHTS: w / c},
        why=fill(
            "Every value of $x^{(<j>)}$ is <times_c>. A rescaled column spans the same space, so "
            "the best predictions are the same as before. To keep the term $w_<j> x^{(<j>)}$ as it "
            "was, $w_<j>$ is <over_c>: $<weight>$ becomes $<new_weight>$. The other terms need no "
            "change, so the answer is $<new>$.",
            j=j,
            times_c=converted(c),
            over_c=converted(1 / c),
            weight=w[j],
            new_weight=new[j],
            new=row(new),
        ),
    )
    of_target = Numeric(
        "weights_new_target_unit",
        fill(
            "Go back to the original data. This time the <name> is converted to <y_unit>. Find the "
            r"new $\vec{w}^*$.",
            name=target.name,
            y_unit=y_unit,
        ),
        k * w,
        mistakes={TARGET_AS_FEATURE: w / k, INTERCEPT_KEPT: w * [1, k, k], WEIGHTS_KEPT: w},
        why=fill(
            r"Now $\vec{y}$ is <times_k>, and $X$ is untouched. Since $\vec{w}^* = (X^T X)^{-1} "
            r"X^T \vec{y}$, every weight is <times_k>, the intercept included: $<scaled>$.",
            times_k=converted(k),
            scaled=row(k * w),
        ),
    )
    error = Numeric(
        "mse_new_units",
        "Find the mean squared error of the model that is fitted after *both* conversions.",
        k**2 * mse,
        mistakes={
            SCALE_NOT_SQUARED: k * mse,
            MSE_UNCHANGED: mse,
            FEATURE_FACTOR_USED: (k / c) ** 2 * mse,
        },
        why=fill(
            "Converting the feature changes no prediction, and so no error. With the target "
            "converted, each error is <times_k>, so each squared error is <times_k_squared>. Their "
            "mean goes from $<mse>$ to $<new_mse>$.",
            times_k=converted(k),
            times_k_squared=converted(k**2),
            mse=mse,
            new_mse=k**2 * mse,
        ),
    )
    text = fill(
        "<fitted>, with mean squared error $<mse>$.", fitted=_fitted(story, who, w), mse=mse
    )
    return Problem(text, [of_feature, of_target, error])


def draw_shifts(rng: np.random.Generator, story: str = "any") -> dict[str, Any]:
    fitted = draw_fitted(rng, story)
    study, j = STUDIES[fitted["story"]], int(rng.integers(1, 3))
    return fitted | {
        "bias": two_digits(study.noise * pick(rng, [-2, -1, 1, 2])),
        "j": j,
        "origin": draw_typical(rng, study.features[j - 1].measure),
        "means": np.array([draw_typical(rng, f.measure) for f in study.features]),
    }


@exercise(draw=draw_shifts, topic="multiple regression")
def shifted_data(
    story: str, who: dict[str, str], w: Array, bias: float, j: int, origin: float, means: Array
) -> Problem:
    """Moving the zero point"""
    feature, target = STUDIES[story].features[j - 1].measure, STUDIES[story].target.measure
    first, corrected = np.array([1, 0, 0]), combination([1, bias], [r"\vec{y}", r"\vec{1}"])
    of_target = Numeric(
        "weights_shifted_target",
        fill(
            "Every <name> turns out to have been recorded too <direction> by <bias> (in <unit>). "
            r"The values are corrected, and the model is fitted again. Find the new $\vec{w}^*$.",
            name=target.name,
            direction="low" if bias > 0 else "high",
            bias=f"{abs(bias):g}",
            unit=target.unit,
        ),
        w + bias * first,
        mistakes={SLOPES_SHIFTED: w + bias, WEIGHTS_KEPT: w, SHIFT_SIGN: w - bias * first},
        why=fill(
            r"The new target is $<corrected>$, and $\vec{1}$ is the first column of $X$. Changing "
            "its weight by the same amount gives exactly the old errors, which are still "
            "orthogonal to the columns. So the intercept becomes $<worked> = <intercept>$. The "
            "slopes stay.",
            corrected=corrected,
            worked=combination([w[0], bias], ["", ""]),
            intercept=w[0] + bias,
        ),
    )
    lift = w[j] * origin
    of_feature = Numeric(
        "weights_shifted_feature",
        fill(
            "Go back to the original data, and replace $x^{(<j>)}$ by $z = x^{(<j>)} - <origin>$, "
            r"the <name> beyond <offset> <unit>. Find the new $\vec{w}^*$.",
            j=j,
            origin=origin,
            name=feature.name,
            offset=f"{origin:g}",
            unit=feature.unit,
        ),
        w + lift * first,
        mistakes={
            WEIGHTS_KEPT: w,
            SHIFT_SIGN: w - lift * first,
            SHIFT_UNWEIGHTED: w + origin * first,
        },
        why=fill(
            "The new column is the old one minus a multiple of the ones, so the span and the best "
            "predictions are unchanged. Put $x^{(<j>)} = z + <origin>$ into the old model: "
            r"$w_<j> x^{(<j>)} = w_<j> z + w_<j> \cdot <origin>$. The slope stays, and the "
            r"intercept becomes $<w0> + <weight> \cdot <origin> = <intercept>$.",
            j=j,
            origin=origin,
            w0=w[0],
            weight=factor(w[j]),
            intercept=w[0] + lift,
        ),
    )
    centre = ref.predict(w, means)
    centred = Numeric(
        "intercept_centred",
        fill(
            "In the original data, $x^{(1)}$ has mean <first_mean> and $x^{(2)}$ has mean "
            "<second_mean>. Each feature has its mean subtracted, and $y$ is left as it was. Find "
            "the new intercept.",
            first_mean=f"{means[0]:g}",
            second_mean=f"{means[1]:g}",
        ),
        centre,
        mistakes={CENTRED_TO_ZERO: 0, WEIGHTS_KEPT: w[0], SHIFT_SIGN: 2 * w[0] - centre},
        why=fill(
            "An intercept is the prediction where all features are 0. After centring, that is the "
            r"old prediction at the means: $<w0> + <w1> \cdot <first_mean> + <w2> \cdot "
            r"<second_mean> = <centre>$. This is also $\bar{y}$.",
            w0=w[0],
            w1=factor(w[1]),
            first_mean=means[0],
            w2=factor(w[2]),
            second_mean=means[1],
            centre=centre,
        ),
    )
    return Problem(f"{_fitted(story, who, w)}.", [of_target, of_feature, centred])
