"""What the executors share: how each makes its runners, and how it feeds its pool."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..limits import Limits
from ..runner import Runner

Label = TypeVar("Label")
Result = TypeVar("Result")
# One to run, and one to follow it without a pause.
JOBS_PER_THREAD = 2
POLL_SECONDS = 0.5


class RunnerSetup(NamedTuple):
    """The arguments of a `Runner`, in a form that another system can read."""

    limits: Limits
    packages: Sequence[str]
    private: Sequence[str]
    backend: str

    def open(self, *also_private: str) -> Runner:
        private = [Path(name) for name in (*self.private, *also_private)]
        return Runner(self.limits, self.packages, private, backend=self.backend)


def as_finished(
    submitted: Iterable[tuple[Label, Future[Result]]], threads: Callable[[], int]
) -> Iterator[tuple[Label, Future[Result]]]:
    """Futures as they finish, drawn from the lazy `submitted` only as a pool has room for them.

    Neither pool bounds its own queue, and a whole class's files may not fit in memory.
    """
    waiting, running = iter(submitted), dict[Future[Result], Label]()
    while True:
        room = JOBS_PER_THREAD * max(threads(), 1) - len(running)
        for label, future in islice(waiting, max(room, 0)):
            running[future] = label
        if not running:
            return
        for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
            yield running.pop(future), future
