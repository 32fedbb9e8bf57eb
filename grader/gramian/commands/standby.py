"""Where notebooks are to be run. Nothing is started until one needs it."""

import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from ..assignment.folder import Assignment
from ..edition import edition
from ..errors import GramianError
from ..running.job import Job, Observation
from ..running.limits import Limits
from ..running.runner import Runner

if TYPE_CHECKING:
    from ..cluster.client import Cluster


@dataclass
class Standby:
    assignment: Assignment
    limits: Limits
    confined: bool = True
    # The address of a Dask scheduler, if not here.
    scheduler: str | None = None
    submissions: Path | None = None
    runner: Runner | None = field(default=None, init=False)
    _is_checked: bool = field(default=False, init=False)
    _lock: threading.RLock = field(default_factory=threading.RLock, init=False)

    def __post_init__(self) -> None:
        if self.scheduler is not None and not find_spec("distributed"):
            raise GramianError("--scheduler needs Dask; run `pip install distributed`")

    @property
    def _private(self) -> Sequence[Path]:
        return [path.resolve() for path in (self.assignment.folder, self.submissions) if path]

    def open(self) -> Runner:
        """Returns at once, while the fork server warms up."""
        with self._lock:
            packages = self.assignment.settings.packages
            self.runner = self.runner or Runner(
                self.limits, packages, self._private, confined=self.confined
            )
            return self.runner

    def _checked(self) -> Runner:
        with self._lock:
            runner = self.open()
            if not self._is_checked:
                runner.check()
                self._is_checked = True
            return runner

    def probe(self) -> None:
        """Raise now what the first notebook would."""
        if self.scheduler is None:
            self._checked()
        else:
            with self.cluster():
                pass

    def share(self) -> None:
        """Before forking: forks can share a runner only if it has yet to run anything."""
        if self._is_checked:
            self.close()
        self.open()

    def observe(self, job: Job) -> Observation:
        return self._checked().observe(job)

    def cluster(self) -> AbstractContextManager["Cluster[Any]"]:
        from ..cluster.client import connected
        from ..cluster.station import Station

        packages, files = self.assignment.settings.packages, self.assignment.support_files
        private = list(map(str, self._private))
        station = Station(
            uuid4().hex, self.limits, packages, files, private, self.confined, edition()
        )
        return connected(str(self.scheduler), station)

    def cancel(self) -> None:
        if self.runner:
            self.runner.cancel.set()

    def close(self) -> None:
        if self.runner:
            self.runner.close()
        self.runner, self._is_checked = None, False
