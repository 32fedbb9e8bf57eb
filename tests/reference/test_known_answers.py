"""Published figures: the lesson's commute table and NIST's certified regressions."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gramian_reference as ref

DATA = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(
    not DATA.is_dir(), reason="../shared/data is not beside the project"
)
NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{i}" for i in range(1, 6)]


def test_the_lessons_figures_are_reproduced():
    table = pd.read_csv(DATA / "commute-times.csv")
    x, y = table["departure_hour"], table["minutes"]
    X = ref.design_matrix(table[["departure_hour"]])
    w = ref.solve_normal_equations(X, y)
    line = pytest.approx([142.44824158772875, -8.186941724265557], rel=1e-11)
    assert list(w) == line
    assert [ref.optimal_intercept(x, y), ref.optimal_slope(x, y)] == line
    assert ref.predict(w, 15) == pytest.approx(19.644115723745387, rel=1e-11)
    assert ref.correlation(x, y) == pytest.approx(-0.6486426165832004, rel=1e-11)
    assert ref.mean_squared_error(X, y, w) == pytest.approx(97.04687150819181, rel=1e-11)


def correct_digits(name):
    lines = (DATA / "nist" / f"{name}.dat").read_text().splitlines()
    certified = np.array([float(m[1]) for s in lines if (m := re.match(r"\s*B\d+\s+(\S+)", s))])
    data = np.loadtxt(lines[60:])
    y, x = data[:, 0], data[:, 1:]
    if name == "Longley" or name.startswith("NoInt"):
        X = ref.design_matrix(x, intercept=name == "Longley")
    else:
        X = ref.polynomial_design_matrix(x, len(certified) - 1)
    error = np.abs(ref.solve_normal_equations(X, y) / certified - 1).max()
    return -np.log10(max(error, 1e-15))


@pytest.mark.parametrize("name", NIST)
def test_nist_coefficients_have_enough_correct_digits(name):
    assert correct_digits(name) >= (7 if name == "Filip" else 5)
