"""The executor that runs notebooks on this machine's cores."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from ..job import Job, Observation
from ..runner import Runner
from . import Label, RunnerSetup, as_finished


@dataclass(frozen=True)
class LocalExecutor:
    """A thread for each core, which mostly waits for its notebook's process."""

    runner: Runner
    cores: int

    def observe(
        self, jobs: Iterable[tuple[Label, Job]]
    ) -> Generator[tuple[Label, Observation], None, None]:
        with ThreadPoolExecutor(self.cores) as pool:
            submitted = ((label, pool.submit(self.runner.observe, job)) for label, job in jobs)
            try:
                for label, future in as_finished(submitted, lambda: self.cores):
                    yield label, future.result()
            except BaseException:
                self.runner.cancel.set()
                pool.shutdown(cancel_futures=True)
                raise


@contextmanager
def open_local(setup: RunnerSetup, cores: int) -> Iterator[LocalExecutor]:
    with setup.open() as runner:
        runner.check()
        yield LocalExecutor(runner, cores)
