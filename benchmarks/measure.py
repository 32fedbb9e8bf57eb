"""The cost of a command and of every process that it starts."""

import os
import subprocess
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    cpu: float
    wall: float
    # The peak of all its processes together, with shared pages counted once.
    megabytes: float


def _memory(root: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total


def measure(*command: object, **options: object) -> Cost:
    start, peak, sampled = time.monotonic(), 0, 0.0
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **options)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        if time.monotonic() > sampled + 0.25:
            peak, sampled = max(peak, _memory(psutil.Process(process.pid))), time.monotonic()
        time.sleep(0.01)
    _, process.returncode, usage = ended
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - start, peak / 2**20)


def median(costs: list[Cost]) -> Cost:
    return sorted(costs)[len(costs) // 2]
