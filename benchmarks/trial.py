"""What a section is given: a folder to work in, and how large to make things."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import Cost


@dataclass(frozen=True)
class Trial:
    folder: Path
    scale: float

    def size(self, full: int, least: int = 5) -> int:
        return max(least, round(full * self.scale))

    def median(self, run: Callable[[int], Cost], times: int = 5) -> Cost:
        costs = sorted(map(run, range(self.size(times, least=3))))
        return costs[len(costs) // 2]

    def marginal(self, batch: Callable[[int], Cost], more: int = 8) -> float:
        """CPU for each further submission, since a batch's start-up vanishes in a large class."""
        more = self.size(more, least=3)
        return (batch(1 + more).cpu - batch(1).cpu) / more
