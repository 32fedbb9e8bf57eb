"""What staff should look at, with everybody who has the same trouble under one heading."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..grading.result import Note, Status
from .grades import Row

# By a flag's first word. Any other flag is its own heading.
HEADINGS = {
    "accepted": "Reviewed and accepted by staff",
    "ambiguous-sender": "The file could be from more than one student",
    "answer-changed": "An answer changed after staff had marked it",
    "awaiting": "Awaiting a person's mark",
    "damaged-file": "Part of the submission was damaged",
    "data-changed": "Changed the given data",
    "earlier-handout": "Worked on an earlier handout",
    "file-left-out": "Could not find a file that was sent with it",
    "grader-fault": "The grader failed",
    "late": "Late",
    "late-unknown": "Late, or perhaps late, with no time known",
    "later-unreadable": "The latest submission could not be read",
    "made-for": "Sent a notebook made for somebody else",
    "missing": "No submission",
    "no-module": "Imports a library that the grader lacks",
    "no-variant": "No way to tell whose questions these are",
    "not-on-roster": "Not on the roster",
    "override": "A mark was set by staff",
    "over-attempts": "Sent after the last attempt allowed",
    "provisional-on-gradescope": "The score on Gradescope is provisional",
    "renamed": "First came under another name",
    "replaced-library": "Changed or searched the code that its tests stand on",
    "several-notebooks": "Sent several different notebooks",
    "submission-changed": "The submission changed after staff had decided on it",
    "unfinished": "The notebook could not be run to its end",
    "unknown-handout": "No build on record made the notebook",
    "unknown-sender": "The sender matches nobody",
    "unreadable": "The submission could not be read",
}
URGENCIES = ["No score", "To decide", "To know"]


class Case(NamedTuple):
    row: Row
    said: str


class Group(NamedTuple):
    urgency: str
    heading: str
    cases: list[Case]
    # What is said of every one of them, if it is the same.
    common: str


def _urgency(row: Row, note: Note) -> int:
    if note.flag.startswith(("grader-fault", "unreadable")) and row.score is None:
        return 0
    return 1 if note.review else 2


def attention(rows: Sequence[Row]) -> list[Group]:
    """The most urgent first, and within that the largest."""
    groups: dict[tuple[int, str], list[Case]] = defaultdict(list)
    for row in rows:
        said: dict[tuple[int, str], list[str]] = defaultdict(list)
        if row.status is Status.MISSING:
            said[2, "missing"] = []
        key = (2, "note")
        for note in (note for note in row.notes if note.flag != "simulated"):
            # A note without a flag goes on from the one before it.
            kind = note.flag.partition(":")[0] or key[1]
            key = (_urgency(row, note), kind) if note.flag or note.review else key
            said[key].append(note.staff or note.text)
        for key, texts in said.items():
            groups[key].append(Case(row, " ".join(texts)))
    return [
        Group(
            URGENCIES[urgency],
            HEADINGS.get(kind, kind.replace("-", " ").capitalize()),
            cases,
            cases[0].said if len({case.said for case in cases}) == 1 else "",
        )
        for (urgency, kind), cases in sorted(groups.items(), key=lambda g: (g[0][0], -len(g[1])))
    ]
