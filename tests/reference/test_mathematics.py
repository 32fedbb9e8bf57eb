"""The reference against exact arithmetic and brute force."""

import itertools

import numpy as np
import pandas as pd
import pytest
import sympy

import gramian_reference as ref
from gramian_reference import Shape


def floats(matrix):
    return np.array(matrix.tolist(), dtype=float)


@pytest.mark.parametrize("seed", range(20))
def test_least_squares_agrees_with_exact_arithmetic_at_any_rank(seed):
    rng = np.random.default_rng(seed)
    inner = rng.integers(1, 5)
    X = rng.integers(-4, 5, (6, inner)) @ rng.integers(-3, 4, (inner, 3))
    y = rng.integers(-9, 10, 6)
    exact, observed = sympy.Matrix(X), sympy.Matrix(y)
    shortest = exact.pinv() * observed
    assert ref.rank(X) == exact.rank()
    assert ref.minimum_norm_solution(X, y) == pytest.approx(floats(shortest).ravel(), abs=1e-9)
    assert ref.projection(X, y) == pytest.approx(floats(exact * shortest).ravel(), abs=1e-9)
    assert ref.projection_matrix(X) == pytest.approx(floats(exact * exact.pinv()), abs=1e-9)
    gram, moment = ref.normal_equations(X, y)
    assert gram @ floats(shortest).ravel() == pytest.approx(moment, abs=1e-7)
    if exact.rank() == 3:
        assert ref.solve_normal_equations(X, y) == pytest.approx(floats(shortest).ravel())
    else:
        with pytest.raises(ref.DependentColumnsError, match=f"rank {exact.rank()}"):
            ref.solve_normal_equations(X, y)


@pytest.mark.parametrize("value", [0, 0.1, 7, 1e9])
def test_equal_x_has_no_unique_line_but_one_projection(value):
    x, y = [value] * 3, [1, 2, 6]
    for fit in (ref.optimal_slope, ref.optimal_intercept):
        with pytest.raises(ref.DependentColumnsError):
            fit(x, y)
    with pytest.raises(ref.DependentColumnsError):
        ref.solve_normal_equations(ref.design_matrix(x), y)
    assert ref.projection(ref.design_matrix(x), y) == pytest.approx([3, 3, 3])


@pytest.mark.parametrize(
    "container",
    [list, tuple, np.array, pd.DataFrame, lambda v: pd.Series(v, index=range(len(v), 0, -1))],
)
def test_every_container_gives_the_same_answers(container):
    x, y, w = container([1, 2, 4]), container([3, 5, 10]), container([1, 2])
    X = ref.design_matrix(x)
    assert X.tolist() == [[1, 1], [1, 2], [1, 4]]
    assert ref.prediction_vector(X, w).tolist() == [3, 5, 9]
    assert ref.error_vector(pd.DataFrame(X), y, w).tolist() == [0, 0, 1]
    assert ref.mean_squared_error(X.tolist(), y, w) == pytest.approx(1 / 3)
    assert ref.solve_normal_equations(X, y) == pytest.approx([1 / 2, 33 / 14])
    assert (ref.dot(x, y), ref.optimal_constant(y), ref.predict(w, 3)) == (53, 6, 7)
    assert ref.norm(container([3, 4])) == 5


def test_features_can_be_several_or_transformed():
    assert ref.design_matrix([[1, 2], [3, 4]]).tolist() == [[1, 1, 2], [1, 3, 4]]
    assert ref.design_matrix([2, 3], [np.square], intercept=False).tolist() == [[4], [9]]
    assert ref.design_matrix([[1, 2]], [lambda x: x[:, 0] * x[:, 1]]).tolist() == [[1, 2]]
    assert ref.design_matrix([5, 6], []).tolist() == [[1], [1]]


@pytest.mark.parametrize(
    ("y", "cause"),
    [([1], "1 entries"), ([1, np.nan], "missing"), (["a", "b"], "only numbers"), ([], "empty")],
)
def test_bad_input_names_its_cause(y, cause):
    with pytest.raises(ValueError, match=cause):
        ref.error_vector([[1, 1], [1, 2]], y, [0, 1])


def test_product_shapes_agree_with_multiplying():
    shapes = [Shape(r, c) for r in (1, 2, 3) for c in (1, 2, 3)]
    for factors in itertools.product(shapes, repeat=3):
        a, b, c = map(np.ones, factors)
        try:
            expected = (a @ b @ c).shape
        except ValueError:
            expected = None
        assert ref.product_shape(*factors) == expected


def test_shapes_can_be_letters_and_undefined_spreads():
    A, v = Shape("m", "n"), Shape("n")
    assert ref.product_shape(v.T, A.T, A, v).kind == "scalar"
    assert ref.product_shape(A.T, A) == ("n", "n")
    assert ref.sum_shape(A, A) == A
    assert ref.sum_shape(A, A.T) is None
    assert ref.product_shape(ref.sum_shape(A, v), v) is None
