"""Columns made from categories and from thresholds, and weights for columns that have changed."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_matrix, as_vector
from .least_squares import solve_normal_equations


def one_hot(
    values: Iterable[Hashable], levels: Sequence[Hashable], *, drop_first: bool = False
) -> Array:
    """A row for each value and a column for each level, with a 1 where the two are equal."""
    column = {level: i for i, level in enumerate(levels)}
    if len(column) < len(levels):
        raise ValueError("a level is listed twice")
    try:
        columns = [column[value] for value in values]
    except KeyError as error:
        raise ValueError(f"{error} is not one of the levels") from None
    return np.eye(len(levels))[columns, int(drop_first) :]


def hinge(x: ArrayLike, knot: float) -> Array:
    """max(0, x − knot): flat up to the knot, then rising."""
    return np.maximum(0.0, as_vector(x, "x") - knot)


def equivalent_weights(w: ArrayLike, change: ArrayLike) -> Array:
    """The weights v with (XA)v = Xw, where the invertible A = `change` remakes the columns of X."""
    A = as_matrix(change, "change")
    if A.shape[0] != A.shape[1]:
        raise ValueError(f"change must be square, but has shape {A.shape}")
    return solve_normal_equations(A, as_vector(w, "w", len(A)))
