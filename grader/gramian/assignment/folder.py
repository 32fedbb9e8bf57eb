"""An assignment's folder, opened by one command at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from ..authoring.bank import Bank
from ..errors import GramianError
from ..files import recover_folder
from ..variants.issued import Handout, Issued
from ..variants.paper import Paper, Poser, pose_paper, pose_section
from ..variants.question import Question
from ..variants.stamp import Stamp
from .continuity import recognise
from .roster import ROSTER, WORKBOOK, Directory, Student, read_roster, roster_path
from .settings import Settings, read_settings

SETTINGS = "assignment.toml"
ISSUED, GRADEBOOK = "issued.sqlite", "gradebook.sqlite"
MEMORY = f"{GRADEBOOK}.cache"
RELEASE, RESULTS, EXPORTS = "release", "results", "exports"
PRIVATE = (ROSTER, WORKBOOK, ISSUED, GRADEBOOK, RELEASE, RESULTS, EXPORTS)
MAX_SUPPORT_BYTES = 200 * 2**20


@dataclass(frozen=True)
class Assignment:
    folder: Path
    settings: Settings
    bank: Bank
    issued: Issued
    roster: list[Student]

    def paper(self, handout: Handout, pose: Poser = pose_section) -> Paper:
        return pose_paper(self.settings.question, self.bank, self.issued, handout, pose)

    @cached_property
    def _worth(self) -> list[tuple[Question, dict[str, float]]]:
        usual = self.issued.usual_points
        return [(q, q.points_for(usual(q.exercise))) for q in self.settings.question]

    @property
    def points(self) -> dict[str, float]:
        """Of every part that has been issued to anybody."""
        return {name: points for _, worth in self._worth for name, points in worth.items()}

    @property
    def max_score(self) -> float:
        """Of any one student's paper, which has only some of a pool."""
        fixed = sum(sum(worth.values()) for question, worth in self._worth if not question.pool)
        pools = {
            tuple(q.pool): q.pick * q.points_for({"": 1})[""] for q, _ in self._worth if q.pool
        }
        return fixed + sum(pools.values())

    def stamp(self, handout: Handout) -> Stamp:
        return Stamp(self.settings.name, self.issued.class_id, handout.id)

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.roster)

    @cached_property
    def support_files(self) -> dict[str, bytes]:
        """The files that go beside every notebook, by their relative paths."""
        named = [self.folder / name for name in self.settings.files]
        paths = [p for path in named for p in (path, *sorted(path.rglob("*"))) if p.is_file()]
        secret = [self.folder.resolve() / n for n in (*PRIVATE, MEMORY, *self.settings.banks)]
        for path in paths:
            if any(path.resolve().is_relative_to(kept.resolve()) for kept in secret):
                raise GramianError(f"{SETTINGS}, files: {path.name} must not reach students")
        if sum(path.stat().st_size for path in paths) > MAX_SUPPORT_BYTES:
            raise GramianError(f"{SETTINGS}, files: over the limit of {MAX_SUPPORT_BYTES >> 20} MB")
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}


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


def check_class(settings_id: str, issued: Issued) -> None:
    if settings_id and settings_id != issued.class_id:
        raise GramianError(
            f'{SETTINGS} is for class "{settings_id}" but {ISSUED} is for "{issued.class_id}"; '
            "unpack the right pack or, if you copied these settings from another assignment, "
            f'set class_id = "{issued.class_id}"'
        )


@contextmanager
def open_assignment(folder: Path, *, built: bool = False) -> Iterator[Assignment]:
    with locked(folder):
        roster = roster_path(folder)
        if missing := [path.name for path in (folder / ISSUED, roster) if not path.is_file()]:
            raise GramianError(
                f"{folder} lacks {' and '.join(missing)}: the secret and the roster are kept out "
                f"of git; run `gramian pack` where they are, then `gramian unpack {folder} PACK`"
            )
        settings, bank = read_settings(folder / SETTINGS)
        with Issued(folder / ISSUED) as issued:
            check_class(settings.class_id, issued)
            if built and not issued.is_built:
                raise GramianError(f"nothing has been issued yet; run `gramian build {folder}`")
            graded = (folder / GRADEBOOK).exists()
            students = recognise(read_roster(roster), issued, roster.name, graded)
            yield Assignment(folder, settings, bank, issued, students)
