"""Moodle: "Download all submissions", and its grading worksheet or a CSV for its gradebook.

Folders or files are called <name>_<number>_assignsubmission… The number is a participant's in this
one assignment, or a group's. It is not the user id, and only the worksheet says whose it is.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..assignment.roster import MOODLE, Directory, Student
from ..assignment.table import Table, cell, squash
from ..errors import GramianError
from ..grading.result import figure
from ..intake.parcel import Batch, Entry, Upload
from ..intake.senders import Label, Labelled, Match, labelled_batch, one_of, renamed, resembles
from ..reports.export import Export, Scale, write_csv

NAME = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z0-9]+_?(?P<file>.*)")
SUFFIX = ".csv"
NEEDED = ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)")
# Moodle would store these again, over whatever has been written since the download.
DROPPED = ("feedbackcomments", "onlinetext")


def _participant(label: Label, directory: Directory) -> Student | None:
    found = directory.find(MOODLE + label.number)
    return (
        found if found and (resembles(found, label.name) or label.name == "Participant") else None
    )


def read(entries: list[Entry], directory: Directory) -> Batch | None:
    sent, rest = defaultdict(list), []
    for entry in entries:
        if found := NAME.fullmatch(entry.name):
            label = Label(found["name"], found["number"])
            sent[label].append(Labelled(renamed(entry, found["file"])))
        else:
            rest.append(entry)
    # The worksheet of another assignment has other numbers, and then only its names are of use.
    numbered = any(_participant(label, directory) for label in sent)

    def match(label: Label) -> Match:
        if members := directory.members(label.name):
            return Match(members, [])
        if participant := _participant(label, directory):
            return Match([participant], [])
        namesakes = directory.called(label.name)
        if namesakes and (other := directory.find(MOODLE + label.number)):
            return Match([], [other, *namesakes])
        return one_of([s for s in namesakes if not (numbered and s.number(MOODLE))])

    return labelled_batch(sent, rest, directory, match) if sent else None


def folder_name(name: str, number: str) -> str:
    cleaned = re.sub(r"[\x00-\x1f&<>\"`|':\\/*?]", "", name.replace("_", " ")).lstrip(".")
    return f"{cleaned[:100] or 'Participant'}_{number}_assignsubmission_file"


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
    scale = Scale(export, next(filter(None, maxima), ""))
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
    scale, rows = Scale(export), [["Email address", "ID number", "Full name", export.title]]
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
