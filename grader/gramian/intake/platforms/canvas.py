"""Canvas's "Download Submissions": files called <name>[_LATE]_<user>_<attachment>_<file>."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...assignment.roster import CANVAS, Directory, words
from ..parcel import Batch, Entry, Upload, sender_of
from ..senders import Label, Match, labelled_batch, one_of, renamed, resembles

NAME = re.compile(
    r"(?P<name>[^_\s]*(?:_[^_\s\d][^_\s]*)*?)(?P<late>_LATE)?"
    # An otter export has a date in the place of the two numbers.
    r"_(?!\d{4}_\d\d_\d\dT)(?P<user>\d+)_(?:\d+_(?P<file>.+)|(?:text|link)\.html)",
    re.I,
)
ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+)_\d+_(?P<file>.+)")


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
            sent[label].append(renamed(entry, found["file"]))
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
