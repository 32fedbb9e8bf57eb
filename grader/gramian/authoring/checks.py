"""One assertion of a test, as it is judged outside the notebook's process.

A check is given the snapshots that a probe recorded for a student, and those that it recorded for
the solution on the same data. So the solution's value stands in for the test's own expected one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..answers.snapshots import kind, restore
from .comparing import described, difference, numbers

# Two routes to one number agree this well, even where a test asks for equality.
ROUND_OFF = 1e-9
# How near to the solution's a value must be where no test says.
USUAL_TOLERANCE = 1e-6
# Nothing can be told about such a value from its snapshot.
OPAQUE = ("blank", "object", "function")

Snapshots = Sequence[Any]


def _lone(value: Any) -> Any:
    """The number in an array of one, which numpy compares as that number. Or else the value."""
    is_array = (
        kind(value) == "sequence" and isinstance(value, dict) and value.get("type") == "array"
    )
    entries = numbers(value) if is_array else None
    return entries[0] if entries and len(entries) == 1 else value


def _extent(value: Any) -> str:
    """In words, how much there is of a value for a bound to hold of."""
    if kind(value) not in ("sequence", "series", "table"):
        return described(value)
    return "empty" if numbers(value) == [] else "a collection of values"


@dataclass(frozen=True)
class Check:
    """What has to hold of a probe's first value. `text` is the expression that gave it.

    It is the "same" as the solution's, "related" to the second value by being the same as that,
    "within" bounds, "among" the constants or "outside" them, a container that "has" or "lacks" the
    constant, or "true".
    """

    form: Literal["same", "related", "within", "among", "outside", "has", "lacks", "true"]
    text: str
    rtol: float = ROUND_OFF
    atol: float = 0.0
    # Whether a Series or a table has to agree by its labels, and whether in its order.
    by_label: bool = True
    by_position: bool = True
    # Both belong to the window.
    low: float = -math.inf
    high: float = math.inf
    # For "same", the value that the test expects, if that is a constant.
    constants: Snapshots = field(default_factory=list)
    # Whether the data differs from that which the test was written for.
    varies: bool = False
    # Whether the value itself comes of a comparison with numbers of the test's own.
    compares: bool = False

    def differs(self, given: Any, other: Any) -> str | None:
        ways = [way for way in (True, False) if (self.by_label if way else self.by_position)]
        found = (difference(given, other, self.rtol, self.atol, by_label=way) for way in ways)
        return next(filter(None, found), None)

    def _is_among(self, value: Any) -> bool:
        return any(not self.differs(value, constant) for constant in self.constants)

    def _is_within(self, value: Any) -> bool:
        entries = numbers(value)
        return entries is not None and all(self.low <= entry <= self.high for entry in entries)

    def _has(self, container: Any) -> bool | None:
        try:
            return restore(self.constants[0]) in restore(container)
        except Exception:
            return None

    def holds(self, values: Snapshots) -> bool:
        """Whether the assertion is true as it was written. Without its constant, "same" is not."""
        match self.form:
            case "related":
                return not self.differs(values[0], values[1])
            case "within":
                return self._is_within(values[0])
            case "same" | "among":
                return self._is_among(values[0])
            case "outside":
                return kind(values[0]) not in OPAQUE and not self._is_among(values[0])
            case "has" | "lacks":
                return self._has(values[0]) is (self.form == "has")
            case "true":
                return kind(values[0]) == "truth" and restore(values[0]) is True

    def can_use(self, key: Snapshots) -> bool:
        """Whether the solution's values give something to judge by."""
        if self.form in ("same", "among"):
            return not self.differs(key[0], key[0])
        return numbers(key[0]) is not None if self.form == "within" else self.holds(key)

    def is_in_doubt(self, key: Snapshots) -> bool:
        """Whether the solution's value may say only that the test was written for other data."""
        is_false = key[0] is False and not self.text.isidentifier()
        return self.varies and (is_false or self.compares) and not self.holds(key)

    def complaint(self, given: Snapshots, key: Snapshots) -> str | None:
        """What is wrong with a student's values, if anything."""
        if "number" in (kind(given[0]), kind(key[0])):
            given, key = [_lone(given[0]), *given[1:]], [_lone(key[0]), *key[1:]]
        if self.form == "within" and _extent(given[0]) != _extent(key[0]):
            return f"it is {_extent(given[0])}, and should be {_extent(key[0])}"
        if self.holds(key) and self.holds(given):
            return None
        # On other data, the solution is near the test's own value only by chance.
        if self.holds(key) and not (self.form == "same" and self.varies):
            return self._in_words(given)
        if self.form == "within" and math.isfinite(self.high - self.low):
            # The window moves to the solution's value, and keeps its width.
            return difference(given[0], key[0], 0, (self.high - self.low) / 2, by_label=False)
        if self.form == "within":
            # A bound that the solution does not reach asks no more than the solution gives.
            entries = numbers(key[0]) or [0.0]
            slack = USUAL_TOLERANCE * max(map(abs, entries))
            low, high = min(self.low, min(entries) - slack), max(self.high, max(entries) + slack)
            eased = replace(self, low=low, high=high)
            return None if eased.holds(given) else eased._in_words(given)
        return self.differs(given[0], key[0])

    def _in_words(self, given: Snapshots) -> str:
        if self.form in ("same", "related"):
            return self.differs(given[0], [*self.constants, *given[1:]][0]) or ""
        if self.form == "within":
            return f"it should be from {self.low:g} to {self.high:g}"
        if self.form in ("has", "lacks"):
            wanted = "should" if self.form == "has" else "should not"
            return f"it {wanted} contain {restore(self.constants[0])!r}"
        return "it is not true" if self.form == "true" else "it is not a value that is allowed"
