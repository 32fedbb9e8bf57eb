"""What a Dask worker keeps between notebooks: a warm runner, and the support files."""

import os
import pickle
import threading
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from distributed import get_worker

from ...edition import edition
from ...errors import GramianError
from ..limits import Limits
from ..runner import Runner
from ..versions import differences, versions

_runners: weakref.WeakKeyDictionary["Station", Runner] = weakref.WeakKeyDictionary()
_starting = threading.Lock()


def _tls_keys() -> list[str]:
    """They may have been put among the files that a notebook can read."""
    roles = ("worker", "scheduler", "client")
    named = (getattr(get_worker().security, f"tls_{role}_key") for role in roles)
    return [name for name in named if name and os.path.isfile(name)]


@dataclass(frozen=True, eq=False)
class Station:
    """It is a task's result, so Dask drops it once the grader has gone, however the grader went.

    Its runner ends with it.
    """

    sitting: str
    limits: Limits
    packages: Sequence[str]
    files: Mapping[str, bytes] = field(repr=False)
    # A worker may share a disk with the grader.
    private: Sequence[str]
    backend: str
    edition: str
    # The grader's, since a station is made there.
    versions: Mapping[str, str] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "versions", versions(self.packages))

    def _runner(self) -> Runner:
        with _starting:
            if self not in _runners:
                if differing := differences(versions(self.packages), self.versions):
                    raise GramianError(
                        f"it has {'; '.join(differing)}; install the same versions as the grader's"
                    )
                private = [Path(name) for name in (*self.private, *_tls_keys())]
                runner = Runner(self.limits, self.packages, private, backend=self.backend)
                weakref.finalize(self, runner.close)
                runner.check()
                _runners[self] = runner
            return _runners[self]

    def serve(self, pickled_job: bytes | None) -> bytes | str:
        """The pickled observation, or why there is none. With no job, it only gets ready.

        The scheduler sees nothing but bytes and text, so it needs no Gramian.
        """
        try:
            if self.edition != edition():
                raise GramianError("its Gramian is not the same as this one; install this one")
            runner = self._runner()
            if not pickled_job:
                return b""
            job = pickle.loads(pickled_job)
            return pickle.dumps(runner.observe(replace(job, files={**self.files, **job.files})))
        except Exception as error:
            return str(error) or type(error).__name__


def cancel(sitting: str) -> None:
    """Stop this sitting's notebooks. Dask cannot stop a task that has begun."""
    for station, runner in list(_runners.items()):
        if station.sitting == sitting:
            runner.cancel.set()
