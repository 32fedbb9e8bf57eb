"""A folder or a zip of submissions, sorted by who sent what."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from ..answers.values import text
from ..assignment.roster import Student
from ..errors import GramianError
from .archive import File, UnreadableError, in_zip, is_clutter, on_disk

EXTENSIONS = re.compile(r"(\.(ipynb|zip|py|pdf|html?|txt|json|docx?|rar|7z|tar|gz))+$", re.I)
COPY = re.compile(r"( ?\(\d+\)| - copy| copy( \d+)?|-copy\d*)+$", re.I)
SUBMITTED = re.compile(r"\.(ipynb|zip|py)\b", re.I)
OURS = {"class-handout.zip"}

# The files under one top-level name, listed when they are needed.
Listing = Callable[[], Iterable[File]]


class Directory:
    """The roster, by each name that a file might have."""

    def __init__(self, roster: Sequence[Student]) -> None:
        self._students = {s.email.casefold(): s for s in roster if s.email}
        self._students |= {s.id.casefold(): s for s in roster}

    def find(self, name: str) -> Student | None:
        name = unicodedata.normalize("NFC", name).casefold().strip()
        stem = EXTENSIONS.sub("", name)
        spellings = (name, stem, COPY.sub("", stem))
        return next((self._students[s] for s in spellings if s in self._students), None)


@dataclass
class Batch:
    # By the student's id or, where the name is nobody's, by that name.
    sent: dict[str, list[Listing]] = field(default_factory=lambda: defaultdict(list))
    ignored: list[str] = field(default_factory=list)

    def files(self, sender: str) -> Iterable[File]:
        return chain.from_iterable(listing() for listing in self.sent[sender])


def _wraps_class(name: str, inside: Iterable[str], directory: Directory) -> bool:
    """Whether a lone folder is one that a whole class was zipped in, or is one submission."""
    names = set(inside)
    return not directory.find(name) and (any(map(directory.find, names)) or len(names) > 1)


def _from_folder(folder: Path, directory: Directory) -> list[tuple[str, bool, Listing]]:
    def entries(path: Path) -> list[Path]:
        return sorted(entry for entry in path.iterdir() if not is_clutter(entry.name))

    found = entries(folder)
    if len(found) == 1 and found[0].is_dir() and not found[0].is_symlink():
        inside = [entry.name for entry in entries(found[0])]
        if _wraps_class(found[0].name, inside, directory):
            return _from_folder(found[0], directory)
    return [(text(path.name), path.is_dir(), partial(on_disk, path, folder)) for path in found]


def _from_zip(
    files: list[File], directory: Directory, depth: int = 0
) -> list[tuple[str, bool, Listing]]:
    groups: dict[str, list[File]] = defaultdict(list)
    for file in files:
        groups[file.path.parts[depth]].append(file)
    if len(groups) == 1 and depth < 8 and all(len(file.path.parts) > depth + 1 for file in files):
        inside = (file.path.parts[depth + 1] for file in files)
        if _wraps_class(next(iter(groups)), inside, directory):
            return _from_zip(files, directory, depth + 1)
    return [
        (text(name), len(group[0].path.parts) > depth + 1, group.copy)
        for name, group in sorted(groups.items())
    ]


def read_batch(source: Path, directory: Directory) -> Batch:
    if source.is_dir():
        entries = _from_folder(source, directory)
    elif not source.is_file():
        raise GramianError(f"{source}: there is no such folder or file")
    elif source.suffix.lower() != ".zip" or directory.find(source.name):
        entries = [(text(source.name), False, partial(on_disk, source, source.parent))]
    else:
        try:
            entries = _from_zip(in_zip(source), directory)
        except UnreadableError as error:
            raise GramianError(f"{source}: {error}") from None
    batch = Batch()
    for name, is_folder, listing in entries:
        if student := directory.find(name):
            batch.sent[student.id].append(listing)
        elif (is_folder or SUBMITTED.search(name)) and name not in OURS:
            batch.sent[name if is_folder else EXTENSIONS.sub("", name) or name].append(listing)
        else:
            batch.ignored.append(name)
    return batch
