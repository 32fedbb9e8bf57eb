"""Minimising the mean squared error by gradient descent."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_matrix, as_vector
from .model import error_vector


def mse_gradient(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> Array:
    """∇R(w) = −(2/n) Xᵀ(y − Xw)."""
    e = error_vector(X, y, w)
    gradient: Array = as_matrix(X, "X").T @ e * (-2 / len(e))
    return gradient


def descent_step(w: ArrayLike, gradient: ArrayLike, step_size: float) -> Array:
    """w − α∇f(w), given the gradient of any function f at w."""
    start = as_vector(w, "w")
    return start - step_size * as_vector(gradient, "the gradient", len(start))


def gradient_descent(
    X: ArrayLike, y: ArrayLike, start: ArrayLike, step_size: float, steps: int
) -> Array:
    """Every w visited on the mean squared error, one to a row: the start, then one per step."""
    if steps < 0:
        raise ValueError("steps must not be negative")
    path = [as_vector(start, "start")]
    for _ in range(steps):
        path.append(descent_step(path[-1], mse_gradient(X, y, path[-1]), step_size))
    return np.array(path)
