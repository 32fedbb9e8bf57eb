"""Features, subspaces and descent against exact arithmetic."""

import numpy as np
import pandas as pd
import pytest
import sympy

import gramian_reference as ref


def floats(matrix):
    return np.array(matrix.tolist(), dtype=float)


def sample(seed):
    rng = np.random.default_rng(seed)
    return rng.integers(-5, 6, (5, 3)), rng.integers(-9, 10, 5), rng.integers(-3, 4, 3)


@pytest.mark.parametrize("seed", range(5))
def test_descent_follows_the_exact_derivative(seed):
    X, y, start = sample(seed)
    w = sympy.Matrix(sympy.symbols("w:3"))
    e = sympy.Matrix(y) - sympy.Matrix(X) * w
    gradient, path = (e.T * e / 5).jacobian(w).T, [sympy.Matrix(start)]
    for _ in range(3):
        path.append(path[-1] - gradient.subs(zip(w, path[-1], strict=True)) / 50)
    assert ref.mse_gradient(X, y, start) == pytest.approx(floats(50 * (path[0] - path[1])).ravel())
    assert ref.gradient_descent(X, y, start, 0.02, 3) == pytest.approx(
        floats(sympy.Matrix.hstack(*path).T)
    )


@pytest.mark.parametrize("seed", range(5))
def test_gram_schmidt_gives_the_exact_factors(seed):
    X = sample(seed)[0]
    for found, exact in zip(ref.gram_schmidt(X), sympy.Matrix(X).QRdecomposition(), strict=True):
        assert found == pytest.approx(floats(exact))


@pytest.mark.parametrize("seed", range(5))
def test_equivalent_weights_solve_the_changed_problem(seed):
    X, y, _ = sample(seed)
    change = [[1, -7, 0], [0, 1000, 2], [0, 0, -3]]
    exact = (sympy.Matrix(X) * sympy.Matrix(change)).pinv() * sympy.Matrix(y)
    found = ref.equivalent_weights(ref.solve_normal_equations(X, y), change)
    assert found == pytest.approx(floats(exact).ravel())


def test_subspace_dimensions_count_exact_bases():
    A = sympy.Matrix([[1, 2, 3], [2, 4, 6], [0, 1, 1], [1, 3, 4], [0, 0, 0]])
    bases = A.columnspace(), A.rowspace(), A.nullspace(), A.T.nullspace()
    assert ref.subspace_dimensions(5, 3, 2) == tuple(map(len, bases))


@pytest.mark.parametrize("drop_first", [False, True])
def test_one_hot_agrees_with_pandas(drop_first):
    values, levels = ["b", "c", "b", "a"], ["c", "a", "unseen", "b"]
    expected = pd.get_dummies(pd.Categorical(values, levels), drop_first=drop_first, dtype=float)
    assert ref.one_hot(values, levels, drop_first=drop_first).tolist() == expected.values.tolist()


def test_a_hinge_is_flat_up_to_its_knot():
    assert ref.hinge([1, 3, 7], 3).tolist() == [0, 0, 4]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ref.one_hot(["z"], ["a"]), "'z' is not one"),
        (lambda: ref.one_hot(["a"], ["a", "a"]), "twice"),
        (lambda: ref.gram_schmidt([[1, 2], [2, 4]]), "rank 1"),
        (lambda: ref.subspace_dimensions(2, 5, 3), "cannot have rank 3"),
        (lambda: ref.equivalent_weights([1, 2], [[1], [2]]), "square"),
        (lambda: ref.descent_step([1, 2], [1], 0.1), "1 entries"),
        (lambda: ref.gradient_descent([[1]], [1], [0], 0.1, -1), "negative"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
