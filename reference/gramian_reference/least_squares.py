"""Rank, projection and the normal equations."""

import math
import sys

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_matrix, as_vector


class DependentColumnsError(ValueError):
    """Infinitely many parameter vectors fit equally well, so none is "the" solution."""

    def __init__(self, rank: int, columns: int) -> None:
        super().__init__(rank, columns)
        self.rank, self.columns = rank, columns

    def __str__(self) -> str:
        return (
            f"no unique solution: the design matrix has {self.columns} columns but rank "
            f"{self.rank}, so its columns are linearly dependent (as when all x are equal). "
            "projection(X, y) is still unique, and minimum_norm_solution(X, y) picks one w"
        )


def _column_scales(X: Array) -> Array:
    """Powers of two that even out the columns, so that units neither decide rank nor round."""
    return np.asarray(np.ldexp(1.0, np.frexp(np.abs(X).max(axis=0))[1]))


def _rank_and_condition(A: Array) -> tuple[int, float]:
    """By numpy's rule for the rank. The condition number leaves out what that takes for zero."""
    sizes = np.linalg.svd(A, compute_uv=False).tolist()
    kept = [size for size in sizes if size > sizes[0] * max(A.shape) * sys.float_info.epsilon]
    return len(kept), kept[0] / kept[-1] if kept else math.inf


def rank(X: ArrayLike) -> int:
    """The number of linearly independent columns."""
    matrix = as_matrix(X, "X")
    return _rank_and_condition(matrix / _column_scales(matrix))[0]


def _column_space(X: Array) -> Array:
    """An orthonormal basis of colsp(X), as columns."""
    return np.linalg.svd(X / _column_scales(X), full_matrices=False)[0][:, : rank(X)]


def _halves(a: Array) -> tuple[Array, Array]:
    """Each float as a sum of two with half the digits, whose products need no rounding."""
    fraction, exponent = np.frexp(a)
    high = np.ldexp(np.round(np.ldexp(fraction, 26)), exponent - 26)
    return high, a - high


def _exact_product(A: Array, v: Array) -> Array:
    """Av, with each entry rounded only once."""
    terms = np.hstack([a * b for a in _halves(A) for b in _halves(v)])
    return np.array([math.fsum(row) for row in terms.tolist()])


def normal_equations(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Both sides of XᵀXw = Xᵀy: the matrix XᵀX and the vector Xᵀy."""
    matrix = as_matrix(X, "X")
    return matrix.T @ matrix, matrix.T @ as_vector(y, "y", len(matrix))


def solve_normal_equations(X: ArrayLike, y: ArrayLike) -> Array:
    """The one w* with XᵀXw* = Xᵀy. Raises DependentColumnsError where there are many.

    It solves Rw = Qᵀy from X = QR, because forming XᵀX would square the condition number.
    """
    matrix = as_matrix(X, "X")
    observed = as_vector(y, "y", len(matrix))
    scales = _column_scales(matrix)
    found, condition = _rank_and_condition(A := matrix / scales)
    if found < matrix.shape[1]:
        raise DependentColumnsError(found, matrix.shape[1])
    Q, R = np.linalg.qr(A)
    w = np.linalg.solve(R, Q.T @ observed)
    if condition > 1e3:
        # One step of Björck's refinement, towards e + Aw = y and Aᵀe = 0.
        e = observed - A @ w
        gap = _exact_product(np.column_stack([observed, e, A]), np.concatenate([[1, -1], -w]))
        w = w + np.linalg.solve(R, Q.T @ gap + np.linalg.solve(R.T, _exact_product(A.T, e)))
    return np.asarray(w / scales, dtype=float)


def minimum_norm_solution(X: ArrayLike, y: ArrayLike) -> Array:
    """The shortest w that satisfies the normal equations, whatever the rank of X."""
    matrix = as_matrix(X, "X")
    basis = _column_space(matrix)
    # In that basis the equations are independent, and the shortest solution is in their row space.
    Q, R = np.linalg.qr(matrix.T @ basis)
    return np.asarray(Q @ np.linalg.solve(R.T, basis.T @ as_vector(y, "y", len(matrix))))


def projection(X: ArrayLike, y: ArrayLike) -> Array:
    """The vector in colsp(X) closest to y. X may be one vector, or have dependent columns."""
    basis = _column_space(as_matrix(X, "X"))
    p: Array = basis @ (basis.T @ as_vector(y, "y", len(basis)))
    return p


def projection_matrix(X: ArrayLike) -> Array:
    """The matrix P with Py = projection(X, y) for every y."""
    basis = _column_space(as_matrix(X, "X"))
    P: Array = basis @ basis.T
    return P
