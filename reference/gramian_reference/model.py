"""A linear model's design matrix, predictions and errors."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_matrix, as_vector


def design_matrix(
    x: ArrayLike,
    transforms: Sequence[Callable[[Array], ArrayLike]] | None = None,
    *,
    intercept: bool = True,
) -> Array:
    """One row per observation: a 1, then its features.

    `x` is one feature or a table of several. With `transforms`, each one is given `x` as an
    array and makes one column, and those columns stand in place of the raw features.
    """
    features = as_matrix(x, "x")
    n = len(features)
    if transforms is not None:
        raw = features[:, 0] if features.shape[1] == 1 else features
        columns = [as_vector(f(raw.copy()), "a transformed feature", n) for f in transforms]
        features = np.column_stack(columns) if columns else np.empty((n, 0))
    return np.column_stack([np.ones(n), features]) if intercept else features.copy()


def polynomial_design_matrix(x: ArrayLike, degree: int) -> Array:
    """The columns 1, x, x², … up to the given degree."""
    if degree < 0:
        raise ValueError("degree must not be negative")
    return np.vander(as_vector(x, "x"), degree + 1, increasing=True).astype(np.float64)


def prediction_vector(X: ArrayLike, w: ArrayLike) -> Array:
    """p = Xw, which some courses call the hypothesis vector h."""
    matrix = as_matrix(X, "X")
    p: Array = matrix @ as_vector(w, "w", matrix.shape[1])
    return p


def predict(w: ArrayLike, x: ArrayLike) -> float:
    """The prediction w · (1, x) for one new observation of one or several features."""
    row = np.concatenate([[1.0], as_vector(x, "x")])
    return float(row @ as_vector(w, "w", len(row)))


def error_vector(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> Array:
    """e = y − Xw: observed minus predicted."""
    p = prediction_vector(X, w)
    return as_vector(y, "y", len(p)) - p


def mean_squared_error(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> float:
    """‖y − Xw‖² / n."""
    e = error_vector(X, y, w)
    return float(e @ e) / len(e)
