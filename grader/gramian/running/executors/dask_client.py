"""Handing jobs to whichever workers a cluster has at the moment."""

import logging
import pickle
import sys
import time
import warnings
from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from operator import methodcaller
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

import dask
from dask.utils import parse_timedelta
from distributed import Client
from tqdm import tqdm

from ...errors import GramianError
from ..job import Job, Observation
from .dask_worker import Station, cancel

Label = TypeVar("Label")
# Dask's own setting, which is also how long a cluster may be without workers.
PATIENCE = "distributed.comm.timeouts.connect"
ROLL_CALL_SECONDS = 0.5
QUIET_SECONDS = 60
# One to run, and one to follow it without a round trip.
JOBS_PER_THREAD = 2
MAX_LOSSES = 5
# A batch system ends a worker and its notebooks together, and the failure can be heard of first.
DYING_SECONDS = 3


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


class _Ticket(NamedTuple):
    label: Any
    # None asks only whether the worker is fit.
    job: bytes | None
    losses: int = 0


class Cluster:
    """Each task is tied to one worker, beside its station, so Dask never moves or repeats it.

    When a worker goes, its jobs are sent out afresh, and whatever it still says is ignored.
    """

    def __init__(self, client: Client, station: Station, patience: float) -> None:
        self._client, self._patience, self._files = client, patience, station.files
        with warnings.catch_warnings():
            # Scattering, which Dask advises for large data, would lose it along with a worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            self._pickled = client.submit(bytes, pickle.dumps(station), pure=False)
        self._threads: dict[str, int] = {}
        self._stations: dict[str, object] = {}
        self._again: deque[_Ticket] = deque()
        self._out: dict[Future[bytes | str], tuple[str, _Ticket]] = {}
        self._called = self._staffed = self._heard = time.monotonic()

    def _send(self, worker: str, ticket: _Ticket) -> None:
        executor = self._client.get_executor(workers=[worker])
        task, key = methodcaller("serve", ticket.job), f"gramian-{uuid4().hex}"
        self._out[executor.submit(task, self._stations[worker], key=key)] = worker, ticket

    def _lose(self, worker: str) -> None:
        del self._stations[worker]
        for future, (where, ticket) in list(self._out.items()):
            if where == worker:
                del self._out[future]
                future.cancel()
                if ticket.losses == MAX_LOSSES:
                    raise GramianError("workers keep dying; see whether they are short of memory")
                if ticket.job:
                    self._again.append(ticket._replace(losses=ticket.losses + 1))

    def _call_roll(self) -> None:
        try:
            self._threads = self._client.nthreads(callback_timeout=self._patience)
        except Exception as error:
            raise _SchedulerLostError(str(error) or "it does not answer") from error
        self._called = now = time.monotonic()
        for worker in self._stations.keys() - self._threads:
            self._say(f"Lost the worker {worker}. Its notebooks will be run again.")
            self._lose(worker)
        for worker in self._threads.keys() - self._stations:
            self._stations[worker] = self._client.submit(
                pickle.loads, self._pickled, workers=[worker], pure=False
            )
            self._send(worker, _Ticket(None, None))
        if self._threads:
            self._staffed = now
        elif now > self._staffed + self._patience:
            raise GramianError(f"the cluster has had no workers for {self._patience:g} s")
        if now > self._heard + QUIET_SECONDS:
            self._say(f"Waiting for the cluster, which has {len(self._threads)} workers.")

    def _say(self, line: str) -> None:
        tqdm.write(line, sys.stderr)
        self._heard = time.monotonic()

    def _fail(self, worker: str, future: Future[bytes | str]) -> None:
        """Raise, unless the worker turns out to be lost."""
        if future.cancelled():
            raise _SchedulerLostError("it dropped the work")
        if self._out[future][1].job:
            time.sleep(DYING_SECONDS)
        self._call_roll()
        if worker in self._threads:
            error = future.exception()
            reason = f"{type(error).__name__}: {error}" if error else future.result()
            advice = "; install this Gramian on it" * isinstance(error, ImportError)
            raise GramianError(f"worker {worker}: {reason!s}{advice}")

    def _collect(self) -> Iterator[tuple[Any, Observation]]:
        if not self._out:
            time.sleep(ROLL_CALL_SECONDS)
        done = wait(self._out, ROLL_CALL_SECONDS, FIRST_COMPLETED).done
        for future in done:
            reply = not (future.cancelled() or future.exception()) and future.result()
            if isinstance(reply, bytes):
                (_, ticket), self._heard = self._out.pop(future), time.monotonic()
                if ticket.job:
                    yield ticket.label, pickle.loads(reply)
        for future in done:
            if future in self._out:
                self._fail(self._out[future][0], future)
        if time.monotonic() > self._called + ROLL_CALL_SECONDS:
            self._call_roll()

    def check(self) -> None:
        """Raise unless there are workers, and each can run this assignment's notebooks."""
        self._call_roll()
        if not self._threads:
            self._say(f"The cluster has no workers yet. Waiting up to {self._patience:g} s.")
        while self._out or not self._threads:
            deque(self._collect())

    def _lightened(self, job: Job) -> Job:
        """Each worker has the support files already."""
        own = {name: data for name, data in job.files.items() if data is not self._files.get(name)}
        return replace(job, files=own)

    def observe(
        self, jobs: Iterable[tuple[Label, Job]]
    ) -> Generator[tuple[Label, Observation], None, None]:
        """Each exactly once, as they finish. A job is taken only when there is room for it."""
        fresh = (_Ticket(label, pickle.dumps(self._lightened(job))) for label, job in jobs)
        self._again.extend(islice(fresh, 1))
        while self._again or any(ticket.job for _, ticket in self._out.values()):
            load = Counter(worker for worker, _ in self._out.values())
            # The emptiest first, so that a few slow notebooks are spread over all the workers.
            places = sorted(
                (number / threads, worker)
                for worker, threads in self._threads.items()
                for number in range(load[worker], JOBS_PER_THREAD * threads)
            )
            for _, worker in places:
                if self._again:
                    self._send(worker, self._again.popleft())
                    self._again.extend(islice(fresh, not self._again))
            yield from self._collect()


@contextmanager
def connected(address: str, station: Station) -> Iterator[Cluster]:
    """A cluster whose workers have been checked. TLS comes from Dask's own settings."""
    patience = parse_timedelta(dask.config.get(PATIENCE))
    # Every failure is told in one line below, and Dask would add its tracebacks.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = _Client(address, set_as_default=False, name="gramian")
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise GramianError(f"no Dask scheduler can be reached at {address}: {error}") from error
    try:
        (cluster := Cluster(client, station, patience)).check()
        yield cluster
    except _SchedulerLostError as error:
        raise GramianError(f"lost the scheduler at {address}: {error}") from error
    finally:
        with suppress(Exception):
            client.run(cancel, station.sitting, on_error="ignore", callback_timeout=2)
        with suppress(Exception):
            client.close(timeout=2)
