"""Who is behind the name and number that Canvas and Moodle put at the start of a file's name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple

from ..people.roster import Directory, Student, words
from .archive import File
from .parcel import Batch, Envelope, FolderEntry, Parcel, by_name


class Label(NamedTuple):
    name: str
    number: str
    late: bool = False


class Senders(NamedTuple):
    """The students who sent a file together, or else those of whom any one might have."""

    senders: Sequence[Student]
    candidates: Sequence[Student] = ()
    # Everybody in the senders' group, any of whose notebooks will do.
    group: Sequence[Student] = ()


class Labelled(NamedTuple):
    """A file or a folder of a download, and what its name says."""

    entry: FolderEntry
    label: Label
    match: Senders
    # Its place in the platform's order of uploads.
    serial: int = 0


def resembles(student: Student, name: str) -> bool:
    written = "".join(words(name))
    return not student.name or any(word in written for word in words(student.name))


def one_of(students: Sequence[Student]) -> Senders:
    distinct = list(dict.fromkeys(students))
    return Senders(distinct) if len(distinct) == 1 else Senders([], distinct)


def one_group(groups: Iterable[Sequence[Student]], namesakes: Sequence[Student]) -> Senders:
    """The senders behind a name that these groups have, and that these students have too."""
    members, *others = groups
    if others or any([student] != members for student in namesakes):
        return Senders([], list(dict.fromkeys(chain(members, *others, namesakes))))
    return Senders(members, group=members)


def renamed(entry: FolderEntry, name: str) -> FolderEntry:
    """A file under the name that the student gave it, which their code may rely on."""

    def files() -> Iterator[File]:
        return (replace(file, path=PurePosixPath(name)) for file in entry.files())

    return entry if entry.inside or not name else FolderEntry(entry.name, files)


def _consistent(matches: Mapping[Label, Senders]) -> Iterator[tuple[Label, Senders]]:
    """A platform has one submission for each student, so two that match one are in doubt."""
    accounts, groups = defaultdict(set), defaultdict(set)
    for label, match in matches.items():
        for student in match.senders:
            if len(match.senders) == 1:
                accounts[student].add(label.number)
            else:
                groups[student].add(frozenset(match.senders))
    for label, match in matches.items():
        if len(match.senders) > 1:
            # Whoever has work under their own name has left the group that the roster gives.
            senders = [student for student in match.senders if not accounts[student]]
            in_doubt = not senders or any(len(groups[student]) > 1 for student in senders)
        else:
            # A second account is a namesake's, who is not on the roster.
            senders = list(match.senders)
            in_doubt = any(len(accounts[student]) > 1 for student in senders)
        yield label, Senders([], match.senders) if in_doubt else match._replace(senders=senders)


def labelled_batch(
    files: Iterable[Labelled], rest: list[FolderEntry], directory: Directory
) -> Batch:
    """The `rest` are files that staff have added or renamed, so they count as the latest."""
    sent = defaultdict(list)
    for file in sorted(files, key=lambda file: file.label.late):
        sent[file.label].append(file)
    parcels = []
    for label, match in _consistent({label: sent[label][0].match for label in sent}):
        envelope = Envelope(
            names=[student.id for student in match.group],
            marked_late=label.late,
            ambiguous=[student.id for student in match.candidates],
            serial=max(file.serial for file in sent[label]),
        )
        unmatched = Student(f"{label.name}_{label.number}")
        otherwise = dict.fromkeys(match.senders, unmatched.id)
        entries = [file.entry for file in sent[label]]
        parcels.append(Parcel(match.senders or [unmatched], entries, envelope, otherwise))
    added = by_name(rest, directory)
    return Batch([*parcels, *added.parcels], added.ignored)
