"""The [otter] table of assignment.toml. Its names and their meanings are otter's own."""

from typing import Annotated

from pydantic import Field

from ...assignment.scale import Scale
from ...assignment.settings import Settings
from ...variants.question import Question


class Otter(Scale, extra="forbid", frozen=True):
    assignment_name: str = ""
    seed: Annotated[int, Field(ge=0, lt=2**32)] | None = None
    seed_variable: str = ""
    show_hidden: bool = False
    # As pip takes them. Gradescope installs these.
    requirements: list[Annotated[str, Field(pattern=r"^[^\n\r]+$")]] = []
    # What the course's own code replaces, so that it sends nobody to review.
    may_replace: list[str] = []


class OtterSettings(Settings, frozen=True):
    otter: Otter
    # Only so that it can be refused with a reason.
    question: list[Question] = []
