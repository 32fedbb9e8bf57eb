"""What is recorded of a student's keys and wrong answers, so that copying can be looked for."""

from collections.abc import Mapping

import numpy as np

from ..answers.forms import Array, as_array
from ..authoring.kinds.numeric import Numeric
from ..authoring.marks import Outcome
from ..gradebook.standing import Exhibits
from ..reports.coincidence import is_small_integer, leeway
from ..reports.keys import ENTRIES, first_entries, keys_of
from .result import Result


def _is_explained(part: Numeric, given: Array, typed: Mapping[str, Array | None]) -> bool:
    """Whether it is a value from the student's own paper, too coarsely rounded to be known."""
    entries = np.array(first_entries(given))
    allowed = leeway(entries)
    try:
        own = [v.flat[:ENTRIES] for v in part.own_values(typed) if v.size == given.size]
    except Exception:
        # The author's code has met an earlier answer that marking would never give it.
        return True
    return any((np.abs(value - entries) <= allowed).all() for value in own)


def exhibits(result: Result, issued: str = "") -> Exhibits:
    """A student's keys and wrong answers. `issued` is their own variant, if they have one."""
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
            wrong[part.name] = marked.section.exercise.name, first_entries(given)
    marked_on = result.parts[0].section.variant if result.parts else ""
    keys = keys_of(marked.item for marked, _ in numeric)
    return Exhibits(marked_on, issued or marked_on, keys, wrong)
