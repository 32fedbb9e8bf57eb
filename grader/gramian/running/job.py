"""A notebook to run, and what comes of it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..answers.calls import Answer, Fault
from .protocol import Cell


@dataclass(frozen=True)
class Job:
    cells: Sequence[Cell]
    # For each part, its argument lists if it is a function: the public example, then hidden ones.
    parts: Mapping[str, Sequence[str]]
    given: Sequence[str] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)

    def fingerprint(self, *circumstances: object) -> str:
        files = {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}
        fields = [self.cells, self.parts, self.given, files, circumstances]
        return hashlib.sha256(json.dumps(fields, default=vars, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Observation:
    """Only a function's calls after the first come from a process that had seen hidden inputs."""

    answers: dict[str, Answer] = field(default_factory=dict)
    errors: dict[int, Fault] = field(default_factory=dict)
    data: dict[str, str] = field(default_factory=dict)
    # Why the notebook could not be run to its end, even with its failing statements left out.
    abandoned: str = ""
