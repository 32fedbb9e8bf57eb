"""From the sum of a paper's parts to its score. The names and their meanings are otter's."""

from typing import Annotated

from pydantic import BaseModel, Field


class Scale(BaseModel, extra="forbid", frozen=True):
    points_possible: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    score_threshold: Annotated[float, Field(ge=0, le=1)] | None = None

    def out_of(self, possible: float) -> float:
        return possible if self.points_possible is None else self.points_possible

    def total(self, earned: float, possible: float) -> float:
        share = earned / possible if possible else 0
        if self.score_threshold is not None:
            return self.out_of(possible) * (share >= self.score_threshold - 1e-9)
        return earned if self.points_possible is None else share * self.points_possible
