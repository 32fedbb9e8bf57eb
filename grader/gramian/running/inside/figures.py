"""matplotlib as under Jupyter's inline backend, except that nothing is rendered."""

import io
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

FILE_BACKENDS = ("agg", "cairo", "pdf", "pgf", "ps", "svg")
# What matplotlib works out only when a figure is drawn.
NEEDS_DRAWING = re.compile(r"\.get_\w*(color|extent|bbox|position|offset_text)")


@dataclass
class Figures:
    """A notebook's figures. Under "inline", `show` or the end of a cell closes them."""

    # The backend that matplotlib is said to use.
    name: str = "inline"
    draws: bool = False

    def begin(self, sources: Iterable[str]) -> None:
        """Start a notebook afresh, since a library loaded for another may have called `use`."""
        self.name, self.draws = "inline", any(map(NEEDS_DRAWING.search, sources))

    def use(self, backend: object, *_: object, **__: object) -> None:
        self.name = str(backend).lower() if str(backend).lower() in FILE_BACKENDS else "inline"

    def show(self, *_: object, **__: object) -> None:
        plt = sys.modules.get("matplotlib.pyplot")
        if plt and self.name == "inline":
            with suppress(Exception):
                for number in plt.get_fignums() if self.draws else ():
                    plt.figure(number).draw_without_rendering()
            with suppress(Exception):
                plt.close("all")


FIGURES = Figures()


def get_ready() -> None:
    """Load what a first plot would, and have matplotlib show its figures through `FIGURES`."""
    plt = import_module("matplotlib.pyplot")
    series = import_module("pandas").Series([0.0, 1.0])
    plt.scatter(series, series, label="a")
    series.plot(title="a", xlabel="b")
    plt.legend()
    plt.savefig(io.BytesIO())
    plt.close("all")
    # matplotlib sets attributes on `show`, which a method would not allow.
    vars(plt)["show"] = lambda *_, **__: FIGURES.show()
    vars(plt)["switch_backend"] = lambda newbackend: FIGURES.use(newbackend)
    vars(plt)["get_backend"] = lambda **_: FIGURES.name
    vars(import_module("matplotlib")).update(use=FIGURES.use, get_backend=plt.get_backend)
