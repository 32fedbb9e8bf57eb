"""The Linux back end: each trial is a fork of a warm Python, confined by Landlock and seccomp.

This module is the grader's side. The rest runs in the `fork_server`.
"""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import psutil

from ....errors import GramianError
from ...clean_python import start_python
from ...job import Job
from .. import Backend, BackendSetup, CannotConfineError, LaunchError, Process
from ..local_process import LocalProcess

IS_LINUX = sys.platform == "linux"
START_SECONDS = 600


def _library_folders(packages: list[str]) -> list[str]:
    """Where the libraries are, for those installed somewhere other than Python's own folders."""
    folders = []
    for name in ("numpy", "pandas", "IPython", *packages):
        spec = find_spec(name.partition(".")[0])
        if spec and spec.has_location and spec.origin:
            found = Path(spec.origin).resolve()
            found = found.parent if spec.submodule_search_locations else found
            folders.append(str(found if name in packages else found.parent))
    return folders


def _control_pair() -> tuple[socket.socket, socket.socket]:
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)


class ForkServer:
    """A running `fork_server`, whose notebooks' folders are all in `home`."""

    def __init__(self) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="gramian-")).absolute()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.control, theirs = _control_pair()
        with theirs:
            self._python = start_python(
                *(f"{__name__}.fork_server", str(theirs.fileno()), str(self.home)),
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
            )

    def last_error(self) -> str:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").splitlines()
        return lines[-1] if lines else "it was ended"

    def close(self) -> None:
        self.control.close()
        self._python.wait()
        self._log.close()
        shutil.rmtree(self.home, ignore_errors=True)


class _ServerCopy:
    """A fork of the server that has imported `libraries`, and runs one trial at a time."""

    def __init__(self, server: ForkServer, sandbox: dict[str, Any], libraries: list[str]) -> None:
        self.server, self.libraries = server, libraries
        self.scratch = Path(tempfile.mkdtemp(dir=server.home))
        self.control, theirs = _control_pair()
        self.control.settimeout(START_SECONDS)
        request = json.dumps({**sandbox, "scratch": str(self.scratch), "prepare": libraries})
        with theirs, suppress(OSError):
            socket.send_fds(server.control, [request.encode()], [theirs.fileno()])

    def ask(self, request: str, *descriptors: int) -> dict[str, Any]:
        reply = {}
        with suppress(OSError):
            socket.send_fds(self.control, [json.dumps({request: True}).encode()], descriptors)
            reply = json.loads(self.control.recv(4096) or b"{}")
        if not reply or "error" in reply:
            raise LaunchError(reply.get("error") or self.server.last_error())
        return reply


class _ForkedProcess(LocalProcess):
    """A process that `copy` forks. Once it has ended, the copy joins the list `idle`."""

    def __init__(
        self, job: Job, setup: BackendSetup, copy: _ServerCopy, idle: list[_ServerCopy]
    ) -> None:
        self._copy, self._idle = copy, idle
        super().__init__(job, setup, copy.scratch)

    def _start(self) -> tuple[int, socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            reply = self._copy.ask("start", theirs.fileno())
        self._parent = reply["parent"]
        return reply["pid"], ours

    def _find_family(self) -> list[psutil.Process]:
        # The copy adopts orphans, so all its descendants are this notebook's.
        return psutil.Process(self._parent).children(recursive=True)

    def _end(self) -> str:
        limit: str = self._copy.ask("stop")["limit"]
        self._idle.append(self._copy)
        return limit


class LinuxBackend:
    def __init__(self, setup: BackendSetup) -> None:
        if not IS_LINUX:
            raise self.refusal(f"this system is {sys.platform}")
        self._setup, self._server = setup, ForkServer()
        self._sandbox = {
            "limits": vars(setup.limits),
            "libraries": _library_folders(list(setup.packages)),
            "private": setup.private,
            "user": setup.user,
        }
        if setup.user:
            self._server.home.chmod(0o711)
        self._copies: list[_ServerCopy] = []
        # Notebooks that need only numpy and pandas are forked from a smaller, quicker copy.
        self._idle_small: list[_ServerCopy] = []
        self._idle_large: list[_ServerCopy] = []

    def _take_copy(self, idle: list[_ServerCopy], libraries: list[str]) -> _ServerCopy:
        """An idle copy, or a new one if there is none or it lacks one of `libraries`."""
        with suppress(IndexError):
            copy = idle.pop()
            if set(libraries) <= set(copy.libraries):
                return copy
            libraries = list(dict.fromkeys(copy.libraries + libraries))
            copy.control.close()
        copy = _ServerCopy(self._server, self._sandbox, libraries)
        self._copies.append(copy)
        return copy

    def start(self, job: Job, libraries: list[str]) -> Process:
        idle = self._idle_large if set(libraries) - {"otter"} else self._idle_small
        return _ForkedProcess(job, self._setup, self._take_copy(idle, libraries), idle)

    def refusal(self, reason: str) -> GramianError:
        return CannotConfineError(
            f"students' code cannot be confined here ({reason}); grade on Linux 5.13 or later "
            "with libseccomp, or on Gradescope, or pass --unconfined to let it run as you"
        )

    def close(self) -> None:
        for copy in self._copies:
            copy.control.close()
        self._server.close()


open_backend: Callable[[BackendSetup], Backend] = LinuxBackend
