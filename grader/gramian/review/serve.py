"""`gramian review`: serve the marking page until Ctrl-C."""

import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..gradebook.decisions import Decision
from ..gradebook.standing import Standing
from ..grading.entries import Entry
from ..grading.pipeline import assess, grade_class, graded_class
from ..grading.record import record
from ..reports.results import write_report, write_tables
from .marking import Marking
from .server import listening


def review(
    folder: Path, port: int, anonymous: bool, by: str, announce: Callable[[str], None]
) -> int:
    """Serve the marking page until it is stopped. Returns how many still await a person."""
    with graded_class(folder) as grading:
        assignment, book, results = grading.assignment, grading.book, grading.results
        standings = {standing.student: standing for standing in grade_class(grading).standings}

        def enter(entry: Entry, decision: Decision) -> Standing:
            """All but the class report is written at once."""
            book.decide(entry.student, decision)
            book.commit()
            entry.decisions.append(decision)
            standing, feedback = assess(grading, results, entry)
            standings[entry.student] = standing
            write_tables(results, assignment, list(standings.values()))
            record(book, standing, feedback)
            book.commit()
            return standing

        students = [(entry, standings[entry.student]) for entry in grading.entries().values()]
        marking = Marking(assignment, book, students, enter, by, anonymous)
        for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
            signal.signal(getattr(signal, name), signal.default_int_handler)
        with suppress(KeyboardInterrupt), listening(marking, port) as (server, address):
            announce(address)
            server.serve_forever()
        # Never given back, so that no request can begin on a gradebook that is closing.
        marking.lock.acquire()
        write_report(results, assignment, list(standings.values()), book.fact("ignored") or [])
        grading.commit_record()
        return marking.awaiting
