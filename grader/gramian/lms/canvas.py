"""Canvas: the files of "Download Submissions", and a CSV for its gradebook.

Files are called <name>[_LATE]_<user>_<attachment>_<file>. The CSV lists only final scores, since an
empty cell erases a grade.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..assignment.roster import CANVAS, Directory, is_canvas_gradebook, words
from ..assignment.table import Table, cell, squash
from ..errors import GramianError, suggest
from ..grading.result import figure
from ..intake.parcel import Batch, Entry, Upload, sender_of
from ..intake.senders import Label, Labelled, Match, labelled_batch, one_of, renamed, resembles
from ..reports.export import Export, Scale, write_csv

NAME = re.compile(
    r"(?P<name>[^_\s]*(?:_[^_\s\d][^_\s]*)*?)(?P<late>_LATE)?"
    # An otter export has a date in the place of the two numbers.
    r"_(?!\d{4}_\d\d_\d\dT)(?P<user>\d+)_(?:(?P<serial>\d+)_(?P<file>.+)|(?:text|link)\.html)",
    re.I,
)
ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+)_(?P<serial>\d+)_(?P<file>.+)"
)
SUFFIX = ".csv"
# Canvas checks these by their position.
IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
NUMBERED = re.compile(r"(.*) \(\d+\)")
# Canvas drops a column with one of these in its heading.
RESERVED = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")


def _match(label: Label, directory: Directory) -> Match:
    user, namesakes = directory.find(CANVAS + label.number), directory.called(label.name)
    # A roster that somebody typed may have Canvas's numbers as its ids.
    typed = directory.find(label.number)
    if not user and typed and not typed.number(CANVAS) and resembles(typed, label.name):
        user = typed
    if (members := directory.members(label.name)) and (not user or user in members):
        return Match(members, [])
    if user:
        return one_of([user] if resembles(user, label.name) else [user, *namesakes])
    return one_of([student for student in namesakes if not student.number(CANVAS)])


def read(entries: list[Entry], directory: Directory) -> Batch | None:
    sent, rest = defaultdict(list), []
    for entry in entries:
        anonymous = ANONYMOUS.fullmatch(entry.name)
        found = anonymous or NAME.fullmatch(entry.name)
        if found and not directory.find(sender_of(entry.name)):
            # An anonymous token could pass for somebody's number.
            number = f"({found['user']})" if anonymous else found["user"]
            label = Label(found["name"], number, bool(found["late"]))
            sent[label].append(Labelled(renamed(entry, found["file"]), int(found["serial"] or 0)))
        else:
            rest.append(entry)
    if not sent:
        return None
    return labelled_batch(sent, rest, directory, lambda label: _match(label, directory))


def download(uploads: Iterable[Upload]) -> Iterator[tuple[str, bytes]]:
    for count, upload in enumerate(uploads, 9_000_001):
        student, parts = upload.student, words(upload.student.name)
        sortable = parts if "," in student.name else parts[-1:] + parts[:-1]
        prefix = "".join(sortable) + "_LATE" * upload.late
        yield f"{prefix}_{student.number(CANVAS) or count}_{count}_{upload.name}", upload.data


def _column(export: Export, sheet: Table) -> int | None:
    """Of the assignment, if the sheet is a gradebook that has it."""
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
    scale = Scale(export, cell(points, column))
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
