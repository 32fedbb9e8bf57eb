"""The [limits] of an assignment."""

from typing import Annotated

from pydantic import BaseModel, Field

from ..answers.values import BOUNDS
from ..errors import GramianError

Seconds = Annotated[float, Field(ge=0.1, le=86_400)]
Count = Annotated[int, Field(ge=1, le=10**7)]


class Limits(BaseModel, extra="forbid", frozen=True):
    cell_seconds: Seconds = 30
    call_seconds: Seconds = 10
    wait_seconds: Seconds = 30
    notebook_seconds: Seconds = 300
    memory_mb: Annotated[Count, Field(ge=64)] = 2048
    output_mb: Count = 50
    disk_mb: Count = 256
    processes: Count = 64
    answer_entries: Annotated[Count, Field(ge=100)] = BOUNDS.entries
    answer_depth: Annotated[int, Field(ge=4, le=50)] = BOUNDS.depth

    def with_cell_timeout(self, seconds: float | None) -> "Limits":
        """A copy with `seconds` for computing or waiting in a cell, and at most for a call."""
        if seconds is None:
            return self
        if not 0.1 <= seconds <= 86_400:
            raise GramianError(f"a cell's timeout is from 0.1 to 86,400 seconds, not {seconds}")
        changed = {"cell_seconds": seconds, "wait_seconds": seconds}
        changed["call_seconds"] = min(seconds, self.call_seconds)
        changed["notebook_seconds"] = max(seconds, self.notebook_seconds)
        return self.model_copy(update=changed)

    def in_words(self, limit: str) -> str:
        return {
            "cell": f"Stopped at the time limit of {self.cell_seconds:g} s of computing per cell",
            "call": f"Stopped at the time limit of {self.call_seconds:g} s of computing per call",
            "wait": f"Stopped at the time limit of {self.wait_seconds:g} s of waiting",
            "notebook": f"Stopped at the time limit of {self.notebook_seconds:g} s per notebook",
            "memory": f"Stopped at the memory limit of {self.memory_mb} MB",
            "output": f"Stopped at the output limit of {self.output_mb} MB per cell",
            "disk": f"Stopped at the disk limit of {self.disk_mb} MB",
            "processes": f"Stopped at the limit of {self.processes} processes and threads",
        }.get(limit, "Python crashed or was made to exit")
