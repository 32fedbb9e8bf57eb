"""One fork server for many commands, since starting Python would be most of a test's time."""

import atexit
from contextlib import contextmanager
from unittest.mock import patch

from gramian.running.backends import linux
from gramian.running.backends.linux import server_handle

_kept = []


class KeptBackend(linux.LinuxBackend):
    """A real back end, whose server is left running unless it has taken on larger libraries."""

    def __init__(self, setup):
        if _kept and linux.IS_LINUX:
            server_handle._forked_early.append(_kept.pop())
        super().__init__(setup)

    def close(self):
        if any(copy.libraries for copy in self._copies):
            return super().close()
        for copy in self._copies:
            copy.control.close()
        return _kept.append(self._server)


@atexit.register
def _close():
    for server in _kept:
        server.close()


@contextmanager
def warm_server():
    with patch.object(linux, "LinuxBackend", KeptBackend):
        yield
