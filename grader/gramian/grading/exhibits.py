"""What is recorded of a student's keys and wrong answers, so that copying can be looked for."""

import re
from collections.abc import Iterable

import numpy as np

from ..answers.forms import Array
from ..gradebook.standing import Exhibits
from ..reports.coincidence import is_small_integer, leeway
from ..reports.keys import ENTRIES, copyable, first_entries
from ..variants.paper import Section
from .result import Result

NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+]?\d+)?")


def _is_explained(entries: Array, own: Iterable[Array]) -> bool:
    """Whether it is a value from the student's own paper, too coarsely rounded to be known."""
    allowed = leeway(entries)
    try:
        values = [value.flat[:ENTRIES] for value in own]
    except Exception:
        # The author's code has met an earlier answer that marking would never give it.
        return True
    return any(v.size == entries.size and (np.abs(v - entries) <= allowed).all() for v in values)


def _is_own_data(entries: Array, section: Section) -> bool:
    """Whether each is in the student's drawn data. Samples of one file have rows in common."""
    code = " ".join(cell.source for cell in section.document if cell.draws)
    data = np.array(NUMBER.findall(code), float)
    pairs = zip(np.abs(entries), leeway(entries), strict=True)
    return all((np.abs(data - entry) <= allowed).any() for entry, allowed in pairs)


def _could_be_copied(given: Array, own: Iterable[Array], section: Section) -> bool:
    if not given.size or not (np.abs(given) < 1e100).all() or is_small_integer(given):
        return False
    entries = np.array(first_entries(given))
    return not _is_explained(entries, own) and not _is_own_data(entries, section)


def exhibits(result: Result, issued: str = "") -> Exhibits:
    """A student's keys and wrong answers. `issued` is their own variant, if they have one."""
    answers = {marked.item.name: (marked.answer, marked.mark) for marked in result.parts}
    keys, wrong = {}, {}
    for marked in result.parts:
        for label, (key, given, own) in copyable(marked.item, answers).items():
            keys[label] = first_entries(key)
            if given is not None and _could_be_copied(given, own, marked.section):
                wrong[label] = marked.section.exercise.name, first_entries(given)
    marked_on = result.parts[0].section.variant if result.parts else ""
    return Exhibits(marked_on, issued or marked_on, keys, wrong)
