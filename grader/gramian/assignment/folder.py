"""An assignment's folder, opened by one command at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import GramianError
from ..files import recover_folder
from ..people.identity import recognise
from ..people.roster import ROSTER, WORKBOOK, Directory, Student, read_roster, roster_path
from ..sources import Source, read_source
from ..variants.issued import Handout, Issued
from ..variants.paper import Paper
from ..variants.question import Question
from ..variants.stamp import Stamp
from .settings import SETTINGS, Settings
from .support import refuse_staff_material

ISSUED, GRADEBOOK = "issued.sqlite", "gradebook.sqlite"
RELEASE, RESULTS, EXPORTS = "release", "results", "exports"


def private_names(source: Source) -> list[str]:
    """The files and folders that stay out of git, and travel in a pack."""
    return [ROSTER, WORKBOOK, ISSUED, GRADEBOOK, RELEASE, RESULTS, EXPORTS, *source.private]


@dataclass(frozen=True)
class Assignment:
    source: Source
    issued: Issued
    # Empty where there is none, which a source without handouts allows.
    roster: list[Student]

    @property
    def folder(self) -> Path:
        return self.source.folder

    @property
    def settings(self) -> Settings:
        return self.source.settings

    def paper(self, handout: Handout) -> Paper:
        return self.source.paper(handout, self.issued)

    @cached_property
    def _worth(self) -> list[tuple[Question, dict[str, float]]]:
        return self.source.worth(self.issued)

    @cached_property
    def points(self) -> dict[str, float]:
        """The points of each part, of every question that has been issued to anybody."""
        return {name: points for _, worth in self._worth for name, points in worth.items()}

    @cached_property
    def answer_names(self) -> set[str]:
        """Every name that a handout has had for one of those parts."""
        return {*self.points, *(rename.old for rename in self.issued.renames)}

    @cached_property
    def max_score(self) -> float:
        """The most that one student's paper, which has only some of a pool, can earn."""
        fixed = sum(sum(worth.values()) for question, worth in self._worth if not question.pool)
        pools = {
            tuple(q.pool): q.pick * q.points_for({"": 1})[""] for q, _ in self._worth if q.pool
        }
        return self.source.scale.out_of(fixed + sum(pools.values()))

    def stamp(self, handout: Handout) -> Stamp:
        return Stamp(self.settings.name, self.issued.class_id, handout.id)

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.roster)

    @cached_property
    def support_files(self) -> dict[str, bytes]:
        """The files that go beside every notebook, by their relative paths."""
        if listed := self.source.listed_files:
            private = [*private_names(self.source), *self.source.own_files]
            refuse_staff_material(listed, self.folder, self.settings, private, self.roster)
        return self.source.support_files

    @cached_property
    def support_digests(self) -> dict[str, str]:
        return {name: sha256(data).hexdigest() for name, data in self.support_files.items()}


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    if not (folder / SETTINGS).is_file():
        raise GramianError(f"{folder} has no {SETTINGS}; start one with `gramian new {folder}`")
    try:
        held = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise GramianError(
            f"another gramian command is at work on {folder}; try again after it"
        ) from None
    with held:
        for name in (RELEASE, RESULTS):
            recover_folder(folder / name)
        yield


def new_aside(folder: Path) -> Path:
    """The path of a hidden folder, not yet made, for what a command replaces."""
    return folder / f".{datetime.now():%Y-%m-%d-%H%M%S-%f}.old"


def set_aside(folder: Path, names: Iterable[str], aside: Path | None = None) -> Path | None:
    """Move these to a hidden folder, in order. Returns it, unless it has nothing."""
    aside = aside or new_aside(folder)
    for name in names:
        for path in filter(Path.exists, (folder / name, folder / f"{name}-journal")):
            aside.mkdir(exist_ok=True)
            path.rename(aside / path.name)
    return aside if aside.exists() else None


def _check_class(settings_id: str, issued: Issued) -> None:
    if not issued.is_for(settings_id):
        raise GramianError(
            f'{SETTINGS} is for class "{settings_id}" but {ISSUED} is for "{issued.class_id}"; '
            "unpack the right pack or, if you copied these settings from another assignment, "
            f'set class_id = "{issued.class_id}"'
        )


@contextmanager
def open_assignment(folder: Path, *, built: bool = False) -> Iterator[Assignment]:
    with locked(folder):
        source, roster = read_source(folder), roster_path(folder)
        needed = [folder / name for name in (ISSUED, *source.private)]
        needed += [roster] if source.has_handouts else []
        if missing := [path.name for path in needed if not path.exists()]:
            raise GramianError(
                f"{folder} lacks {' and '.join(missing)}: private files are kept out of git; "
                f"run `gramian pack` where they are, then `gramian unpack {folder} PACK`"
            )
        with Issued(folder / ISSUED) as issued:
            _check_class(source.settings.class_id, issued)
            if built and source.has_handouts and not issued.is_built:
                raise GramianError(f"nothing has been issued yet; run `gramian build {folder}`")
            graded, listed = (folder / GRADEBOOK).exists(), roster.exists() and read_roster(roster)
            students = recognise(listed or [], issued, roster.name, graded)
            # Loaded now, so that a fault in a test stops the command before it changes anything.
            _ = source.tests
            yield Assignment(source, issued, students)
