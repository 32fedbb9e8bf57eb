"""`gramian grade` and `regrade`: take in what is new, then bring all results up to date."""

from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path

from .. import lms
from ..assignment.folder import GRADEBOOK, Assignment, open_assignment
from ..assignment.roster import Directory, Student
from ..choices import modules_in
from ..database import settle
from ..grading.gradebook import EXTENSION, Decision, Gradebook
from ..grading.late import extensions
from ..grading.register import receive, receive_times
from ..intake.batch import read_batch
from ..intake.parcel import Parcel
from ..intake.times import read_times
from .publish import Graded, Publisher, publishing
from .standby import Standby


def _start_over(assignment: Assignment) -> None:
    """Extensions belong to students, not to submissions, so they are carried over."""
    if not (path := assignment.folder / GRADEBOOK).exists():
        return
    settle(path)
    granted = extensions(assignment)
    path.rename(f"{path}.{datetime.now():%Y-%m-%d-%H%M%S-%f}")
    with Gradebook(path, create=True) as book:
        for name, until in granted.items():
            book.decide(Student(name), Decision(EXTENSION, until))
        book.commit()


def _times(
    path: Path | None, assignment: Assignment, parcels: Sequence[Parcel] = ()
) -> dict[str, datetime]:
    """Without a roster, a time can be for anybody who has sent something, now or before."""
    if not path:
        return {}
    senders = [sender for parcel in parcels for sender in parcel.senders]
    if not assignment.roster and (assignment.folder / GRADEBOOK).exists():
        with Gradebook(assignment.folder / GRADEBOOK) as book:
            senders += [receipt.sender for receipt in book.receipts()]
    directory = Directory(assignment.roster or senders)
    return read_times(path, directory, assignment.settings.late.zone)


def grade(
    folder: Path,
    submissions: Path,
    *,
    jobs: int | None = None,
    cell_timeout: float | None = None,
    times: Path | None = None,
    confined: bool = True,
    start_over: bool = False,
    scheduler: str | None = None,
) -> Graded:
    with open_assignment(folder, built=True) as assignment:
        limits = assignment.settings.limits.with_cell_timeout(cell_timeout)
        with closing(Standby(assignment, limits, confined, scheduler, submissions)) as standby:
            if scheduler is None:
                standby.open()
            readers = [platform.read for platform in modules_in(lms)]
            batch = read_batch(submissions, assignment.directory, readers)
            sent = _times(times, assignment, batch.parcels)
            if start_over:
                standby.probe()
                _start_over(assignment)
            with Gradebook(folder / GRADEBOOK, create=True) as book:
                book.keep_fact("cell_timeout", cell_timeout)
                book.keep_fact("ignored", batch.ignored)
                receive(batch, assignment, book)
                receive_times(sent, assignment, book)
                return Publisher(assignment, book, standby).publish(jobs)


def regrade(
    folder: Path,
    *,
    jobs: int | None = None,
    times: Path | None = None,
    confined: bool = True,
    scheduler: str | None = None,
) -> Graded:
    with publishing(folder, confined=confined, scheduler=scheduler) as publisher:
        if times:
            receive_times(_times(times, publisher.assignment), publisher.assignment, publisher.book)
        return publisher.publish(jobs)
