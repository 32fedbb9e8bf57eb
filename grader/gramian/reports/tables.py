"""grades.csv, marks.csv and changes.csv."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from ..gradebook.changes import Change
from ..gradebook.standing import Standing, figure
from .plain_text import diagnosis

COLUMNS = ["id", "name", "email", "status", "score", "max_score", "flags"]


def as_text(cell: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean that what follows is no formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def as_csv(rows: Iterable[Iterable[str]]) -> str:
    csv.writer(text := io.StringIO()).writerows(map(as_text, row) for row in rows)
    return text.getvalue()


def part_headings(names: Iterable[str], fixed: Sequence[str] = COLUMNS) -> list[str]:
    """The parts' headings, none the same as a fixed column's, such as `score`."""
    return [f"{name} (part)" if name.casefold() in fixed else name for name in names]


def grade_rows(standings: Sequence[Standing], parts: Iterable[str]) -> Iterator[list[str]]:
    names = list(dict.fromkeys([*parts, *(name for row in standings for name in row.parts)]))
    yield [*COLUMNS, *part_headings(names)]
    for row in standings:
        who = row.student.id, row.student.name, row.student.email
        scores = (figure(row.parts[name].score) if name in row.parts else "" for name in names)
        yield [*who, row.status.value, figure(row.score), figure(row.max_score), row.flags, *scores]


def mark_rows(standings: Iterable[Standing]) -> Iterator[list[str]]:
    """The rows of marks.csv. Where no notebook was marked, the outcome is the student's status."""
    yield ["id", "part", "score", "points", "outcome", "diagnosis"]
    for row in standings:
        for name, part in row.parts.items():
            outcome = "marked by staff" if part.override else (part.outcome or row.status).value
            figures = figure(part.score), figure(part.points)
            yield [
                row.student.id,
                name,
                *figures,
                outcome,
                " ".join(" ".join(diagnosis(part)).split()),
            ]


def change_rows(changes: Iterable[Change]) -> Iterator[list[str]]:
    yield ["id", "before", "after", "why"]
    for student, before, after, why in changes:
        # A spreadsheet would take 9/11 for a date.
        yield [student, before.replace("/", " of "), after.replace("/", " of "), "; ".join(why)]
