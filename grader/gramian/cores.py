"""Doing one piece of work on many items, on every core."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.util import Finalize
from typing import Any, TypeVar

from .errors import GramianError

Item = TypeVar("Item")
Done = TypeVar("Done")

# In a fork: what it is to do for each number. It is inherited, and so need not be pickled.
_work: list[Callable[[int], Any]] = []


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _can_fork() -> bool:
    """macOS's libraries do not survive a fork, and a daemon process may have no children."""
    return sys.platform == "linux" and not multiprocessing.current_process().daemon


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _start(work: Callable[[int], Any]) -> None:
    _work[:] = [work]
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # An ordinary exit would wait for the parent's pools of threads.
    Finalize(None, os._exit, (0,), exitpriority=-100)
    # The collector would otherwise touch, and so copy, all of the parent's memory.
    gc.freeze()


def _do(number: int) -> Any:
    return _work[0](number)


def on_every_core(
    work: Callable[[Item], Done], items: Sequence[Item], jobs: int | None = None, together: int = 1
) -> Iterator[Done]:
    """The results, in order. A process takes `together` items at a time, so fewer need none."""
    jobs = min(jobs or usable_cores(), len(items) // together)
    if jobs < 2 or not _can_fork():
        yield from map(work, items)
        return
    forking = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(jobs, forking, _start, (lambda number: work(items[number]),))
    try:
        yield from pool.map(_do, range(len(items)), chunksize=together)
    except BrokenProcessPool:
        raise GramianError(
            "one of Gramian's processes was ended, perhaps for want of memory; what was done is "
            "kept, so try again, with fewer --jobs if you can"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
