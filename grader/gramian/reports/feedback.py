"""A student's feedback page."""

import hashlib
import re
from itertools import groupby
from typing import Any

from ..assignment.roster import ID, Student
from ..authoring.claims import MISJUDGED, Claims
from ..authoring.marks import Outcome
from ..authoring.typeset import data_in_view
from ..grading.result import Marked, Result
from .markup import page


def page_name(student: Student) -> str:
    """An unknown sender is called whatever their file was, which need not suit a file system."""
    if ID.fullmatch(student.id):
        return f"{student.id}.html"
    safe = re.sub(r"[^A-Za-z0-9]+", "-", student.id)[:60]
    return f"{safe}-{hashlib.sha256(student.id.encode()).hexdigest()[:6]}.html"


def _part(marked: Marked, keys: bool) -> dict[str, Any]:
    part, mark = marked.item.part, marked.mark
    known = part and mark.outcome is not Outcome.GRADER_FAULT
    grade = {None: "open", 0.0: "none", 1.0: "full"}.get(mark.credit, "some")
    mistake, shown = mark.mistake, part if known and keys else None
    compared = shown.compare(marked.answer) if shown else {}
    # To say which statement was misjudged is to give the key.
    if mistake and not keys and isinstance(part, Claims):
        mistake = MISJUDGED
    verdict = mistake.name if mistake else mark.outcome.value
    explained = mistake and any(mistake.feedback in text for text in compared.values())
    return {
        "marked": marked,
        "part": part if known else None,
        "grade": grade if marked.counts else "open",
        "verdict": verdict if marked.counts else "not in your notebook",
        "feedback": mistake.feedback if mistake and not explained else "",
        # A detail may quote the notebook, which may have kept a hidden input.
        "detail": mark.detail if keys or mark.outcome is Outcome.FOLLOWS else "",
        "compared": compared,
        "solution": next(shown.attempts()).code if shown else "",
    }


def feedback_page(title: str, result: Result, *, keys: bool = True) -> str:
    """Without `keys`, it has nothing from which a key or a hidden input could be read."""
    questions = []
    for _, group in groupby(result.parts, lambda marked: marked.section.exercise.name):
        section = (parts := list(group))[0].section
        data = data_in_view(section.given)
        questions.append(
            {"section": section, "data": data, "parts": [_part(p, keys) for p in parts]}
        )
    return page("feedback.html", title=title, result=result, questions=questions, keys=keys)
