"""One fork server for many commands, since starting Python would be most of a test's time."""

import atexit
from contextlib import contextmanager
from unittest.mock import patch

from gramian.running.backends import linux
from gramian.running.backends.linux import ForkServer, LinuxBackend

_kept = []


class KeptBackend(LinuxBackend):
    """A real back end, whose server is left running."""

    def close(self):
        for copy in self._copies:
            copy.control.close()
        _kept.append(self._server)


def _server():
    return _kept.pop() if _kept else ForkServer()


@atexit.register
def _close():
    for server in _kept:
        server.close()


@contextmanager
def warm_server():
    with patch.multiple(linux, open_backend=KeptBackend, ForkServer=_server):
        yield
