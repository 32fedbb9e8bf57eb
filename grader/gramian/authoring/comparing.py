"""Where two snapshots differ, and how one is shown."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ..answers.snapshots import WIDEST, Snapshot, abridged, identity, kind, restore, type_name
from .typeset import verbatim

# A number this small beside the key's largest, and beside 1, is round-off.
ROUND_OFF = 1e-12
# Errors within the tolerance move a checksum this many times their length once in 10^7 or less.
SPREAD = 6
SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_TEXT = 10, 8, 60
NOUNS = {
    "blank": "still `...`",
    "nothing": "None",
    "truth": "True or False",
    "number": "a number",
    "text": "text",
    "time": "a date or a time",
    "sequence": "a list, a tuple or an array",
    "set": "a set",
    "dict": "a dict",
    "series": "a Series",
    "table": "a table",
    "type": "a type",
    "function": "a function",
    "model": "a fitted model",
    "object": "an object",
}
CONTAINERS = "sequence", "set", "dict", "series", "table"
_UNREADABLE = "it could not be read"


def difference(
    given: Snapshot, key: Snapshot, rtol: float = 1e-6, atol: float = 0.0, *, by_label: bool = True
) -> str | None:
    """A sentence on where two snapshots first differ, or None if they agree.

    It is plain text, which may quote the student's. `given` can be any JSON at all.
    """
    try:
        return _Comparison(rtol, atol, by_label).of(given, key)
    except Exception:
        return _UNREADABLE


def numbers(snap: Snapshot) -> list[float] | None:
    """Its numbers, row by row, if it is a number or a whole container of nothing else."""
    try:
        if kind(snap) == "number":
            return [float(restore(snap))]
        if kind(snap) not in ("sequence", "series", "table"):
            return None
        rows = [numbers(row) for row in _rows(snap)]
    except Exception:
        return None
    return None if None in rows else [number for row in rows for number in row or ()]


def is_zeros(snap: Snapshot) -> bool:
    """Whether it is zeros or an empty list, which follows from a slip without any work."""
    found = numbers(snap)
    return found is not None and not any(found)


def described(snap: Snapshot) -> str:
    """What kind of thing a snapshot is of, in words that can follow "it is"."""
    if kind(snap) == "object" and isinstance(snap, dict):
        return f"of type {_cut(str(snap.get('name')))}"
    return NOUNS[kind(snap)]


def shown(snap: Snapshot) -> str:
    """Short Markdown for whatever a student gave."""
    if kind(snap) == "blank":
        return "Nothing."
    try:
        if kind(snap) in ("series", "table") or _is_abridged(snap):
            return _table(snap)
        return verbatim(_cut(_brief(snap, 400), 1000))
    except Exception:
        return "Something that could not be read."


def _cut(text: str, length: int = SHOWN_TEXT) -> str:
    text = text if len(text) <= length else text[: length - 1] + "…"
    return text.encode(errors="replace").decode()


def _brief(snap: Snapshot, length: int = SHOWN_TEXT, depth: int = 0) -> str:
    """A value on one line, much as it would be typed."""
    of = kind(snap)
    if of == "text":
        text = snap if isinstance(snap, str) else snap["start"] + "…"
        return json.dumps(_cut(text, length), ensure_ascii=False)
    if isinstance(snap, float):
        return f"{snap:.10g}".replace("nan", "NaN")
    if not isinstance(snap, list | dict):
        return _cut(str(snap))
    if of == "number":
        number = restore(snap)
        is_huge = isinstance(number, int) and number.bit_length() > 1000
        return "a very large number" if is_huge else _cut(str(number))
    if of == "time":
        return _cut(_field(snap, "value").removesuffix(" 00:00:00"))
    if of == "type":
        return _cut(_field(snap, "name"))
    if of not in ("sequence", "set", "dict") or _is_abridged(snap):
        return "..." if of == "blank" else f"<{described(snap)}>"
    entries = _rows(snap)
    most = SHOWN_ROWS if depth < 2 else 0
    written = [_brief(entry, depth=depth + 1) for entry in entries[:most]]
    if of == "dict":
        labels = [_brief(label, depth=depth + 1) for label in _labels(snap)[:most]]
        written = [f"{label}: {entry}" for label, entry in zip(labels, written, strict=True)]
    inside = ", ".join([*written, "…"] if len(entries) > most else written)
    brackets = "{}" if of != "sequence" else "()" if _field(snap, "type") == "tuple" else "[]"
    return brackets[0] + _cut(inside, 3 * length) + brackets[1]


def _field(snap: Snapshot, name: str) -> Any:
    return snap.get(name) if isinstance(snap, dict) else None


def _table(snap: Snapshot) -> str:
    """The first rows, or some evenly spaced ones, in columns of fixed width."""
    part = snap["sample"] if _is_abridged(snap) else {**snap, "labels": _labels(snap)}
    columns = [part["labels"], *part["entries"][:SHOWN_COLUMNS]]
    cells = [[_cut(_brief(entry), 24) for entry in column[:SHOWN_ROWS]] for column in columns]
    if "columns" in snap:
        headings = ["", *(_cut(_brief(label), 24) for label in _columns(snap)[:SHOWN_COLUMNS])]
        cells = [[heading, *column] for heading, column in zip(headings, cells, strict=False)]
    widths = [max(map(len, column), default=0) for column in cells]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in zip(*cells, strict=True)]
    size = " by ".join(str(int(length)) for length in snap["shape"][:4])
    return verbatim("\n".join([*lines, f"[{_cut(size)}]"]))


def _is_abridged(snap: Snapshot) -> bool:
    return isinstance(snap, dict) and "sums" in snap


def _rows(snap: Snapshot) -> list[Snapshot]:
    """A whole container's entries in order. A table's are its rows."""
    if isinstance(snap, list):
        return snap
    if snap["kind"] == "table":
        return [list(row) for row in zip(*snap["entries"], strict=True)]
    entries = snap["entries"][0] if snap["kind"] == "series" else snap["entries"]
    if not isinstance(entries, list):
        raise TypeError(_UNREADABLE)
    return entries


def _labels(snap: Snapshot) -> list[Snapshot]:
    return list(snap["labels"] if snap["kind"] == "dict" else snap["index"]["labels"])


def _columns(snap: Snapshot) -> list[Snapshot]:
    return list(snap["columns"]["labels"])


def _is_missing(snap: Snapshot) -> bool:
    return snap is None or (isinstance(snap, float) and math.isnan(snap))


def _largest(entries: Sequence[Snapshot]) -> float:
    """The size of the largest finite number among the entries and in their lists."""
    sizes = (
        _largest(entry) if isinstance(entry, list) else abs(entry)
        for entry in entries
        if isinstance(entry, list | int | float)
    )
    return max(filter(math.isfinite, sizes), default=0.0)


def _count(number: int, noun: str) -> str:
    plural = "entries" if noun == "entry" else f"{noun}s"
    return f"{int(number)} {noun if number == 1 else plural}"


def _lengths(given: int, key: int, noun: str) -> str | None:
    return None if given == key else f"it has {_count(given, noun)}, and should have {key}"


def _unmatched(given: list[Snapshot], key: list[Snapshot], noun: str) -> str | None:
    """A sentence on a label that only one of the two has, or has more often."""
    mine, theirs = Counter(map(identity, given)), Counter(map(identity, key))
    for label in key:
        if mine[identity(label)] < theirs[identity(label)]:
            return f"it lacks the {noun} {_brief(label)}"
    for label in given:
        if mine[identity(label)] > theirs[identity(label)]:
            return f"it has an extra {noun} {_brief(label)}"
    return None


def _places(labels: list[Snapshot]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, label in enumerate(labels):
        places[identity(label)].append(place)
    return places


def _matching(given: list[Snapshot], key: list[Snapshot]) -> list[int]:
    """The place in `given` of each of the key's labels."""
    places = {label: iter(found) for label, found in _places(given).items()}
    return [next(places[identity(label)]) for label in key]


def _at(place: str, sentence: str | None) -> str | None:
    if sentence is None or not place:
        return sentence
    has_place = re.match(r"(row|column|entry|key) ", sentence)
    return f"{place}{',' if has_place else ':'} {sentence}"


def _first(sentences: Iterator[str | None]) -> str | None:
    return next(filter(None, sentences), None)


@dataclass(frozen=True)
class _Comparison:
    """The terms of one comparison. `floor` is the round-off beside the key's other entries."""

    rtol: float
    atol: float
    by_label: bool
    floor: float = 0.0

    def of(self, given: Snapshot, key: Snapshot) -> str | None:
        mine, theirs = kind(given), kind(key)
        if theirs in ("object", "function", "blank"):
            return f"the key is {described(key)}, which cannot be compared"
        if not self._is_comparable(given, key):
            return f"it is {described(given)}, and should be {described(key)}"
        if theirs == "model":
            return self._models(given, key)
        if theirs not in CONTAINERS:
            if self._agree(given, key):
                return None
            if _brief(given) == _brief(key):
                return f"you have {_brief(given)}, which differs from the key further on"
            return f"you have {_brief(given)}, and it should be {_brief(key)}"
        has_labels = mine == theirs and theirs != "sequence"
        by_label = has_labels and (self.by_label or theirs in ("set", "dict"))
        if _is_abridged(given) or _is_abridged(key):
            return self._abridged(abridged(given), abridged(key), by_label)
        if theirs == "set" or (mine == "set" and _field(key, "type") == "keys"):
            return _unmatched(_rows(given), _rows(key), "member")
        if _field(given, "type") == _field(key, "type") == "keys":
            return _unmatched(_rows(given), _rows(key), "key")
        if by_label:
            return self._labelled(given, key)
        return self._in_order(given, key)

    def _is_comparable(self, given: Snapshot, key: Snapshot) -> bool:
        kinds = {kind(given), kind(key)}
        if kinds == {"sequence", "table"}:
            return kind(key) == "sequence" or not self.by_label
        if kinds == {"sequence", "set"}:
            return "keys" in (_field(given, "type"), _field(key, "type"))
        is_scalar = kinds <= {"nothing", "truth", "number", "text", "time", "type"}
        return len(kinds) == 1 or is_scalar or kinds == {"sequence", "series"}

    def _agree(self, given: Snapshot, key: Snapshot) -> bool:
        """Whether two values that hold no others agree."""
        kinds = {kind(given), kind(key)}
        if _is_missing(given) or _is_missing(key):
            return _is_missing(given) and _is_missing(key)
        if kinds <= {"number", "truth"}:
            return self._is_close(restore(given), restore(key))
        if kinds in ({"type"}, {"type", "text"}):
            names = [snap if isinstance(snap, str) else snap["name"] for snap in (given, key)]
            return type_name(names[0]) == type_name(names[1])
        return identity(given) == identity(key)

    def _is_close(self, given: Any, key: Any) -> bool:
        if given == key:
            return True
        if isinstance(given, int) and isinstance(key, int):
            # Whole numbers have no round-off, so only a tolerance that is meant for more applies.
            rtol = Fraction(self.rtol if self.rtol > 1e-6 else 0)
            return bool(abs(given - key) <= Fraction(self.atol) + rtol * abs(key))
        try:
            floor = self.floor if key or self.floor else ROUND_OFF
            limit = self.atol + self.rtol * abs(key) + floor
            return math.isfinite(abs(key)) and abs(given - key) <= limit
        except OverflowError:
            return False

    def _beside(self, entries: Sequence[Snapshot]) -> "_Comparison":
        largest = _largest(entries)
        floor = max(ROUND_OFF * min(largest, 1), 1e-15 * min(largest, 1e6), self.floor)
        return replace(self, floor=floor)

    def _in_order(self, given: Snapshot, key: Snapshot) -> str | None:
        mine, theirs = _rows(given), _rows(key)
        has_rows = kind(key) != "sequence" or (theirs and kind(theirs[0]) == "sequence")
        noun = "row" if has_rows else "entry"
        terms = self._beside(theirs)
        return _lengths(len(mine), len(theirs), noun) or _first(
            _at(f"{noun} {place}", terms.of(*pair))
            for place, pair in enumerate(zip(mine, theirs, strict=True))
        )

    def _labelled(self, given: Snapshot, key: Snapshot) -> str | None:
        """Two dicts, two Series or two tables."""
        noun = "key" if kind(key) == "dict" else "row"
        if kind(key) == "table":
            unmatched = _unmatched(_columns(given), _columns(key), "column")
            if unmatched:
                return unmatched
            order = _matching(_columns(given), _columns(key))
            mine, theirs = [given["entries"][place] for place in order], key["entries"]
            headings = [f", column {_brief(label)}" for label in _columns(key)]
        else:
            mine, theirs, headings = [_rows(given)], [_rows(key)], [""]
        labels, wanted = _labels(given), _labels(key)
        lengths = None if noun == "key" else _lengths(len(labels), len(wanted), noun)
        unmatched = lengths or _unmatched(labels, wanted, noun)
        if unmatched:
            return unmatched
        terms = [self._beside(column) for column in theirs]

        def rows_differ(my_row: int, row: int) -> str | None:
            for column, heading in enumerate(headings):
                sentence = terms[column].of(mine[column][my_row], theirs[column][row])
                if sentence:
                    return _at(f"{noun} {_brief(wanted[row])}{heading}", sentence)
            return None

        def by_contents(rows: list[int], columns: list[Any]) -> list[int]:
            return sorted(rows, key=lambda row: identity([column[row] for column in columns]))

        places = _places(labels)
        for label, rows in _places(wanted).items():
            sentence = _first(map(rows_differ, places[label], rows))
            # Rows that share a label can come in any order.
            reordered = by_contents(places[label], mine), by_contents(rows, theirs)
            if sentence and _first(map(rows_differ, *reordered)):
                return sentence
        return None

    def _abridged(self, given: Snapshot, key: Snapshot, by_label: bool) -> str | None:
        """Two containers of which only samples and checksums are known."""
        shape = key["shape"]
        order = list(range(math.prod(shape[1:])))
        headings = [f"column {place}" for place in order] if len(shape) > 1 else [""]
        if by_label and "columns" in key and "columns" in given:
            unmatched = _unmatched(_columns(given), _columns(key), "column")
            if unmatched:
                return unmatched
            order = _matching(_columns(given), _columns(key))
            headings = [f"column {_brief(label)}" for label in _columns(key)]
        noun = "row" if len(shape) > 1 or kind(key) == "series" else "entry"
        if given["shape"] != shape:
            lengths = _lengths(given["shape"][0], shape[0], noun)
            return lengths or f"its shape is {_brief(given['shape'])}, and should be {shape}"
        way = "label" if by_label else "position"
        mine, theirs = given["sums"][way], key["sums"][way]
        if len(order) > WIDEST:
            agree = self._sums_agree(mine[0], theirs[0], math.prod(shape))
            return None if agree else "some of its entries or labels differ from the key's"
        for column, heading in enumerate(headings):
            if not self._sums_agree(mine[order[column]], theirs[column], shape[0]):
                samples = _sampled(given, order[column], by_label), _sampled(key, column, by_label)
                places = [place for place in samples[1] if place in samples[0]]
                for place in places:
                    sentence = self.of(samples[0][place], samples[1][place])
                    if sentence:
                        return _at(f"{noun} {place}", _at(heading, sentence))
                differing = "entries or labels" if by_label else "entries"
                return _at(heading, f"some of its {differing} differ from the key's")
        return None

    def _sums_agree(self, given: Snapshot, key: Snapshot, entries: int) -> bool:
        each = self.atol + ROUND_OFF * min(max(key["norms"]) or 1, 1)
        slack = each * math.sqrt(entries / len(key["norms"]) + 1)
        rtol = max(self.rtol, ROUND_OFF)
        return given["rest"] == key["rest"] and all(
            abs(mine - theirs) <= SPREAD * (rtol * norm + slack)
            for mine, theirs, norm in zip(given["totals"], key["totals"], key["norms"], strict=True)
        )

    def _models(self, given: Snapshot, key: Snapshot) -> str | None:
        if given["inputs"] != key["inputs"]:
            return f"it takes {_count(given['inputs'], 'feature')}, and should take {key['inputs']}"
        way = "label" if "names" in key and given.get("names") == key["names"] else "position"
        return _at("on made-up rows", self.of(given[way], key[way]))


def _sampled(snap: Snapshot, column: int, by_label: bool) -> dict[str, Snapshot]:
    """The entries of one column that an abridged snapshot holds, by the names of their rows."""
    sample = snap["sample"]
    if column >= len(sample["entries"]):
        return {}
    places = map(_brief, sample["labels" if by_label else "rows"])
    return dict(zip(places, sample["entries"][column], strict=True))
