"""How to draw an answer as a line over the data, where that shows what is wrong with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..answers.forms import Array


@dataclass(frozen=True, eq=False)
class Sketch:
    """`x` and `y` are the data. `line(t, answer)` gives that answer's heights at the positions `t`.

    `labels` name the horizontal axis and the vertical one, in plain text.
    """

    x: Any
    y: Any
    line: Callable[[Array, Array], Any]
    labels: tuple[str, str] = ("x", "y")

    @property
    def points(self) -> Array:
        points = np.array([np.ravel(self.x), np.ravel(self.y)], dtype=float).T
        if not len(points) or not np.isfinite(points).all():
            raise ValueError("a sketch needs two equally long sequences of numbers")
        return points

    def heights(self, at: Array, answer: Array) -> Array:
        with np.errstate(all="ignore"):
            drawn: Array = np.asarray(self.line(at.copy(), answer.copy()[()]), dtype=float)
            return drawn + np.zeros(len(at))
