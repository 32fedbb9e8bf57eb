"""A notebook to run, and what comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..answers.calls import Answer, Fault
from .protocol import Cell, Tests


@dataclass(frozen=True)
class Job:
    cells: Sequence[Cell]
    # For each part, its argument lists if it is a function: the public example, then hidden ones.
    parts: Mapping[str, Sequence[str]]
    given: Sequence[str] = ()
    # By their paths from the top of the submission.
    files: Mapping[str, bytes] = field(default_factory=dict)
    tests: Tests | None = None
    # The notebook's own place among them, which is its working directory.
    folder: str = ""

    @property
    def code(self) -> str:
        """All the Python that may be run."""
        modules = (data for name, data in self.files.items() if name.endswith(".py"))
        tests = self.tests.sources.values() if self.tests else ()
        sources = (cell.source for cell in self.cells)
        return "\n".join([*sources, *tests, *(data.decode("latin-1") for data in modules)])


@dataclass(frozen=True)
class Observation:
    """What a notebook was seen to hold. Only calls after a function's first saw hidden inputs."""

    answers: dict[str, Answer] = field(default_factory=dict)
    errors: dict[int, Fault] = field(default_factory=dict)
    data: dict[str, str] = field(default_factory=dict)
    # Why the notebook could not be run to its end, even with its failing statements left out.
    abandoned: str = ""
    # As in `Report`.
    replaced: tuple[str, ...] = ()
    chained: dict[int, int] = field(default_factory=dict)
