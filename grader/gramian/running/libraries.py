"""Libraries that are imported and exercised once, before any notebook is forked."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from .inside import figures


def _nothing(*_: object, **__: object) -> None:
    pass


def _plotly() -> None:
    import_module("plotly.express").scatter(x=[0, 1], y=[0, 1]).update_layout(title="a")
    vars(import_module("plotly.io"))["show"] = _nothing


def _sklearn() -> None:
    for name in ("metrics", "model_selection", "pipeline", "preprocessing"):
        import_module(f"sklearn.{name}")
    table = import_module("pandas").DataFrame({"x": [0.0, 1.0], "y": [0, 1]})
    model = import_module("sklearn.linear_model").LinearRegression()
    for x in (table[["x"]], [[0], [1]]):
        model.fit(x, table["y"]).score(x, table["y"])


# For each library: what gives away that a notebook uses it, and how to make it ready.
COMMON: dict[str, tuple[str, Callable[[], object]]] = {
    "matplotlib": (
        r"matplotlib|seaborn|pylab|datascience|\.(plot|hist|boxplot)\b",
        figures.get_ready,
    ),
    "seaborn": ("seaborn", lambda: import_module("seaborn")),
    "plotly": ("plotly", _plotly),
    "sklearn": ("sklearn", _sklearn),
    "scipy": ("scipy", lambda: [import_module(f"scipy.{m}") for m in ("optimize", "stats")]),
    "sympy": ("sympy", lambda: import_module("sympy")),
    "ipywidgets": ("ipywidgets", lambda: import_module("ipywidgets")),
}
# Courses' own choices, which are as well loaded once wherever they are installed.
TEACHING = ("datascience", "babypandas", "statsmodels.api", "statsmodels.formula.api", "altair")
WELL_KNOWN = {
    *COMMON,
    *(name.partition(".")[0] for name in TEACHING),
    *("autograd", "cvxpy", "jax", "numba", "patsy", "polars", "tensorflow", "torch"),
    *("PIL", "bs4", "cv2", "duckdb", "folium", "geopandas", "google", "google.colab", "keras"),
    *("lightgbm", "lxml", "networkx", "nltk", "pyarrow", "requests", "skimage", "sqlalchemy"),
    *("tabulate", "tqdm", "xgboost", "xlrd"),
    # Parts of Python that came or went since 3.9.
    *("distutils", "imp", "pkg_resources", "tomllib"),
}
# What each library that has been prepared changes of how numpy prints.
_PRINT_OPTIONS: dict[str, dict[str, Any]] = {}


def used_in(code: str, named: list[str]) -> list[str]:
    """The common libraries, and those that the assignment names, which the code seems to use."""
    common = [name for name, (sign, _) in COMMON.items() if re.search(sign, code)]
    others = dict.fromkeys([*named, *TEACHING])
    return common + [name for name in others if name not in COMMON and name in code]


@cache
def _prepare(name: str) -> None:
    """Load a library. One that fails here fails again in the notebook, which reports it."""
    before = list(np.get_printoptions().items())
    with suppress(Exception), np.printoptions():
        COMMON[name][1]() if name in COMMON else import_module(name)
        _PRINT_OPTIONS[name] = {
            k: v for k, v in np.get_printoptions().items() if (k, v) not in before
        }


def set_print_options(names: list[str]) -> None:
    """Set numpy's print options as importing these libraries, and no others, would."""
    for name in names:
        np.set_printoptions(**_PRINT_OPTIONS.get(name, {}))


def prepare(names: list[str]) -> None:
    """Load these libraries. "otter" stands for what an imported assignment's tests need."""
    for name in names:
        if name != "otter":
            _prepare(name)
    if "otter" in names:
        import_module(f"{__package__}.inside.otter_tests.session").get_ready()
