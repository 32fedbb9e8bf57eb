"""A folder or a zip of submissions, as a list of who sent what."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..answers.values import text
from ..assignment.roster import Directory
from ..errors import GramianError
from .archive import File, UnreadableError, in_zip, is_clutter, on_disk
from .parcel import Batch, Entry, by_name, sender_of

MAX_WRAPPING = 8
# Gives None unless the entries are its platform's download.
Reader = Callable[[list[Entry], Directory], Batch | None]


def _in_folder(folder: Path, root: Path) -> list[Entry]:
    return [
        Entry(
            text(path.name),
            partial(on_disk, path, root),
            partial(_in_folder, path, path) if path.is_dir() and not path.is_symlink() else None,
        )
        for path in sorted(folder.iterdir())
        if not is_clutter(path.name)
    ]


def _in_zip(files: list[File], depth: int = 0) -> list[Entry]:
    groups: dict[str, list[File]] = defaultdict(list)
    for file in files:
        if len(file.path.parts) > depth:
            groups[file.path.parts[depth]].append(file)
    return [
        Entry(
            text(name),
            group.copy,
            partial(_in_zip, group, depth + 1) if len(group[0].path.parts) > depth + 1 else None,
        )
        for name, group in sorted(groups.items())
    ]


def _top(source: Path, directory: Directory) -> list[Entry]:
    if source.is_dir():
        return _in_folder(source, source)
    if not source.is_file():
        raise GramianError(f"{source}: there is no such folder or file")
    if source.suffix.lower() != ".zip" or directory.find(sender_of(source.name)):
        return [Entry(text(source.name), partial(on_disk, source, source.parent))]
    return _in_zip(in_zip(source))


def read_batch(source: Path, directory: Directory, readers: Sequence[Reader]) -> Batch:
    try:
        entries = _top(source, directory)
        for _ in range(MAX_WRAPPING):
            for read in readers:
                if batch := read(entries, directory):
                    return batch
            # A lone folder that is nobody's is one that the whole class was put in.
            if len(entries) != 1 or not entries[0].inside or directory.find(entries[0].name):
                break
            inside = entries[0].inside()
            if (
                len(inside) == 1
                and not inside[0].inside
                and not directory.find(sender_of(inside[0].name))
            ):
                break
            entries = inside
    except UnreadableError as error:
        raise GramianError(f"{source}: {error}") from None
    return by_name(entries, directory)
