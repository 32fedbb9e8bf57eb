"""One fork server for many commands, since starting Python would be most of a test's time."""

import atexit
from contextlib import contextmanager
from unittest.mock import patch

from gramian.running import launch, runner

_kept = []


class KeptServer(launch.ForkServer):
    """A real server, which is left running unless it has taken on larger libraries."""

    is_lean = True

    def __init__(self, *arguments):
        launch._forked_early.extend([_kept.pop()] if _kept else [])
        super().__init__(*arguments)

    def launcher(self, libraries):
        self.is_lean &= not libraries
        return super().launcher(libraries)

    def close(self):
        if self.is_lean:
            _kept.append(launch._Started(self.home, self.control, self.log, self._wait))
        else:
            super().close()


@atexit.register
def _close():
    for started in _kept:
        started.control.close()
        started.wait()


@contextmanager
def warm_server():
    with patch.object(runner, "ForkServer", KeptServer):
        yield
