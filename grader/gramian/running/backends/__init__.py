"""Back ends: the ways to start a process for a notebook, and to keep it from what is not its own.

Each is a module or package here with a callable `open_backend(setup) -> Backend`. The runner
knows only the two protocols below, and neither needs the process to be on the grader's machine.
"""

import socket
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ...errors import GramianError
from ..job import Job

if TYPE_CHECKING:
    # The fork server imports this package, and is quicker without pydantic.
    from ..limits import Limits

DEFAULT, UNCONFINED = "linux", "unconfined"


class LaunchError(Exception):
    """A process could not be run, through a fault of the grader or the machine."""


class CannotConfineError(GramianError):
    """A back end cannot confine notebooks on this system."""


class BackendSetup(NamedTuple):
    """What a back end is told once, for all of an assignment's notebooks."""

    limits: "Limits"
    packages: Sequence[str]
    # Absolute paths that no notebook may read, even if they lie among Python's own files.
    private: Sequence[str]
    # The user that root is to run notebooks as, if any.
    user: str


class Usage(NamedTuple):
    """What a notebook's processes have used between them."""

    cpu_seconds: float
    memory_bytes: int
    # False while any of them computes, or waits for a core.
    is_asleep: bool
    is_over_disk_limit: bool


class Ending(NamedTuple):
    """Where a process was when it ended, and the limit that ended it, if one is known to have."""

    place: str
    limit: str


class Process(Protocol):
    """A process that runs `inside.session.serve`, in a folder that holds a job's files."""

    channel: socket.socket

    def place(self) -> str:
        """The statement, call or test case that it is at."""

    def usage(self) -> Usage | None:
        """What it has used so far, or None if it has ended."""

    def stop(self) -> Ending:
        """End it and all that it started, and remove its files."""


class Backend(Protocol):
    """A source of processes, which several threads may use at once."""

    def start(self, job: Job, libraries: list[str]) -> Process:
        """A fresh process, in which `libraries.prepare(libraries)` has been called."""

    def refusal(self, reason: str) -> GramianError:
        """The error to show if not even a trivial notebook can be run."""

    def close(self) -> None: ...


def choose_backend(*, confined: bool) -> str:
    """The name of the back end that a user's options ask for."""
    return DEFAULT if confined else UNCONFINED


def open_backend(name: str, setup: BackendSetup) -> Backend:
    backend: Backend = import_module(f"{__name__}.{name}").open_backend(setup)
    return backend
