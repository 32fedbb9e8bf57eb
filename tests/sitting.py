"""A sitting of `gramian review`, served by the real command."""

import signal
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(course, *options):
    command = [sys.executable, "-m", "gramian", "review", course.folder, "--by", "ana", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, server.stdout.readline().split()[1]
        finally:
            server.send_signal(signal.SIGTERM)
            server.communicate(timeout=30)
