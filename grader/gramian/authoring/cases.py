"""A test case of a part that is judged by tests, which run in the notebook's own process."""

from typing import NamedTuple

from .marks import Mistake
from .typeset import verbatim


class CaseOutline(NamedTuple):
    number: int
    # Empty unless its author gave one.
    name: str
    points: float
    hidden: bool
    success: str
    failure: str

    @property
    def label(self) -> str:
        if self.hidden:
            return f"hidden case {self.number}"
        return f'"{self.name}"' if self.name else f"case {self.number}"

    @property
    def mistake(self) -> Mistake:
        """Failing it. That can be shown before the deadline, so a hidden case's words stay out."""
        said = verbatim(self.failure) if self.failure and not self.hidden else ""
        return Mistake(f"fails {self.label}", said)
