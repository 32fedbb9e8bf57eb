"""The cost of a command and of every process that it starts.

Each command is started by this file, run as a script. That process is small, so it adds nothing to
the command's peak memory, and it adopts orphans, so a child that nobody waits for is counted too.
"""

import ctypes
import json
import os
import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

PR_SET_CHILD_SUBREAPER = 36
# The most of one core that sampling memory may take.
SAMPLING_SHARE = 0.005


class Cost(NamedTuple):
    cpu: float
    wall: float
    # None unless it was asked for.
    megabytes: float | None = None


def measure(*command: object, memory: bool = False, **options: object) -> Cost:
    words = list(map(str, command))
    done = subprocess.run(
        [sys.executable, __file__, "memory" if memory else "time", *words],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        **options,
    )
    expect(not done.returncode, f"{' '.join(words)} failed:\n{done.stderr[-3000:]}")
    return Cost(*json.loads(done.stdout))


def expect(condition: object, otherwise: str) -> None:
    """The time that a wrong result took means nothing."""
    if not condition:
        raise RuntimeError(otherwise)


def _sample(samples: list[int]) -> None:
    while True:
        began, total = time.thread_time(), 0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
        samples.append(total)
        time.sleep(max(0.1, (time.thread_time() - began) / SAMPLING_SHARE))


def _supervise(mode: str, *command: str) -> int:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    samples, began = [], time.monotonic()
    process = subprocess.Popen(command, stdout=sys.stderr)
    if mode == "memory":
        threading.Thread(target=_sample, args=[samples], daemon=True).start()
    code, wall = process.wait(), time.monotonic() - began
    with suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    # Samples can miss a brief peak, but the kernel knows that of the largest process.
    peak = max(usage.ru_maxrss * 1024, *samples, 0) / 2**20 if mode == "memory" else None
    print(json.dumps([usage.ru_utime + usage.ru_stime, wall, peak]))
    return code


if __name__ == "__main__":
    sys.exit(_supervise(*sys.argv[1:]))
