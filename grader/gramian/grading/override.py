"""`gramian override` and `extend`: staff's decisions, from the command line or a table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..assignment.deadline import moment
from ..assignment.folder import GRADEBOOK, open_assignment
from ..errors import GramianError, suggest
from ..gradebook.decisions import (
    WAIVED,
    Decision,
    Extension,
    Link,
    PartMark,
    Reading,
    Ruling,
    Withdrawal,
    in_force,
)
from ..gradebook.store import Gradebook
from ..people.roster import KNOWN, Directory
from ..tables.reading import cell, read_table
from . import staff_marks
from .entries import Entry, find_entry, links, read_entries
from .mark import mark
from .pipeline import Graded, Grading, grade_class, graded_class, run, run_follow_ups
from .plan import plan
from .result import Result

COLUMNS = {
    "id": ("id", "sid", "studentid", "email", "student"),
    "part": ("part", "question"),
    "score": ("score", "points", "mark"),
    "reason": ("reason", "comment", "comments"),
}


def _result(grading: Grading, entry: Entry) -> Result:
    """A student's result today, which may take a notebook's run if a part has been added."""
    run(grading, plan(grading.assignment, grading.book, [entry], None))
    run_follow_ups(grading, [entry], None)
    return mark(grading.assignment, grading.book, entry)


def _enter(
    grading: Grading, decided: Sequence[tuple[Entry, Decision]], warnings: list[str]
) -> Graded:
    only = {entry.student.id.casefold() for entry, _ in decided} if grading.is_recorded() else None
    for entry, decision in decided:
        grading.book.decide(entry.student, decision)
    return replace(grade_class(grading, only=only), remarks=tuple(dict.fromkeys(warnings)))


def _warnings(decision: Decision, result: Result) -> list[str]:
    warning = staff_marks.warning_before(result) if isinstance(decision, PartMark) else ""
    return [f"{result.student.id}: {warning}"] if warning else []


def _decide(folder: Path, name: str, decide: Callable[[Entry, Result], Decision]) -> Graded:
    with graded_class(folder) as grading:
        entry = find_entry(grading.entries(), name, grading.assignment.directory)
        decision = decide(entry, result := _result(grading, entry))
        return _enter(grading, [(entry, decision)], _warnings(decision, result))


def _mark(entry: Entry, result: Result, part: str, score: str, reason: str, by: str) -> Decision:
    if not reason.strip():
        raise GramianError("an override needs a reason, which the student will see")
    return staff_marks.mark(entry, result, part, score, reason, by)


def override(folder: Path, name: str, part: str, score: str, reason: str, by: str) -> Graded:
    return _decide(
        folder, name, lambda entry, result: _mark(entry, result, part, score, reason, by)
    )


def clear(folder: Path, name: str, part: str | None, reason: str, by: str) -> Graded:
    """Withdraw a part's mark, the total or, with no part, what was accepted."""

    def withdrawal(entry: Entry, result: Result) -> Decision:
        subject = part or Ruling.subject
        # A part that has gone can still have a mark.
        if part and not in_force(entry.decisions, PartMark, part):
            subject = staff_marks.subject_named(part, result)
        decided = [d for d in entry.decisions if d.subject == subject]
        if not decided or isinstance(decided[-1], Withdrawal):
            raise GramianError(f"{entry.student.id} has no decision on {subject} to clear")
        return Withdrawal(subject, comment=reason, by=by)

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
        return staff_marks.accept(entry, result, reading, reason, by)

    return _decide(folder, name, ruling)


def belongs_to(folder: Path, sender: str, name: str | None, reason: str, by: str) -> Graded:
    """Give a student what came under a name that matches nobody or, with None, give it back."""
    with graded_class(folder) as grading:
        entries, directory, book = grading.entries(), grading.assignment.directory, grading.book
        if name is None:
            withdrawal = Link(sender.casefold(), withdrawn=True, comment=reason, by=by)
            for entry in entries.values():
                if any(link.sender == withdrawal.sender for link in links(entry.decisions)):
                    book.decide(entry.student, withdrawal)
                    return grade_class(grading)
            raise GramianError(f'the work of "{sender}" has not been given to anybody')
        if directory.find(sender):
            raise GramianError(f"{sender} is on the roster, so what they sent is their own")
        if not (student := directory.find(name)):
            raise GramianError(f'nobody on the roster has the id or email "{name}"')
        unmatched = find_entry(entries, sender, directory)
        for work in dict.fromkeys(receipt.work for receipt in unmatched.receipts):
            book.decide(student, Link(unmatched.student.id.casefold(), work, comment=reason, by=by))
        return grade_class(grading)


def _table_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    table = read_table(path, {*KNOWN, *(h for headings in COLUMNS.values() for h in headings)})
    columns = {field: table.column(*headings) for field, headings in COLUMNS.items()}
    if lacking := [field for field, column in columns.items() if column is None]:
        raise GramianError(
            f'{path.name}, line {table.header_line}: no column is called "{lacking[0]}"; '
            f"the header should be {','.join(COLUMNS)}"
        )
    if not table.rows:
        raise GramianError(f"{path.name}: there are no overrides below the header")
    for line, cells in table.rows:
        if any(cells[len(table.headings) :]):
            fault = "more values than headings; one with a comma needs quotes"
            raise GramianError(f"{path.name}, line {line}: {fault}")
        yield line, [cell(cells, column) for column in columns.values()]


def override_table(folder: Path, path: Path, by: str) -> Graded:
    """All of its rows are entered, or none."""
    # A student's rows go together, so that each student is marked once.
    rows = sorted(_table_rows(path), key=lambda row: row[1][0].casefold())
    with graded_class(folder) as grading:
        entries, decided, warnings = grading.entries(), [], []
        result_of = lru_cache(1)(lambda student: _result(grading, entries[student]))
        lines: dict[tuple[str, str], int] = {}
        for line, (name, part, score, reason) in rows:
            try:
                entry = find_entry(entries, name, grading.assignment.directory)
                student = entry.student.id.casefold()
                decision = _mark(entry, result_of(student), part, score, reason, by)
                if other := lines.get((student, decision.subject)):
                    first, line = sorted((other, line))
                    raise GramianError(f"{decision.subject} of {name} is also on line {first}")
            except GramianError as error:
                raise GramianError(f"{path.name}, line {line}: {error}") from None
            lines[student, decision.subject] = line
            decided.append((entry, decision))
            warnings += _warnings(decision, result_of(student))
        return _enter(grading, decided, warnings)


def extend(
    folder: Path, name: str, until: str | None, reason: str, by: str
) -> tuple[str, Graded | None]:
    """Extend `until` a time or WAIVED, or withdraw with None. It needs no grading first."""
    with open_assignment(folder) as assignment, Gradebook(folder / GRADEBOOK, create=True) as book:
        policy, directory = assignment.settings.late, assignment.directory
        if not assignment.roster:
            directory = Directory([e.student for e in read_entries(assignment, book).values()])
        if not (student := directory.find(name)):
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
        decision: Decision = Withdrawal(Extension.subject, comment=reason, by=by)
        if until is not None:
            decision = Extension(until, comment=reason, by=by)
        if not book.has_submissions:
            book.decide(student, decision)
            book.commit()
            return said, None
    return said, _decide(folder, student.id, lambda *_: decision)
