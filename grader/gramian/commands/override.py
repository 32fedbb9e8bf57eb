"""`gramian override` and `extend`: staff's decisions, from the command line or a table."""

from collections.abc import Callable
from pathlib import Path

from ..assignment.deadline import moment
from ..assignment.folder import GRADEBOOK, open_assignment
from ..assignment.roster import KNOWN
from ..assignment.table import cell, read_table
from ..errors import GramianError, suggest
from ..grading import decisions
from ..grading.desk import Desk
from ..grading.gradebook import CASE, EXTENSION, Decision, Gradebook
from ..grading.late import WAIVED
from ..grading.register import Entry
from ..grading.result import Reading, Result
from ..grading.term import enrolled
from .publish import Graded, publishing

COLUMNS = {
    "id": ("id", "sid", "studentid", "email", "student"),
    "part": ("part", "question"),
    "score": ("score", "points", "mark"),
    "reason": ("reason", "comment", "comments"),
}


def _decide(folder: Path, name: str, decide: Callable[[Entry, Result], Decision]) -> Graded:
    with publishing(folder) as publisher:
        entry = (desk := publisher.desk).find(name)
        desk.decide(entry, decide(entry, desk.term.result(entry)))
        return publisher.publish()


def _mark(entry: Entry, result: Result, part: str, score: str, reason: str, by: str) -> Decision:
    if not reason.strip():
        raise GramianError("an override needs a reason, which the student will see")
    return decisions.mark(entry, result, part, score, reason, by)


def override(folder: Path, name: str, part: str, score: str, reason: str, by: str) -> Graded:
    return _decide(
        folder, name, lambda entry, result: _mark(entry, result, part, score, reason, by)
    )


def clear(folder: Path, name: str, part: str | None, reason: str, by: str) -> Graded:
    """Withdraw a part's mark, the total or, with no part, what was accepted."""

    def withdrawal(entry: Entry, result: Result) -> Decision:
        subject = decisions.subject_named(part, result) if part else CASE
        if not decisions.in_force(entry, subject):
            raise GramianError(f"{entry.student.id} has no decision on {subject} to clear")
        return Decision(subject, None, comment=reason, by=by)

    return _decide(folder, name, withdrawal)


def accept(
    folder: Path, name: str, notebook: str | None, as_made: bool, reason: str, by: str
) -> Graded:
    def ruling(entry: Entry, result: Result) -> Decision:
        sent = {file: way.notebook for way, (file, _) in result.readings.items()}
        if notebook and notebook not in sent:
            raise GramianError(f'{name} sent no notebook "{notebook}"{suggest(notebook, sent)}')
        reading = None
        if result.reading and (notebook or as_made):
            reading = Reading(sent[notebook] if notebook else result.reading.notebook, as_made)
        return decisions.accept(entry, result, reading, reason, by)

    return _decide(folder, name, ruling)


def _enter_table(path: Path, desk: Desk, by: str) -> None:
    table = read_table(path, {*KNOWN, *(h for headings in COLUMNS.values() for h in headings)})
    columns = {field: table.column(*headings) for field, headings in COLUMNS.items()}
    if lacking := [field for field, column in columns.items() if column is None]:
        raise GramianError(
            f'{path.name}, line {table.header_line}: no column is called "{lacking[0]}"; '
            f"the header should be {','.join(COLUMNS)}"
        )
    if not table.rows:
        raise GramianError(f"{path.name}: there are no overrides below the header")
    lines: dict[tuple[str, str], int] = {}
    for line, cells in table.rows:
        name, part, score, reason = (cell(cells, column) for column in columns.values())
        try:
            if any(cells[len(table.headings) :]):
                raise GramianError("more values than headings; one with a comma needs quotes")
            entry = desk.find(name)
            decision = _mark(entry, desk.term.result(entry), part, score, reason, by)
            if (first := lines.setdefault((entry.student.id, decision.subject), line)) != line:
                raise GramianError(f"{decision.subject} of {name} is also on line {first}")
        except GramianError as error:
            raise GramianError(f"{path.name}, line {line}: {error}") from None
        desk.decide(entry, decision)


def override_table(folder: Path, path: Path, by: str) -> Graded:
    """All of its rows are entered, or none."""
    with publishing(folder) as publisher:
        _enter_table(path, publisher.desk, by)
        return publisher.publish()


def extend(
    folder: Path, name: str, until: str | None, reason: str, by: str
) -> tuple[str, Graded | None]:
    """`until` is a time, WAIVED, or None to withdraw. It can be given before any grading."""
    with open_assignment(folder) as assignment:
        policy = assignment.settings.late
        if not (student := enrolled(assignment).directory.find(name)):
            raise GramianError(f'nobody on the roster has the id or email "{name}"')
        said = f"{student.id} {'pays no late penalty' if until else 'has no extension'}."
        if until is not None and until != WAIVED:
            try:
                due = moment(until, policy.zone)
            except ValueError as error:
                raise GramianError(str(error)) from None
            if policy.due and due < policy.due:
                raise GramianError(f"{until} is before the due date, {policy.local(policy.due)}")
            until, said = due.isoformat(), f"{student.id} has until {policy.local(due)}."
        with Gradebook(folder / GRADEBOOK, create=True) as book:
            book.decide(student, Decision(EXTENSION, until, comment=reason, by=by))
            book.commit()
            if not book.has_submissions:
                return said, None
    with publishing(folder) as publisher:
        return said, publisher.publish()
