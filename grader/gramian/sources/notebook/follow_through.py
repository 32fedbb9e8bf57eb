"""The solution, run again on a student's own earlier answers, so that one slip costs once."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...answers.calls import Answer
from ...answers.snapshots import kind, restore
from ...authoring.checks import ROUND_OFF
from ...authoring.comparing import difference, is_zeros
from ...authoring.kinds.probed import Probed, names_of
from ...running.job import Job
from ...running.protocol import Cell
from ...variants.frozen import thaw
from ...variants.paper import Section
from .solution import Solution

RESTORING = "from gramian.answers.snapshots import restore as _restore\nimport json as _json"


def _is_a_slip(given: Any, key: Any) -> bool:
    """Whether a value is plain data like the key's, but another, and not just zeros."""
    if kind(given) != kind(key) or is_zeros(given):
        return False
    try:
        restore(given)
    except Exception:
        return False
    return bool(
        difference(given, key, ROUND_OFF) or difference(given, key, ROUND_OFF, by_label=False)
    )


def _assignments(part: Probed, answer: Answer) -> Iterator[str]:
    names = names_of(answer.calls)
    for name, key in part.key.names.items():
        if name in names and _is_a_slip(names[name], key):
            yield f"{name} = _restore(_json.loads({json.dumps(names[name])!r}))"


def follow_up(solution: Solution, section: Section, answers: Mapping[str, Answer]) -> Job | None:
    """None unless a question that is short of full marks rests on an answer that differs."""
    after: dict[str, str] = {}
    wanted: dict[str, Any] = {}
    for item in section.items:
        part, answer = item.part, answers.get(item.variable)
        if not isinstance(part, Probed) or not answer or not answer.calls or part.fault:
            continue
        if after.keys() & set(part.builds_on) and any(part.complaints(answer)):
            wanted[part.name] = part.calls
        if lines := list(_assignments(part, answer)):
            after[part.name] = "\n".join([RESTORING, *lines])
    if not wanted:
        return None
    steps = list(solution.steps(thaw(section.givens)["drawn"], after))
    last = max(place for place, step in enumerate(steps) if wanted.keys() & set(step.cell.answers))
    cells = [
        replace(cell, answers=(origin.question,))
        if origin and origin.is_code and origin.is_solution
        else cell
        for origin, cell in steps[: last + 1]
    ]
    # An answer that the solution does not give is looked for at the end, where the student's is.
    asked = sorted({name for part in wanted for name in solution.probed[part].header.asked})
    blanks = Cell("\n".join(f"{name} = ..." for name in asked))
    return Job([*cells, blanks], wanted)
