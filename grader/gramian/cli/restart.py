"""Starting `gramian grade` over in a bare process, which can lend its pandas to the fork server.

Notebooks inherit the server's memory, so the process that it is forked from must never have held
the instructor's environment. Sharing the import saves a third of a cold start.
"""

import json
import os
import sys


def _can_restart() -> bool:
    """Not under a profiler, a test runner or Python's own options, which would be lost."""
    before = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
    encodings = {sys.getfilesystemencoding(), sys.stdout and sys.stdout.encoding}
    is_plain = (
        before in (["-m", "gramian"], sys.argv[:1]) and os.path.basename(before[-1]) == "gramian"
    )
    return sys.platform == "linux" and is_plain and encodings == {"utf-8"}


def restart() -> None:
    """Returns only where that cannot be done."""
    if not _can_restart():
        return
    from ..running.environment import environment, python_calling

    kept = os.memfd_create("command", 0)
    os.write(kept, json.dumps([dict(os.environ), sys.argv, sys.path]).encode())
    command = python_calling(__name__, str(kept), os.environ.get("TMPDIR", ""))
    os.execve(sys.executable, command, environment())


def main(kept: str, temporary: str) -> None:
    import gc

    from ..running.launch import fork_server_early

    fork_server_early(temporary if os.path.isdir(temporary) else None)
    with open(int(kept), "rb") as file:
        file.seek(0)
        variables, sys.argv[:], sys.path[:] = json.load(file)
    os.environ.clear()
    os.environ.update(variables)
    gc.freeze()
    gc.enable()
    from .group import run

    run()
