"""Every general claim, tried on many small integer examples."""

import re
from itertools import product

import numpy as np
import pytest
from numpy.linalg import matrix_rank as rank
from numpy.linalg import norm

from gramian_exercises.vectors.certainty import possible_or_guaranteed
from gramian_exercises.vectors.identities import DOT_RULES, MATRIX_RULES
from gramian_exercises.vectors.symmetry import PROOFS, SYMMETRY
from posing import variants


def value(latex, **arrays):
    """LaTeX read as arithmetic on matrices, where a 1 × 1 matrix is a number."""

    def times(*factors):
        result = np.ones((1, 1))
        for factor in map(np.atleast_2d, factors):
            result = result * factor if 1 in (result.size, factor.size) else result @ factor
        return result

    text = re.sub(r"\\vec{(.)}", r"\1", latex.strip("$. "))
    text = re.sub(r"\\\|(.*?)\\\|", r"(\1)^N", text)
    tokens = [*re.findall(r"\\cdot|\^.|\d+|\S", text), "end"]

    def expression():
        total = 0 if tokens[0] == "-" else term()
        while tokens[0] in "+-":
            total = total + int(tokens.pop(0) + "1") * term()
        return total

    def term():
        result = times()
        while tokens[0] not in ("+", "-", ")", "end"):
            token = tokens.pop(0)
            if token == r"\cdot":
                return times(result.T, term())
            factor = (
                expression() if token == "(" else int(token) if token.isdigit() else arrays[token]
            )
            if token == "(":
                tokens.pop(0)
            while tokens[0][0] == "^":
                steps = {"^T": np.transpose, "^2": lambda f: times(f, f), "^N": norm}
                factor = steps[tokens.pop(0)](factor)
            result = times(result, factor)
        return result

    return expression()


def equal(equation, **arrays):
    return np.allclose(*(value(side, **arrays) for side in equation.split("=")))


@pytest.mark.parametrize("pair", [*MATRIX_RULES.values(), *DOT_RULES.values()])
@pytest.mark.parametrize("n", [2, 3])
def test_only_the_true_twin_is_an_identity(pair, n):
    rng = np.random.default_rng(0)
    arrays = {name: rng.normal(size=(n, n if name.isupper() else 1)) for name in "ABCuvw"}
    assert equal(pair.true, **arrays)
    assert not equal(pair.false, **arrays)


@pytest.mark.parametrize("pair", SYMMETRY.values())
def test_only_the_false_claim_about_symmetry_has_a_counterexample(pair):
    def holds(clause, kind, **arrays):
        found = re.findall(r"\$(.*?)\$", clause)
        if "=" in clause:
            return equal(found[0], **arrays)
        matrices = [value(latex, **arrays) for latex in found]
        return all(not M.any() if kind == "zero" else (M == M.T).all() for M in matrices)

    def always(claim):
        *premise, conclusion = claim.split(", then")
        kind = "zero" if "zero" in claim else "symmetric"
        return all(
            holds(conclusion, kind, A=A, B=B)
            for A, B in product(np.reshape(list(product([0, 1], repeat=4)), (-1, 2, 2)), repeat=2)
            if all(holds(clause, kind, A=A, B=B) for clause in premise)
        )

    assert always(pair.true)
    assert not always(pair.false)


@pytest.mark.parametrize("proof", PROOFS.values())
def test_each_step_of_a_proof_of_symmetry_holds(proof):
    M, N = np.random.default_rng(0).normal(size=(2, 4, 3))
    assert equal(f"({proof[0]})^T = {proof[1]}", M=M, N=N)
    assert equal(f"{proof[0]} = {proof[1]}", M=M, N=N)


def outcomes(name, claim, a, b, n):
    """Whether the claim holds, in ordinary and in extreme cases that fit the situation."""
    if name in ("many", "few", "wide"):
        count = n - 1 if name == "few" else n + 2
        tests = {
            "independent": lambda A: rank(A) == count,
            "span": lambda A: rank(A) == n,
            "combination": lambda A: rank(A) < count,
            "orthogonal": lambda A: rank(A) < n,
            "A^T A": lambda A: rank(A.T @ A) == count,
            "A A^T": lambda A: rank(A @ A.T) == n,
            "vec{0}": lambda A: rank(A) < count,
        }
        [test] = [test for words, test in tests.items() if words in claim]
        ordinary = np.random.default_rng(0).normal(size=(n, count))
        return {bool(test(A)) for A in (ordinary, np.outer(np.ones(n), range(1, count + 1)))}
    others = {
        "orthogonal": [(0, a), (0, b)],
        "independent": [(0, b), (1, 1)],
    }.get(name, [(b, 0), (0, b), (-b, 0)])
    left, relation, right = re.split(r"(\\geq|=|>)", claim)
    compare = {r"\geq": np.greater_equal, "=": np.isclose, ">": np.greater}[relation]
    pairs = [{"u": np.c_[[a, 0]], "v": np.c_[list(v)]} for v in others]
    return {bool(compare(value(left, **p), value(right, **p)).all()) for p in pairs}


def test_verdicts_agree_with_examples():
    words = {"Impossible": {False}, "Possible": {False, True}, "Guaranteed": {True}}
    seen = set()
    for variant in variants(possible_or_guaranteed, 60):
        a, b, n, asked = variant.givens.values()
        for part, name in zip(variant.section.parts, asked, strict=True):
            verdict = re.match(r"\w+", part.options[part.key].text)[0]
            assert outcomes(name, part.prompt.split("**Claim.** ")[1], a, b, n) == words[verdict]
            seen.add((name, verdict))
    assert len(seen) == 21
