"""Moodle: "Download all submissions", and its grading worksheet or a CSV for its gradebook.

Folders or files are called <name>_<number>_assignsubmission… The number is a participant's in this
one assignment, or a group's. It is not the user id, and only the worksheet says whose it is.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import GramianError
from ..exports.final import Export, Rescaler, write_csv
from ..gradebook.standing import figure
from ..intake.labelled_files import (
    Label,
    Labelled,
    Senders,
    labelled_batch,
    one_group,
    one_of,
    renamed,
    resembles,
)
from ..intake.parcel import Batch, FolderEntry, Upload
from ..people.roster import MOODLE, Directory, Student
from ..tables.reading import Table, cell, squash

NAME = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z0-9]+_?(?P<file>.*)")
SUFFIX = ".csv"
NEEDED = ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)")
# Moodle would store these again, over whatever has been written since the download.
DROPPED = ("feedbackcomments", "onlinetext")


def _cleaned(name: str) -> str:
    """A name as Moodle writes it in a folder's name."""
    return re.sub(r"[\x00-\x1f&<>\"`|':\\/*?]", "", name.replace("_", " ")).lstrip(".")


def _participant(label: Label, directory: Directory) -> Student | None:
    found = directory.find(MOODLE + label.number)
    return (
        found if found and (resembles(found, label.name) or label.name == "Participant") else None
    )


def _member(label: Label, directory: Directory) -> Senders | None:
    """Older versions give each member of a group a copy, under <group>-<name>."""
    for hyphen in re.finditer("-", label.name):
        person = Label(label.name[hyphen.end() :], label.number)
        participant = _participant(person, directory)
        named = [participant] if participant else directory.called(person.name)
        for members in directory.groups(label.name[: hyphen.start()]).values():
            if found := [student for student in named if student in members]:
                return Senders(found, group=members) if len(found) == 1 else Senders([], found)
    return None


def _match(label: Label, directory: Directory, numbered: bool) -> Senders:
    participant, namesakes = _participant(label, directory), directory.called(label.name)
    possible = [student for student in namesakes if not (numbered and student.number(MOODLE))]
    groups = directory.groups(label.name)
    if groups and participant not in namesakes:
        exact = [groups[name] for name in groups if _cleaned(name) == label.name.casefold()]
        return one_group(exact or groups.values(), possible)
    if member := _member(label, directory):
        return member
    if participant:
        return Senders([participant])
    if namesakes and (other := directory.find(MOODLE + label.number)):
        return Senders([], [other, *namesakes])
    return one_of(possible)


def read(entries: list[FolderEntry], directory: Directory) -> Batch | None:
    sent, rest = [], []
    for entry in entries:
        if found := NAME.fullmatch(entry.name):
            sent.append((renamed(entry, found["file"]), Label(found["name"], found["number"])))
        else:
            rest.append(entry)
    # The worksheet of another assignment has other numbers, and then only its names are of use.
    numbered = any(_participant(label, directory) for _, label in sent)
    files = [Labelled(entry, label, _match(label, directory, numbered)) for entry, label in sent]
    return labelled_batch(files, rest, directory) if files else None


def folder_name(name: str, number: str) -> str:
    return f"{_cleaned(name)[:100] or 'Participant'}_{number}_assignsubmission_file"


def download(uploads: Iterable[Upload]) -> Iterator[tuple[str, bytes]]:
    for count, upload in enumerate(uploads, 9_000_001):
        folder = folder_name(upload.student.name, upload.student.number(MOODLE) or str(count))
        yield f"{folder}/{upload.name}", upload.data


def is_worksheet(sheet: Table) -> bool:
    return sheet.column("identifier") is not None and sheet.column("grade") is not None


def _worksheet(export: Export, sheet: Table, path: Path) -> list[str]:
    for heading in NEEDED:
        if sheet.column(squash(heading)) is None:
            raise GramianError(
                f'{export.sheet_name}: no column is called "{heading}"; grade the assignment '
                "by points, and download its grading worksheet again"
            )
    described, grade = export.rows_of(sheet), sheet.column("grade")
    maxima = (cell(cells, sheet.column("maximumgrade")) for _, cells in described.values())
    scale = Rescaler(export, next(filter(None, maxima), ""))
    kept = [i for i, heading in enumerate(sheet.headings) if squash(heading) not in DROPPED]
    rows = [[sheet.headings[i] for i in kept]]
    for result in export.final(described, "not in the worksheet"):
        _, cells = described[result.student]
        rows.append([scale.score(result) if i == grade else cell(cells, i) for i in kept])
    write_csv(path, rows)
    return [*scale.notes, 'In the Moodle assignment, choose "Upload grading worksheet".']


def write(export: Export, path: Path) -> list[str]:
    if is_worksheet(sheet := export.sheet()):
        return _worksheet(export, sheet, path)
    scale, rows = Rescaler(export), [["Email address", "ID number", "Full name", export.title]]
    with_email = [student for student in export.assignment.roster if student.email]
    for result in export.final(with_email, "no email on the roster"):
        student = result.student
        number = "" if student.id == student.email else student.id
        rows.append([student.email, number, student.name, scale.score(result)])
    write_csv(path, rows)
    return [
        *scale.notes,
        f"In Moodle, choose Grades, then Import. Map by email address, to a grade item out of "
        f"{figure(scale.maximum)}. To fill a grading worksheet, give it with --sheet.",
    ]
