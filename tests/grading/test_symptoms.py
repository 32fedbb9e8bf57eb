"""The errors that today's libraries give for code that earlier releases ran."""

import warnings

import pytest

from gramian.answers.calls import error_message
from gramian.grading.environment.symptoms import NEW_SYNTAX, REMOVED

IMPORTS = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd
from matplotlib.figure import Figure
from sklearn.linear_model import LogisticRegression
"""


@pytest.mark.parametrize(
    "code",
    [
        "np.sum(e**2 for e in [1, 2])",
        "np.cross([1, 2], [3, 4])",
        "np.quantile([1], 0.5, interpolation='linear')",
        "np.chararray",
        "np.trapz",
        "float(np.ones(1))",
        "pd.value_counts",
        "pd.DataFrame().applymap",
        "plt.plot_date",
        "Figure().subplots().boxplot([1], labels=['a'])",
        "LogisticRegression(penalty='l2')",
    ],
)
def test_what_a_library_has_removed_is_known_by_its_error(code):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            exec(IMPORTS + code, {})
    except Exception as error:
        assert REMOVED.search(error_message(error))
    else:
        pytest.skip("it works with the versions that are installed")


@pytest.mark.parametrize(
    ("line", "is_new"),
    [
        ("lazy import numpy as np", True),
        ("flat = [*row for row in rows]", True),
        ("lazy = [2 * a for a in row", False),
    ],
)
def test_the_syntax_of_python_3_15_is_told_from_a_slip(line, is_new):
    assert bool(NEW_SYNTAX[15].search(line)) == is_new
