"""Canvas: the files of "Download Submissions", and a CSV for its gradebook.

Files are called <name>[_LATE]_<user>_<attachment>_<file>. The CSV lists only final scores, since an
empty cell erases a grade.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..errors import GramianError, suggest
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
from ..people.roster import CANVAS, Directory, Student, is_canvas_gradebook, words
from ..tables.reading import Table, cell, squash

# Canvas takes a number out of the middle of a name, but leaves one at its start or its end.
NAME = r"[^_\s]*(?:_(?!\d+_)[^_\s]*)*?"
# An otter export has a date in the place of the two numbers.
REST = (
    r"_(?!\d{4}_\d\d_\d\dT)(?P<user>\d+)_(?:(?P<serial>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
# team_1_501_7731_hw.ipynb is from user 1 or from user 501. Older versions write LATE in lower case.
PATTERNS = [
    re.compile(rf"(?P<name>{NAME}{ending})(?P<late>{late}){REST}")
    for ending in ("", r"_\d+")
    for late in ("_LATE|_late|", "(?<=_late)")
]
ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+)_(?P<serial>\d+)_(?P<file>.+)"
)
SUFFIX = ".csv"
# Canvas checks these by their position.
IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
NUMBERED = re.compile(r"(.*) \(\d+\)")
# Canvas drops a column with one of these in its heading.
RESERVED = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")


class NameParts(NamedTuple):
    """One way to take a file's name apart."""

    label: Label
    serial: int
    file: str


def _splits(name: str) -> list[NameParts]:
    anonymous = ANONYMOUS.fullmatch(name)
    matches = [anonymous] if anonymous else [pattern.fullmatch(name) for pattern in PATTERNS]
    splits = []
    for found in filter(None, matches):
        # An anonymous token could pass for somebody's number.
        number = f"({found['user']})" if anonymous else found["user"]
        label = Label(found["name"], number, bool(found["late"]))
        splits.append(NameParts(label, int(found["serial"] or 0), found["file"]))
    return splits


def _user(label: Label, directory: Directory) -> Student | None:
    # A roster that somebody typed may have Canvas's numbers as its ids.
    typed = directory.find(label.number)
    if not typed or typed.number(CANVAS):
        return directory.find(CANVAS + label.number)
    is_member = any(typed in members for members in directory.groups(label.name).values())
    fits = is_member or resembles(typed, label.name)
    return directory.find(CANVAS + label.number) or (typed if fits else None)


def _match(label: Label, directory: Directory) -> Senders:
    user, namesakes = _user(label, directory), directory.called(label.name)
    possible = [s for s in namesakes if s == user or not (user or s.number(CANVAS))]
    groups = [g for g in directory.groups(label.name).values() if not user or user in g]
    if groups:
        return one_group(groups, possible)
    if user:
        return one_of([user] if resembles(user, label.name) else [user, *namesakes])
    return one_of(possible)


def _support(label: Label, directory: Directory) -> int:
    """How far the roster bears it out: 2 if its name and number agree, and 1 for the name alone."""
    user = _user(label, directory)
    bearers = [*directory.called(label.name), *chain(*directory.groups(label.name).values())]
    # One of the two may have a middle name, or a second surname.
    shared = [word for word in words(user.name) if word[1:] and word in label.name] if user else []
    if user in bearers or len(shared) > 1:
        return 2
    return int(bool(bearers))


def _labelled(
    entry: FolderEntry, splits: list[NameParts], certain: set[Label], directory: Directory
) -> Labelled:
    """The file, by the split with most evidence. `certain` labels are of unambiguous files."""
    ranks = [2 if r.label in certain else _support(r.label, directory) for r in splits]
    best = [r for r, rank in zip(splits, ranks, strict=True) if rank == max(ranks)]
    matches = {split: _match(split.label, directory) for split in best}
    claims = {
        r: [*m.senders, *m.candidates] for r, m in matches.items() if m.senders or m.candidates
    }
    chosen = next(iter(claims), best[0])
    match, numbers = matches[chosen], [split.label.number for split in best]
    # The number that ends a group's name may well be some user's. An attachment's will hardly be.
    if len(set(numbers)) > 1 and any(split.label.number == numbers[0] for split in claims):
        match = Senders([], list(dict.fromkeys(chain(*claims.values()))))
    # Its row, while it is nobody's, has one name whatever the roster says, unless that is taken.
    is_taken = splits[0].label in certain and match != matches.get(splits[0])
    label = splits[-1 if is_taken else 0].label._replace(late=chosen.label.late)
    return Labelled(renamed(entry, chosen.file), label, match, chosen.serial)


def read(entries: list[FolderEntry], directory: Directory) -> Batch | None:
    sent, rest = [], []
    for entry in entries:
        splits = _splits(entry.name)
        if splits and not entry.sender(directory):
            sent.append((entry, splits))
        else:
            rest.append(entry)
    certain = {splits[0].label for _, splits in sent if len(splits) == 1}
    files = [_labelled(entry, splits, certain, directory) for entry, splits in sent]
    return labelled_batch(files, rest, directory) if files else None


def download(uploads: Iterable[Upload]) -> Iterator[tuple[str, bytes]]:
    for count, upload in enumerate(uploads, 9_000_001):
        student, parts = upload.student, words(upload.student.name)
        sortable = parts if "," in student.name else parts[-1:] + parts[:-1]
        prefix = "".join(sortable) + ("_LATE" if upload.late else "")
        yield f"{prefix}_{student.number(CANVAS) or count}_{count}_{upload.name}", upload.data


def _column(export: Export, sheet: Table) -> int | None:
    """The assignment's column, if the sheet is a gradebook that has it."""
    if export.rehearsal or not is_canvas_gradebook(sheet):
        return None
    settings, file = export.assignment.settings, export.sheet_name
    wanted = {
        squash(t) for t in ([export.column] if export.column else [settings.name, settings.heading])
    }
    titles = [found for found in map(NUMBERED.fullmatch, sheet.headings) if found]
    matches = [title[0] for title in titles if wanted & {squash(title[0]), squash(title[1])}]
    if len(matches) > 1:
        raise GramianError(
            f'{file}: "{matches[0]}" and "{matches[1]}" both fit; choose with --column'
        )
    if export.column and not matches:
        hint = suggest(export.column, [title[0] for title in titles])
        raise GramianError(
            f'{file} has no assignment "{export.column}" (--sheet takes a newer gradebook){hint}'
        )
    return sheet.headings.index(matches[0]) if matches else None


def write(export: Export, path: Path) -> list[str]:
    sheet = export.sheet()
    column, described = _column(export, sheet), export.rows_of(sheet)
    points = next((row for _, row in sheet.rows[:3] if squash(row[0]) == "pointspossible"), [])
    scale = Rescaler(export, cell(points, column))
    title = cell(sheet.headings, column) or (not export.rehearsal and export.column) or export.title
    if RESERVED.search(title):
        raise GramianError(
            f'Canvas would drop a column called "{title}"; name another with --column'
        )
    rows = [[*IDENTITY, title], ["    Points Possible", "", "", "", "", figure(scale.maximum)]]
    from_canvas = is_canvas_gradebook(sheet)
    places = [sheet.column(squash(heading)) for heading in IDENTITY[1:]]
    for result in export.final(described if from_canvas else None, "not in Canvas's gradebook"):
        student = result.student
        if from_canvas:
            person, cells = described[student]
            who = [person.name, *(cell(cells, place) for place in places)]
        else:
            sis_id = "" if student.id == student.email else student.id
            # Where no id matches, Canvas takes the first student with the name.
            shared = len(export.assignment.directory.called(student.name)) > 1
            name = f"{student.name} ({student.id})" if shared else student.name
            who = [name, student.number(CANVAS), sis_id, student.email, ""]
        rows.append([*who, scale.score(result)])
    write_csv(path, rows)
    if column is None:
        where = (
            f'Canvas will offer to make a new assignment unless one is called "{title}". '
            "To fill another, use --column."
        )
    else:
        where = f'The scores go into "{title}".'
    return [*scale.notes, f"In Canvas, choose Grades, then Import. {where}"]
