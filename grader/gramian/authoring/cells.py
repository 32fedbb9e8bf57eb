"""Cells that stand between a problem's parts, and ask for nothing."""

import textwrap
from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    """Its source loses any indentation that all of its lines share."""

    source: str

    def __post_init__(self) -> None:
        if not isinstance(self.source, str):
            raise TypeError(f"{type(self).__name__} takes a string, not {self.source!r:.40}")
        object.__setattr__(self, "source", tidied(self.source))


class Text(Cell):
    """Markdown for students to read."""


class Code(Cell):
    """Code for students to run, such as a demonstration or a helper."""


def tidied(source: str) -> str:
    """The text of an indented triple-quoted string, as it would stand in a cell."""
    return textwrap.dedent(source).strip("\n").rstrip()
