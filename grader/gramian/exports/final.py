"""What every export is made from, and the one rule for which scores are final."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..assignment.folder import Assignment
from ..errors import GramianError
from ..gradebook.flags import Flag
from ..gradebook.standing import Standing, Status, figure
from ..gradebook.store import Gradebook
from ..people.roster import KNOWN, Student, people
from ..reports.tables import as_text
from ..tables.reading import Table, read_table

WHY_NOT = {
    Status.REVIEW: "awaiting a person",
    Status.MISSING: "nothing submitted",
    Status.UNREADABLE: "unreadable",
    Status.ERROR: "the grader failed",
}


@dataclass
class Export:
    assignment: Assignment
    book: Gradebook
    # As they are recorded.
    standings: Sequence[Standing]
    # The platform's own table of the class, which is the roster unless another was given.
    sheet_path: Path | None
    penalties: bool = True
    rehearsal: bool = False
    keys: bool = False
    column: str = ""
    # The ids that get no score, by the reason.
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    written: int = 0
    # How many of those written have a late penalty, whether or not it is included.
    penalised: int = 0

    @property
    def title(self) -> str:
        heading = self.assignment.settings.heading
        return f"REHEARSAL {heading}" if self.rehearsal else heading

    def sheet(self) -> Table:
        return read_table(self.sheet_path, KNOWN) if self.sheet_path else Table(["id"], 1, [])

    @property
    def sheet_name(self) -> str:
        return self.sheet_path.name if self.sheet_path else ""

    def rows_of(self, sheet: Table) -> dict[Student, tuple[Student, list[str]]]:
        """The sheet's rows for students: how it describes each, and their cells."""
        found, file = {}, self.sheet_name
        for line, person, cells in people(sheet, file):
            if student := self.assignment.directory.one(person, f"{file}, line {line}"):
                if student in found:
                    raise GramianError(f"{file}, line {line}: {student.id} has an earlier row too")
                found[student] = person, cells
        return found

    def _without_penalty(self, standing: Standing) -> Standing:
        """The standing for an LMS that deducts for lateness, so no unknown time holds it up."""
        notes = [
            note
            for note in standing.notes
            if note.flag is not Flag.LATE_UNKNOWN and not (note.flag is Flag.LATE and note.about)
        ]
        is_settled = standing.status is Status.REVIEW and not any(note.review for note in notes)
        status = Status.GRADED if is_settled else standing.status
        return replace(standing, status=status, penalty=0.0, notes=notes)

    def why_not_final(self, standing: Standing) -> str:
        if standing.has(Flag.SIMULATED) and not self.rehearsal:
            return "simulated"
        if standing.has(Flag.SOLUTION) and standing.status is Status.REVIEW:
            return "a solution notebook"
        return WHY_NOT.get(standing.status, "")

    def admit(self, standing: Standing, obstacle: str = "") -> Standing | None:
        """The standing as it is to be given out, or None. Either way it is counted."""
        given = standing if self.penalties else self._without_penalty(standing)
        if reason := self.why_not_final(given) or obstacle:
            self.left_out[reason].append(standing.student.id)
            return None
        self.written += 1
        self.penalised += bool(standing.penalty)
        return given

    def final(
        self, reachable: Iterable[Student] | None = None, lack: str = ""
    ) -> Iterator[Standing]:
        """The final standings of the roster, or of those on it whom the platform can identify."""
        roster = set(self.assignment.roster)
        wanted = roster if reachable is None else set(reachable)
        for standing in self.standings:
            obstacle = "" if standing.student in wanted else lack
            if standing.student not in roster:
                obstacle = "not on the roster"
            if given := self.admit(standing, obstacle):
                yield given


class Rescaler:
    """Scores out of the platform's maximum, which need not be the assignment's."""

    def __init__(self, export: Export, written: str = "") -> None:
        self.ours, self.shorter = export.assignment.max_score, 0
        if written and not re.fullmatch(r"\d+([.,]\d\d?)?", written):
            raise GramianError(
                f'{export.sheet_name}: the maximum grade "{written[:50]}" is not a plain '
                "number; grade the assignment by points, and download the file again"
            )
        self.maximum = float(written.replace(",", ".") or 0) or self.ours

    def score(self, standing: Standing) -> str:
        self.shorter += figure(standing.max_score) != figure(self.ours)
        factor = self.maximum / standing.max_score if standing.max_score else 1
        return figure((standing.score or 0) * factor)

    @property
    def notes(self) -> list[str]:
        theirs, notes = figure(self.maximum), []
        if theirs != figure(self.ours):
            notes.append(f"Scores are scaled from {figure(self.ours)} to the platform's {theirs}.")
        if self.shorter:
            notes.append(f"{self.shorter} whose notebooks had other parts are scaled to {theirs}.")
        return notes


def write_csv(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        # A lone dash is how Moodle writes "never", and no formula.
        csv.writer(file).writerows([c if c == "-" else as_text(c) for c in row] for row in rows)
