"""Holding a running notebook to its limits, from outside."""

import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import psutil

from .limits import Limits
from .protocol import MB, PLACE_SIZE
from .scratch import overflows

TICK_SECONDS = 0.1
# What each later cell is still given once the notebook's own time is spent.
GRACE_SECONDS = 1
# Finding a notebook's processes means reading about every process on the machine.
TICKS_PER_SEARCH = 4


def read_place(file: BinaryIO) -> tuple[str, str]:
    """Where the notebook is, and the limit that it says it met there, if any."""
    file.seek(0)
    place, _, limit = file.read(PLACE_SIZE).decode("ascii", "replace").strip().partition(" ")
    return place, limit


def step_of(place: str) -> str:
    """The statements of one cell share its time."""
    return ":".join(place.split(":")[: 2 if place.startswith("cell:") else 3])


class Clock:
    """Time is what a notebook computes or sleeps, never what it waits for a busy machine."""

    def __init__(self) -> None:
        self.total = 0.0
        # Steps that ran to their end in an earlier attempt, and are owed the time to do so again.
        self.passed: dict[str, float] = {}


class Watch:
    def __init__(self, pid: int, scratch: Path, limits: Limits, clock: Clock, room: int) -> None:
        self.pid, self.scratch, self.limits, self.clock = pid, scratch, limits, clock
        self.room = limits.disk_mb * MB + room
        self.computed: dict[str, float] = defaultdict(float)
        self.waited: dict[str, float] = defaultdict(float)
        self.last_tick, self.cpu, self.memory = time.monotonic(), -1.0, -1
        self.family: list[psutil.Process] = []
        self.ticks = 0

    def _family(self) -> list[psutil.Process]:
        first = psutil.Process(self.pid)
        parent = first.parent()
        # The fork server adopts orphans, so all its descendants are this notebook's.
        if parent and parent.pid != psutil.Process().pid:
            return parent.children(recursive=True)
        return [first, *first.children(recursive=True)]

    def tick(self, place: str) -> str | None:
        """The limit that has been passed, "ended" if the process is gone, or else None."""
        elapsed = time.monotonic() - self.last_tick
        if elapsed < TICK_SECONDS:
            return None
        cpu, memory, asleep, pids = 0.0, 0, True, []
        with suppress(psutil.NoSuchProcess):
            if self.ticks % TICKS_PER_SEARCH == 0:
                self.family = self._family()
            self.ticks += 1
            for process in self.family:
                with suppress(psutil.Error), process.oneshot():
                    if (status := process.status()) != psutil.STATUS_ZOMBIE:
                        pids.append(process.pid)
                    # Only Linux tells a process that sleeps from one that waits its turn.
                    asleep &= status != psutil.STATUS_RUNNING or not psutil.LINUX
                    cpu += sum(process.cpu_times()[:4])
                    # Beyond the first process, count only what is not shared with it.
                    if process.pid == self.pid:
                        memory += process.memory_info().rss
                    elif status != psutil.STATUS_ZOMBIE:
                        memory += process.memory_full_info().uss
        if self.pid not in pids:
            return "ended"
        if self.cpu < 0:
            self.cpu, self.memory = cpu, memory
        computed, self.cpu = max(cpu - self.cpu, 0), cpu
        # A long gap between ticks is the grader's own stall, such as a laptop's sleep.
        waited = max(min(elapsed, 5 * TICK_SECONDS) - computed, 0) if asleep else 0
        if memory > self.memory + self.limits.memory_mb * MB:
            return "memory"
        if overflows(self.scratch, pids, self.room):
            return "disk"
        self.last_tick = time.monotonic()
        return self._charge(step_of(place), computed, waited)

    def _charge(self, step: str, computed: float, waited: float) -> str | None:
        limits, kind = self.limits, "cell" if step.startswith("cell") else "call"
        self.computed[step] += computed
        self.waited[step] += waited
        self.clock.total += computed + waited
        if self.computed[step] > (limits.cell_seconds if kind == "cell" else limits.call_seconds):
            return kind
        if self.waited[step] > limits.wait_seconds:
            return "wait"
        grace = GRACE_SECONDS + 2 * self.clock.passed.get(step, 0)
        overdue = self.computed[step] + self.waited[step] > grace
        if self.clock.total > limits.notebook_seconds * (1 if overdue else 2):
            return "notebook"
        return None

    def finish(self, place: str) -> None:
        for step in {*self.computed} - {step_of(place)}:
            self.clock.passed[step] = self.computed[step] + self.waited[step]
