"""The program that an unconfined process runs."""

import gc
import json
import os
import socket
import sys
import threading
from pathlib import Path

from ... import libraries
from ...inside.session import serve
from ...inside.shell import start_shell


def main() -> None:
    setup = json.loads(sys.stdin.readline())
    from_grader = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def end_with_grader() -> None:
        os.read(from_grader, 1)
        os._exit(1)

    threading.Thread(target=end_with_grader, daemon=True).start()
    shell = start_shell(setup["scratch"])
    libraries.prepare(setup["libraries"])
    gc.enable()
    channel = socket.create_connection(("127.0.0.1", setup["port"]))
    channel.sendall(setup["token"].encode())
    serve(shell, channel, Path(setup["scratch"]))
