"""Executors: the places where a class's notebooks are run. Jobs go out, and observations come back.

`local` uses this machine's cores. `dask_client` and `dask_worker` are the two ends of a cluster,
and nothing else imports Dask.
"""

from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from ...cores import usable_cores
from ...errors import GramianError
from ..backends import DEFAULT
from ..job import Job, Observation
from ..limits import Limits
from .local import open_local
from .submitting import Label, RunnerSetup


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
        return open_local(setup, where.cores)
    from .dask_client import open_cluster

    return open_cluster(where.scheduler, setup, support_files)
