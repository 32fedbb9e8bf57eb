"""The fork server, over many runners."""

import psutil

from gramian.running.backends import linux
from gramian.running.limits import Limits
from gramian.running.runner import Runner
from processes import gone, wait_for
from warm_server import warm_server


def test_copies_that_have_ended_are_reaped():
    with warm_server():
        server = psutil.Process(linux.ForkServer()._python.pid)
        with Runner(Limits()) as runner:
            runner.check()
            copies = server.children()
        wait_for(lambda: all(map(gone, copies)))
        with Runner(Limits()) as runner:
            runner.check()
    assert copies
    assert not any(copy.is_running() for copy in copies)
