"""A figure in a problem, drawn only when somebody is going to see it."""

import base64
import io
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

DOTS_PER_INCH = 72
QUALITY = 35
# matplotlib is not safe for threads.
_DRAWING = threading.Lock()


@dataclass(frozen=True)
class Picture:
    """`draw` is given an empty matplotlib Figure. `description` is for those who cannot see it."""

    description: str
    draw: Callable[[Any], object]
    inches: tuple[float, float] = (5, 3.5)

    @cached_property
    def address(self) -> str:
        """The image itself, as a data URL."""
        with _DRAWING:
            from matplotlib.backends.backend_agg import FigureCanvasAgg
            from matplotlib.figure import Figure
            from PIL import Image

            figure = Figure(self.inches, DOTS_PER_INCH, layout="constrained")
            self.draw(figure)
            pixels, size = FigureCanvasAgg(figure).print_to_buffer()
        # Lossy, since every student's notebook carries its own. A small palette would lose grids.
        image = Image.frombuffer("RGBA", size, pixels).convert("RGB")
        image.save(file := io.BytesIO(), "webp", quality=QUALITY)
        return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"

    @property
    def markdown(self) -> str:
        alternative = re.sub(r"[\[\]$\s]+", " ", self.description)
        return f"![{alternative}]({self.address})"
