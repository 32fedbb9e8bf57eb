"""The last step of grading: storing each student's standing."""

import json
from hashlib import sha256

from ..assignment.folder import Assignment
from ..gradebook.changes import Change, in_brief, reasons, summary_of
from ..gradebook.standing import Standing
from ..gradebook.store import Gradebook


def record(book: Gradebook, standing: Standing, feedback: str) -> Change | None:
    """Store a standing. Returns how the score has moved; a first grade is no change."""
    book.keep_standing(standing, feedback)
    history, now = book.summaries(standing.student), summary_of(standing)
    old = history[-1][1] if history else None
    if old == now:
        return None
    why = reasons(old, now) if old else []
    book.keep_summary(standing.student, now, why)
    if not old or (now["work"] and not old["work"] and not old["total"]):
        return None
    before, after = in_brief(old), in_brief(now)
    return Change(standing.student.id, before, after, why) if before != after else None


def _digest(*fields: object) -> str:
    return sha256(json.dumps(fields).encode()).hexdigest()[:16]


def sources(assignment: Assignment, book: Gradebook) -> dict[str, str]:
    """Digests of what standings are worked out from: the rules of marking, and the class."""
    settings, source = assignment.settings, assignment.source
    late = settings.late.model_dump_json()
    rules = _digest(source.rules, late, assignment.support_digests, assignment.points)
    people = [[student.name, *student.names] for student in assignment.roster]
    return {"rules": rules, "class": _digest(people, settings.heading, book.extent)}
