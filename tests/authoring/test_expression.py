import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gramian import Expression, Mistake
from gramian.authoring.arithmetic import FUNCTIONS
from gramian.authoring.exercise import RedrawError
from gramian.authoring.marks import Outcome
from one_part import feedback, issued, mark, marked_attempts, public_check

RNG = np.random.default_rng(0)
TRIALS = [
    {"X": RNG.normal(size=(n, d)), "y": RNG.normal(size=n), "n": n} for n, d in [(5, 2), (7, 3)]
]
SQUARE, NO_INVERSE = Mistake("inverts X", "It is not square."), Mistake("no inverse", "Solve.", 0.2)
KEY, MISTAKES = "inv(X.T @ X) @ X.T @ y", {SQUARE: "inv(X) @ y", NO_INVERSE: "X.T @ y"}
PART = issued(Expression("w", "Give it.", KEY, TRIALS, mistakes=MISTAKES))


@pytest.mark.parametrize(
    "formula",
    [
        "np.linalg.solve(X.T @ X, X.T @ y)",
        " numpy.linalg.pinv(X)\n @ y",
        "linalg.inv(np.dot(X.transpose(), X)).dot(X.T.dot(y))",
        "matrix_power(X.T @ X / n, -1) @ (y @ X) / len(y)",
        "inv(X.T @ X) @ X.T @ y @ y.T @ y / (y.T @ y)",
        "(y.T @ y) @ (inv(X.T @ X) @ X.T @ y) / norm(y) ** 2",
        "inv(X.T @ eye(X.shape[0]) @ X) @ (X.T * y).sum(axis=1)",
    ],
)
def test_equal_formulas_are_right(formula):
    assert mark(PART, formula).outcome is Outcome.CORRECT
    assert public_check(PART, formula) is None


@pytest.mark.parametrize(
    "formula",
    [
        "-np.abs(y) ** 2 / np.sqrt(n) + np.exp(y[0]) - np.log(n) * np.square(y)",
        "np.linalg.det(X.T @ X) + np.trace(np.outer(y, y)) + np.linalg.norm(y, 1)",
        "np.diag(y) @ np.ones(n) + np.zeros(n) + np.matmul(np.identity(n), +y)",
        "np.mean(X, axis=0) + np.std(X, axis=0) * np.var(y) + np.linalg.norm(X) + np.sum(X)",
    ],
)
def test_values_are_numpys(formula):
    for trial, value in zip(TRIALS, Expression("q", "", formula, TRIALS).keys, strict=True):
        assert value == pytest.approx(eval(formula, {"np": np}, trial))


def test_mistakes_are_known_by_their_values_or_by_how_they_fail():
    assert mark(PART, "y @ X").mistake == NO_INVERSE
    assert mark(PART, "np.linalg.inv(X).dot(y)").mistake == SQUARE
    clash = mark(PART, "X @ y")
    assert clash.outcome is Outcome.WRONG
    assert "a 5 × 2 matrix and a vector with 5 entries" in clash.detail
    assert all(verdict.mistake == mistake for mistake, verdict in marked_attempts(PART))


def test_agreeing_on_one_trial_is_not_enough():
    assert mark(PART, f"{KEY} * 5 / n").credit == 0


@pytest.mark.parametrize(
    ("formula", "complaint"),
    [
        ("inv(X.T @ X", "never closed"),
        ("w = X.T @ y", "one formula"),
        ("A @ y", "uses A, which is not one of X, y, n"),
        ("inverse(X)", "uses inverse"),
        ("X^T y", "write ** for a power"),
        ("2(X.T @ y)", "lacks a *"),
        ("X.T @ y or y", "cannot contain"),
        ("[y, n]", "cannot contain"),
        ("X.__class__", "cannot contain"),
        ("__import__('os')", "uses __import__"),
        ("X.tofile('out')", "uses tofile"),
        ("sum(y, out=y)", "cannot contain"),
        ("-" * 200 + "y", "too deeply nested"),
        ("y + " * 100 + "y", "longer than"),
        (np.ones(2), "text in quotes"),
    ],
)
def test_the_public_check_explains_what_cannot_be_read(formula, complaint):
    assert complaint in public_check(PART, formula)
    assert mark(PART, formula).outcome is Outcome.WRONG_FORM


def test_the_public_check_knows_nothing_of_values():
    assert public_check(PART, "X @ y") is None
    assert PART.form == Expression("w", "", "y", TRIALS[1:]).form
    assert mark(PART, "...").outcome is Outcome.NOT_ATTEMPTED


@pytest.mark.parametrize(
    "formula",
    ["9**9**9**9", "eye(10**6)", "outer(eye(200), eye(200))", "y / 0", "sqrt(y, y)", "y[9]"],
)
def test_huge_and_undefined_values_are_refused_and_the_trials_left_alone(formula):
    assert "has no value" in mark(PART, formula).detail
    assert mark(PART, KEY).credit == 1


FORMULAS = st.recursive(
    st.sampled_from(["X", "y", "n", "0", "1", "200", "0.5", "1e999", "True"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from([*"+-*/@", "**"]), inner),
        st.builds("({}){}".format, inner, st.sampled_from([".T", ".shape", "[0]", "[-1]"])),
        st.builds(
            "{}({})".format,
            st.sampled_from(list(FUNCTIONS)),
            st.lists(inner, max_size=2).map(", ".join),
        ),
    ),
    max_leaves=6,
)


@given(FORMULAS | st.text("Xyn()[].,+*@T 01'\\\0", max_size=12))
def test_no_formula_is_a_fault_of_the_grader(formula):
    assert mark(PART, formula).credit in (0, 0.2, 1)
    assert "<pre>" in feedback(PART, formula)["Expected"]


def test_verification_refuses_faulty_formulas():
    with pytest.raises(ValueError, match="is undefined"):
        issued(Expression("w", "", "X @ y", TRIALS))
    with pytest.raises(ValueError, match='"Z" uses Z'):
        issued(Expression("w", "", KEY, TRIALS, mistakes={SQUARE: "Z"}))
    with pytest.raises(RedrawError):
        issued(Expression("w", "", KEY, TRIALS, mistakes={SQUARE: "pinv(X) @ y"}))
