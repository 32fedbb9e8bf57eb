"""Putting a Series or a DataFrame in the order of a key's labels."""

import numpy as np

from ..answers.forms import Array
from ..answers.values import Labels

MOST_LISTED = 20


class MislabelledError(Exception):
    """Its message is a sentence for the student."""


def _is_positions(axis: tuple[str, ...]) -> bool:
    return axis == tuple(map(str, range(len(axis))))


def meaningful(labels: Labels) -> Labels:
    """A key's labels, with none for an axis that is only numbered or that repeats a label."""
    if not labels:
        return ()
    axes = tuple(() if _is_positions(a) or len(set(a)) < len(a) else a for a in labels)
    return axes if any(axes) else ()


def listed(axis: tuple[str, ...]) -> str:
    return ", ".join(axis[:MOST_LISTED]) + (", …" if len(axis) > MOST_LISTED else "")


def in_code(axis: tuple[str, ...]) -> str:
    return "`" + " ".join(listed(axis).replace("`", "'").split()) + "`"


def shown(value: str, labels: Labels) -> str:
    """A value in Markdown, followed by its labels in their order."""
    axes = " by ".join(in_code(axis) for axis in meaningful(labels) if axis)
    return f"{value}\n\nIn the order {axes}." if axes else value


def aligned(given: Array, labels: Labels, wanted: Labels) -> Array:
    """`given` has no axis of length one. An axis without labels on either side stays as it is."""
    if not wanted or len(labels) != len(wanted) or given.shape != tuple(map(len, labels)):
        return given
    for number, (have, want) in enumerate(zip(labels, wanted, strict=True)):
        if sorted(have) == sorted(want):
            places = {label: place for place, label in enumerate(have)}
            given = np.take(given, [places[label] for label in want], number)
        elif len(have) == len(want) and not _is_positions(have):
            raise MislabelledError(f"The labels should be {listed(tuple(sorted(want)))}.")
    return given


def by_row_number(given: Array, labels: Labels) -> Array | None:
    """Rows that are numbered from 0 but were shuffled, as by sorting, put back in their order."""
    if not labels or given.shape != tuple(map(len, labels)) or _is_positions(labels[0]):
        return None
    positions = tuple(map(str, range(len(given))))
    if sorted(labels[0]) != sorted(positions):
        return None
    return given[np.argsort([int(label) for label in labels[0]])]
