"""What a Dask worker does with a job, and the warm runner that it keeps between jobs."""

import os
import pickle
import threading
import time
import weakref
from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from typing import NamedTuple

from distributed import get_worker

from ...edition import edition
from ...errors import GramianError
from ..runner import Runner
from ..trial import CancelledError
from ..versions import differences, versions
from . import RunnerSetup

# A batch system ends a worker and its notebooks together. A failure is held back for this long, so
# that such a worker is gone first, and Dask runs the job elsewhere.
DYING_SECONDS = 3


class WorkerSetup(NamedTuple):
    """What each worker is sent once for a command."""

    command_id: str
    runner: RunnerSetup
    support_files: Mapping[str, bytes]
    # The grader's, which a worker's must match.
    versions: Mapping[str, str]


# A pickled setup is a task's result, so Dask drops it once the grader has gone, however it went,
# and the runner ends with it. A `WorkerPlugin` would outlive a grader that is killed. Dask may also
# drop an idle worker's copy, whose runner then starts again with its next job.
_runners: weakref.WeakKeyDictionary[BytesIO, tuple[WorkerSetup, Runner]] = (
    weakref.WeakKeyDictionary()
)
_starting = threading.Lock()


def _tls_keys() -> list[str]:
    """The worker's key files, which may lie among those that a notebook can read."""
    roles = ("worker", "scheduler", "client")
    named = (getattr(get_worker().security, f"tls_{role}_key") for role in roles)
    return [name for name in named if name and os.path.isfile(name)]


def _runner_for(pickled_setup: BytesIO) -> tuple[WorkerSetup, Runner]:
    """A setup and its runner, which is started and checked on first use."""
    with _starting:
        if pickled_setup not in _runners:
            setup: WorkerSetup = pickle.loads(pickled_setup.getvalue())
            differing = "; ".join(differences(versions(setup.runner.packages), setup.versions))
            if differing:
                raise GramianError(f"it has {differing}; install the same versions as the grader's")
            runner = setup.runner.open(*_tls_keys())
            weakref.finalize(pickled_setup, runner.close)
            runner.check()
            _runners[pickled_setup] = setup, runner
        return _runners[pickled_setup]


def observe(graders_edition: str, pickled_setup: BytesIO, pickled_job: bytes | None) -> bytes | str:
    """The pickled observation, or else why there is none. With no job, it only gets ready."""
    try:
        if graders_edition != edition():
            raise GramianError("its Gramian is not the same as this one; install this one")
        setup, runner = _runner_for(pickled_setup)
        if not pickled_job:
            return b""
        job, layout = pickle.loads(pickled_job)
        files = {
            path: setup.support_files[contents] if isinstance(contents, str) else contents
            for path, contents in layout.items()
        }
        return pickle.dumps(runner.observe(replace(job, files=files)))
    except CancelledError:
        return "it was told to stop"
    except Exception as error:
        if pickled_job:
            time.sleep(DYING_SECONDS)
        return f"worker {get_worker().address}: {str(error) or type(error).__name__}"


def cancel(command_id: str) -> None:
    """Stop a command's notebooks, since Dask cannot stop a task that has begun."""
    for setup, runner in list(_runners.values()):
        if setup.command_id == command_id:
            runner.cancel.set()
