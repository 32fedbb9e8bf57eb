"""The class's results as they stand, from the gradebook."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..assignment.folder import GRADEBOOK, Assignment
from ..errors import GramianError
from ..running.launch import LaunchError
from ..variants.paper import Poser, pose_section
from .answers import Answers
from .decisions import chosen_reading, decided
from .gradebook import Gradebook
from .late import Timing, extension_in, lateness, penalised
from .ownership import Judge
from .register import Entry, entries
from .result import Note, Result, Status


def _timing(entry: Entry) -> Timing:
    if not entry.receipt:
        return Timing("")
    envelope = entry.receipt.envelope
    return Timing(
        envelope.time,
        [extension_in(entry.decisions), envelope.due],
        envelope.marked_late,
        any(receipt.envelope.time for receipt in entry.receipts),
    )


@dataclass(frozen=True)
class Term:
    assignment: Assignment
    book: Gradebook
    answers: Answers
    pose: Poser = pose_section

    def _automatic(self, entry: Entry) -> Result:
        judge = Judge(self.assignment, self.answers.observe, self.pose)
        out_of = self.assignment.max_score
        if not entry.receipt:
            return Result(entry.student, Status.MISSING, out_of, notes=entry.notes)
        try:
            submission = self.book.submission(entry.receipt)
            chosen = chosen_reading(entry)
            return judge.result(entry.student, entry.submitter, submission, entry.notes, chosen)
        except (GramianError, LaunchError):
            raise
        except Exception as error:
            text = "The grader failed on this submission. That is not your fault."
            note = Note("grader-fault", text, f"The grader failed: {type(error).__name__}: {error}")
            return Result(entry.student, Status.ERROR, out_of, notes=[note])

    def result(self, entry: Entry) -> Result:
        """The grader's marks, then people's, then the penalty."""
        result = self._automatic(entry)
        percent, notes = lateness(self.assignment.settings.late, _timing(entry))
        return penalised(decided(replace(result, notes=[*result.notes, *notes]), entry), percent)


def open_gradebook(assignment: Assignment) -> Gradebook:
    folder = assignment.folder
    if (folder / GRADEBOOK).exists():
        if (book := Gradebook(folder / GRADEBOOK)).has_submissions:
            return book
        book.close()
    raise GramianError(f"nothing has been graded yet; run `gramian grade {folder} SUBMISSIONS`")


def enrolled(assignment: Assignment) -> Assignment:
    """Where there is no roster, the class is whoever has sent something."""
    if assignment.roster:
        return assignment
    with open_gradebook(assignment) as book:
        return replace(assignment, roster=[entry.student for entry in entries(assignment, book)])


def class_results(assignment: Assignment) -> Iterator[Result]:
    """By today's keys, points, decisions and deadline. No notebook is run."""
    settings = assignment.settings
    with open_gradebook(assignment) as book:
        term = Term(assignment, book, Answers(book, settings.limits, settings.packages))
        yield from map(term.result, entries(assignment, book))
