"""One submission, from Gradescope's folders to its results."""

import json
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil

from ..assignment.folder import ISSUED, Assignment
from ..assignment.settings import Settings
from ..grading.late import Timing, lateness, penalised
from ..grading.mark import grade_one
from ..grading.ownership import Submitter
from ..grading.result import Result
from ..intake.archive import File, on_disk
from ..people.roster import Student
from ..running.limits import Limits
from ..running.protocol import MB
from ..running.runner import Runner
from ..sources import source_of
from ..variants.issued import Issued
from . import EXTENSIONS_FILE, ROSTER_FILE, SETTINGS_FILE, last_second
from .metadata import Metadata, User
from .results import Json, kept_from_students, past_the_limit, results

MEMORY_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
# What the grader and the libraries take of the container's memory.
OUR_MB = 370


@contextmanager
def opened(bundle: Path) -> Iterator[Assignment]:
    table, plan = (json.loads((bundle / n).read_bytes()) for n in (SETTINGS_FILE, "plan.json"))
    source = source_of(table, bundle / "own", plan["packages"])
    roster = [Student(*row) for row in json.loads((bundle / ROSTER_FILE).read_bytes())]
    with Issued(bundle / ISSUED) as issued:
        yield Assignment(source, issued, roster)


def _fitted(settings: Settings) -> Limits:
    """Limits that strike before the container's do. On half a core, a second takes two."""
    memory = psutil.virtual_memory().total
    for name in MEMORY_FILES:
        with suppress(OSError, ValueError):
            memory = min(memory, int(Path(name).read_text()))
    limits, seconds = settings.limits, last_second(settings.gradescope.minutes) / 4
    fitted = {
        "memory_mb": min(limits.memory_mb, max(memory // MB - OUR_MB, 128)),
        "notebook_seconds": min(limits.notebook_seconds, seconds),
    }
    return limits.model_copy(update=fitted)


def runner_for(settings: Settings, private: list[Path], user: str) -> Runner:
    return Runner(_fitted(settings), settings.packages, private, user=user)


def grade_files(
    assignment: Assignment, files: Iterable[File], users: list[User], private: list[Path], user: str
) -> Result:
    names = [name for found in users for name in (found.email, found.sid) if name]
    submitter = Submitter.named(assignment, names, known=bool(users))
    seconds = 0.95 * last_second(assignment.settings.gradescope.minutes)
    with runner_for(assignment.settings, private, user) as runner:
        deadline = threading.Timer(seconds, runner.cancel.set)
        deadline.daemon = True
        deadline.start()
        student = Student(users[0].email if users else "")
        return grade_one(assignment, student, submitter, files, runner)


def _with_penalty(
    result: Result, assignment: Assignment, metadata: Metadata, bundle: Path
) -> Result:
    """A group has one score, so it has the longest of its members' extensions."""
    granted = json.loads((bundle / EXTENSIONS_FILE).read_bytes())
    names = [name for user in metadata.users or [] for name in (user.email, user.sid)]
    students = filter(None, map(assignment.directory.find, names))
    extensions = [metadata.extension, *(granted.get(s.id.casefold(), "") for s in students)]
    late = lateness(assignment.settings.late, Timing(metadata.sent, extensions))
    return penalised(replace(result, notes=[*result.notes, *late.notes]), late)


def grade(root: Path, private: list[Path], user: str) -> Json:
    """What goes to standard output is for staff alone."""
    path = root / "submission_metadata.json"
    metadata = Metadata.model_validate_json((path.exists() and path.read_bytes()) or b"{}")
    with opened(root / "source/bundle") as assignment:
        options, used = assignment.settings.gradescope, metadata.attempts_used
        if options.attempts and used >= options.attempts:
            latest = [p for p in metadata.earlier if not p.autograder_error] or metadata.earlier
            return past_the_limit(latest[-1], options.attempts)
        sent = root / "submission"
        files = on_disk(sent, sent) if sent.is_dir() else ()
        result = grade_files(assignment, files, metadata.users or [], [root, *private], user)
        result = _with_penalty(result, assignment, metadata, root / "source/bundle")
    print(f"Status: {result.status.value}", *(n.staff or n.text for n in result.notes), sep="\n")
    print(*kept_from_students(result), sep="\n\n")
    # A file that cannot be read uses up nothing.
    used += bool(result.parts)
    attempt = f"Attempts used: {used} of {options.attempts}." if options.attempts else ""
    whole = results(result, immediate=options.feedback == "immediate", attempt=attempt)
    whole["extra_data"] |= {"attempts_used": used, "extension": metadata.extension}
    return whole
