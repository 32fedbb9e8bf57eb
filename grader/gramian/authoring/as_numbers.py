"""Snapshots as the arrays that the evidence of copying compares."""

import numpy as np

from ..answers.forms import Array
from ..answers.snapshots import Snapshot, kind
from .comparing import numbers
from .part import Copyable


def _array(snap: Snapshot) -> Array | None:
    """Its entries, if all are finite numbers. Of a dictionary, they are its values."""
    found = numbers(snap.get("entries") if kind(snap) == "dict" else snap)
    return np.array(found) if found and np.isfinite(found).all() else None


def copyable_snapshot(key: Snapshot, wrong: Snapshot, followed: Snapshot) -> Copyable | None:
    """`followed` is what the solution makes of the student's own earlier answers."""
    right = _array(key)
    if right is None:
        return None
    own = (value for value in map(_array, (key, followed)) if value is not None)
    return Copyable(right, _array(wrong), own)
