"""The fork server: a warm Python that forks one confined process for each run of a notebook.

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
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import child, libraries
from .confine import allowances, kernel
from .confine.cage import Cage
from .scratch import empty
from .shell import Shell, start_shell

WARM_UP = Path(__file__).with_name("warm_up.ipy")


def _receive(control: socket.socket) -> tuple[dict[str, Any], list[int]]:
    """A request, which is empty once the grader has gone."""
    with suppress(OSError):
        message, descriptors, *_ = socket.recv_fds(control, 1 << 16, 1)
        return json.loads(message or b"{}"), descriptors
    return {}, []


def _reply(control: socket.socket, **fields: object) -> None:
    with suppress(OSError):
        control.send(json.dumps(fields).encode())


def _fork(work: Callable[[], object]) -> int:
    if pid := os.fork():
        return pid
    try:
        work()
    except BaseException:
        traceback.print_exc()
    os._exit(0)


def _keep_only(descriptor: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    os.closerange(3, descriptor)
    os.closerange(descriptor + 1, 1 << 20)


def _end_group(group: int) -> int:
    """Returns how its first process ended."""
    os.killpg(group, signal.SIGKILL)
    status = os.waitpid(group, 0)[1]
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return os.waitstatus_to_exitcode(status)


def _run(shell: Shell, cage: Cage, scratch: Path, control: socket.socket, channel: int) -> None:
    ours, theirs = socket.socketpair()

    def notebook() -> None:
        os.setsid()
        try:
            socket.send_fds(theirs, [b"in"], cage.enter())
        except Exception as error:
            theirs.send(str(error).encode())
            return
        _keep_only(channel)
        child.serve(shell, socket.socket(fileno=channel), scratch)

    pid = _fork(notebook)
    os.close(channel)
    theirs.close()
    with ours:
        said, held, *_ = socket.recv_fds(ours, 1024, 2)
    if said != b"in":
        os.waitpid(pid, 0)
        _reply(control, error=said.decode() or "the process ended at once")
        return
    _reply(control, pid=pid)
    waiting, limit = select.poll(), ""
    for descriptor in (control.fileno(), *(held[:1] if cage.is_supervised else ())):
        waiting.register(descriptor, select.POLLIN)
    while control.fileno() not in (ready := dict(waiting.poll())):
        if not ready[held[0]] & select.POLLIN:
            waiting.unregister(held[0])
        elif not cage.answer(held[0], pid):
            limit = "processes"
    _receive(control)
    code = _end_group(pid)
    for descriptor in held:
        os.close(descriptor)
    cage.after_run()
    empty(scratch)
    _reply(control, code=code, limit=limit)


def _work(shell: Shell, control: socket.socket, setup: dict[str, Any]) -> None:
    """One worker's copy of the server, which runs one notebook at a time."""
    scratch = Path(setup["scratch"])
    try:
        kernel.adopt_orphans()
        cage = Cage(scratch, setup)
    except Exception as error:
        _receive(control)
        _reply(control, error=str(error))
        return
    while (received := _receive(control))[0]:
        _run(shell, cage, scratch, control, *received[1])


def _warm_up(shell: Shell) -> None:
    """Python tunes code as it runs, and every page that a child writes to has to be copied."""
    cells = [{"source": source, "answers": ["w"]} for source in WARM_UP.read_text().split("\n\n")]
    limits = {"answer_entries": 1000, "answer_depth": 8}
    calls = {"w": [], "design": ["np.array([1.0, 2.0])", "pd.Series([1, 2])"] * 5}
    job = {"cells": cells, "parts": calls, "given": ["x"], "skip": {}, "limits": limits}
    before = dict(shell.user_ns)
    with open(os.devnull, "wb") as nowhere:
        report = child.Session(shell, job, nowhere.fileno()).report()
    assert not report.errors, report.errors
    child.encoded(report)
    shell.user_ns.clear()
    shell.user_ns.update(before)


def serve(control: socket.socket, home: Path) -> None:
    shell = start_shell(str(home / "ipython"))
    allowances.prefer_bash()
    allowances.use_unnamed_semaphores()
    _warm_up(shell)
    # pickle and unittest ask every module for names, and a notebook cannot load Gramian's.
    del vars(sys.modules["gramian"])["__getattr__"]
    while (received := _receive(control))[0]:
        setup, [descriptor] = received
        # Here, so that all the workers that need a library share one copy of it.
        libraries.prepare(setup["prepare"])
        # The collector would otherwise touch, and so copy, every page in each child.
        gc.freeze()
        gc.enable()

        def work(setup: dict[str, Any] = setup, descriptor: int = descriptor) -> None:
            control.close()
            _work(shell, socket.socket(fileno=descriptor), setup)

        _fork(work)
        os.close(descriptor)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    empty(home)
    home.rmdir()


def main(descriptor: str, home: str) -> None:
    serve(socket.socket(fileno=int(descriptor)), Path(home))
    os._exit(0)
