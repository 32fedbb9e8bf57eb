"""Claims as students read them, matched by their wording to checks that decide them."""

import re

import numpy as np


def words(text):
    r"""Without the markup: `$\vec{w}^* = x^{(1)}$.` becomes `w = x1`."""
    text = re.sub(r"\^\{\((\d)\)\}", r"\1", text).replace("}{", " over ")
    return re.sub(r"\\(vec|text|mathbb|frac)|\^\*|[${}\\_]|\.$", "", text)


def matching(checks, text):
    """The one wording that fits, in which each # stands for a number, and those numbers."""
    fits = [
        (wording, [int(number) for number in found.groups()])
        for wording in checks
        if (found := re.fullmatch(re.escape(wording).replace(r"\#", r"(\d+)"), words(text)))
    ]
    assert len(fits) == 1, f"{len(fits)} checks match: {words(text)}"
    return fits[0]


def assert_keys_agree(posed, part, checks_for):
    """A claim is keyed true exactly if it passes in every case, and every check meets a claim.

    `checks_for(variant)` has a table for each case, from wording to a function of its numbers.
    """
    met = set()
    for variant in posed:
        cases = checks_for(variant)
        for claim in variant[part].statements:
            wording, numbers = matching(cases[0], claim.text)
            assert all(case[wording](*numbers) for case in cases) == claim.true, claim.text
            met.add(wording)
    assert met == set(cases[0])


def same(a, b):
    """Unlike allclose, this does not broadcast one shape to another, except for a number."""
    return np.shape(b) in ((), np.shape(a)) and np.allclose(a, b)


def fit(X, y):
    return np.linalg.lstsq(X, y, rcond=1e-10)[0]


def errors(X, y):
    return y - X @ fit(X, y)


def least(X, y):
    return np.mean(errors(X, y) ** 2)


def rank(*blocks):
    return np.linalg.matrix_rank(np.column_stack(blocks), tol=1e-8)
