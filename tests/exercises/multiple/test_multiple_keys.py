"""Keys by making data with the stated fit, changing it as the question says, and fitting again."""

import numpy as np
import pandas as pd
import pytest
import sympy
from numpy import allclose as same
from sklearn.linear_model import LinearRegression

from gramian_exercises.multiple import (
    categories,
    comparing,
    fitting,
    linearising,
    meaning,
    ranks,
    redundant,
    rescaling,
    studies,
    units,
)
from posing import variants

RAW = np.random.default_rng(0).uniform(1, 3, (30, 5))


def with_ones(*columns):
    return np.column_stack([np.ones(30), *columns])


def fit(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


def least(X, y):
    return np.mean((y - X @ fit(X, y)) ** 2)


def observed(X, w, mse=1):
    e = RAW[:, 4] - X @ fit(X, RAW[:, 4])
    return X @ w + e * np.sqrt(mse / np.mean(e**2))


def test_new_units_and_zero_points_agree_with_refitting():
    X = with_ones(RAW[:, :2])
    for v in variants(units.converted_units, 10):
        g, study = v.givens, studies.STUDIES[v.givens["story"]]
        y, Z = observed(X, g["w"], g["mse"]), X.copy()
        Z[:, g["j"]] *= studies.CONVERSIONS[study.features[g["j"] - 1].measure.unit][g["x_unit"]]
        z = y * studies.CONVERSIONS[study.target.measure.unit][g["y_unit"]]
        assert same(v["weights_new_feature_unit"].key, fit(Z, y))
        assert same(v["weights_new_target_unit"].key, fit(X, z))
        assert same(v["mse_new_units"].key, least(Z, z))
    for v in variants(units.shifted_data, 10):
        g, centred = v.givens, X - [0, *X.mean(axis=0)[1:]]
        Z = centred + np.r_[0, g["means"]]
        y = observed(Z, g["w"])
        assert same(v["weights_shifted_target"].key, fit(Z, y + g["bias"]))
        assert same(v["weights_shifted_feature"].key, fit(Z - g["origin"] * np.eye(3)[g["j"]], y))
        assert same(v["intercept_centred"].key, fit(centred, y)[0])


def test_rescaled_mixed_and_redundant_columns_agree_with_refitting():
    for v in variants(rescaling.rescaled_powers, 10):
        powers, w, c, _ = v.givens.values()
        X, Z = (np.prod((RAW[:, None, :2] * [k, 1]) ** powers, axis=2) for k in (1, c))
        assert same(v["weights_rescaled_powers"].key, fit(Z, observed(X, w)))
    for v in variants(rescaling.remade_columns, 10):
        w, order, scales, (i, j), amount = v.givens.values()
        y = observed(X := with_ones(RAW[:, :3]), w)
        assert same(v["weights_reordered"].key, fit((X * scales)[:, order], y))
        X[:, i] += amount * X[:, j]
        assert same(v["weights_mixed"].key, fit(X, y))
    for v in variants(redundant.shared_weights, 10):
        recipe, w, share, j = v.givens.values()
        y = observed(X := with_ones(RAW[:, :2]), w)
        assert same(v["weights_given_w3"].key, fit(X, y - share * X @ recipe))
        assert same(
            v["w3_in_place_of_feature"].key, fit(np.c_[np.delete(X, j, 1), X @ recipe], y)[2]
        )
    for v in variants(meaning.comparing_weights, 10):
        w, spreads, j = v.givens.values()
        z = (RAW[:, :4] - RAW[:, :4].mean(axis=0)) / RAW[:, :4].std(axis=0)
        new = fit(with_ones(z), observed(with_ones(z * spreads + 3), [1, *w]))[1:]
        assert same(v["standardised_weight"].key, new[j])
        assert f"({np.argmax(abs(new)) + 1})" in v["strongest_feature"].answer


def test_a_span_has_the_error_of_its_row_in_the_table():
    X, y = with_ones(RAW[:, :2]), RAW[:, 4]
    table = [least(X[:, kept], y) for kept in ([0], [0, 1], [0, 2], [0, 1, 2])]
    for v in variants(comparing.error_from_span, 15):
        for number, features in enumerate(v.givens["models"], 1):
            line = v.givens["errors"].tolist().index(v[f"error_of_span_{number}"].key)
            assert same(least(with_ones(X @ features.T), y), table[line])


def test_only_the_true_twin_of_each_candidate_is_in_the_span():
    u, v = RAW[:, 0] * 4, RAW[:, 1] * 2
    twins = {
        "sum": (2 * u + 3 * v, 2 * u * 3 * v),
        "difference": (u - 2 * v, abs(u - 2 * v)),
        "shift": (3 * (v - 2), 3 * (v - 2) ** 2),
        "constant": (0 * u + 2**3, 2**u),
        "squares": ((u + 2) ** 2 - u**2, (u + 2) ** 2 + u**2),
        "quotient": ((u + v) / 3, 3 / (u + v)),
        "extremes": (np.fmax(u, v) + np.fmin(u, v), np.fmax(u, v) - np.fmin(u, v)),
    }
    for name in redundant.candidates(2, 3):
        assert [np.linalg.matrix_rank(with_ones(u, v, new)) for new in twins[name]] == [3, 4]


def test_ranks_are_exact():
    for v in variants(ranks.rank_from_data, 20):
        x, knots, repeated, degree = v.givens.values()
        hinged = [[1, a, *(max(0, a - knot) for knot in knots)] for a in x]
        assert v["hinge_rank"].answer == f"Rank {sympy.Matrix(hinged).rank()}"
        powers = sympy.Matrix(np.vander(repeated, degree + 1))
        assert v["polynomial_rank"].answer == f"Rank {powers.rank()}"


def test_one_hot_keys_agree_with_building_the_columns():
    rng = np.random.default_rng(0)
    for v in variants(categories.one_hot_rank, 5):
        blocks = [pd.get_dummies(rng.integers(k, size=400)) for k in v.givens["levels"]]
        X = np.column_stack([np.ones(400), rng.random((400, v.givens["numeric"])), *blocks])
        assert v["one_hot_columns"].key == X.shape[1]
        assert v["one_hot_matrix_rank"].key == np.linalg.matrix_rank(X)
    D = np.eye(3)[np.arange(30) % 3]
    for v in variants(categories.group_intercepts, 8):
        y = observed(with_ones(RAW[:, :2], D[:, 1:]), [*v.givens["w"], *v.givens["offsets"]])
        new = fit(with_ones(D[:, [0, 2 - v.givens["group"]]], RAW[:, :2]), y)
        assert same(v["rebased_weights"].key, new[:3])
        assert same([v["group_intercept"].key, v["group_gap"].key], new[[0, 2]])


def test_the_curve_straightens_into_the_stated_line():
    x = RAW[:, 0]
    features = {"exponential": x, "bell": x**2, "reciprocal": 1 / x, "root": x**0.5}
    for v in variants(linearising.linearised_model, 15):
        (shape, sign, intercept, rate), (w0, w1) = v.givens.values(), v["curve_weights"].key
        u = features.get(shape, np.log(x))
        y = w0 * (x ** (sign * w1) if shape == "power" else np.exp(sign * w1 * u))
        assert same(np.polyfit(u, np.log(y), 1), [sign * rate, intercept])


def routes(X, y):
    model = LinearRegression().fit(X[:, 1:], y)
    yield [model.intercept_, *model.coef_]
    yield np.linalg.inv(X.T @ X) @ X.T @ y
    yield np.linalg.solve(X.T @ X, X.T @ y)
    yield fit(X, y)


@pytest.mark.parametrize("story", studies.STUDIES)
def test_every_route_fits_the_records_alike(story):
    for v in variants(fitting.fit_several_features, 4, story=story):
        table = v.data["records"]
        X = np.c_[np.ones(15), pd.get_dummies(table.iloc[:, :3], drop_first=True, dtype=float)]
        y = table.iloc[:, 3].to_numpy()
        assert all(same(w, v["plane_weights"].key) for w in routes(X[:, :3], y))
        assert all(same(w, v["grouped_weights"].key) for w in routes(X, y))
        assert same(v["plane_mse"].key, least(X[:, :3], y))


@pytest.mark.parametrize("story", studies.CURVES)
def test_every_route_fits_the_parabola_alike(story):
    for v in variants(fitting.fit_parabola, 4, story=story):
        X, y = np.vander(v.data["curve_x"], 3)[:, ::-1], v.data["curve_y"].to_numpy()
        assert all(same(w, v["parabola_weights"].key) for w in routes(X, y))
        assert same(v["parabola_mse"].key, least(X, y))
