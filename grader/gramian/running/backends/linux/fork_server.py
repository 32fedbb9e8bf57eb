"""The fork server: a warm Python that forks one confined process for each trial.

It is handed descriptors and never reads them, so no key, hidden input or classmate's code is in
the memory that a notebook inherits. When the grader goes, however it goes, the server cleans up.
"""

import gc
import json
import os
import select
import signal
import socket
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ... import libraries
from ...inside import session
from ...inside.shell import Shell, start_shell
from ..scratch import empty
from . import kernel, workarounds
from .sandbox import OPEN_FILES, Sandbox

WARM_UP = Path(__file__).with_name("warm_up.ipy")


def _receive(control: socket.socket) -> tuple[dict[str, Any], list[int]]:
    """The next request, or an empty one if the grader has gone."""
    with suppress(OSError):
        message, descriptors, *_ = socket.recv_fds(control, 1 << 16, 1)
        return json.loads(message or b"{}"), descriptors
    return {}, []


def _requests(control: socket.socket) -> Iterator[tuple[dict[str, Any], int]]:
    """Each request, with the descriptor that it brings, until the grader has gone."""
    while True:
        request, descriptors = _receive(control)
        if not request:
            return
        yield request, descriptors[0]


def _reply(control: socket.socket, **fields: object) -> None:
    with suppress(OSError):
        control.send(json.dumps(fields).encode())


def _fork(work: Callable[[], object]) -> int:
    """Do `work` in a new process. Returns its id."""
    pid = os.fork()
    if pid:
        return pid
    try:
        work()
    except BaseException:
        traceback.print_exc()
    os._exit(0)


def _close_all_but(descriptor: int, highest: int) -> None:
    """Close all up to `highest`. Some Pythons, such as conda's, try every number in a range."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    os.closerange(3, descriptor)
    os.closerange(descriptor + 1, highest + 1)


def _wait_for_children() -> None:
    with suppress(ChildProcessError):
        while True:
            os.wait()


def _reap_ended_children() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _supervise(sandbox: Sandbox, listener: int, pid: int, control: socket.socket) -> str:
    """Decide a notebook's system calls until the grader speaks. Returns the limit met, if any."""
    waiting, limit = select.poll(), ""
    waiting.register(control, select.POLLIN)
    waiting.register(listener, select.POLLIN)
    while True:
        ready = dict(waiting.poll())
        if control.fileno() in ready:
            return limit
        if not ready[listener] & select.POLLIN:
            waiting.unregister(listener)
        elif not sandbox.supervise(listener, pid):
            limit = "processes"


def _serve_trial(shell: Shell, sandbox: Sandbox, control: socket.socket, channel: int) -> None:
    """Fork a confined process that talks over `channel`, and end it when the grader says to."""
    ours, theirs = socket.socketpair()

    def notebook() -> None:
        os.setsid()
        # Whatever the sandbox opens is below its own limit.
        highest = max(OPEN_FILES, *map(int, os.listdir("/proc/self/fd")))
        try:
            socket.send_fds(theirs, [b"in"], sandbox.enter())
        except Exception as error:
            theirs.send(str(error).encode())
            return
        _close_all_but(channel, highest)
        session.serve(shell, socket.socket(fileno=channel), sandbox.scratch)

    pid = _fork(notebook)
    os.close(channel)
    theirs.close()
    with ours:
        said, held, *_ = socket.recv_fds(ours, 1024, 2)
    if said != b"in":
        os.waitpid(pid, 0)
        _reply(control, error=said.decode() or "the process ended at once")
        return
    _reply(control, pid=pid, parent=os.getpid())
    limit = _supervise(sandbox, held[0], pid, control) if sandbox.is_supervised else ""
    _receive(control)
    os.killpg(pid, signal.SIGKILL)
    _wait_for_children()
    for descriptor in held:
        os.close(descriptor)
    sandbox.after_trial()
    empty(sandbox.scratch)
    _reply(control, limit=limit)


def _serve_as_copy(
    shell: Shell, servers_control: socket.socket, setup: dict[str, Any], descriptor: int
) -> None:
    """Serve one trial at a time, at the requests that come over `descriptor`."""
    servers_control.close()
    control = socket.socket(fileno=descriptor)
    try:
        kernel.adopt_orphans()
        sandbox = Sandbox(Path(setup["scratch"]), setup)
    except Exception as error:
        _receive(control)
        _reply(control, error=str(error))
        return
    for _, channel in _requests(control):
        _serve_trial(shell, sandbox, control, channel)


def _warm_up(shell: Shell) -> None:
    """Run a typical notebook, so that no fork has to load, tune and so copy the same code."""
    cells = [{"source": source, "answers": ["w"]} for source in WARM_UP.read_text().split("\n\n")]
    limits = {"answer_entries": 1000, "answer_depth": 8}
    calls = {"w": [], "design": ["np.array([1.0, 2.0])", "pd.Series([1, 2])"] * 5}
    request = {"cells": cells, "parts": calls, "given": ["x"], "skip": {}, "limits": limits}
    before = dict(shell.user_ns)
    with open(os.devnull, "wb") as nowhere:
        report = session.Session(shell, request, nowhere.fileno()).report()
    assert not report.errors, report.errors
    session.encoded(report)
    shell.user_ns.clear()
    shell.user_ns.update(before)


def main(control_descriptor: str, folder: str) -> None:
    """Fork a copy of the server at each request."""
    control, home = socket.socket(fileno=int(control_descriptor)), Path(folder)
    shell = start_shell(str(home / "ipython"))
    workarounds.prefer_bash()
    workarounds.use_unnamed_semaphores()
    workarounds.always_fork()
    _warm_up(shell)
    # pickle and unittest ask every module for names, and a notebook cannot load Gramian's.
    del vars(sys.modules["gramian"])["__getattr__"]
    for setup, descriptor in _requests(control):
        _reap_ended_children()
        # Here, so that all the copies that need a library share its memory.
        libraries.prepare(setup["prepare"])
        # The collector would otherwise touch, and so copy, every page in each child.
        gc.freeze()
        gc.enable()
        _fork(partial(_serve_as_copy, shell, control, setup, descriptor))
        os.close(descriptor)
    _wait_for_children()
    empty(home)
    home.rmdir()
    os._exit(0)
