"""An assignment's use of an exercise."""

import json
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Question:
    """One [[question]] of assignment.toml, or one member of a pool that it names."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    exercise: str = ""
    points: float | dict[str, float] | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    version: int = 1
    before: str = ""
    pool: list[str] = field(default_factory=list)
    pick: int = 1
    # Code for a cell that goes above the question.
    code_before: str = ""
    # Which use of its exercise this is. With 0, uses are numbered in order.
    use: int = 0

    @property
    def draw_key(self) -> str:
        """What the givens depend on. While it stays the same, they are never drawn again."""
        return json.dumps([self.exercise, self.parameters, self.version], sort_keys=True)

    def points_for(self, usual: dict[str, float]) -> dict[str, float]:
        """A number is the question's total, shared in the usual proportions."""
        if isinstance(self.points, dict):
            return {name: self.points.get(name, points) for name, points in usual.items()}
        scale = 1 if self.points is None else self.points / (sum(usual.values()) or 1)
        return {name: points * scale for name, points in usual.items()}
