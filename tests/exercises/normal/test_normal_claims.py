"""Each fact's true wording holds on an example, and its false wording has a counterexample."""

import re

import numpy as np
import pytest
import sympy
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sympy.parsing.sympy_parser import T, convert_xor, implicit_multiplication, parse_expr

from gramian import claims_from
from gramian_exercises.normal import approaches, minimisers, orthogonality, pictures, uniqueness

RNG = np.random.default_rng(0)
A, y = RNG.normal(size=(9, 3)), RNG.normal(size=9)
X = np.column_stack([np.ones(9), A])
MODEL = LinearRegression().fit(A, y)
w, p = np.append(MODEL.intercept_, MODEL.coef_), MODEL.predict(A)
e = y - p
norm, rank = np.linalg.norm, np.linalg.matrix_rank


def same(one, other):
    return np.shape(one) == np.shape(other) and np.allclose(one, other)


def wordings(pool, **values):
    return [
        claim
        for true in (True, False)
        for name in pool
        for claim in claims_from(pool, {name: true}, **values)
    ]


def parsed(text):
    return parse_expr(text, transformations=(*T[:5], implicit_multiplication, convert_xor))


def check(pool, twins):
    assert {name: tuple(map(bool, pair)) for name, pair in twins.items()} == dict.fromkeys(
        pool, (True, False)
    )


def test_what_must_be_zero():
    twins = {
        "what the errors are orthogonal to": (p @ e, y @ e),
        "whether errors cancel": (e.sum(), e @ e),
        "the sides of the normal equations": (X.T @ X @ w - X.T @ y, X.T @ X @ w),
        "the error vector and Xᵀe": (X.T @ (y - X @ w), y - X @ w),
        "errors against a feature": (A[:, 1] @ e, A[:, 1] ** 2 @ e),
        "the predictions' mean or variance": (
            y.mean() - p.mean(),
            y.var() - p.var(),
        ),
        "the right triangle": (y @ y - p @ p - e @ e, norm(y) - norm(p) - norm(e)),
    }
    check(orthogonality.ZEROS, {k: [np.allclose(v, 0) for v in pair] for k, pair in twins.items()})


@pytest.mark.parametrize("c", [2, 7])
def test_errors_add_up_to_zero_for_just_the_models_said_to(c):
    x, g = A[:, 0], np.arange(9) % 2
    for pool, group in ((orthogonality.OVERALL, np.ones(9)), (orthogonality.IN_A_GROUP, g)):
        for claim in wordings(pool, c=c):
            h = parsed(re.sub(r"[${}]|h =", "", claim.text).replace("g (", "g * ("))
            weights = [s for s in h.free_symbols if s.name.startswith("w")]
            terms = [h.subs(dict.fromkeys(weights, 0)), *(h.diff(s) for s in weights)]
            offset, *columns = (sympy.lambdify(["x", "g"], t)(x, g) + 0 * x for t in terms)
            fitted = LinearRegression(fit_intercept=False).fit(
                Z := np.transpose(columns), y - offset
            )
            assert np.isclose(group @ (y - offset - fitted.predict(Z)), 0) == claim.true, claim.text


@pytest.mark.parametrize("c", range(3, 8))
def test_a_combination_of_minimisers_keeps_the_predictions_only_when_said_to(c):
    for claim in wordings(minimisers.COMBINATIONS, c=c, less=c - 1):
        text = re.sub(r"\\frac\{1}{(.*?)}", r"(1/\1) *", claim.text)
        combined = parsed(re.sub(r"\\vec|[${}]", "", text))
        assert (combined.subs({"u": 1, "v": 1}) == 1) == claim.true


def test_the_code_computes_the_formula_only_when_said_to():
    formulas = {
        r"X (X^T X)^{-1} X^T \vec{y}": X @ np.linalg.inv(X.T @ X) @ X.T @ y,
        r"(X^T X)^{-1} X^T \vec{y}": np.linalg.inv(X.T @ X) @ X.T @ y,
        r"\vec{w}^*": (best := np.linalg.solve(X.T @ X, X.T @ y)),
        r"X \vec{w}^*": X @ best,
        r"\vec{e}": (errors := y - X @ best),
        r"\| \vec{e} \|": (errors @ errors) ** 0.5,
        r"\| \vec{e} \|^2": errors @ errors,
        r"R_\text{sq}(\vec{w}^*)": errors @ errors / 9,
        "w_1^*": best[1],
        "w_2^*": best[2],
    }
    names = {"np": np, "model": MODEL, "A": A, "X": X, "y": y, "LinearRegression": LinearRegression}
    for claim in wordings(approaches.CODE, i=1, j=2):
        code, formula = re.fullmatch(r"`(.*)` is \$(.*)\$\.", claim.text).groups()
        assert same(eval(code, names), formulas[formula]) == claim.true


def test_the_conditions_for_one_solution():
    flat, wide = np.column_stack([np.ones(9), np.full(9, 2), A[:, :2]]), X[:3]
    one = np.linalg.pinv(flat) @ y
    two = one + np.array([2, -1, 0, 0])
    solves = [same(flat.T @ flat @ v, flat.T @ y) for v in (one, two)]
    other_target = np.linalg.pinv(flat) @ p + two - one
    still_many = same(flat.T @ flat @ other_target, flat.T @ p)
    twins = {
        "the number of rows needed": (rank(wide.T @ wide) < 4, rank(flat.T @ flat) == 4),
        "which matrix has an inverse": (rank(X.T @ X) == 4, len(X) == 4),
        "independent rows and columns": (rank(X.T @ X) == 4, rank(wide.T @ wide) == 4),
        "the solutions without an inverse": (all(solves), not any(solves)),
        "what all solutions share": (same(flat @ one, flat @ two), one[0] == two[0]),
        "the rank of the product": (rank(flat.T @ flat) == rank(flat), rank(flat.T @ flat) == 4),
        "what uniqueness depends on": (still_many, not still_many),
    }
    assert rank(wide) == len(wide)
    check(uniqueness.CONDITIONS, twins)


def test_what_happens_with_equal_inputs():
    Z, t = sympy.Matrix([[1, 3]] * 4), sympy.Matrix([1, 5, 2, 8])
    line, free = (Z.T * Z).gauss_jordan_solve(Z.T * t)
    spread = sum((x - sum(Z[:, 1]) / 4) ** 2 for x in Z[:, 1])
    twins = {
        "the rank with equal inputs": (Z.rank() == 1, Z.rank() == 2),
        "the solutions with equal inputs": (len(free) > 0, len(line) == 0),
        "the slope formula with equal inputs": (spread == 0, 0 / spread == 0),
        "predictions with equal inputs": [line.dot([1, x]).is_number for x in (3, 5)],
        "more data with equal inputs": [
            Z.col_join(sympy.Matrix([[1, x]])).rank() == 2 for x in (5, 3)
        ],
    }
    check(uniqueness.VERTICAL, twins)


def test_the_geometry_of_the_three_pictures():
    x = A[:, 0]
    Z, line = X[:, :2], np.polyfit(x, y, 1)[::-1]
    gaps, other = y - Z @ line, Z @ (line + 0.3)

    def in_plane(vector):
        return len(vector) == 9 and rank(np.column_stack([Z, vector])) == 2

    def height(weights, target):
        return norm(target - Z @ weights) ** 2 / 9

    further = norm(y - other) > norm(gaps)
    moved = y + np.eye(9)[0]
    new_predictions = np.polyval(np.polyfit(x, moved, 1), x)
    same_plane = in_plane(new_predictions) and not same(new_predictions, Z @ line)
    same_surface = np.isclose(height(line, moved), height(line, y))
    twins = {
        "the space of the projection": [
            {len(v) for v in (y, Z @ line, gaps)} == {n} for n in (9, 3)
        ],
        "a point of the loss surface": (
            all(np.isclose(height(v, y), mean_squared_error(y, v[0] + v[1] * x)) for v in A[:, 1:]),
            # If each point stood for one observation, moving the first would spare the others.
            any(np.isclose(height(v, y), height(v, moved)) for v in A[1:, 1:]),
        ),
        "what a new target changes": (
            same_plane and not same_surface,
            same_surface or not same_plane,
        ),
        "where the right angle is": (np.allclose(Z.T @ gaps, 0), np.isclose(line[1], 0)),
        "which vector is the projection": (in_plane(Z @ line), in_plane(line)),
        "what spans the plane": (in_plane(x) and in_plane(np.ones(9)), in_plane(y)),
        "another line in the other pictures": (in_plane(other) and further, not in_plane(other)),
    }
    check(pictures.VIEWS, twins)
