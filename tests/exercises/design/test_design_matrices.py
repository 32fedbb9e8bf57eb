"""Keys about building and using X, worked out from the text that the student reads."""

import re

import numpy as np
import pytest
import sympy
from sympy.parsing.sympy_parser import T, convert_xor, implicit_multiplication, parse_expr

from gramian.answers.calls import observe
from gramian_exercises.design import building, errors, predicting, reading
from posing import variants


def formula(text):
    """The right-hand side of the first model in the text."""
    written = re.search(r"h\([a-z, ]+\) = (.*?)\$", text)[1]
    return parse_expr(
        written.replace(r"\max", "Max"),
        transformations=(*T[:5], implicit_multiplication, convert_xor),
    )


def by_differentiating(text, **columns):
    """X has a column for each weight: the derivative of the prediction by that weight."""
    h = formula(text)
    weights = sorted((s for s in h.free_symbols if s.name.startswith("w")), key=str)
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return np.array([[h.diff(w).subs(row) for w in weights] for row in rows], dtype=float)


def test_the_feature_and_the_target_are_found_in_either_column_of_the_table():
    places = set()
    for variant in variants(building.design_from_table, 12):
        story = variant.section.story
        headings, _, *rows = [line.split("|")[1:3] for line in story.split("\n") if "|" in line]
        values = np.array([[float(cell.strip(" $")) for cell in row] for row in rows])
        target = re.search("predict the (.*) from", story)[1]
        places.add(place := int(headings[1].strip().startswith(target)))
        assert variant.mark("table_y", values[:, place]).credit == 1
        assert variant.mark("table_X", [[1, x] for x in values[:, 1 - place]]).credit == 1
    assert places == {0, 1}


def test_each_column_is_what_its_weight_multiplies():
    for variant in variants(building.design_from_features, 12):
        for part in variant.section.parts:
            X = by_differentiating(part.prompt, a=variant.givens["a"], b=variant.givens["b"])
            assert part.key.tolist() == X.tolist()


def test_the_size_and_the_entry_are_those_of_the_printed_model():
    for variant in variants(reading.design_dimensions, 15):
        X = by_differentiating(variant.section.story, a=[2], b=[3], c=[5])
        assert variant.mark("design_shape", (variant.givens["n"], X.shape[1])).credit == 1
        part = variant["design_entry"]
        i, j = map(int, re.findall(r"\d+", part.prompt)[:2])
        for letter, option in part.options.items():
            term, observation = re.search(r"\$(.*)\$ for observation (\d)", option.text).groups()
            value = formula(f"h(a) = {term}$").subs({"a": 2, "b": 3, "c": 5})
            assert (value == int(X[0, j - 1]) and int(observation) == i) == (letter == part.key)


def printed_matrix(text):
    body = re.search(r"begin{bmatrix}(.*?)\\end", text)[1]
    return np.array([row.split("&") for row in body.split(r"\\")], dtype=float)


def test_one_model_matches_the_matrix_and_shuffled_weights_predict_the_same():
    for variant in variants(reading.matching_columns, 8):
        a, b, which = variant.givens["a"], variant.givens["b"], variant["matching_model"]
        for letter, option in which.options.items():
            same = (by_differentiating(option.text, a=a, b=b) == printed_matrix(which.prompt)).all()
            assert same == (letter == which.key)
        part = variant["shuffled_weights"]
        p = [formula(part.prompt).subs({"a": s, "b": t}) for s, t in zip(a, b, strict=True)]
        assert printed_matrix(part.prompt) @ part.key == pytest.approx(np.array(p, dtype=float))


def test_a_new_prediction_is_the_model_at_that_point():
    for variant in variants(predicting.new_prediction, 12):
        given = variant.givens
        values = {f"w_{j}": w for j, w in enumerate(given["w"])} | {k: given[k] for k in "ab"}
        expected = float(formula(variant.section.story).subs(values))
        assert variant["new_point_prediction"].key == pytest.approx(expected)


def test_prediction_functions_written_with_loops_earn_full_marks():
    functions = {
        "predict_all": lambda X, w: [sum(r[j] * w[j] for j in range(len(w))) for r in X],
        "predict_one": lambda w, x: sum((w[j + 1] * v for j, v in enumerate(x)), w[0]),
    }
    for variant in variants(predicting.prediction_functions, 5):
        for part in variant.section.parts:
            assert part.mark(observe(functions, part.name, part.calls), {}).credit == 1


def test_the_far_prediction_is_negative_and_far_outside_the_data():
    for variant in variants(predicting.far_prediction, 30):
        (low, high), far = variant.givens["span"], variant.givens["far"]
        value = float(formula(variant.section.story).subs("x", far))
        assert variant["far_value"].key == pytest.approx(value)
        assert value < 0
        assert max(low - far, far - high) > 0.8 * (high - low)


def pieces(x, y, w):
    p = [w[0] + w[1] * value for value in x]
    e = [observed - predicted for observed, predicted in zip(y, p, strict=True)]
    names = ("design", "observation", "parameter", "prediction", "error")
    return dict(zip(names, map(list, (x, y, w, p, e)), strict=True))


def test_the_vectors_and_what_changes_them():
    for variant in variants(errors.four_vectors, 30):
        given = {name: variant.givens[name].copy() for name in "xyw"}
        before = pieces(**given)
        total = sum(value**2 for value in before["error"])
        keys = [part.key.tolist() for part in variant.section.parts[:4]]
        assert keys[:2] == [before["prediction"], before["error"]]
        assert keys[2:] == pytest.approx([total**0.5, total / 4])
        part = variant["line_dependence"]
        given["w" if "intercept" in part.prompt else part.prompt.split("$")[1]][0] += 1
        for claim in part.claims.values():
            name = claim.text.split()[1]
            assert claim.true == (
                (pieces(**given)[name] != before[name]) == ("change" in part.prompt)
            )


def test_only_the_true_wordings_equal_the_mean_squared_error():
    y, p = sympy.Matrix([3, -1, 8]), sympy.Matrix([1, 4, 2])
    e = y - p
    twins = {
        "which vector is squared": ((p - y).norm() ** 2 / 3, p.norm() ** 2 / 3),
        "the square on the length": (e.norm() ** 2 / 3, e.norm() / 3),
        "the division by n": (e.dot(e) / 3, e.dot(e)),
        "inner and outer products": ((e.T * e)[0] / 3, e * e.T / 3),
        "where the square goes": (sum(v**2 for v in e) / 3, sum(e) ** 2 / 3),
        "the cross term": tuple((y.dot(y) - k * y.dot(p) + p.dot(p)) / 3 for k in (2, 1)),
        "a divisor inside the norm": ((e / sympy.sqrt(3)).norm() ** 2, (e / 3).norm() ** 2),
    }
    for name in errors.FORMULAS:
        assert [v == sympy.Rational(4 + 25 + 36, 3) for v in twins[name]] == [True, False]
