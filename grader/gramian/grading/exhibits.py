"""What is recorded of a student's keys and wrong answers, so that copying can be looked for."""

from collections.abc import Iterable, Mapping

import numpy as np

from ..answers.forms import Array, as_array
from ..authoring.kinds.numeric import Numeric
from ..authoring.marks import Outcome
from ..gradebook.standing import Exhibits
from ..reports.coincidence import is_small_integer, leeway
from ..variants.paper import Item, Paper
from .result import Result

# Of a long answer, only so many entries are kept and compared.
ENTRIES = 40


def _entries(value: Array) -> list[float]:
    return [float(entry) for entry in value.flat[:ENTRIES]]


def _keys(items: Iterable[Item]) -> dict[str, list[float]]:
    keys = {}
    for item in items:
        try:
            if isinstance(item.part, Numeric):
                keys[item.name] = _entries(item.part.key)
        except Exception:
            # A key that raises is reported as a grader fault, wherever it is needed for a mark.
            continue
    return keys


def _is_explained(part: Numeric, given: Array, typed: Mapping[str, Array | None]) -> bool:
    """Whether it is a value from the student's own paper, too coarsely rounded to be known."""
    entries = np.array(_entries(given))
    allowed = leeway(entries)
    try:
        own = [v.flat[:ENTRIES] for v in part.own_values(typed) if v.size == given.size]
    except Exception:
        # The author's code has met an earlier answer that marking would never give it.
        return True
    return any((np.abs(value - entries) <= allowed).all() for value in own)


def exhibits(result: Result, own: Paper | None = None) -> Exhibits:
    """A student's keys and wrong answers. `own` is their paper, if they were marked on another."""
    numeric = [(m, m.item.part) for m in result.parts if isinstance(m.item.part, Numeric)]
    typed = {part.name: as_array(marked.answer.value) for marked, part in numeric}
    wrong = {}
    for marked, part in numeric:
        given = typed[part.name]
        if (
            marked.mark.outcome in (Outcome.WRONG, Outcome.WRONG_FORM)
            and given is not None
            and given.size
            and (np.abs(given) < 1e100).all()
            and not is_small_integer(given)
            and not _is_explained(part, given, typed)
        ):
            wrong[part.name] = marked.section.exercise.name, _entries(given)
    marked_on = result.parts[0].section.variant if result.parts else ""
    issued = own.handout.variant if own else marked_on
    keys = {marked_on: _keys(marked.item for marked, _ in numeric)}
    return Exhibits(marked_on, issued, keys | ({issued: _keys(own.items)} if own else {}), wrong)
