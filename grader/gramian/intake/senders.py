"""Who is behind the name and number that Canvas and Moodle put at the start of a file's name."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from ..assignment.roster import Directory, Student, words
from .archive import File
from .parcel import Batch, Entry, Envelope, Parcel, by_name


class Label(NamedTuple):
    name: str
    number: str
    late: bool = False


class Labelled(NamedTuple):
    """A file or a folder of a download, with its place in the platform's order of uploads."""

    entry: Entry
    serial: int = 0


class Match(NamedTuple):
    """Those who sent it together, or else those of whom any one might have."""

    senders: list[Student]
    candidates: list[Student]


def resembles(student: Student, name: str) -> bool:
    written = "".join(words(name))
    return not student.name or any(word in written for word in words(student.name))


def one_of(students: list[Student]) -> Match:
    return Match(students, []) if len(students) == 1 else Match([], students)


def renamed(entry: Entry, name: str) -> Entry:
    """A file under the name that the student gave it, which their code may rely on."""

    def files() -> Iterator[File]:
        return (replace(file, path=PurePosixPath(name)) for file in entry.files())

    return entry if entry.inside or not name else Entry(entry.name, files)


def labelled_batch(
    sent: Mapping[Label, list[Labelled]],
    rest: list[Entry],
    directory: Directory,
    match: Callable[[Label], Match],
) -> Batch:
    """The `rest` are files that staff have added or renamed, so they count as the latest."""
    matches = {label: match(label) for label in sorted(sent, key=lambda label: label.late)}
    alone = {(label.number, m.senders[0]) for label, m in matches.items() if len(m.senders) == 1}
    accounts = Counter(student for _, student in alone)
    parcels = []
    for label, (senders, candidates) in matches.items():
        # Two accounts with one student's name: the other is a namesake who is not on the roster.
        if len(senders) == 1 and accounts[senders[0]] > 1:
            senders, candidates = [], senders
        envelope = Envelope(
            marked_late=label.late,
            ambiguous=[student.id for student in candidates],
            serial=max(file.serial for file in sent[label]),
        )
        entries = [file.entry for file in sent[label]]
        stranger = Student(f"{label.name}_{label.number}")
        otherwise = dict.fromkeys(senders, stranger.id)
        parcels.append(Parcel(senders or [stranger], entries, envelope, otherwise))
    added = by_name(rest, directory)
    return Batch([*parcels, *added.parcels], added.ignored)
