"""How papers reach students and come back: one module or folder for each medium.

The `medium` of assignment.toml names one, which has the functions of `Medium`.
"""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Protocol

from ..assignment.folder import Assignment
from ..choices import module_in, names_in
from ..errors import GramianError, suggest
from ..intake.archive import File
from ..intake.attached_files import Keeper
from ..intake.parcel import Batch, Upload
from ..intake.submission import Submission
from ..people.roster import Student
from ..variants.paper import Paper


class Medium(Protocol):
    def write_release(
        self, assignment: Assignment, papers: Iterable[tuple[Student, Paper]], release: Path
    ) -> Mapping[str, str]:
        """Fill `release` from every verified paper: the roster's in order, and then the spares.

        A paper is issued as it is taken, so take them all. A spare is a student who is not on the
        roster. Returns what staff should do next, each with its file's path inside the release.
        """

    def simulated_uploads(self, assignment: Assignment, seed: int) -> Iterable[Upload]:
        """What a class might hand in. A part's `attempts` are code, and its `samples` values."""

    def read_batch(self, path: Path, assignment: Assignment) -> Batch:
        """Who sent which of the files given to `gramian grade`, in any platform's download."""

    def read_submission(
        self, files: Iterable[File], assignment: Assignment, keep: Keeper
    ) -> Submission:
        """One sender's work, as a `Notebook` of Python cells, which will be run for its answers.

        It has to carry the handout's stamp, and to say whether it was simulated. `keep` stores a
        file under its digest.
        """


def medium_of(assignment: Assignment) -> Medium:
    name, media = assignment.settings.medium, sys.modules[__name__]
    if name not in names_in(media):
        hint = suggest(name, names_in(media))
        raise GramianError(f'assignment.toml: no medium is called "{name}"{hint}')
    return module_in(name, media)
