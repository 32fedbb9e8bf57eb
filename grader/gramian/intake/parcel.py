"""The files of one submission, with what the platform says about them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from ..people.roster import Directory, Student
from .archive import File

EXTENSION = r"\.(ipynb|zip|py|pdf|html?|txt|json|docx?|rar|7z|tar|gz)"
EXTENSIONS = re.compile(rf"({EXTENSION})+$", re.I)
# An extension, or what a browser, a file manager or Jupyter adds to the name of a copy.
ENDING = re.compile(rf"({EXTENSION}| ?\(\d+\)| - copy| copy( \d+)?|-copy\d*)$", re.I)
MAX_ENDINGS = 12
SUBMITTED = re.compile(r"\.(ipynb|zip|py)\b", re.I)
OURS = {"class-handout.zip"}


@dataclass(frozen=True)
class FolderEntry:
    """A file or a folder at the top of a batch. Nothing is listed until it is needed."""

    name: str
    files: Callable[[], Iterable[File]]
    inside: "Callable[[], list[FolderEntry]] | None" = None

    def sender(self, directory: Directory) -> Student | None:
        return sender_of(self.name, directory, is_folder=bool(self.inside))


@dataclass(frozen=True)
class Envelope:
    """What is known of a submission beyond its files."""

    # Every email and id of everybody who sent it.
    names: list[str] = field(default_factory=list)
    # In ISO format, with its time zone.
    time: str = ""
    # Parts that the platform's own grader could not mark.
    faulted: list[str] = field(default_factory=list)
    over_limit: bool = False
    # An extension that the platform gave, in the same format as `time`.
    due: str = ""
    # Canvas says that a submission was late, but not by how much.
    marked_late: bool = False
    # The ids of the students of whom it could be any one's. It is filed under its own name.
    ambiguous: list[str] = field(default_factory=list)
    # The platform's own order of one student's uploads: higher is later, and 0 is unknown.
    serial: int = 0
    # The time of the sender's last upload, active or not. The download was made after it.
    as_of: str = ""


@dataclass(frozen=True)
class Parcel:
    # Each from the roster or else, as far as the platform tells, made up.
    senders: Sequence[Student]
    entries: Sequence[FolderEntry]
    envelope: Envelope = field(default_factory=Envelope)
    # The id that each sender would be given if the roster lacked them, as it may have before.
    ids_if_unmatched: Mapping[Student, str] = field(default_factory=dict)

    def files(self) -> Iterator[File]:
        return chain.from_iterable(entry.files() for entry in self.entries)


@dataclass(frozen=True)
class Batch:
    """Parcels are oldest first, where that is known."""

    parcels: list[Parcel]
    ignored: list[str] = field(default_factory=list)


class Upload(NamedTuple):
    """A simulated submission, on its way to a platform."""

    student: Student
    name: str
    data: bytes
    time: datetime
    late: bool


def sender_of(name: str, directory: Directory, *, is_folder: bool = False) -> Student | None:
    """Whom it is named after. An id may itself end like a file's name, so the longest wins."""
    stems = [name]
    for _ in range(MAX_ENDINGS):
        stems.append(ENDING.sub("", stems[-1]))
    # A file's last extension is its type: j.py is a script of j's, before it is a file of j.py's.
    if not is_folder and EXTENSIONS.search(name):
        stems = [*stems[1:], name]
    return next(filter(None, map(directory.find, stems)), None)


def by_name(entries: Iterable[FolderEntry], directory: Directory) -> Batch:
    """A batch in which each file or folder is named after a student's id or email."""
    sent: dict[Student, list[FolderEntry]] = defaultdict(list)
    ignored = []
    for entry in entries:
        stem = entry.name if entry.inside else EXTENSIONS.sub("", entry.name) or entry.name
        if student := entry.sender(directory):
            sent[student].append(entry)
        elif (entry.inside or SUBMITTED.search(entry.name)) and entry.name not in OURS:
            # With no roster the names are the ids, and a copy's is that of its original.
            sent[Student(stem if directory.roster else ENDING.sub("", stem) or stem)].append(entry)
        else:
            ignored.append(entry.name)
    return Batch([Parcel([sender], files) for sender, files in sent.items()], ignored)
