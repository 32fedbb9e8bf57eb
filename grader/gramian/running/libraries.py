"""Libraries that are imported and exercised once, before any notebook is forked."""

import io
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType


def _nothing(*_: object, **__: object) -> None:
    pass


def _matplotlib() -> None:
    plt = import_module("matplotlib.pyplot")
    plt.scatter([0, 1], [0, 1], label="a")
    plt.plot([0, 1])
    plt.legend()
    plt.savefig(io.BytesIO())
    plt.close("all")
    # As under Jupyter's inline backend: no window opens, and showing a figure finishes it.
    vars(plt)["show"] = lambda *_, **__: plt.close("all")
    vars(import_module("matplotlib"))["use"] = _nothing


def _plotly() -> None:
    import_module("plotly.express").scatter(x=[0, 1], y=[0, 1]).update_layout(title="a")
    vars(import_module("plotly.io"))["show"] = _nothing


def _sklearn() -> None:
    for name in ("metrics", "model_selection", "pipeline", "preprocessing"):
        import_module(f"sklearn.{name}")
    import_module("sklearn.linear_model").LinearRegression().fit([[0], [1]], [0, 1]).predict([[2]])


# For each library: what gives away that a notebook uses it, and how to make it ready.
COMMON: dict[str, tuple[str, Callable[[], object]]] = {
    "matplotlib": (r"matplotlib|seaborn|pylab|\.(plot|hist|boxplot)\b", _matplotlib),
    "seaborn": ("seaborn", lambda: import_module("seaborn")),
    "plotly": ("plotly", _plotly),
    "sklearn": ("sklearn", _sklearn),
    "scipy": ("scipy", lambda: [import_module(f"scipy.{m}") for m in ("optimize", "stats")]),
    "sympy": ("sympy", lambda: import_module("sympy")),
    "ipywidgets": ("ipywidgets", lambda: import_module("ipywidgets")),
}


def used_in(code: str, named: list[str]) -> list[str]:
    """The common libraries, and those that the assignment names, which the code seems to use."""
    common = [name for name, (sign, _) in COMMON.items() if re.search(sign, code)]
    return common + [name for name in named if name not in COMMON and name in code]


@cache
def prepare(name: str) -> None:
    """A library that fails here fails again in the notebook, where the error is reported."""
    with suppress(Exception):
        COMMON[name][1]() if name in COMMON else import_module(name)


def close_figures() -> None:
    if plt := sys.modules.get("matplotlib.pyplot"):
        with suppress(Exception):
            plt.close("all")


def stand_in_for_otter(check: Callable[[str], None]) -> object:
    """Make `grader.check` note an answer, and the rest of otter do nothing. Returns a grader."""

    class Notebook:
        __init__ = _nothing

        def check(self, question: str, global_env: object = None) -> None:
            check(question)

        def __getattr__(self, name: str) -> Callable[..., None]:
            return _nothing

    otter, checks = ModuleType("otter"), ModuleType("public_checks")
    vars(otter).update(Notebook=Notebook, __version__="7")
    vars(checks).update(TESTS="tests", this_notebook=lambda namespace: {})
    sys.modules.update(otter=otter, public_checks=checks)
    return Notebook()
