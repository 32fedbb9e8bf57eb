"""The subspaces of a matrix: their dimensions, and an orthonormal basis of its columns."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_matrix
from .least_squares import DependentColumnsError, rank


class SubspaceDimensions(NamedTuple):
    column_space: int
    row_space: int
    null_space: int
    left_null_space: int


def subspace_dimensions(rows: int, columns: int, rank: int) -> SubspaceDimensions:
    """Of any matrix with that shape and rank."""
    if not 0 <= rank <= min(rows, columns):
        raise ValueError(f"a {rows} × {columns} matrix cannot have rank {rank}")
    return SubspaceDimensions(rank, rank, columns - rank, rows - rank)


def gram_schmidt(X: ArrayLike) -> tuple[Array, Array]:
    """The Q and R of X = QR that Gram-Schmidt gives: those with a positive diagonal in R.

    They are computed by reflections, which keep Q orthonormal where subtracting would not.
    """
    matrix = as_matrix(X, "X")
    if (found := rank(matrix)) < matrix.shape[1]:
        raise DependentColumnsError(found, matrix.shape[1])
    Q, R = np.linalg.qr(matrix)
    signs = np.sign(np.diag(R))
    return Q * signs, R * signs[:, None]
