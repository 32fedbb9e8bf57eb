"""An assignment's data files: those beside every notebook, and those for staff alone."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ..errors import GramianError
from ..people.roster import Student
from .settings import Settings
from .staff_material import staff_material

MAX_SUPPORT_BYTES = 200 * 2**20


def files_in(root: Path, named: Iterable[Path], setting: str = "files") -> dict[str, bytes]:
    """The named files, and those in the named folders, by their paths from `root`."""
    paths = [p for path in named for p in (path, *sorted(path.rglob("*"))) if p.is_file()]
    if sum(path.stat().st_size for path in paths) > MAX_SUPPORT_BYTES:
        limit = MAX_SUPPORT_BYTES >> 20
        raise GramianError(f"assignment.toml, {setting}: over the limit of {limit} MB")
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def staff_files(folder: Path, settings: Settings) -> dict[str, bytes]:
    """The files of the `staff_files` setting, by their relative paths."""
    return files_in(folder, [folder / name for name in settings.staff_files], "staff_files")


def _refusal(name: str, what: str) -> GramianError:
    return GramianError(
        f"assignment.toml, files: {name} is {what} and must not reach students; "
        "move it, or leave it out of files"
    )


def refuse_staff_material(
    files: Mapping[str, bytes],
    folder: Path,
    settings: Settings,
    private: Iterable[str],
    roster: Sequence[Student],
) -> None:
    """Raise if any of these is for staff. `private` names what else in the folder is theirs."""
    kept = [(folder / n).resolve() for n in (*private, *settings.banks, *settings.staff_files)]
    for name, data in files.items():
        if any(map((folder / name).resolve().is_relative_to, kept)):
            raise _refusal(name, "for staff alone")
        if what := staff_material(data, roster):
            raise _refusal(name, what)
    for original, secret in staff_files(folder, settings).items():
        if copies := [name for name, data in files.items() if data == secret and data.strip()]:
            raise _refusal(copies[0], f"a copy of {original}, of staff_files,")
