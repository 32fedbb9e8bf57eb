"""Lists, arrays, Series and DataFrames, read as vectors and matrices of floats."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def _finite(values: ArrayLike, name: str) -> Array:
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers, in rows of equal length") from error
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    # On small arrays, counting takes a third of the time of `all`.
    if np.count_nonzero(np.isfinite(array)) < array.size:
        raise ValueError(f"{name} holds a missing or infinite value")
    return array


def as_vector(values: ArrayLike, name: str, length: int | None = None) -> Array:
    """A flat array. A single column counts, so that (n, 1) never broadcasts against (n,)."""
    array = _finite(values, name)
    if array.ndim > 2 or (array.ndim == 2 and array.shape[1] != 1):
        raise ValueError(f"{name} must be a vector, but has shape {array.shape}")
    if length is not None and array.size != length:
        raise ValueError(f"{name} has {array.size} entries where {length} are needed")
    return array.reshape(-1)


def as_matrix(values: ArrayLike, name: str) -> Array:
    """A two-dimensional array. A vector counts as one column."""
    array = _finite(values, name)
    if array.ndim > 2:
        raise ValueError(f"{name} must be a matrix, but has shape {array.shape}")
    return array if array.ndim == 2 else array.reshape(-1, 1)
