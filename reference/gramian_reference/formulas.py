"""The constant model and the simple linear model, by the formulas that calculus gives."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_vector
from .least_squares import DependentColumnsError, rank
from .model import design_matrix


def optimal_constant(y: ArrayLike) -> float:
    """The w that minimises the mean squared error of h(x) = w: the mean of y."""
    return float(as_vector(y, "y").mean())


def _deviations(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    xs = as_vector(x, "x")
    ys = as_vector(y, "y", len(xs))
    return xs - xs.mean(), ys - ys.mean()


def _is_constant(values: ArrayLike) -> bool:
    """As the rank of the design matrix has it, which matters only if they are nearly equal."""
    vector = as_vector(values, "x")
    low, high = vector.min(), vector.max()
    return bool(high - low <= 1e-4 * max(high, -low)) and rank(design_matrix(vector)) < 2


def correlation(x: ArrayLike, y: ArrayLike) -> float:
    """The correlation coefficient r."""
    dx, dy = _deviations(x, y)
    if _is_constant(x) or _is_constant(y):
        raise ValueError("r is undefined when all x or all y are equal")
    return float(np.clip(dx @ dy / np.sqrt((dx @ dx) * (dy @ dy)), -1, 1))


def optimal_slope(x: ArrayLike, y: ArrayLike) -> float:
    """w₁* = Σ(xᵢ − x̄)(yᵢ − ȳ) / Σ(xᵢ − x̄)². Raises DependentColumnsError if all x are equal."""
    dx, dy = _deviations(x, y)
    if _is_constant(x):
        raise DependentColumnsError(1, 2)
    return float(dx @ dy / (dx @ dx))


def optimal_intercept(x: ArrayLike, y: ArrayLike) -> float:
    """w₀* = ȳ − w₁*x̄."""
    return optimal_constant(y) - optimal_slope(x, y) * float(as_vector(x, "x").mean())
