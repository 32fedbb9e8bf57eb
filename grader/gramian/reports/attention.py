"""What staff should look at, with everybody who has the same trouble under one heading."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..gradebook.flags import Flag, Note
from ..gradebook.standing import Standing, Status

URGENCIES = ["No score", "To decide", "To know"]


class Concern(NamedTuple):
    row: Standing
    said: str


class Group(NamedTuple):
    urgency: str
    heading: str
    cases: list[Concern]
    # What is said of every one of them, if it is the same.
    common: str


def _urgency(row: Standing, note: Note) -> int:
    if note.flag in (Flag.GRADER_FAULT, Flag.UNREADABLE) and row.score is None:
        return 0
    return 1 if note.review else 2


def attention(rows: Sequence[Standing]) -> list[Group]:
    """The most urgent first, and within that the largest."""
    groups: dict[tuple[int, str], list[Concern]] = defaultdict(list)
    for row in rows:
        said: dict[tuple[int, str], list[str]] = defaultdict(list)
        if row.status is Status.MISSING:
            said[2, "No submission"] = []
        key = (2, "Sent more than one notebook")
        for note in (note for note in row.notes if note.flag is not Flag.SIMULATED):
            if note.flag or note.review:
                key = _urgency(row, note), note.flag.heading if note.flag else key[1]
            said[key].append(note.staff or note.text)
        for key, texts in said.items():
            groups[key].append(Concern(row, " ".join(texts)))
    ranked = sorted(groups.items(), key=lambda group: (group[0][0], -len(group[1])))
    return [
        Group(
            URGENCIES[urgency],
            heading,
            cases,
            cases[0].said if len({case.said for case in cases}) == 1 else "",
        )
        for (urgency, heading), cases in ranked
    ]
