"""Where notebooks are run: on this machine's cores, or on a Dask cluster."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Protocol, TypeVar
from uuid import uuid4

from ...cores import usable_cores
from ...edition import edition
from ...errors import GramianError
from ..backends import DEFAULT
from ..job import Job, Observation
from ..limits import Limits
from ..runner import Runner

Label = TypeVar("Label")


class Executor(Protocol):
    def observe(
        self, jobs: Iterable[tuple[Label, Job]]
    ) -> Generator[tuple[Label, Observation], None, None]:
        """Each exactly once, as they finish. A job is taken only when there is room for it."""
        ...


@dataclass(frozen=True)
class Placement:
    """How a command was asked to run notebooks."""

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


@dataclass(frozen=True)
class LocalExecutor:
    """A thread for each core, which mostly waits for its notebook's process."""

    runner: Runner
    cores: int

    def observe(
        self, jobs: Iterable[tuple[Label, Job]]
    ) -> Generator[tuple[Label, Observation], None, None]:
        waiting, running = iter(jobs), dict[Future[Observation], Label]()
        with ThreadPoolExecutor(self.cores) as pool:
            try:
                while True:
                    for label, job in islice(waiting, 2 * self.cores - len(running)):
                        running[pool.submit(self.runner.observe, job)] = label
                    if not running:
                        return
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        yield running.pop(future), future.result()
            except BaseException:
                self.runner.cancel.set()
                pool.shutdown(cancel_futures=True)
                raise


@contextmanager
def open_executor(
    limits: Limits,
    packages: Sequence[str],
    files: Mapping[str, bytes],
    folder: Path,
    where: Placement,
) -> Iterator[Executor]:
    """One that has shown that it can run an assignment's notebooks, with its support `files`."""
    private = [path.resolve() for path in (folder, where.submissions) if path]
    if where.scheduler is None:
        with Runner(limits, packages, private, backend=where.backend) as runner:
            runner.check()
            yield LocalExecutor(runner, where.cores)
        return
    from .dask_client import connected
    from .dask_worker import Station

    hidden = list(map(str, private))
    station = Station(uuid4().hex, limits, packages, files, hidden, where.backend, edition())
    with connected(where.scheduler, station) as cluster:
        yield cluster
