"""The class's results as they stand, from the gradebook."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..assignment.folder import GRADEBOOK, Assignment
from ..errors import GramianError
from ..intake.notebook import Notebook
from ..running.launch import LaunchError
from ..variants.issued import Handout
from .answers import Answers
from .gradebook import Gradebook
from .marker import Script, mark_notebook
from .ownership import Judge
from .register import Entry, entries
from .result import Note, Result, Status


@dataclass(frozen=True)
class Term:
    assignment: Assignment
    book: Gradebook
    answers: Answers

    def _mark(self, notebook: Notebook, handout: Handout) -> Script:
        paper, files = self.assignment.paper(handout), self.assignment.support_files
        return mark_notebook(notebook, paper, files, self.answers.observe)

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self.assignment.issued, self._mark, self.assignment.max_score)

    def result(self, entry: Entry) -> Result:
        judge = self._judge
        if not entry.receipt:
            return Result(entry.student, Status.MISSING, judge.max_score, notes=entry.notes)
        try:
            submission = self.book.submission(entry.receipt)
            return judge.result(entry.student, entry.submitter, submission, entry.notes)
        except (GramianError, LaunchError):
            raise
        except Exception as error:
            text = "The grader failed on this submission. That is not your fault."
            note = Note("grader-fault", text, f"The grader failed: {type(error).__name__}: {error}")
            return Result(entry.student, Status.ERROR, judge.max_score, notes=[note])


def open_gradebook(assignment: Assignment) -> Gradebook:
    folder = assignment.folder
    if not (folder / GRADEBOOK).exists():
        raise GramianError(f"nothing has been graded yet; run `gramian grade {folder} SUBMISSIONS`")
    return Gradebook(folder / GRADEBOOK)


def class_results(assignment: Assignment) -> Iterator[Result]:
    """By today's keys, points, decisions and deadline. No notebook is run."""
    settings = assignment.settings
    with open_gradebook(assignment) as book:
        term = Term(assignment, book, Answers(book, settings.limits, settings.packages))
        yield from map(term.result, entries(assignment, book))
