"""Gradients and steps against finite differences."""

import numpy as np
from numpy import allclose as same
from numpy.linalg import norm

from gramian_exercises.gradients import formulas, steps
from posing import variants

FUNCTIONS = {
    "quadratic": lambda x, A, B, b: x @ A @ x + b @ x,
    "two-matrices": lambda x, A, B, b: (A @ x) @ (B @ x),
    "bilinear": lambda x, A, B, b: b @ A @ x + norm(x) ** 2,
    "residual": lambda x, A, B, b: norm(A @ x + b) ** 2,
    "squared-dot": lambda x, A, B, b: (b @ x) ** 2,
    "distance": lambda x, A, B, b: norm(x - b),
    "fourth": lambda x, A, B, b: norm(x) ** 4,
    "logarithm": lambda x, A, B, b: np.log(norm(A @ x) ** 2),
}


def slope(f, x, *rest):
    return np.array([(f(x + h, *rest) - f(x - h, *rest)) / 2e-5 for h in 1e-5 * np.eye(len(x))])


def test_every_rule_is_the_gradient_of_its_function():
    seen = set()
    for v in variants(formulas.gradient_rules, 20):
        rules, multiples, (trial, _) = v.givens.values()
        for part, rule, c in zip(v.section.parts, rules, multiples, strict=True):
            assert same(part.keys[0], c * slope(FUNCTIONS[rule], *(trial[k] for k in "xABb")))
            seen.add(rule)
    assert seen == set(formulas.RULES)


def test_the_gradient_of_the_mean_squared_error():
    for v in variants(formulas.squared_error_gradient, 10):
        found = slope(lambda w, X, y: np.mean((y - X @ w) ** 2), *(v.givens[k] for k in "wXy"))
        assert same(v["risk_gradient"].key, found)


def test_steps_go_down_the_slope():
    for v in variants(steps.descent_by_hand, 10):
        a, b, c, w, alpha = v.givens.values()
        for name in ("first_step", "second_step"):
            w = w - alpha * slope(
                lambda w, k: k @ [w[0] ** 2, w[1] ** 2, w.prod()], w, np.r_[a, b, c]
            )
            assert same(v[name].key, w)


def test_recovered_values_lead_to_the_stated_points():
    for v in variants(steps.descent_backwards, 10):
        widths, centre, (known, _), _, alpha = v.givens.values()
        size, start = v["recovered_step_size"], v["recovered_start"]
        for part, w, rate in [(size, known, size.key), (start, start.key, alpha)]:
            end = w - rate * slope(lambda w, k, c: k @ (w - c) ** 2, w, widths, centre)
            assert "({:g}, {:g})".format(*end.round(6) + 0.0) in part.prompt
