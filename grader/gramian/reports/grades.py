"""grades.csv, and the short rows that it and the class report are made from."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..assignment.roster import Student
from ..authoring.marks import Mark
from ..grading.result import Note, Override, Result, Status, figure
from .findings import findings

COLUMNS = ["id", "name", "email", "status", "score", "max_score", "flags"]


class PartRow(NamedTuple):
    score: float | None
    points: float
    mark: Mark
    override: Override | None = None


@dataclass(frozen=True)
class Row:
    student: Student
    status: Status
    score: float | None
    max_score: float
    notes: list[Note]
    parts: dict[str, PartRow]
    raw_score: float | None = None
    penalty: float = 0.0
    pending: bool = False
    simulated: bool = False
    findings: dict[str, Any] = field(default_factory=dict)

    @property
    def who(self) -> tuple[str, str, str]:
        return self.student.id, self.student.name, self.student.email

    @property
    def flags(self) -> str:
        return " ".join(note.flag for note in self.notes if note.flag)


def summarise(result: Result) -> Row:
    parts = {
        p.item.name: PartRow(p.score, p.item.points, p.mark, p.override)
        for p in result.parts
        if p.counts
    }
    return Row(
        result.student,
        result.status,
        result.score,
        result.max_score,
        result.notes,
        parts,
        raw_score=result.raw_score,
        penalty=result.penalty,
        pending=result.pending,
        simulated=result.simulated,
        findings=findings(result),
    )


def as_text(cell: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean that what follows is no formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def part_headings(names: Iterable[str], fixed: Sequence[str] = COLUMNS) -> list[str]:
    """Of two columns called `score`, a program that reads by name would take the wrong one."""
    return [f"{name} (part)" if name.casefold() in fixed else name for name in names]


def grades_csv(rows: Sequence[Row], parts: Iterable[str]) -> str:
    names = list(dict.fromkeys([*parts, *(name for row in rows for name in row.parts)]))
    writer = csv.writer(text := io.StringIO())
    writer.writerow([*COLUMNS, *map(as_text, part_headings(names))])
    for row in rows:
        who = map(as_text, row.who)
        scores = (figure(row.parts[name].score) if name in row.parts else "" for name in names)
        writer.writerow(
            [*who, row.status.value, figure(row.score), figure(row.max_score), row.flags, *scores]
        )
    return text.getvalue()
