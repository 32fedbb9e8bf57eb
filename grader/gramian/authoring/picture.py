"""A figure in a problem, drawn only when somebody is going to see it."""

import base64
import io
import os
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

DOTS_PER_INCH = 72
QUALITY = 35
# matplotlib is not safe for threads.
_DRAWING = threading.Lock()


@lru_cache(16)
def _renderer(width: int, height: int) -> Any:
    """Kept, because matplotlib remembers the shapes of text and formulas for each renderer."""
    from matplotlib.backends.backend_agg import RendererAgg

    return RendererAgg(width, height, DOTS_PER_INCH)


# It holds font files open, and forks that shared those would move each other's place in them.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renderer.cache_clear)


@dataclass(frozen=True)
class Picture:
    """`draw` is given an empty matplotlib Figure. `description` is for those who cannot see it.

    `margins` are the inches to the left of, below, to the right of and above the axes. Without
    them, matplotlib works out a layout, which doubles the time.
    """

    description: str
    draw: Callable[[Any], object]
    inches: tuple[float, float] = (5, 3.5)
    margins: tuple[float, float, float, float] | None = None

    @cached_property
    def address(self) -> str:
        """The image itself, as a data URL."""
        with _DRAWING:
            from matplotlib.backends.backend_agg import FigureCanvasAgg
            from matplotlib.figure import Figure
            from PIL import Image

            figure = Figure(
                self.inches, DOTS_PER_INCH, layout=None if self.margins else "constrained"
            )
            FigureCanvasAgg(figure)
            if self.margins:
                (left, below, right, above), (width, height) = self.margins, self.inches
                figure.subplots_adjust(
                    left / width, below / height, 1 - right / width, 1 - above / height
                )
            self.draw(figure)
            renderer = _renderer(*map(int, figure.bbox.size))
            renderer.clear()
            figure.draw(renderer)
            image = Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")
        # Lossy, since every student's notebook carries its own. A small palette would lose grids.
        image.save(file := io.BytesIO(), "webp", quality=QUALITY)
        return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"

    @property
    def markdown(self) -> str:
        alternative = re.sub(r"[\[\]$\s]+", " ", self.description)
        return f"![{alternative}]({self.address})"
