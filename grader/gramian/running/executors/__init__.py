"""Executors: the places where a class's notebooks are run. Jobs go out, and observations come back.

`local` uses this machine's cores. `dask_client` and `dask_worker` are the two ends of a cluster,
and nothing else imports Dask.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from ...cores import usable_cores
from ...errors import GramianError
from ..backends import DEFAULT
from ..job import Job, Observation
from ..limits import Limits
from ..runner import Runner

Label = TypeVar("Label")
Result = TypeVar("Result")
# One to run, and one to follow it without a pause.
JOBS_PER_THREAD = 2
POLL_SECONDS = 0.5


class Executor(Protocol):
    def observe(
        self, jobs: Iterable[tuple[Label, Job]]
    ) -> Generator[tuple[Label, Observation], None, None]:
        """Each job's observation, once, as they finish. A job is taken only when there is room."""
        ...


@dataclass(frozen=True)
class Placement:
    """Where and how a command was asked to run notebooks."""

    jobs: int | None = None
    backend: str = DEFAULT
    # The address of a Dask scheduler, if not here.
    scheduler: str | None = None
    # The batch that is being graded, which no notebook may read.
    submissions: Path | None = None

    def __post_init__(self) -> None:
        if self.scheduler is not None and not find_spec("distributed"):
            raise GramianError("--scheduler needs Dask; run `pip install distributed`")

    @property
    def cores(self) -> int:
        return self.jobs or usable_cores()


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


def open_executor(
    limits: Limits,
    packages: Sequence[str],
    support_files: Mapping[str, bytes],
    folder: Path,
    where: Placement,
) -> AbstractContextManager[Executor]:
    """An executor that has shown that it can run the notebooks of the assignment in `folder`."""
    private = [str(path.resolve()) for path in (folder, where.submissions) if path]
    setup = RunnerSetup(limits, packages, private, where.backend)
    if where.scheduler is None:
        from .local import open_local

        return open_local(setup, where.cores)
    from .dask_client import open_cluster

    return open_cluster(where.scheduler, setup, support_files)
