"""Every claim that is posed, tried on random matrices of the shape that its story gives."""

import numpy as np
from numpy.linalg import det, inv, norm, pinv

from gramian_exercises.projections import matrix, orthonormal, roles
from judging import assert_keys_agree, fit, rank, same
from posing import variants


def orthogonal(A, v):
    """Whether the product is defined, and zero."""
    return A.shape[-1] == len(v) and same(A @ v, 0)


def inside(v, A):
    return len(v) == len(A) and rank(A, v) == rank(A)


def assert_hold(exercise, part, checks, sizes):
    rng = np.random.default_rng(0)
    assert_keys_agree(
        variants(exercise, 50),
        part,
        lambda v: [checks(rng, *(v.givens[size] for size in sizes)) for _ in range(2)],
    )


def geometry(rng, n, k):
    X, y, v = rng.normal(size=(n, k)), rng.normal(size=n), rng.normal(size=k)
    w, U = fit(X, y), np.linalg.svd(X, full_matrices=False)[0]
    e, p, formula = y - X @ w, U @ (U.T @ y), inv(X.T @ X) @ X.T @ y
    return {
        "X w is the orthogonal projection of y onto colsp(X)": lambda: same(X @ w, p),
        "w is the orthogonal projection of y onto colsp(X)": lambda: same(w, p),
        "X (X^T X)^-1 X^T y is the vector in colsp(X) closest to y": lambda: same(X @ formula, p),
        "(X^T X)^-1 X^T y is the vector in colsp(X) closest to y": lambda: same(formula, p),
        "The projection of y onto colsp(X) has # entries": lambda count: len(p) == count,
        "The second entry of X w is the prediction for the second observation": lambda: same(
            (X @ w)[1], X[1] @ w
        ),
        "The second entry of w is the prediction for the second observation": lambda: same(
            w[1], X[1] @ w
        ),
        "e is orthogonal to X w": lambda: orthogonal(e, X @ w),
        "e is orthogonal to w": lambda: orthogonal(e, w),
        "e is orthogonal to every column of X": lambda: all(orthogonal(c, e) for c in X.T),
        "e is orthogonal to every row of X": lambda: all(orthogonal(r, e) for r in X),
        "e is in the null space of X^T": lambda: orthogonal(X.T, e),
        "e is in the null space of X": lambda: orthogonal(X, e),
        "X w is a linear combination of the columns of X": lambda: inside(X @ w, X),
        "X w is a linear combination of the rows of X": lambda: inside(X @ w, X.T),
        "colsp(X) is a subspace of R^#": lambda size: len(X @ v) == size,
        "e is orthogonal to X v for every v in R^#": lambda m: orthogonal(e, X @ np.eye(m)),
        "y - X v is orthogonal to colsp(X) for every v in R^#": lambda _: orthogonal(y - X @ v, X),
        "y - e is in colsp(X)": lambda: inside(y - e, X),
        "y + e is in colsp(X)": lambda: inside(y + e, X),
        "e cdot y = |e|^2": lambda: same(e @ y, e @ e),
        "e cdot y = 0": lambda: same(e @ y, 0),
        "|y|^2 = |X w|^2 + |e|^2": lambda: same(y @ y, p @ p + e @ e),
        "|X w|^2 = |y|^2 + |e|^2": lambda: same(p @ p, y @ y + e @ e),
    }


def test_claims_about_a_fit():
    assert_hold(roles.projection_claims, "geometry_claims", geometry, "nk")


def projector(rng, n, k, r):
    X, v, eye = rng.normal(size=(n, r)) @ rng.normal(size=(r, k)), rng.normal(size=n), np.eye(n)
    P, doubled = (A @ pinv(A, 1e-10) for A in (X, 2 * X))
    return {
        "P^2 = P": lambda: same(P @ P, P),
        "P^2 = I": lambda: same(P @ P, eye),
        "P^T P = P": lambda: same(P.T @ P, P),
        "P^T P = I": lambda: same(P.T @ P, eye),
        "P is symmetric": lambda: same(P.T, P),
        "P is invertible": lambda: rank(P) == n,
        "det(P) = #": lambda value: same(det(P), value),
        "|P v| leq |v| for every v": lambda: norm(P @ v) <= norm(v),
        "|P v| = |v| for every v": lambda: same(norm(P @ v), norm(v)),
        "P X = X": lambda: same(P @ X, X),
        "X P = X": lambda: X.shape[1] == len(P) and same(X @ P, X),
        "P is # times #": lambda *shape: P.shape == shape,
        "X^T (I - P) v = 0 for every v": lambda: orthogonal(X.T, eye - P),
        "X^T P v = 0 for every v": lambda: orthogonal(X.T, P),
        "Doubling X leaves P as it is": lambda: same(doubled, P),
        "Doubling X multiplies P by #": lambda c: same(doubled, c * P),
    }


def test_claims_about_the_projection_onto_dependent_columns():
    assert_hold(matrix.projection_matrix_properties, "projector_claims", projector, "nkr")


def decomposition(rng, n, k):
    X, y = rng.normal(size=(n, k)), rng.normal(size=n)
    (Q, R), w = np.linalg.qr(X), fit(X, y)
    return {
        "Q^T Q = I": lambda: same(Q.T @ Q, np.eye(k)),
        "Q Q^T = I": lambda: same(Q @ Q.T, np.eye(n)),
        "Every column of Q has length 1": lambda: same(norm(Q, axis=0), 1),
        "Every row of Q has length 1": lambda: same(norm(Q, axis=1), 1),
        "Q Q^T y is the projection of y onto colsp(X)": lambda: same(Q @ Q.T @ y, X @ w),
        "Q^T y is the projection of y onto colsp(X)": lambda: same(Q.T @ y, X @ w),
        "R w = Q^T y": lambda: same(R @ w, Q.T @ y),
        "w = Q^T y": lambda: same(w, Q.T @ y),
        "X^T X = R^T R": lambda: same(X.T @ X, R.T @ R),
        "X^T X = Q^T Q": lambda: same(X.T @ X, Q.T @ Q),
        "R is upper triangular": lambda: same(np.tril(Q.T @ X, -1), 0),
        "R is diagonal": lambda: same(R, np.diag(np.diag(R))),
        "The first column of Q is a multiple of the first column of X": lambda: inside(
            Q[:, 0], X[:, 0]
        ),
        "The last column of Q is a multiple of the last column of X": lambda: inside(
            Q[:, -1], X[:, -1]
        ),
    }


def test_claims_about_the_qr_decomposition():
    assert_hold(orthonormal.qr_claims, "qr_truths", decomposition, "nk")
