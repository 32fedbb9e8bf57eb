"""The executor that runs notebooks on a Dask cluster.

Dask places the jobs, and runs again those of a worker that is lost. The scheduler unpickles
whatever it is sent and need not have Gramian, so tasks hold only bytes, text and functions' names.
"""

import logging
import pickle
import sys
import time
import warnings
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import BytesIO
from pkgutil import resolve_name
from typing import Any
from uuid import uuid4

import dask
from dask.task_spec import Task
from dask.utils import apply, parse_timedelta
from distributed import Client, KilledWorker
from tqdm import tqdm

from ...edition import edition
from ...errors import GramianError
from ..job import Job, Observation
from ..versions import versions
from . import POLL_SECONDS, Label, RunnerSetup, as_finished, dask_worker

# Dask's own setting, which is also how long a cluster may be without workers.
PATIENCE = "distributed.comm.timeouts.connect"
QUIET_SECONDS = 60


class _SchedulerLostError(Exception):
    pass


class _Client(Client):
    def start(self, **options: Any) -> None:
        try:
            super().start(**options)  # type: ignore[no-untyped-call]
        except BaseException:
            # Left to its finaliser, it would hold up the exit for a minute.
            self.close()
            raise


class DaskExecutor:
    def __init__(self, client: Client, setup: dask_worker.WorkerSetup) -> None:
        self._client, self._patience = client, parse_timedelta(dask.config.get(PATIENCE))
        self._support_names = {data: name for name, data in setup.support_files.items()}
        self._setup = client.submit(BytesIO, pickle.dumps(setup), pure=False)
        self._workers: set[str] = set()
        self._last_staffed = self._last_news = time.monotonic()

    def _say(self, line: str) -> None:
        tqdm.write(line, sys.stderr)
        self._last_news = time.monotonic()

    def _threads(self) -> int:
        """The cluster's threads. Raises where Dask would wait for ever for scheduler or workers."""
        try:
            workers: dict[str, int] = self._client.nthreads(callback_timeout=self._patience)
        except Exception as error:
            raise _SchedulerLostError(str(error) or "it does not answer") from error
        for worker in self._workers - workers.keys():
            self._say(f"Lost the worker {worker}. Its notebooks will be run again.")
        self._workers, now = set(workers), time.monotonic()
        if workers:
            self._last_staffed = now
        elif now > self._last_staffed + self._patience:
            raise GramianError(f"the cluster has had no workers for {self._patience:g} s")
        if now > self._last_news + QUIET_SECONDS:
            self._say(f"Waiting for the cluster, which has {len(workers)} workers.")
        return sum(workers.values())

    def _submit(self, pickled_job: bytes | None, **placement: Any) -> Future[bytes | str]:
        function = Task(None, resolve_name, f"{dask_worker.__name__}:observe")
        arguments = [edition(), self._setup, pickled_job]
        pool, key = self._client.get_executor(**placement), f"gramian-{uuid4().hex}"
        future: Future[bytes | str] = pool.submit(apply, function, arguments, key=key)
        return future

    def _pickled(self, job: Job) -> bytes:
        """A job, and its files by path, with a name in place of each that workers have already."""
        layout = {path: self._support_names.get(data, data) for path, data in job.files.items()}
        return pickle.dumps((replace(job, files={}), layout))

    def _reply(self, future: Future[bytes | str], worker: str = "") -> bytes:
        """What a finished task returned. Raises if it failed, on `worker` if that is known."""
        self._last_news = time.monotonic()
        if future.cancelled():
            raise _SchedulerLostError("it dropped the work")
        error = future.exception()
        if isinstance(error, KilledWorker):
            raise GramianError("workers keep dying; see whether they are short of memory")
        if error:
            # Our function never raises, so a worker could not load it. Dask does not say which.
            if not worker:
                self.check()
            reason = f"{type(error).__name__}: {error}; install this Gramian on it"
            raise GramianError(f"worker {worker or 'unknown'}: {reason}")
        reply = future.result()
        if isinstance(reply, str):
            raise GramianError(reply)
        return reply

    def check(self) -> None:
        """Raise unless there are workers, and each can run this assignment's notebooks."""
        if not self._threads():
            self._say(f"The cluster has no workers yet. Waiting up to {self._patience:g} s.")
        while not self._threads():
            time.sleep(POLL_SECONDS)
        checks = [
            (worker, self._submit(None, workers=[worker], allow_other_workers=True))
            for worker in self._workers
        ]
        for worker, future in as_finished(checks, self._threads):
            self._reply(future, worker)

    def observe(
        self, jobs: Iterable[tuple[Label, Job]]
    ) -> Generator[tuple[Label, Observation], None, None]:
        submitted = ((label, self._submit(self._pickled(job))) for label, job in jobs)
        for label, future in as_finished(submitted, self._threads):
            yield label, pickle.loads(self._reply(future))


@contextmanager
def open_cluster(
    address: str, runner: RunnerSetup, support_files: Mapping[str, bytes]
) -> Iterator[DaskExecutor]:
    """An executor whose workers have been checked. TLS comes from Dask's own settings."""
    setup = dask_worker.WorkerSetup(uuid4().hex, runner, support_files, versions(runner.packages))
    # Every failure is told in one line below, and Dask would add its tracebacks.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = _Client(address, set_as_default=False, name="gramian")
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise GramianError(f"no Dask scheduler can be reached at {address}: {error}") from error
    try:
        with warnings.catch_warnings():
            # Scattering, which Dask advises for large data, would lose it along with a worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            executor = DaskExecutor(client, setup)
            executor.check()
            yield executor
    except _SchedulerLostError as error:
        raise GramianError(f"lost the scheduler at {address}: {error}") from error
    finally:
        with suppress(Exception):
            client.run(dask_worker.cancel, setup.command_id, on_error="ignore", callback_timeout=2)
        with suppress(Exception):
            client.close(timeout=2)
