"""The geometry of a sketch: a student's line and the right one, over their data."""

import math
from typing import Any

import numpy as np

from ..answers.forms import Array, WrongFormError, read_array
from ..answers.values import Plain
from ..authoring.kinds.numeric import Numeric
from ..authoring.part import Part

WIDTH, HEIGHT = 320, 200
STEPS = 33
MAX_POINTS = 200
# The view grows by at most this many times its height to take in a line, so the data stays legible.
REACH = 1.5


def _span(values: Array) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = 0.06 * (high - low) or max(0.25 * abs(low), 1)
    return low - margin, high + margin


def _ticks(low: float, high: float) -> list[float]:
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * n for n in (1, 2, 5, 10, 20) if (high - low) / (power * n) <= 6)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def chart(part: Part, value: Plain) -> dict[str, Any] | None:
    """What sketch.html draws, or None if the part has no sketch or the answer makes no line."""
    if not isinstance(part, Numeric) or not (sketch := part.sketch):
        return None
    points = sketch.points
    left, right = _span(points[:, 0])
    at = np.linspace(left, right, STEPS)
    try:
        yours = sketch.heights(at, read_array(value, part.key.shape))
    except (WrongFormError, ArithmeticError, ValueError):
        return None
    if not np.isfinite(yours).all():
        return None
    best = sketch.heights(at, part.key)
    low, high = _span(np.r_[points[:, 1], best])
    reach = REACH * (high - low)
    near = np.clip(yours, low - reach, high + reach)
    side = "above" if yours.min() > high + reach else "below" if yours.max() < low - reach else ""
    low, high = _span(np.r_[points[:, 1], best, [] if side else near])

    def across(x: Any) -> Any:
        return np.round((x - left) / (right - left) * WIDTH, 1)

    def down(y: Any) -> Any:
        # Browsers give up on enormous coordinates.
        within = np.clip(y, low - 100 * reach, high + 100 * reach)
        return np.round((high - within) / (high - low) * HEIGHT, 1)

    def placed(x: Array, y: Array) -> list[str]:
        return [f"{a},{b}" for a, b in zip(across(x).tolist(), down(y).tolist(), strict=True)]

    return {
        "width": WIDTH,
        "height": HEIGHT,
        "labels": sketch.labels,
        "points": placed(*points[:: math.ceil(len(points) / MAX_POINTS)].T),
        "yours": placed(at, yours),
        "right": placed(at, best),
        "side": side,
        "x_ticks": {f"{x:g}": across(x) for x in _ticks(left, right)},
        "y_ticks": {f"{y:g}": down(y) for y in _ticks(low, high)},
        "ends": [[f"{v:.4g}" for v in (at[i], yours[i], best[i])] for i in (0, -1)],
    }
