"""Doing one piece of work on many items at once. Results come in the order that they are ready."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from typing import Any, TypeVar

from ..errors import GramianError

Item = TypeVar("Item")
Done = TypeVar("Done")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def can_fork() -> bool:
    """macOS's libraries do not survive a fork, and a daemon process may have no children."""
    return sys.platform == "linux" and not multiprocessing.current_process().daemon


@contextmanager
def in_threads(
    work: Callable[[Item], Done], items: Sequence[Item], jobs: int, cancel: Callable[[], None]
) -> Iterator[Iterator[Done]]:
    """For work that mostly waits. `cancel` makes what has begun end soon."""
    pool = ThreadPoolExecutor(jobs)
    try:
        yield (future.result() for future in as_completed(pool.submit(work, i) for i in items))
    except BaseException:
        cancel()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _serve(work: Callable[[Item], object], items: Sequence[Item], taken: Any, pipe: Any) -> None:
    """Sends a result or an error for each item that it takes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # The collector would otherwise touch, and so copy, all of the parent's memory.
    gc.freeze()
    while True:
        with taken:
            number, taken.value = taken.value, taken.value + 1
        if number >= len(items):
            # Returning would run the parent's exit hooks, such as that of a pool of threads.
            os._exit(0)
        reply: tuple[object, object]
        try:
            reply = work(items[number]), None
        except GramianError as error:
            # Unpickling would pass the finished message through the constructor again.
            reply = None, (type(error), error.args)
        except Exception as error:
            vars(error)["__notes__"] = [traceback.format_exc()]
            reply = None, error
        with suppress(BrokenPipeError):
            pipe.send(reply)


def _results(workers: dict[Any, Any]) -> Iterator[Any]:
    working = set(workers)
    while working:
        for pipe in working.intersection(wait(working)):
            try:
                done, failure = pipe.recv()
            except (EOFError, OSError):
                working.remove(pipe)
                workers[pipe].join()
                if code := workers[pipe].exitcode:
                    raise GramianError(
                        f"one of the grader's processes ended with code {code}, perhaps for want "
                        "of memory; what was done is kept, so try again with fewer --jobs"
                    ) from None
                continue
            if isinstance(failure, tuple):
                kind, arguments = failure
                raise kind.__new__(kind, *arguments)
            if failure:
                raise failure
            yield done


@contextmanager
def in_forks(
    work: Callable[[Item], Done], items: Sequence[Item], jobs: int
) -> Iterator[Iterator[Done]]:
    """For work that computes. It is killed on leaving, so it must be safe to kill.

    The standard pools can hang on a worker that is killed, and outlive a parent that is.
    """
    forking = multiprocessing.get_context("fork")
    taken, workers = forking.Value("q"), {}
    try:
        for _ in range(jobs):
            ours, theirs = forking.Pipe()
            with theirs:
                worker = forking.Process(target=_serve, args=(work, items, taken, theirs))
                worker.start()
                workers[ours] = worker
        yield _results(workers)
    finally:
        for worker in workers.values():
            worker.kill()
        for pipe, worker in workers.items():
            worker.join()
            pipe.close()


def on_every_core(work: Callable[[int], Done], count: int) -> Iterator[Done]:
    """The work for each number below `count`. These results do come in order."""
    if (jobs := min(usable_cores(), count)) < 2 or not can_fork():
        yield from map(work, range(count))
        return
    with in_forks(lambda number: (number, work(number)), range(count), jobs) as ready:
        done: dict[int, Done] = {}
        for number in range(count):
            while number not in done:
                done.update([next(ready)])
            yield done.pop(number)
