"""A folder or a zip of submissions, as a list of who sent what."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..answers.values import text
from ..errors import GramianError
from ..people.roster import Directory
from .archive import File, UnreadableError, in_zip, is_clutter, on_disk
from .parcel import Batch, FolderEntry, by_name, sender_of

MAX_WRAPPING = 8
NOTEBOOKS = (".ipynb", ".zip")
# Gives None unless the entries are its platform's download.
Reader = Callable[[list[FolderEntry], Directory], Batch | None]


def _in_folder(folder: Path, root: Path) -> list[FolderEntry]:
    return [
        FolderEntry(
            text(path.name),
            partial(on_disk, path, root),
            partial(_in_folder, path, path) if path.is_dir() and not path.is_symlink() else None,
        )
        for path in sorted(folder.iterdir())
        if not is_clutter(path.name)
    ]


def _in_zip(files: list[File], depth: int = 0) -> list[FolderEntry]:
    groups: dict[str, list[File]] = defaultdict(list)
    for file in files:
        if len(file.path.parts) > depth:
            groups[file.path.parts[depth]].append(file)
    return [
        FolderEntry(
            text(name),
            group.copy,
            partial(_in_zip, group, depth + 1) if len(group[0].path.parts) > depth + 1 else None,
        )
        for name, group in sorted(groups.items())
    ]


def _top(source: Path, directory: Directory) -> list[FolderEntry]:
    if source.is_dir():
        return _in_folder(source, source)
    if not source.is_file():
        raise GramianError(f"{source}: there is no such folder or file")
    if source.suffix.lower() != ".zip" or sender_of(source.name, directory):
        return [FolderEntry(text(source.name), partial(on_disk, source, source.parent))]
    return _in_zip(in_zip(source))


def _is_one_persons(entries: list[FolderEntry], directory: Directory) -> bool:
    """A lone file, or a notebook with its modules and data, under no student's name."""
    files = [entry for entry in entries if not entry.inside]
    if len(entries) > 1:
        files = [entry for entry in files if entry.name.lower().endswith(NOTEBOOKS)]
    below = (file for entry in entries if entry.inside for file in entry.files())
    return (
        len(files) == 1
        and not any(entry.sender(directory) for entry in entries)
        and not any(file.path.name.lower().endswith(NOTEBOOKS) for file in below)
    )


def _check_whose(
    source: Path, top: list[FolderEntry], entries: list[FolderEntry], directory: Directory
) -> None:
    """Raise if it is unclear whose the batch is.

    With no roster, a name could be a student's, a notebook's or the class's.
    """
    is_zip = source.is_file() and source.suffix.lower() == ".zip"
    if is_zip and _is_one_persons(top, directory):
        raise UnreadableError(
            "it holds one submission, and with no roster either the zip or the file in it "
            "could bear the student's name; put the one that does in a folder, and give that"
        )
    if not is_zip and entries is not top:
        raise UnreadableError(
            f'it holds only "{top[0].name}", which with no roster could be a student or the '
            "class; if it is the class, give that folder itself, and if not, replace it with a zip"
        )


def read_batch(source: Path, directory: Directory, readers: Sequence[Reader]) -> Batch:
    try:
        entries = top = _top(source, directory)
        for _ in range(MAX_WRAPPING):
            for read in readers:
                if batch := read(entries, directory):
                    return batch
            # A lone folder that is nobody's is one that the whole class was put in.
            if len(entries) != 1 or not entries[0].inside or entries[0].sender(directory):
                break
            if _is_one_persons(inside := entries[0].inside(), directory):
                break
            entries = inside
        if not directory.roster:
            _check_whose(source, top, entries, directory)
    except UnreadableError as error:
        raise GramianError(f"{source}: {error}") from None
    return by_name(entries, directory)
