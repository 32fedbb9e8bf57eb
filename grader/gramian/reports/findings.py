"""What the class report needs to know of a student, beyond their marks."""

from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from ..grading.evidence import exhibits
from ..grading.result import Result
from ..variants.paper import recall


def _of_question(result: Result) -> dict[str, Any]:
    further = {}
    for marked in (marked for marked in result.parts if marked.counts):
        item = marked.item
        made = item.part.mistakes_in(marked.answer, marked.mark) if item.part else []
        if made[1:]:
            further[item.name] = {mistake.name: mistake.feedback for mistake in made[1:]}
    return {"further": further, **exhibits(result)}


def findings(result: Result) -> dict[str, Any]:
    """Plain data, which comes back from JSON unchanged."""
    further: dict[str, Any] = {}
    questions, shown = {}, exhibits(replace(result, parts=[]))
    for name, group in groupby(result.parts, lambda marked: marked.section.exercise.name):
        section = (parts := list(group))[0].section
        if names := [marked.item.name for marked in parts if marked.counts]:
            about = {"title": section.exercise.title, "family": section.family}
            questions[name] = about | {"parts": names}
        work_out = partial(_of_question, replace(result, parts=parts))
        found = recall(section, f"findings {parts[0].answers}", work_out)
        further |= found["further"]
        shown["variant"] = section.variant
        shown["keys"] |= found["keys"]
        shown["wrong"] |= found["wrong"]
    return {"questions": questions, "further_mistakes": further, "exhibits": shown}
