"""The two ways to start a student's process: forked and confined, or spawned and unconfined."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol

import psutil

from .environment import environment, python_calling
from .scratch import empty

START_SECONDS = 600


class LaunchError(Exception):
    """The fault is the grader's or the machine's, never the student's."""


class Ending(NamedTuple):
    code: int
    limit: str = ""


class Launcher(Protocol):
    """Runs one process at a time in `scratch`, and leaves that folder empty afterwards."""

    scratch: Path
    # Those that are imported before a notebook starts.
    libraries: list[str]

    def start(self) -> tuple[int, socket.socket]: ...
    def stop(self) -> Ending: ...
    def close(self) -> None: ...


def _python(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        python_calling(f"{__package__}.{module}", *arguments),
        env=environment(),
        stdout=subprocess.DEVNULL,
        # Ctrl-C is the grader's to handle.
        start_new_session=True,
        **options,
    )


def _pair() -> tuple[socket.socket, socket.socket]:
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def _folders_of(packages: list[str]) -> list[str]:
    """Where the libraries are, for those installed somewhere other than Python's own folders."""
    folders = []
    for name in ("numpy", "pandas", "IPython", *packages):
        if (spec := find_spec(name.partition(".")[0])) and spec.has_location and spec.origin:
            found = Path(spec.origin).resolve()
            found = found.parent if spec.submodule_search_locations else found
            folders.append(str(found if name in packages else found.parent))
    return folders


class _Started(NamedTuple):
    home: Path
    control: socket.socket
    log: IO[bytes]
    wait: Callable[[], object]


_forked_early: list[_Started] = []


def _start_server(*, by_forking: bool) -> _Started:
    home, (ours, theirs) = Path(tempfile.mkdtemp(prefix="gramian-")).absolute(), _pair()
    log, arguments = tempfile.TemporaryFile(), (str(theirs.fileno()), str(home))  # noqa: SIM115
    with theirs:
        if not by_forking:
            options = {"cwd": home, "pass_fds": [theirs.fileno()], "stdin": subprocess.DEVNULL}
            return _Started(
                home, ours, log, _python("server", *arguments, stderr=log, **options).wait
            )
        if pid := os.fork():
            return _Started(home, ours, log, lambda: os.waitpid(pid, 0))
        try:
            started_in = os.getcwd()
            ours.close()
            os.setsid()
            os.chdir(home)
            os.dup2(log.fileno(), 2)
            for standard in (0, 1):
                os.dup2(os.open(os.devnull, os.O_RDWR), standard)
            # The folder that it was started in is no part of a notebook's Python.
            sys.path[:] = [path for path in sys.path if path != started_in]
            import_module(f"{__package__}.server").main(*arguments)
        except BaseException:
            traceback.print_exc()
        os._exit(1)


def fork_server_early() -> None:
    """Share the import of pandas with the next ForkServer, which halves a cold start.

    Only for a process that has read nothing yet: notebooks inherit its memory. Unless
    it was started with the server's own environment, this does nothing.
    """
    if dict(os.environ) == environment():
        import_module("pandas")
        _forked_early.append(_start_server(by_forking=True))


class ForkServer:
    def __init__(
        self, limits: dict[str, Any], packages: list[str], private: list[str], user: str
    ) -> None:
        started = _forked_early.pop() if _forked_early else _start_server(by_forking=False)
        self.home, self.control, self.log, self._wait = started
        libraries = _folders_of(packages)
        self.setup = {"limits": limits, "libraries": libraries, "private": private, "user": user}
        if user:
            self.home.chmod(0o711)

    def last_words(self) -> str:
        self.log.seek(0)
        return (self.log.read().decode(errors="replace").splitlines() or ["it was ended"])[-1]

    def launcher(self, libraries: list[str]) -> Launcher:
        return _Forked(self, libraries)

    def close(self) -> None:
        self.control.close()
        self._wait()
        self.log.close()
        shutil.rmtree(self.home, ignore_errors=True)


class _Forked:
    def __init__(self, server: ForkServer, libraries: list[str]) -> None:
        self.libraries = libraries
        self.server, self.scratch = server, Path(tempfile.mkdtemp(dir=server.home))
        self.control, theirs = _pair()
        self.control.settimeout(START_SECONDS)
        setup = json.dumps({**server.setup, "scratch": str(self.scratch), "prepare": libraries})
        with theirs, suppress(OSError):
            socket.send_fds(server.control, [setup.encode()], [theirs.fileno()])

    def _ask(self, request: dict[str, Any], *descriptors: int) -> dict[str, Any]:
        reply = {}
        with suppress(OSError):
            socket.send_fds(self.control, [json.dumps(request).encode()], descriptors)
            reply = json.loads(self.control.recv(4096) or b"{}")
        if not reply or "error" in reply:
            raise LaunchError(reply.get("error") or self.server.last_words())
        return reply

    def start(self) -> tuple[int, socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            return self._ask({"start": True}, theirs.fileno())["pid"], ours

    def stop(self) -> Ending:
        return Ending(**self._ask({"stop": True}))

    def close(self) -> None:
        self.control.close()


class Spawner:
    def launcher(self, libraries: list[str]) -> Launcher:
        return _Spawned(libraries)

    def close(self) -> None:
        pass


class _Spawned:
    def __init__(self, libraries: list[str]) -> None:
        self.libraries = libraries
        self.scratch = Path(tempfile.mkdtemp(prefix="gramian-"))

    def start(self) -> tuple[int, socket.socket]:
        self.process = _python(
            "spawned", cwd=self.scratch, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0
        )
        assert self.process.stdin
        # Loopback, because Windows can neither hand down a socket nor wait on a pipe.
        with socket.create_server(("127.0.0.1", 0)) as door:
            token, port = secrets.token_hex(16), door.getsockname()[1]
            setup = {"scratch": str(self.scratch), "libraries": self.libraries}
            self.process.stdin.write(json.dumps(setup | {"port": port, "token": token}).encode())
            self.process.stdin.write(b"\n")
            door.settimeout(0.2)
            while self.process.poll() is None:
                with suppress(TimeoutError):
                    channel = door.accept()[0]
                    channel.settimeout(5)
                    if channel.recv(len(token)) == token.encode():
                        return self.process.pid, channel
                    channel.close()
        raise LaunchError(f"Python ended with code {self.process.returncode} while starting")

    def stop(self) -> Ending:
        with suppress(psutil.Error):
            for process in psutil.Process(self.process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    process.kill()
        self.process.kill()
        self.process.communicate()
        empty(self.scratch)
        return Ending(self.process.returncode)

    def close(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
