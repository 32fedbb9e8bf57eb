"""Finding a student's record, and adding a decision to it."""

from functools import cached_property

from ..assignment.roster import Student
from ..errors import GramianError, suggest
from .gradebook import Decision, filed
from .register import Entry, entries
from .term import Term


class Desk:
    def __init__(self, term: Term) -> None:
        self.term = term

    @cached_property
    def entries(self) -> dict[str, Entry]:
        listed = entries(self.term.assignment, self.term.book)
        return {entry.student.id.casefold(): entry for entry in listed}

    def find(self, name: str) -> Entry:
        if entry := self.entries.get(filed(Student(name), self.term.assignment.directory)):
            return entry
        near = suggest(name, (entry.student.id for entry in self.entries.values()))
        hint = near if near.endswith("?") else ""
        raise GramianError(f'no student has the id or email "{name}"{hint}')

    def decide(self, entry: Entry, decision: Decision) -> None:
        """It counts once the gradebook is committed."""
        self.term.book.decide(entry.student, decision)
        entry.decisions.append(decision)
