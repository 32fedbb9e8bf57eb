"""A notebook to run, and what comes of it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ..answers.calls import Answer, Fault
from .protocol import Cell, Tests


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


# Support files are the same objects for the whole class, and bytes remember their own hash.
_remembered_digest = lru_cache(16)(_digest)
LARGE = 100_000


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

    def fingerprint(self) -> str:
        """Of what is run, whatever is asked of it afterwards."""
        files = {
            name: _remembered_digest(data) if len(data) > LARGE else _digest(data)
            for name, data in self.files.items()
        }
        fields = [self.cells, files, self.tests]
        return hashlib.sha256(json.dumps(fields, default=vars, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Observation:
    """Only a function's calls after the first come from a process that had seen hidden inputs."""

    answers: dict[str, Answer] = field(default_factory=dict)
    errors: dict[int, Fault] = field(default_factory=dict)
    data: dict[str, str] = field(default_factory=dict)
    # Why the notebook could not be run to its end, even with its failing statements left out.
    abandoned: str = ""
    replaced: tuple[str, ...] = ()
