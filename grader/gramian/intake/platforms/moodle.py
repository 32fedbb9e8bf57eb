"""Moodle's "Download all submissions": folders or files called <name>_<number>_assignsubmission…

The number is a participant's in this one assignment, or a group's. It is not the user id, and
only the assignment's grading worksheet says whose it is.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...assignment.roster import MOODLE, Directory, Student
from ..parcel import Batch, Entry, Upload
from ..senders import Label, Match, labelled_batch, one_of, renamed, resembles

NAME = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z0-9]+_?(?P<file>.*)")


def _participant(label: Label, directory: Directory) -> Student | None:
    found = directory.find(MOODLE + label.number)
    return (
        found if found and (resembles(found, label.name) or label.name == "Participant") else None
    )


def read(entries: list[Entry], directory: Directory) -> Batch | None:
    sent, rest = defaultdict(list), []
    for entry in entries:
        if found := NAME.fullmatch(entry.name):
            sent[Label(found["name"], found["number"])].append(renamed(entry, found["file"]))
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
