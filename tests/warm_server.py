"""Fork servers that outlast a command, since starting Python would be most of a test's time."""

import atexit
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from gramian.running.backends import linux
from gramian.running.backends.linux import ForkServer, _ServerCopy


class KeptServer(ForkServer):
    """A real server, which runs until the tests end."""

    def __init__(self):
        super().__init__()
        atexit.register(super().close)

    def close(self):
        pass


@cache
def _server(size):
    return KeptServer()


def _copy(_, sandbox, libraries):
    """Larger libraries have a server of their own, or every later fork would be slower."""
    return _ServerCopy(
        _server("large" if set(libraries) - {"otter"} else "small"), sandbox, libraries
    )


@contextmanager
def warm_server():
    with patch.multiple(linux, ForkServer=lambda: _server("small"), _ServerCopy=_copy):
        yield
