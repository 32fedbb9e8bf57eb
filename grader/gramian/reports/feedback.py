"""A student's feedback page."""

import hashlib
import re
from itertools import groupby
from types import SimpleNamespace
from typing import Any

from ..assignment.roster import ID, Student
from ..authoring.marks import Outcome
from ..authoring.typeset import data_in_view
from ..grading.result import Marked, Result
from ..variants.paper import Section, recall
from .chart import chart
from .markup import markdown, page


def page_name(student: Student) -> str:
    """An unknown sender is called whatever their file was, which need not suit a file system."""
    if ID.fullmatch(student.id):
        return f"{student.id}.html"
    safe = re.sub(r"[^A-Za-z0-9]+", "-", student.id)[:60]
    return f"{safe}-{hashlib.sha256(student.id.encode()).hexdigest()[:6]}.html"


def _grade(marked: Marked) -> str:
    if marked.score is None:
        return "open"
    points = marked.item.points
    credit = marked.score / points if points else marked.mark.credit or 0
    return "full" if credit >= 1 - 1e-9 else "some" if credit > 0 else "none"


def _explanation(marked: Marked, keys: bool) -> dict[str, Any]:
    """All about a part that does not depend on points or on staff. Markdown has become HTML."""
    mark, mistake = marked.mark, marked.mark.mistake
    part = None if mark.outcome is Outcome.GRADER_FAULT else marked.item.part
    shown = part if keys else None
    compared = shown.compare(marked.answer) if shown else {}
    if mistake and part and not keys:
        mistake = part.discreetly(mistake)
    verdict = mistake.name if mistake else mark.outcome.value
    below = [shown.why, *compared.values()] if shown else []
    explained = mistake and any(mistake.feedback in text for text in below)
    is_right = mark.outcome is Outcome.CORRECT
    return {
        "is_posed": bool(part),
        "prompt": markdown(part.prompt) if part else "",
        "verdict": verdict,
        "feedback": markdown(mistake.feedback) if mistake and not explained else "",
        # A detail may quote the notebook, which may have kept a hidden input.
        "detail": mark.detail if keys or mark.outcome is Outcome.FOLLOWS else "",
        "compared": {heading: markdown(value) for heading, value in compared.items()},
        "why": markdown(shown.why) if shown else "",
        "chart": chart(shown, marked.answer.value) if shown and not is_right else None,
        "solution": next(shown.attempts()).code if shown else "",
    }


def _part(marked: Marked, keys: bool) -> SimpleNamespace:
    """Not a dictionary, in which a template finds a key only after failing to find an attribute."""
    key = f"feedback {marked.item.name} {marked.answers} {keys}"
    known = recall(marked.section, key, lambda: _explanation(marked, keys))
    verdict = known["verdict"] if marked.counts else "not in your notebook"
    verdict = "marked by staff" if marked.override else verdict
    return SimpleNamespace(**known | {"verdict": verdict}, marked=marked, grade=_grade(marked))


def _question(section: Section, parts: list[SimpleNamespace]) -> dict[str, Any]:
    def setting() -> dict[str, Any]:
        story, data = markdown(section.story), markdown(data_in_view(section.given))
        return {"story": story, "data": data, "has_pictures": bool(section.pictures)}

    def pictures() -> list[tuple[str, str]]:
        return [(picture.description, picture.address) for picture in section.pictures]

    known = recall(section, "setting", setting)
    # One picture costs more than all the rest of a page, and full marks need no explaining.
    pictured = known["has_pictures"] and any(part.grade != "full" for part in parts)
    drawn = recall(section, "pictures", pictures) if pictured else []
    return known | {"title": section.exercise.title, "parts": parts, "pictures": drawn}


def feedback_page(title: str, result: Result, *, keys: bool = True) -> str:
    """Without `keys`, it has nothing from which a key or a hidden input could be read."""
    questions = []
    for _, group in groupby(result.parts, lambda marked: marked.section.exercise.name):
        section = (marks := list(group))[0].section
        questions.append(_question(section, [_part(marked, keys) for marked in marks]))
    return page("feedback.html", title=title, result=result, questions=questions, keys=keys)
