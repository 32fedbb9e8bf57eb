"""A student's feedback page."""

import hashlib
import re
from itertools import groupby
from typing import Any

from ..assignment.roster import ID, Student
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


def _part(marked: Marked) -> dict[str, Any]:
    part, mark = marked.item.part, marked.mark
    known = part and mark.outcome is not Outcome.GRADER_FAULT
    grade = {None: "open", 0.0: "none", 1.0: "full"}.get(mark.credit, "some")
    verdict = mark.mistake.name if mark.mistake else mark.outcome.value
    return {
        "marked": marked,
        "part": part if known else None,
        "grade": grade if marked.counts else "open",
        "verdict": verdict if marked.counts else "not in your notebook",
        "compared": part.compare(marked.answer) if part and known else {},
        "solution": next(part.attempts()).code if part and known else "",
    }


def feedback_page(title: str, result: Result) -> str:
    questions = []
    for _, group in groupby(result.parts, lambda marked: marked.section.exercise.name):
        section = (parts := list(group))[0].section
        data = data_in_view(section.given)
        questions.append({"section": section, "data": data, "parts": list(map(_part, parts))})
    return page("feedback.html", title=title, result=result, questions=questions)
