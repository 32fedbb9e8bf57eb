"""`gramian review`: serve the marking page until Ctrl-C."""

import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..review.marking import Marking
from ..review.server import listening
from .publish import publishing


def review(
    folder: Path, port: int, anonymous: bool, by: str, announce: Callable[[str], None]
) -> int:
    """Returns how many students still await a person."""
    with publishing(folder) as publisher:
        publisher.publish()
        marking = Marking(publisher.desk, publisher.rows, publisher.publish_one, by, anonymous)
        for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
            signal.signal(getattr(signal, name), signal.default_int_handler)
        with suppress(KeyboardInterrupt), listening(marking, port) as (server, address):
            announce(address)
            server.serve_forever()
        # Never given back, so that no request can begin on a gradebook that is closing.
        marking.lock.acquire()
        publisher.write_report(publisher.results)
        return sum(row.pending for row in publisher.rows.values())
