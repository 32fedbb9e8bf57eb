"""The starter's keys, by routes that share no code with the bank."""

import re
from collections import Counter

import numpy as np
import pytest
import sympy
from sklearn.linear_model import LinearRegression

from gramian.answers.calls import observe
from gramian_exercises.best_line import best_line
from gramian_exercises.dimensions import product_dimensions
from gramian_exercises.length import vector_length
from gramian_exercises.stories import STORIES
from gramian_exercises.toolkit import regression_functions
from posing import variants


def by_sklearn(X, y):
    model = LinearRegression().fit(X[:, 1:], y)
    return [model.intercept_, *model.coef_]


def by_calculus(X, y):
    x = X[:, 1]
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return y.mean() - slope * x.mean(), slope


ROUTES = [
    lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y,
    lambda X, y: np.linalg.solve(X.T @ X, X.T @ y),
    lambda X, y: np.linalg.lstsq(X, y, rcond=None)[0],
    by_sklearn,
]


@pytest.mark.parametrize("story", STORIES)
def test_all_five_routes_to_the_line_are_accepted(story):
    for variant in variants(best_line, 15, story=story):
        x, y = variant.data["x"], variant.data["y"]
        X = np.c_[np.ones(len(x)), x]
        for route in [*ROUTES, by_calculus]:
            w = np.array(route(X, y))
            answers = {
                "best_mse": ((y - X @ w) ** 2).mean(),
                "prediction": w @ [1, variant.data["x_new"]],
            }
            marks = variant.marks(w_star=w, **answers)
            assert {mark.outcome.value for mark in marks.values()} == {"correct"}


def test_the_line_is_the_exact_fit_to_the_rounded_data():
    for variant in variants(best_line, 10):
        X = sympy.Matrix([[1, sympy.Rational(str(x))] for x in variant.data["x"]])
        y = sympy.Matrix([sympy.Rational(str(y)) for y in variant.data["y"]])
        exact = (X.T * X).inv() * X.T * y
        assert list(variant["w_star"].key) == pytest.approx([float(w) for w in exact], rel=1e-10)


def test_a_large_table_can_be_drawn():
    [variant] = variants(best_line, 1, rows=20_000)
    assert len(variant.data["x"]) == 20_000


def test_every_route_to_the_normal_equations_is_accepted():
    for variant in variants(regression_functions, 20):
        part = variant["solve_normal_equations"]
        for route in ROUTES:
            assert part.mark(observe({"f": route}, "f", part.calls), {}).credit == 1


def test_the_products_dimensions_are_those_that_numpy_gives():
    kinds = Counter()
    for variant in variants(product_dimensions, 300):
        part = variant["product_shape"]
        m, n = map(int, re.search(r"(\d) rows and (\d) columns", variant.section.story).groups())
        arrays = {"A": np.ones((m, n)), "u": np.ones((m, 1)), "v": np.ones((n, 1))}
        written = part.prompt.split("$")[1].replace("^T", ".T").replace(" ", " @ ")
        try:
            expected = r"${} \times {}$".format(
                *eval(re.sub(r"\\vec{(.)}", r"\1", written), arrays).shape
            )
        except ValueError:
            expected = "The product is undefined."
        assert part.options[part.key].text.startswith(expected)
        kinds[part.options[part.key].text.split()[-1]] += 1
    assert set(kinds) == {"(scalar)", "(vector)", "(matrix)", "undefined."}


def value_of(latex, letter, v):
    """The option, read as arithmetic on the column vector v."""
    text = latex.strip("$").replace(rf"\vec{{{letter}}}", "V").replace(f"{letter}_i", "E")
    rules = [
        (r"\\left|\\right", ""),
        (r"\\lvert E \\rvert", "abs(E)"),
        (r"\\sqrt{E\^2}", "(E**2)**.5"),
        (r"\\sum_{i=1}\^{\d} (E\^2|E|abs\(E\)|\(E\*\*2\)\*\*.5)", r"(\1).sum()"),
        (r"\\sqrt{(.*)}", r"(\1)**.5"),
        (r"V \\cdot V|V\^T V", "(V.T@V).item()"),
        (r"V V\^T", "abs(V@V.T)"),
        (r"V\^2", "V@V"),
        (r"\^{1/2}", "**.5"),
        (r"\^2", "**2"),
    ]
    for pattern, code in rules:
        text = re.sub(pattern, code, text)
    try:
        return eval(text, {"V": v, "E": v})
    except ValueError:
        return None


def test_only_the_key_is_the_length():
    v = np.array([[2.0], [-3.0], [6.0]])
    for variant in variants(vector_length, 60):
        part = variant["norm_expression"]
        values = {k: value_of(o.text, variant.givens["letter"], v) for k, o in part.options.items()}
        assert [k for k, value in values.items() if np.array_equal(value, 7)] == [part.key]
