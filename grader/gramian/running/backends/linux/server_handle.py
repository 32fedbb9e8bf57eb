"""Starting and ending the fork server."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, NoReturn

from ...clean_python import environment_variables, start_python

SERVER = f"{__package__}.fork_server"


def control_pair() -> tuple[socket.socket, socket.socket]:
    """Two connected sockets that carry whole messages, and descriptors."""
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def _become_server(control: int, home: Path, log: IO[bytes]) -> NoReturn:
    """Make a fork of the grader into what `start_python` would have started."""
    try:
        started_in = os.getcwd()
        os.setsid()
        os.chdir(home)
        os.dup2(log.fileno(), 2)
        for standard in (0, 1):
            os.dup2(os.open(os.devnull, os.O_RDWR), standard)
        # The folder that it was started in is no part of a notebook's Python.
        sys.path[:] = [path for path in sys.path if path != started_in]
        import_module(SERVER).main(str(control), str(home))
    except BaseException:
        traceback.print_exc()
    os._exit(1)


class ServerHandle:
    """A running fork server, whose notebooks' folders are all in `home`."""

    _wait: Callable[[], object]

    def __init__(self, *, by_forking: bool = False) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="gramian-")).absolute()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.control, theirs = control_pair()
        with theirs:
            descriptor = theirs.fileno()
            if by_forking:
                pid = os.fork()
                if pid == 0:
                    self.control.close()
                    _become_server(descriptor, self.home, self._log)
                self._wait = partial(os.waitpid, pid, 0)
            else:
                files = {"stdin": subprocess.DEVNULL, "stderr": self._log, "pass_fds": [descriptor]}
                server = start_python(
                    SERVER, str(descriptor), str(self.home), cwd=self.home, **files
                )
                self._wait = server.wait

    def last_error(self) -> str:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").splitlines()
        return lines[-1] if lines else "it was ended"

    def close(self) -> None:
        self.control.close()
        self._wait()
        self._log.close()
        shutil.rmtree(self.home, ignore_errors=True)


_forked_early: list[ServerHandle] = []


def fork_server_early() -> None:
    """Fork the next server now, so that it and this process import pandas only once.

    Only for a process that has read nothing yet, since notebooks inherit its memory. Unless
    it was started with the server's own environment variables, this does nothing.
    """
    if dict(os.environ) == environment_variables():
        import_module("pandas")
        _forked_early.append(ServerHandle(by_forking=True))


def start_server() -> ServerHandle:
    return _forked_early.pop() if _forked_early else ServerHandle()
