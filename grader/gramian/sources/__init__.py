"""Where an assignment's questions come from: one module or folder for each source.

An assignment chooses a source by having a table of its name, such as [otter], and otherwise has
`bank`. The module defines SETTINGS, a subclass of `Settings` with that table, and SOURCE, a
subclass of `Source`.
"""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, ClassVar

from ..answers.calls import Answer
from ..assignment.scale import Scale
from ..assignment.settings import SETTINGS, Settings, check_paths, reading_settings, validated
from ..assignment.support import files_in, staff_files
from ..authoring.bank import Bank, installed_banks
from ..choices import module_in, names_in
from ..gradebook.flags import Note
from ..intake.notebook import Notebook
from ..running.job import Job, Observation
from ..running.protocol import Tests
from ..running.runner import Runner
from ..variants.issued import Handout, Issued
from ..variants.paper import Paper, pose_paper
from ..variants.question import Question

DEFAULT = "bank"
DEFINED = re.compile(r"^\s*?(?:def +)?(\w+) *[=(]", re.MULTILINE)
ANSWERS_NOTHING = "it answers none of the questions, and seems to be for another assignment"


@dataclass(frozen=True)
class Source(ABC):
    """A source has to give `bank` and `questions`, and `own_files` if it reads any.

    Parameters and givens are fixed once they are issued, so a key that staff may have to correct
    belongs in the pose. To give each student some of the questions, put them in a pool.
    """

    folder: Path
    settings: Settings
    # The importable packages and modules that hold exercises.
    packages: Sequence[str]

    # Its folders that travel in a pack. To keep them out of git, list them in gitignore.txt too.
    private: ClassVar[tuple[str, ...]] = ()
    # Without handouts, everybody has the same paper, and grading needs no roster and no build.
    has_handouts: ClassVar[bool] = True
    # Whether `follow_up` ever gives a job.
    follows_up: ClassVar[bool] = False

    @cached_property
    @abstractmethod
    def bank(self) -> Bank:
        """The exercises, by name. Stock otter's zip needs each to stand at the top of a module."""

    @cached_property
    @abstractmethod
    def questions(self) -> list[Question]:
        """The exercises that are set, in order. A SettingError is reported with its line."""

    # Papers and points

    def prepare(self, issued: Issued, students: Sequence[str] = ()) -> list[str]:
        """Bring up to date what it stores with its draws, and store one for each of the `students`.

        It comes before a build, which gives the students, and before marking. Returns remarks.
        """
        return []

    @property
    def outlines(self) -> Mapping[str, Any]:
        """For stock otter's zip, the outline of each exercise that is a document, by name."""
        return {}

    def paper(self, handout: Handout, issued: Issued) -> Paper:
        return pose_paper(self.questions, self.bank, issued, handout)

    def worth(self, issued: Issued) -> list[tuple[Question, dict[str, float]]]:
        """Each question, with the points of its parts as they were last issued."""
        return [(q, q.points_for(issued.usual_points(q.exercise))) for q in self.questions]

    @property
    def scale(self) -> Scale:
        return Scale()

    @property
    def rules(self) -> list[object]:
        """What marks depend on, as plain values. If they change, an export needs a regrade."""
        files = [(self.folder / name).read_bytes() for name in self.settings.banks]
        files += [*staff_files(self.folder, self.settings).values(), *self.own_files.values()]
        set_as = [[q.exercise, q.points, q.pool, q.pick] for q in self.questions]
        return [set_as, [sha256(data).hexdigest() for data in files]]

    # Files and libraries

    @property
    def own_files(self) -> dict[str, bytes]:
        """What it reads from the folder, by path. Gradescope gets these, and students do not."""
        return {}

    @cached_property
    def listed_files(self) -> dict[str, bytes]:
        """The files of the `files` setting, by path."""
        return files_in(self.folder, [self.folder / name for name in self.settings.files])

    @cached_property
    def support_files(self) -> dict[str, bytes]:
        """The files that go beside every notebook, by path."""
        return self.listed_files

    @property
    def requirements(self) -> list[str]:
        """What Gradescope has to install for it, as pip takes them."""
        return []

    # Reading a submission

    def why_foreign(self, notebook: Notebook, answer_names: Collection[str]) -> str | None:
        """Why a notebook without a stamp is taken to be for another assignment, if it is."""
        defined = set(DEFINED.findall(notebook.code))
        return ANSWERS_NOTHING if defined.isdisjoint(answer_names) else None

    def to_run(
        self, notebooks: list[Notebook], scripts: list[Notebook], has_unusable: bool
    ) -> list[Notebook]:
        """Which of the files sent are the work. `has_unusable` says that a notebook was refused."""
        return notebooks or scripts

    @property
    def reads_notebook(self) -> bool:
        """Whether the notebook's own file has to lie beside it while it runs."""
        return False

    def keeps_students_copy(self, name: str, digest: str) -> bool:
        """Whether a file that a student sent takes the place of the support file of that name."""
        return False

    # Running and marking

    @property
    def tests(self) -> Tests | None:
        """The tests that run in the notebook's own process."""
        return None

    def load_tests(self, runner: Runner) -> None:  # noqa: B027 (most sources have none)
        """Raise unless that runner can load them."""

    def follow_up(self, paper: Paper, answers: Mapping[str, Answer]) -> Job | None:
        """A run of the source's own code, beside the support files, that these answers call for.

        Its calls are given to each part as `Answer.followed`, unless a cell that answers the part
        has raised.
        """
        return None

    def notes(self, seen: Observation) -> Iterable[Note]:
        """What students or staff should hear of a run, beyond what any assignment reports."""
        return ()


def source_of(table: Mapping[str, Any], folder: Path, packages: Sequence[str]) -> Source:
    """The source that these settings choose."""
    known = sys.modules[__name__]
    module = module_in(next((name for name in names_in(known) if name in table), DEFAULT), known)
    source: Source = module.SOURCE(folder, validated(module.SETTINGS, table), packages)
    return source


def read_source(folder: Path) -> Source:
    """The source of an assignment's folder, once its settings and questions are found sound."""
    with reading_settings(folder / SETTINGS) as table:
        source = source_of(table, folder, installed_banks())
        check_paths(source.settings, folder)
        _ = source.questions
    return source
