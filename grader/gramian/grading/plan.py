"""The first step of grading: which notebooks have to be run, and what is to be asked of them."""

import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec

from ..assignment.folder import Assignment
from ..errors import GramianError
from ..gradebook import digests
from ..gradebook.store import Gradebook, Run
from ..intake.notebook import Notebook
from ..intake.submission import Submission
from ..running.job import Job, Observation
from ..running.limits import Limits
from ..running.protocol import Cell, Tests
from ..running.versions import RUNNER
from ..variants.paper import Paper
from .entries import Entry
from .environment.notes import missing_modules
from .ownership import Submitter, pairings

HANDED_OUT_AS = re.compile(r"""\bNotebook\(\s*(?:nb_path *= *)?["']([^"'/\\\n]{1,100}\.ipynb)""")


@dataclass(frozen=True)
class Request:
    """A job, with a digest in place of each file."""

    cells: Sequence[Cell]
    parts: Mapping[str, Sequence[str]]
    given: Sequence[str]
    files: Mapping[str, str]
    folder: str
    tests: Tests | None

    @cached_property
    def notebook(self) -> str:
        """What its runs are stored under."""
        return digests.of_notebook(self.cells, self.files, self.folder, self.tests)

    @cached_property
    def asked(self) -> list[str]:
        return [*(digests.of_request(*part) for part in self.parts.items()), *self.given]

    @property
    def identity(self) -> str:
        return " ".join([self.notebook, *self.asked])

    def is_answered_by(self, run: Run) -> bool:
        return set(self.asked) <= set(run.asked)

    def job(self, assignment: Assignment, sent_file: Callable[[str], bytes]) -> Job:
        """The job to run. `sent_file` gives a file that came with the notebook, by its digest."""
        support = {digest: name for name, digest in assignment.support_digests.items()}
        files = {
            name: assignment.support_files[support[digest]]
            if digest in support
            else sent_file(digest)
            for name, digest in self.files.items()
        }
        return Job(self.cells, self.parts, self.given, files, self.tests, folder=self.folder)


# The runs of a request's notebook, newest first. One of them answers it.
Runs = Callable[[Request], list[Run]]


def _files(notebook: Notebook, assignment: Assignment) -> dict[str, str]:
    """The digest of each file beside the notebook. The course's win, unless the source says not."""
    own = dict(notebook.files)
    if notebook.own_file:
        handed_out = HANDED_OUT_AS.search(notebook.code)
        name = handed_out[1] if handed_out else posixpath.basename(notebook.name)
        own[posixpath.join(notebook.folder, name)] = notebook.own_file
    course = {}
    for name, digest in assignment.support_digests.items():
        path = posixpath.join(notebook.folder, name)
        theirs = own.pop(path, None)
        is_kept = theirs and assignment.source.keeps_students_copy(name, theirs)
        course[path] = theirs if theirs and is_kept else digest
    return course | own


def request(notebook: Notebook, paper: Paper, assignment: Assignment) -> Request:
    parts = {item.variable: item.part.calls if item.part else () for item in paper.items}
    files, tests = _files(notebook, assignment), assignment.source.tests
    return Request(notebook.cells, parts, list(paper.given), files, notebook.folder, tests)


@dataclass(frozen=True)
class Conditions:
    """What a notebook would be run under today."""

    limits: Limits
    packages: Sequence[str]
    versions: dict[str, str]

    @cached_property
    def in_brief(self) -> str:
        return json.dumps([self.limits.model_dump(), self.packages, RUNNER])

    def are_those_of(self, run: Run) -> bool:
        # Looking for a submodule would import its package, at a student's word.
        lacked = (name for name in missing_modules(run.seen) if "." not in name)
        is_same = (run.limits, run.versions) == (self.in_brief, self.versions)
        return is_same and not any(map(find_spec, lacked))


def requests(assignment: Assignment, submitter: Submitter, submission: Submission) -> list[Request]:
    """What to ask of a submission. If an exercise raises, nothing, and marking reports it."""
    try:
        paired = pairings(assignment, submitter, submission)
        return [request(pairing.notebook, pairing.paper, assignment) for pairing in paired]
    except GramianError:
        raise
    except Exception:
        return []


def follow_up(assignment: Assignment, paper: Paper, seen: Observation) -> Request | None:
    """What has to be run of the source's own code, for a notebook that was seen to hold this."""
    job = assignment.source.follow_up(paper, seen.answers)
    return Request(job.cells, job.parts, [], assignment.support_digests, "", None) if job else None


def follow_ups(
    assignment: Assignment, submitter: Submitter, submission: Submission, runs: Runs
) -> list[Request]:
    """What the notebooks' runs call for. After a fault there is nothing, and marking reports it."""
    found = []
    with suppress(Exception):
        for _, notebook, paper, _ in pairings(assignment, submitter, submission):
            asked = request(notebook, paper, assignment)
            seen = next(filter(asked.is_answered_by, runs(asked))).seen
            found.append(follow_up(assignment, paper, seen))
    return list(filter(None, found))


def plan(
    assignment: Assignment,
    book: Gradebook,
    entries: Iterable[Entry],
    today: Conditions | None,
    *,
    following: bool = False,
) -> Iterator[Request]:
    """The requests that no stored run answers, each once. Without `today`, any run will do.

    They are for the notebooks or, `following` their runs, for the follow-ups.
    """
    planned = set()
    for entry in entries:
        sent = book.submission(entry.receipt) if entry.receipt else Submission()
        if following:
            every = follow_ups(assignment, entry.submitter, sent, lambda r: book.runs(r.notebook))
        else:
            every = requests(assignment, entry.submitter, sent)
        for wanted in every:
            if wanted.identity not in planned:
                planned.add(wanted.identity)
                run = next(filter(wanted.is_answered_by, book.runs(wanted.notebook)), None)
                if not run or (today and not today.are_those_of(run)):
                    yield wanted
