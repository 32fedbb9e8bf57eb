"""The unconfined back end: a fresh Python for each trial, with the user's rights, on any system."""

import json
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from ....errors import GramianError
from ...clean_python import start_python
from ...job import Job
from .. import Backend, BackendSetup, LaunchError, Process
from ..local_process import LocalProcess
from ..scratch import empty


class _SpawnedProcess(LocalProcess):
    def __init__(self, job: Job, setup: BackendSetup, scratch: Path, libraries: list[str]) -> None:
        self._libraries = libraries
        super().__init__(job, setup, scratch)

    def _start(self) -> tuple[int, socket.socket]:
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL, "bufsize": 0}
        self._python = python = start_python(f"{__name__}.main", cwd=self.scratch, **pipes)
        assert python.stdin
        # Loopback, because Windows can neither hand down a socket nor wait on a pipe.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            token, port = secrets.token_hex(16), listener.getsockname()[1]
            setup = {"scratch": str(self.scratch), "libraries": self._libraries}
            python.stdin.write(json.dumps(setup | {"port": port, "token": token}).encode() + b"\n")
            listener.settimeout(0.2)
            while python.poll() is None:
                with suppress(TimeoutError):
                    channel = listener.accept()[0]
                    channel.settimeout(5)
                    if channel.recv(len(token)) == token.encode():
                        return python.pid, channel
                    channel.close()
        raise LaunchError(f"Python ended with code {python.returncode} while starting")

    def _find_family(self) -> list[psutil.Process]:
        first = psutil.Process(self.pid)
        return [first, *first.children(recursive=True)]

    def _end(self) -> str:
        with suppress(psutil.Error):
            for process in self._find_family()[1:]:
                with suppress(psutil.Error):
                    process.kill()
        self._python.kill()
        self._python.communicate()
        empty(self.scratch)
        shutil.rmtree(self.scratch, ignore_errors=True)
        return ""


@dataclass(frozen=True)
class UnconfinedBackend:
    setup: BackendSetup

    def start(self, job: Job, libraries: list[str]) -> Process:
        scratch = Path(tempfile.mkdtemp(prefix="gramian-"))
        try:
            return _SpawnedProcess(job, self.setup, scratch, libraries)
        except BaseException:
            shutil.rmtree(scratch, ignore_errors=True)
            raise

    def refusal(self, reason: str) -> GramianError:
        return GramianError(f"notebooks cannot be run here: {reason}")

    def close(self) -> None:
        pass


open_backend: Callable[[BackendSetup], Backend] = UnconfinedBackend
