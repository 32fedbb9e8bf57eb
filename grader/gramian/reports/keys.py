"""Numeric keys, as the evidence of copying compares them."""

from collections.abc import Iterable

from ..answers.forms import Array
from ..assignment.folder import Assignment
from ..authoring.kinds.numeric import Numeric
from ..variants.paper import Item

# Of a long answer, only so many entries are kept and compared.
ENTRIES = 40
PaperKeys = dict[str, list[float]]


def first_entries(value: Array) -> list[float]:
    return [float(entry) for entry in value.flat[:ENTRIES]]


def keys_of(items: Iterable[Item]) -> PaperKeys:
    keys = {}
    for item in items:
        try:
            if isinstance(item.part, Numeric):
                keys[item.name] = first_entries(item.part.key)
        except Exception:
            # A key that raises is reported as a grader fault, wherever it is needed for a mark.
            continue
    return keys


def issued_keys(assignment: Assignment, variant: str) -> PaperKeys:
    """The keys of a variant's latest handout, which is posed for them."""
    return keys_of(assignment.paper(assignment.issued.latest(variant)).items)
