"""Hidden inputs for functions of a design matrix X, observations y and weights w."""

from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import require
from gramian_reference import Array


def draw_inputs(rng: np.random.Generator) -> dict[str, Any]:
    """Four cases of (X, y, w): one each with 2, 3 and 4 columns, and an awkward one."""
    cases = []
    for columns in (2, 3, 4):
        rows = columns + rng.integers(3, 6)
        X = ref.design_matrix(rng.uniform(0.5, 9.5, (rows, columns - 1)).round(1))
        require(np.linalg.cond(X) < 200, "a design matrix is ill-conditioned")
        y, w = rng.uniform(-5, 25, rows).round(1), rng.uniform(-3, 3, columns).round(1)
        require(w.all(), "a zero weight would hide a column")
        cases.append((X, y, w))
    return {"cases": [*cases, awkward_case(rng)]}


def awkward_case(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """Features that are negative, repeated, 0 and 1, and results that rounding would spoil."""
    first = [1, -0.0625, 0, -0.0625, rng.uniform(0.1, 0.9)]
    X = ref.design_matrix(np.column_stack([first, rng.uniform(-1, 1, 5)]).round(4))
    y, w = rng.uniform(-0.05, 0.05, 5).round(5), rng.uniform(0.01, 0.04, 3).round(5)
    require(np.linalg.cond(X) < 200 and (X.T @ X).all(), "a design matrix is degenerate")
    return X, y, w
