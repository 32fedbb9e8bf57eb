"""A process of its own for one run of a notebook, unconfined, on any system."""

import gc
import json
import os
import socket
import sys
import threading
from pathlib import Path

from . import child, libraries
from .shell import start_shell


def main() -> None:
    setup = json.loads(sys.stdin.readline())
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def follow_the_grader() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=follow_the_grader, daemon=True).start()
    shell = start_shell(setup["scratch"])
    libraries.prepare(setup["libraries"])
    gc.enable()
    channel = socket.create_connection(("127.0.0.1", setup["port"]))
    channel.sendall(setup["token"].encode())
    child.serve(shell, channel, Path(setup["scratch"]))
