"""What the class report needs to know of a student, beyond their marks."""

from typing import Any

from ..grading.evidence import exhibits
from ..grading.result import Result


def findings(result: Result) -> dict[str, Any]:
    """Plain data, which comes back from JSON unchanged."""
    questions: dict[str, dict[str, Any]] = {}
    further = {}
    for marked in (marked for marked in result.parts if marked.counts):
        section, item = marked.section, marked.item
        about = {"title": section.exercise.title, "family": section.family, "parts": []}
        questions.setdefault(section.exercise.name, about)["parts"].append(item.name)
        made = item.part.mistakes_in(marked.answer, marked.mark) if item.part else []
        if made[1:]:
            further[item.name] = {mistake.name: mistake.feedback for mistake in made[1:]}
    return {"questions": questions, "further_mistakes": further, "exhibits": exhibits(result)}
