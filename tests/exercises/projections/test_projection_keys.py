"""Keys by exact arithmetic, and claims by example."""

import numpy as np
import pytest
import sympy
from numpy import allclose as same
from numpy.linalg import det, inv, matrix_rank, norm

from gramian_exercises.projections import backwards, matrix, orthonormal, picture, roles, spans
from gramian_exercises.projections.rows_and_columns import rows_or_columns
from gramian_exercises.typesetting import row
from posing import variants


def pinv(X):
    return np.array(sympy.Matrix(X.astype(int)).pinv(), dtype=float)


def test_projections_by_hand_are_exact():
    for v in variants(spans.project_onto_vector, 8):
        X, y = v.givens["v"][:, None], v.givens["y"]
        assert same(v["line_projection"].key, X @ pinv(X) @ y)
        assert same(v["line_distance"].key, norm(y - X @ pinv(X) @ y))
    for v in variants(spans.project_onto_span, 8):
        X, y = v.givens.values()
        assert same(v["plane_coefficients"].key, pinv(X) @ y)
        assert same(v["span_projection"].key, X @ pinv(X) @ y)
    for v in variants(roles.weights_or_projection, 8):
        X, y, z = v.givens.values()
        assert same(v["closest_in_span"].key, X @ pinv(X) @ y)
        assert same(v["weights_of_projection"].key, pinv(X) @ z)
    for v in variants(matrix.projection_matrix_by_hand, 8):
        X, y = v.givens.values()
        assert same(v["projector"].key, P := X @ pinv(X))
        assert same(v["projector_applied"].key, P @ P @ P @ y)


def test_formulas_give_what_the_words_ask_for():
    for v in variants(roles.projection_formula, 12):
        X, y = v.givens["samples"][0]
        w = np.linalg.lstsq(X, y, rcond=None)[0]
        asked = {"weights": w, "projection": X @ w, "error": y - X @ w}[v.givens["asked"]]
        assert same(v["projection_expression"].keys[0], asked)


def test_exactly_one_option_is_orthogonal_to_the_columns_and_one_to_the_rows():
    for v in variants(rows_or_columns):
        X, vectors = v.givens.values()
        for name, A in [("possible_error", X.T), ("harmless_change", X)]:
            assert [f"${row(u)}$" for u in vectors.values() if same(A @ u, 0)] == [v[name].answer]


def test_other_right_answers_are_accepted_and_wrong_ones_are_not():
    for v in variants(backwards.columns_from_projection, 8):
        X = v.givens["X"]
        assert v.mark("columns_for_projector", X @ [[1, 2], [3, -1]]).credit == 1
        assert v.mark("columns_for_projector", X + np.cross(*X.T)[:, None]).credit == 0
    for v in variants(backwards.observations_from_projection, 8):
        X, w, e = v.givens.values()
        other = np.linalg.svd(X)[0][:, -1] * norm(e)
        assert v.mark("observations_for_projection", X @ w + other).credit == 1
        assert v.mark("observations_for_projection", X @ w + 2 * e).credit == 0
    for v in variants(orthonormal.gram_schmidt_by_hand, 8):
        a, b = v.givens.values()
        rest = sympy.GramSchmidt([sympy.Matrix(a), sympy.Matrix(b)])[1]
        assert v["orthogonal_remainder"].key.tolist() == list(map(float, rest))
        assert v.mark("orthonormal_basis", np.linalg.qr(np.c_[b, a])[0]).credit == 1
        assert v.mark("orthonormal_basis", np.eye(4, 2)).credit == 0


def test_the_picture_is_described_in_agreement_with_its_keys():
    for v in variants(picture.projection_picture, 3):
        drawn = v.section.pictures[0]
        assert f"{v['error_arrow'].answer} rises from the right angle" in drawn.description
        assert "image/webp" in drawn.markdown
        long, short = v.givens["lengths"]
        assert v["pictured_mse"].key * v.givens["n"] + short**2 == pytest.approx(long**2)


def test_true_twins_hold_and_false_twins_fail_on_a_random_fit():
    rng = np.random.default_rng(0)
    X, y, u = rng.normal(size=(7, 3)), rng.normal(size=7), rng.normal(size=3)
    w, P, (Q, R) = inv(X.T @ X) @ X.T @ y, X @ inv(X.T @ X) @ X.T, np.linalg.qr(X)
    p, e, eye = X @ w, y - X @ w, np.eye(7)
    twins = [
        (same(e @ X @ u, 0), same(X.T @ (y - X @ u), 0)),
        (same(P @ (y - e), y - e), same(P @ (y + e), y + e)),
        (same(e @ y, e @ e), same(e @ y, 0)),
        (same(y @ y, p @ p + e @ e), same(p @ p, y @ y + e @ e)),
        (same(P @ P, P), same(P @ P, eye)),
        (same(P.T @ P, P), same(P.T @ P, eye)),
        (same(P, P.T), matrix_rank(P) == 7),
        (same(det(P), 0), same(det(P), 1)),
        (norm(P @ y) <= norm(y), same(norm(P @ y), norm(y))),
        (same(X.T @ (eye - P) @ y, 0), same(X.T @ P @ y, 0)),
        (same(Q.T @ Q, np.eye(3)), same(Q @ Q.T, eye)),
        (same(norm(Q, axis=0), 1), same(norm(Q, axis=1), 1)),
        (same(R @ w, Q.T @ y), same(w, Q.T @ y)),
        (same(X.T @ X, R.T @ R), same(X.T @ X, Q.T @ Q)),
    ]
    assert twins == [(True, False)] * len(twins)


def test_a_students_own_projector_can_be_cubed_or_applied_once():
    for v in variants(matrix.projection_matrix_by_hand, 10):
        P, y = v["projector"].key + np.diag([0.2, 0.1, 0.3]), v.givens["y"]
        earned = [v.marks(projector=P, projector_applied=M @ y) for M in (P, P @ P @ P, -P)]
        assert [marks["projector_applied"].credit for marks in earned] == [1, 1, 0]


def test_rounding_and_shrinking_do_not_meet_a_condition():
    for v in variants(backwards.columns_from_projection, 20):
        X = v.givens["X"]
        assert v.mark("columns_for_projector", (X / 3).round(4)).credit == 1
        # Now and then the rounding error happens to lie in the plane, and the answer is right.
        twice = np.outer(X[:, 0], [1, 1 / 3]).round(4)
        is_right = same(twice @ np.linalg.pinv(twice), X @ pinv(X), atol=1e-6)
        assert v.mark("columns_for_projector", twice).credit == is_right
    for v in variants(orthonormal.gram_schmidt_by_hand, 10):
        assert v.mark("orthonormal_basis", np.column_stack([*v.givens.values()]) / 1e6).credit == 0
