"""Holding a running notebook to its limits, from outside."""

import time
from collections import defaultdict
from dataclasses import dataclass, field

from .backends import Process, Usage
from .limits import Limits
from .protocol import MB

TICK_SECONDS = 0.1
# What each later cell is still given once the notebook's own time is spent.
GRACE_SECONDS = 1


def _step_of(place: str) -> str:
    """The cell, call or test case that a place is in. The statements of a cell share its time."""
    return ":".join(place.split(":")[: 2 if place.startswith("cell:") else 3])


@dataclass
class TimeSpent:
    """The seconds that a notebook has computed or slept, over all its trials."""

    total: float = 0.0
    # Steps that ran to their end in an earlier trial, and are owed the time to do so again.
    finished_steps: dict[str, float] = field(default_factory=dict)


class Watch:
    """The limits on one process. Time that it waits for a busy machine is not counted."""

    def __init__(self, process: Process, limits: Limits, spent: TimeSpent) -> None:
        self.process, self.limits, self.spent = process, limits, spent
        self.computed: dict[str, float] = defaultdict(float)
        self.waited: dict[str, float] = defaultdict(float)
        self.last_tick = time.monotonic()
        self.first_usage: Usage | None = None
        self.last_usage: Usage | None = None

    def tick(self, place: str) -> str | None:
        """The limit that has been passed, "ended" if the process is gone, or else None."""
        elapsed = time.monotonic() - self.last_tick
        if elapsed < TICK_SECONDS:
            return None
        usage = self.process.usage()
        if usage is None:
            return "ended"
        self.first_usage = self.first_usage or usage
        computed = max(usage.cpu_seconds - (self.last_usage or usage).cpu_seconds, 0)
        # A long gap between ticks is the grader's own stall, such as a laptop's sleep.
        waited = max(min(elapsed, 5 * TICK_SECONDS) - computed, 0) if usage.is_asleep else 0
        self.last_tick, self.last_usage = time.monotonic(), usage
        if usage.memory_bytes > self.first_usage.memory_bytes + self.limits.memory_mb * MB:
            return "memory"
        if usage.is_over_disk_limit:
            return "disk"
        return self._charge(_step_of(place), computed, waited)

    def _charge(self, step: str, computed: float, waited: float) -> str | None:
        """Add time to a step. Returns the time limit that this passes, if any."""
        limits, kind = self.limits, "cell" if step.startswith("cell") else "call"
        self.computed[step] += computed
        self.waited[step] += waited
        self.spent.total += computed + waited
        if self.computed[step] > (limits.cell_seconds if kind == "cell" else limits.call_seconds):
            return kind
        if self.waited[step] > limits.wait_seconds:
            return "wait"
        grace = GRACE_SECONDS + 2 * self.spent.finished_steps.get(step, 0)
        overdue = self.computed[step] + self.waited[step] > grace
        if self.spent.total > limits.notebook_seconds * (1 if overdue else 2):
            return "notebook"
        return None

    def finish(self, place: str) -> None:
        """Note the time of each step that was finished before the process ended at `place`."""
        for step in self.computed.keys() - {_step_of(place)}:
            self.spent.finished_steps[step] = self.computed[step] + self.waited[step]
