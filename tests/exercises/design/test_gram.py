"""Keys about XᵀX, checked by making data that fits the question and multiplying."""

import re
from itertools import combinations_with_replacement

import numpy as np
import pytest

from gramian_exercises.design import gram_entries, gram_reasoning
from posing import variants


def with_ones(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


def standard_columns(n):
    """Ones, and two more columns with mean 0, variance 1 and no correlation."""
    Q = np.linalg.qr(with_ones(*np.random.default_rng(0).normal(size=(2, n))))[0]
    return with_ones(*(n**0.5 * Q[:, 1:]).T)


def data_with(gram):
    return (
        standard_columns(int(gram[0, 0]))[:, : len(gram)] @ np.linalg.cholesky(gram / gram[0, 0]).T
    )


def test_data_with_those_statistics_has_those_products():
    for variant in variants(gram_entries.gram_from_statistics):
        s = variant.givens
        _, u, v = standard_columns(s["n"]).T
        X = with_ones(s["x_mean"] + s["x_sd"] * u)
        y = s["y_mean"] + s["y_sd"] * (s["r"] * u + (1 - s["r"] ** 2) ** 0.5 * v)
        assert variant["statistics_gram"].key == pytest.approx(X.T @ X)
        assert variant["statistics_moment"].key == pytest.approx(X.T @ y, abs=1e-8)
        assert variant["statistics_inverse"].key @ X.T @ X == pytest.approx(np.eye(2), abs=1e-9)


def test_the_inverse_of_a_mistaken_matrix_earns_its_marks():
    for variant in variants(gram_entries.gram_from_statistics, 5):
        mistaken = variant["statistics_gram"].mistaken[gram_entries.SUMS_MULTIPLIED]
        marks = variant.marks(statistics_gram=mistaken, statistics_inverse=np.linalg.inv(mistaken))
        assert [mark.credit for mark in marks.values()] == [0, 1]


def evaluated(option, x, y):
    value = 1 / len(x) if "frac" in option else 1
    for term in option.split(r"\sum")[1:]:
        power = re.search(r"x_i(?:\^{(\d+)})?", term)
        value *= np.sum((x ** int(power[1] or 1) if power else 1) * (y if "y_i" in term else 1))
    return value


def test_only_the_key_is_the_entry_that_numpy_gives():
    for variant in variants(gram_entries.gram_formulas, 60):
        s = variant.givens
        x, y = np.random.default_rng(1).uniform(0.5, 2, (2, s["n"]))
        X = with_ones(*(x**power for power in s["powers"]))
        entries = (X.T @ X)[s["j"] - 1, s["k"] - 1], (X.T @ y)[s["m"] - 1]
        for part, entry in zip(variant.section.parts, entries, strict=True):
            right = [
                k for k, o in part.options.items() if np.isclose(evaluated(o.text, x, y), entry)
            ]
            assert right == [part.key]


def test_counts_are_the_products_of_zeros_and_ones():
    for variant in variants(gram_entries.gram_from_counts, 10):
        n, a, b, both = map(int, re.findall(r"\d+", variant.section.story)[:4])
        rows = np.arange(n)
        X = with_ones(rows < a, (a - both <= rows) & (rows < a - both + b))
        assert variant["counts_gram"].key.tolist() == (X.T @ X).tolist()


def test_means_and_variance_are_those_of_data_with_these_products():
    for variant in variants(gram_reasoning.gram_read_backwards):
        X = data_with(variant.givens["gram"])
        y = np.linalg.lstsq(X.T, variant.givens["moment"], rcond=None)[0]
        column = X[:, 1 if "of $a$" in variant["recovered_variance"].prompt else 2]
        assert variant["recovered_means"].key == pytest.approx([*X.mean(axis=0)[1:], y.mean()])
        assert variant["recovered_variance"].key == pytest.approx(column.var())


def test_only_the_key_is_symmetric_with_no_negative_eigenvalue():
    for variant in variants(gram_reasoning.possible_gram, 60):
        part = variant["possible_gram_matrix"]
        for letter, option in part.options.items():
            G = np.array(re.findall(r"-?\d+", option.text), dtype=float).reshape(2, 2)
            assert (G[0, 1] == G[1, 0] and min(np.linalg.eigvalsh(G)) >= 0) == (letter == part.key)


def test_changing_the_data_changes_the_product_as_the_keys_say():
    for variant in variants(gram_reasoning.gram_after_changes, 15):
        s = variant.givens
        n, total, squares = s["sums"]
        candidates = np.array(list(combinations_with_replacement(range(1, 7), n))) * np.sign(total)
        x = candidates[(candidates.sum(1) == total) & ((candidates**2).sum(1) == squares)][0]
        changed = (
            s["whole"] * with_ones(x),
            with_ones(s["scale"] * x),
            with_ones(x + s["shift"]),
            with_ones([*x, s["new"]]),
        )
        for part, Z in zip(variant.section.parts, changed, strict=True):
            assert part.key.tolist() == (Z.T @ Z).tolist()
