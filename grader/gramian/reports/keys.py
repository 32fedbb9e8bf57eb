"""Numeric keys, as the evidence of copying compares them."""

from collections.abc import Mapping

from ..answers.forms import Array
from ..assignment.folder import Assignment
from ..authoring.part import Copyable, Earlier
from ..variants.paper import Item

# Of a long answer, only so many entries are kept and compared.
ENTRIES = 40
PaperKeys = dict[str, list[float]]


def first_entries(value: Array) -> list[float]:
    return [float(entry) for entry in value.flat[:ENTRIES]]


def copyable(item: Item, marked: Earlier) -> Mapping[str, Copyable]:
    try:
        return item.part.copyable(marked) if item.part else {}
    except Exception:
        # A key that raises is reported as a grader fault, wherever it is needed for a mark.
        return {}


def issued_keys(assignment: Assignment, variant: str) -> PaperKeys:
    """The keys of a variant's latest handout, which is posed for them."""
    items = assignment.paper(assignment.issued.latest(variant)).items
    found = (pair for item in items for pair in copyable(item, {}).items())
    return {label: first_entries(numbers.key) for label, numbers in found}
