"""Numeric keys about the normal equations, by exact arithmetic and by scikit-learn."""

import re

import numpy as np
import pytest
import sympy
from matplotlib.figure import Figure
from sklearn.linear_model import LinearRegression

from gramian_exercises.normal import (
    approaches,
    derivations,
    minimisers,
    pictures,
    solving,
    uniqueness,
)
from posing import variants


def fit(x, y):
    """The weights and the errors."""
    model = LinearRegression().fit(np.c_[x], y)
    return np.append(model.intercept_, model.coef_), y - model.predict(np.c_[x])


def test_the_line_by_hand_has_whole_numbers_in_exact_arithmetic():
    for variant in variants(solving.normal_equations_by_hand, 20):
        X = sympy.Matrix([[1, x] for x in variant.givens["x"]])
        y = sympy.Matrix(variant.givens["y"])
        w = X.solve_least_squares(y)
        assert all(entry.is_integer for entry in w)
        for part, exact in zip(variant.section.parts, (X.T * X, X.T * y, w), strict=True):
            assert part.key.ravel() == pytest.approx([int(entry) for entry in exact])


def test_the_recovered_observations_have_the_printed_line_as_their_best():
    for variant in variants(solving.observations_from_fit, 20):
        x, part = variant.givens["x"], variant["backwards_y"]
        index, value = map(int, re.search(r"y_(\d) = (-?\d+)", part.prompt).groups())
        y = np.insert(part.key, index - 1, value)
        printed = re.search(r"= \((.*), (.*)\)\$", variant.section.story).groups()
        assert fit(x, y)[0] == pytest.approx(list(map(float, printed)))
        assert variant["backwards_moment"].key == pytest.approx([y.sum(), x @ y])


def test_the_filled_in_table_is_a_least_squares_fit():
    for variant in variants(solving.missing_entries, 20):
        rows = [line.split("|")[2:-1] for line in variant.section.story.split("\n")[-5:]]
        cells = [[cell.strip(" $").replace("?", "nan") for cell in row] for row in rows]
        x, y, p, e = np.array(cells, dtype=float).T
        y[np.isnan(y)], e[np.isnan(e)] = (
            variant["missing_values"].key,
            variant["missing_errors"].key,
        )
        assert fit(x, y)[1] == pytest.approx(e, abs=1e-9)
        assert y - p == pytest.approx(e)


def test_a_design_has_a_unique_solution_when_its_determinant_is_not_zero():
    for variant in variants(uniqueness.unique_solution, 20):
        part = variant["unique_designs"]
        for claim in part.claims.values():
            entries = list(map(int, re.findall(r"-?\d+", claim.text)))
            X = sympy.Matrix(len(entries) // 3, 3, entries)
            assert claim.true == ((X.T * X).det() != 0)
            assert f"{claim.text} **{'Unique' if claim.true else 'Not unique'}" in part.why


def test_with_equal_inputs_a_search_finds_the_same_intercept_and_error():
    for variant in variants(uniqueness.equal_inputs, 20):
        s, intercepts = variant.givens, np.arange(-100, 100, 0.5)
        risks = ((s["y"] - s["slope"] * s["c"] - intercepts[:, None]) ** 2).mean(axis=1)
        assert variant["equal_inputs_intercept"].key == pytest.approx(intercepts[risks.argmin()])
        assert variant["equal_inputs_mse"].key == pytest.approx(risks.min())


def test_every_other_minimiser_is_accepted_and_nothing_else():
    for variant in variants(minimisers.other_minimisers, 15):
        x, y, (a, b), w = (variant.givens[name] for name in ("x", "y", "mix", "w"))
        X = sympy.Matrix([[1, value, a + b * value] for value in x])
        assert (X.T * (sympy.Matrix(y) - X * sympy.Matrix(w))).is_zero_matrix
        z = np.array(X.nullspace()[0], dtype=float).ravel()
        answers = [w + 7 * z, w - z / 3, w, 3 * w, w + z + [0.1, 0, 0], z]
        credits = [variant.mark("another_minimiser", answer).credit for answer in answers]
        assert credits == [1, 1, 0, 0, 0, 0]


def test_data_with_the_answered_statistics_gives_the_printed_output():
    u, v = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    for variant in variants(approaches.three_approaches, 20):
        s, r = variant.givens, variant["approach_r"].key
        x = s["x_mean"] + s["x_sd"] * u
        y = variant["approach_y_mean"].key + s["y_sd"] * (r * u + (1 - r**2) ** 0.5 * v)
        assert fit(x, y)[0] == pytest.approx([s["w0"], s["w1"]])
        names = {"np": np, "x": x, "y": y}
        exec(re.search("(?s)```python(.*)```", variant["approach_solve"].prompt)[1], names)
        assert variant["approach_solve"].key == pytest.approx(names["w"])


def test_each_formula_gives_the_vector_that_scikit_learn_finds():
    for variant in variants(derivations.normal_derivations, 15):
        s = variant.givens
        X, y = s["trials"][0]
        w, e = fit(X[:, 1:], y)
        expected = {"weights": w, "predictions": y - e, "errors": e}[s["vector"]]
        assert variant["derived_formula"].keys[0] == pytest.approx(expected)


def test_the_contours_and_keys_are_those_of_real_data():
    signs = set()
    for variant in variants(pictures.loss_surface, 8):
        s = variant.givens
        x = s["mean"] + s["variance"] ** 0.5 * np.array([1, 1, -1, -1])
        y = s["best"][0] + s["best"][1] * x + s["least"] ** 0.5 * np.array([1, -1, 1, -1])
        w, e = fit(x, y)
        assert variant["surface_prediction"].key == pytest.approx(w @ [1, s["x_new"]])
        assert variant["surface_height"].key == pytest.approx(np.mean((e - s["step"]) ** 2))
        variant.section.pictures[1].draw(figure := Figure())
        ring = figure.axes[0].lines[1].get_xydata()
        risks = ((y - ring[:, :1] - ring[:, 1:] * x) ** 2).mean(axis=1)
        assert risks == pytest.approx(s["least"] + 1, abs=0.02)
        lean, tilt = np.corrcoef(ring.T)[0, 1], variant["surface_tilt"]
        signs.add(sign := "Positive" if lean < -0.3 else "Negative" if lean > 0.3 else "Zero")
        assert tilt.options[tilt.key].text == sign
    assert len(signs) == 3


def test_the_three_pictures_describe_the_fit_that_scikit_learn_finds():
    for variant in variants(pictures.three_pictures, 15):
        w, e = fit(variant.givens["x"], variant.givens["y"])
        assert variant["pictures_distance"].key == pytest.approx(np.linalg.norm(e))
        assert variant["pictures_bottom"].key == pytest.approx([*w, np.mean(e**2)])
    assert "image/webp" in variant.section.illustrated
