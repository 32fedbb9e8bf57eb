"""results.json."""

import builtins
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..answers.forms import complaint
from ..answers.values import is_blank
from ..authoring.marks import Outcome
from ..authoring.part import Part
from ..gradebook.standing import Status
from ..grading.describe import part_standing
from ..grading.result import Marked, Result
from ..reports.plain_text import diagnosis, plain_text, stop_in_words
from .metadata import Previous

Json = dict[str, Any]
TEXT = {"output_format": "text", "name_format": "text"}


def _form_faults(asked: list[Marked], result: Result) -> Iterator[str]:
    if blank := [marked.item.name for marked in asked if is_blank(marked.answer.value)]:
        yield f"Not answered: {', '.join(blank)}."
    for marked in asked:
        if marked.item.part and marked.item.name not in blank:
            yield complaint(marked.item.name, marked.answer, marked.item.part.form) or ""
    yield from (f"The first error. {stop_in_words(stop)}" for stop in result.stops[:1])


def _public_faults(asked: list[Marked], result: Result) -> Iterator[str]:
    """Otter's hidden cases ran among the cells, so where there are any, the notebook has no say."""
    outcomes = [(marked.item.name, *outcome) for marked in asked for outcome in marked.outcomes]
    is_open = not any(case.hidden for _, case, _ in outcomes)
    for name, case, seen in outcomes:
        if not seen.passed and not case.hidden:
            said = seen.message.strip() if is_open or seen.limit else ""
            yield "\n".join(filter(None, [f"{name} fails {case.label}.", case.failure, said]))
    for stop in result.stops[:1]:
        kind = stop.message.partition(":")[0]
        quiet = stop._replace(message=kind if hasattr(builtins, kind) else "It stopped.", hint="")
        yield f"The first error. {stop_in_words(stop if is_open else quiet)}"


def _receipt(result: Result, immediate: bool) -> Json:
    """Nothing here may depend on a key or a hidden input, since it is shown at once."""
    said = [f"Graded: {result.notebook.name}"] if result.notebook else []
    said += [note.text for note in result.notes if note.early]
    asked = [marked for marked in result.parts if marked.counts and marked.item.part]
    find, sound, scope = _form_faults, "Every part is answered in the right form.", "form was"
    if any(marked.outcomes for marked in asked):
        find, sound, scope = _public_faults, "Every public test passed.", "public tests were"
    faults = list(filter(None, find(asked, result)))
    if asked and not faults:
        said.append(sound)
    closing = f"Only the {scope} checked. Scores and feedback appear when grades are published."
    is_sound = asked and not faults and not any(note.early and note.review for note in result.notes)
    return {
        "name": "Your submission",
        "output": "\n\n".join([*said, *faults, *([closing] if asked and not immediate else [])]),
        "status": "passed" if is_sound else "failed",
        "visibility": "visible",
        **TEXT,
    }


def _explanation(marked: Marked) -> list[str]:
    standing = part_standing(marked)
    said = diagnosis(replace(standing, mistakes=standing.mistakes[:1]))
    if marked.mark.credit is None:
        outcome = marked.mark.outcome.value
        said[0] = f"Provisional ({outcome}): the 0 here is not a mark. Staff will mark this."
    return said


def _compared(part: Part, marked: Marked) -> list[str]:
    return [f"{label}: {plain_text(shown)}" for label, shown in part.compare(marked.answer).items()]


def kept_from_students(result: Result) -> Iterator[str]:
    for marked in result.parts:
        if (part := marked.item.part) and (whole := part.for_staff()) is not part:
            told = _compared(part, marked)
            yield from (f"{part.name}, {s}" for s in _compared(whole, marked) if s not in told)


def _solution(marked: Marked) -> str:
    part = marked.item.part
    assert part
    compared = _compared(part, marked)
    return "\n\n".join([*compared, plain_text(part.why), next(part.attempts()).code]).strip()


def _part(marked: Marked, immediate: bool) -> Iterator[Json]:
    """One part's result. With immediate feedback a student can submit again, so the key waits."""
    name, mark = marked.item.name, marked.mark
    output = "\n\n".join(_explanation(marked))
    has_more = mark.credit is not None and mark.outcome is not Outcome.CORRECT
    solution = _solution(marked) if has_more else ""
    if immediate and len(marked.answer.calls) > 1:
        # An error on a hidden input may quote that input.
        quiet = replace(marked, mark=replace(mark, detail=""), stop=None)
        output, solution = "\n\n".join(_explanation(quiet)), f"{output}\n\n{solution}"
    yield {
        "name": f"{name} (provisional)" if mark.credit is None else name,
        "score": round(marked.score or 0, 4),
        "max_score": round(marked.item.points, 4),
        "output": output if immediate else f"{output}\n\n{solution}".strip(),
        "visibility": "visible" if immediate else "after_published",
        "extra_data": {
            "part": name,
            "status": mark.outcome.value,
            "provisional": mark.credit is None,
        },
        **TEXT,
    }
    if immediate and has_more:
        yield {
            "name": f"{name}: solution",
            "output": solution,
            "visibility": "after_published",
            **TEXT,
        }


def results(result: Result, *, immediate: bool, attempt: str = "") -> Json:
    tests = [_receipt(result, immediate)]
    later = [note.text for note in result.notes if not note.early]
    later += [result.scaling] if result.parts and result.scaling else []
    if result.status in (Status.REVIEW, Status.ERROR):
        later.insert(0, "This score is provisional until staff have looked at it.")
    if later:
        tests.append(
            {"name": "Notes", "output": "\n\n".join(later), "visibility": "after_published", **TEXT}
        )
    tests += [test for marked in result.parts if marked.counts for test in _part(marked, immediate)]
    whole: Json = {
        "output": attempt,
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
        "extra_data": {
            "status": result.status.value,
            "flags": [n.label for n in result.notes if n.flag],
        },
    }
    if not any("score" in test for test in tests):
        whole |= {"score": 0, "output": "This is not a grade: nothing could be marked. " + attempt}
    elif result.penalty or result.scaling:
        whole["score"] = round(result.so_far - result.penalty, 4)
    return whole


def past_the_limit(latest: Previous, attempts: int) -> Json:
    """The last counted attempt's results again."""
    kept = {
        key: value for key, value in (latest.results or {}).items() if key in ("tests", "score")
    }
    return {
        **kept,
        **({} if kept.get("tests") else {"score": latest.score or 0}),
        "output": f"All {attempts} attempts are used, so this submission was not graded. "
        "These are the results of the last one that counted.",
        "output_format": "text",
        "extra_data": {**latest.extra, "over_limit": True},
    }
