"""Keeping the students whom only one side of an unpacking has enrolled."""

import csv
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ..errors import GramianError
from ..people.roster import (
    KNOWN,
    MAX_STUDENTS,
    ROSTER,
    Directory,
    Student,
    people,
    read_roster,
    roster_path,
)
from ..tables.reading import read_table


def enrolled(folder: Path) -> list[Student]:
    """The students of its roster, if it has one that can be read."""
    with suppress(GramianError, FileNotFoundError):
        return read_roster(roster_path(folder))
    return []


def absent(students: list[Student], folder: Path) -> list[Student]:
    """Those of the students who are not on the folder's roster, unless they are samples."""
    directory = Directory(enrolled(folder))
    # The samples of `gramian new` are nobody, except in a class of them.
    is_trial = all(student.is_sample for student in directory.roster)
    real = [student for student in students if is_trial or not student.is_sample]
    return [student for student in real if not directory.matching(student.names)]


def joined(base: Path, other: Path, issued: Collection[str], target: Path) -> list[Student]:
    """Write `base`'s roster to `target` with the newcomers of `other`'s, and return those.

    Somebody whom `base` has `issued` a notebook, and no longer lists, was removed on purpose.
    Nothing is written unless there are newcomers, and both are CSV files with the same columns.
    """
    new = {s.id: s for s in absent(enrolled(other), base) if s.id.casefold() not in issued}
    if not (new and enrolled(base)) or {roster_path(base).name, roster_path(other).name} != {
        ROSTER
    }:
        return []
    first, second = (read_table(folder / ROSTER, KNOWN, MAX_STUDENTS) for folder in (base, other))
    if first.headings != second.headings:
        return []
    rows = [first.headings, *(cells for _, cells in first.rows)]
    rows += [cells for _, student, cells in people(second, ROSTER) if student.id in new]
    with (target / ROSTER).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    return list(new.values())
