"""A student's feedback page."""

import hashlib
import re
from datetime import datetime
from types import SimpleNamespace

from ..assignment.settings import Settings
from ..authoring.marks import Outcome
from ..gradebook.flags import Flag
from ..gradebook.standing import Feedback, PartFeedback, PartStanding, Standing
from ..people.roster import ID, Student
from .markup import page

# Unless they are early, their notes may quote the notebook, which may have kept a hidden input.
QUOTING = {Flag.NO_MODULE}


def page_name(student: Student) -> str:
    """An unknown sender is called whatever their file was, which need not suit a file system."""
    if ID.fullmatch(student.id):
        return f"{student.file_name}.html"
    safe = re.sub(r"[^A-Za-z0-9]+", "-", student.id)[:60]
    return f"{safe}-{hashlib.sha256(student.id.encode()).hexdigest()[:6]}.html"


def _grade(part: PartStanding) -> str:
    if part.score is None:
        return "open"
    if not part.points:
        return "full" if part.outcome in (Outcome.CORRECT, Outcome.FOLLOWS) else "none"
    credit = part.score / part.points
    return "full" if credit >= 1 - 1e-9 else "some" if credit > 0 else "none"


def _part(told: PartFeedback, marked: PartStanding, keys: bool) -> SimpleNamespace:
    """A part for the template, which reads attributes faster than a dictionary's keys."""
    mistake = next(iter(marked.mistakes), None) if keys else told.discreet
    below = [told.why, *told.compared.values()] if keys else []
    is_explained = mistake and any(mistake.feedback in text for text in below)
    return SimpleNamespace(
        **vars(told),
        marked=marked,
        grade=_grade(marked),
        is_posed=marked.outcome is not Outcome.GRADER_FAULT,
        verdict=mistake.name if mistake and not marked.override else marked.verdict,
        feedback=mistake.feedback if mistake and not is_explained else "",
        # A detail may quote the notebook, which may have kept a hidden input.
        detail=marked.detail if keys or marked.outcome is Outcome.FOLLOWS else "",
    )


def _notes(standing: Standing, keys: bool) -> list[str]:
    """What to say above the marks. The parts that await a person share one note."""
    shown = [note for note in standing.notes if keys or note.early or note.flag not in QUOTING]
    said = [note.text for note in shown if note.flag is not Flag.AWAITING]
    awaiting = ", ".join(note.about for note in shown if note.flag is Flag.AWAITING)
    return [*said, f"A person has yet to mark {awaiting}."] if awaiting else said


def feedback_page(
    settings: Settings,
    standing: Standing,
    feedback: Feedback,
    *,
    keys: bool = True,
    title: str = "",
) -> str:
    """The page. Without `keys`, it holds nothing that gives away a key or a hidden input."""
    questions = []
    for question in feedback.questions:
        parts = [_part(told, standing.parts[told.name], keys) for told in question.parts]
        questions.append(SimpleNamespace(**vars(question) | {"parts": parts}))
    return page(
        "feedback.html",
        title=title or settings.heading,
        standing=standing,
        feedback=feedback,
        sent=standing.sent and settings.late.local(datetime.fromisoformat(standing.sent)),
        questions=questions,
        keys=keys,
        notes=_notes(standing, keys),
    )
