"""The contents of live values as JSON of a bounded size, and the values made again from it.

None, truths, numbers, short text and lists stand for themselves. Anything else is a dict with a
"kind". A container that is too large to keep has "sums" and a "sample" in place of its "entries".
"""

import datetime as dt
import hashlib
import json
import math
import numbers
import re
import warnings
from collections import deque
from collections.abc import KeysView, Mapping, MappingView
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

Snapshot = Any

WHOLE = 2500
LONGEST_JSON = 100_000
# Past this many entries, a value is an opaque object.
MOST_ENTRIES = 5_000_000
DEEPEST = 12
LONGEST_TEXT = 20_000
SAMPLED = 12
# A table with more columns has one set of checksums, and not one for each.
WIDEST = 200
KINDS = "blank number text time sequence set dict series table type function model".split()  # noqa: SIM905

_TIMES = dt.date, dt.time, dt.timedelta, np.datetime64, np.timedelta64, pd.Period
_DTYPE = re.compile(
    r"(?i:u?int|float|complex)\d+|bool(ean)?|object|str(ing)?|category"
    r"|(datetime|timedelta)64\[\w+(, [\w/+:-]+)?\]|period\[[\w-]+\]"
)
_TYPE_NAMES = {
    r"u?int(\d*|c|p)|longlong": "int",
    r"float\d*|double": "float",
    r"bool(_|ean)?": "bool",
    r"str_?|string|object_?|<u\d+": "str",
    r"datetime(64.*)?|timestamp": "datetime",
    r"timedelta(64.*)?": "timedelta",
}


class _TooLargeError(Exception):
    pass


def snapshot(value: object) -> Snapshot:
    """A value's contents, so that nothing it claims about equality matters. It never raises."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        for whole in (WHOLE, 500, 50, 0):
            try:
                snap = _Reader(whole).read(value)
                if len(json.dumps(snap)) < LONGEST_JSON:
                    return snap
            except _TooLargeError:
                continue
            except Exception:
                break
    return _opaque(value)


def abridged(snap: Snapshot) -> Snapshot:
    """A container's snapshot as it would be if it were too large to keep whole."""
    if isinstance(snap, dict) and "sums" in snap:
        return snap
    return _Reader(0).read(restore(snap))


def kind(snap: Snapshot) -> str:
    """What a snapshot is of: one of `KINDS`, "nothing", "truth" or "object"."""
    if isinstance(snap, dict):
        return str(snap["kind"]) if snap.get("kind") in KINDS else "object"
    if isinstance(snap, bool):
        return "truth"
    if isinstance(snap, int | float):
        return "number"
    return {type(None): "nothing", str: "text", list: "sequence"}.get(type(snap), "object")


def type_name(name: str) -> str:
    """One name for the types that differ only in their width or in a library's version."""
    for pattern, common in _TYPE_NAMES.items():
        if re.fullmatch(pattern, name.lower()):
            return common
    return name


def identity(snap: Snapshot) -> str:
    """Text that two labels, or two members of a set, share just if they are the same."""
    if snap is None or snap != snap:
        return "missing"
    if isinstance(snap, str):
        return f"'{snap}"
    if isinstance(snap, int | float):
        return str(int(snap)) if snap % 1 == 0 else f"{snap:.10g}"
    if isinstance(snap, list):
        return json.dumps([identity(entry) for entry in snap])
    if snap["kind"] == "time":
        return f"{snap['type'] == 'duration'} {snap['value']}"
    if snap["kind"] == "sequence" and "entries" in snap:
        return identity(snap["entries"])
    if snap["kind"] == "set" and "entries" in snap:
        return str(sorted(map(identity, snap["entries"])))
    if snap["kind"] == "dict" and "entries" in snap:
        return str(sorted(map(identity, map(list, zip(snap["labels"], snap["entries"])))))  # noqa: B905
    return json.dumps(snap, sort_keys=True)


def _opaque(value: object) -> Snapshot:
    return {"kind": "object", "name": _name(type(value))}


def _name(of: type) -> str:
    """A class's name, whatever its metaclass claims."""
    return _storable(vars(type)["__name__"].__get__(of)[:80])


def _storable(text: str) -> str:
    return str.encode(text, errors="replace").decode()


def _library(value: object) -> set[str]:
    """The packages that define a value's class and its bases."""
    return {str(base.__module__).partition(".")[0] for base in type(value).__mro__}


def _text(value: str) -> Snapshot:
    text = _storable(value)
    if len(text) <= LONGEST_TEXT and len(json.dumps(text)) <= 2 * LONGEST_TEXT:
        return text
    digest = hashlib.sha256(text.encode()).hexdigest()
    return {"kind": "text", "start": text[:200], "length": len(text), "digest": digest}


def _number(value: Any) -> Snapshot:
    if isinstance(value, int):
        whole = int.__int__(value)
        return whole if whole.bit_length() <= 64 else {"kind": "number", "hex": hex(whole)}
    if isinstance(value, float):
        return float.__float__(value)
    if isinstance(value, numbers.Integral):
        return _number(int(value))
    number = complex(value)
    if abs(number.imag) > 1e-12 * abs(number.real):
        return {"kind": "number", "real": number.real, "imag": number.imag}
    return number.real


def _time(value: Any) -> Snapshot:
    """A date is its midnight, and a time in a zone is that instant in UTC."""
    if pd.isna(value):
        return None
    if isinstance(value, dt.timedelta | np.timedelta64):
        return {"kind": "time", "type": "duration", "value": str(pd.Timedelta(value))}
    if isinstance(value, dt.time):
        return {"kind": "time", "type": "clock", "value": dt.time.isoformat(value)}
    if isinstance(value, pd.Period):
        return {"kind": "time", "type": "period", "value": str(value), "step": value.freqstr}
    stamp = pd.Timestamp(value)
    if stamp.tz is not None:
        instant = str(stamp.tz_convert("UTC"))
        return {"kind": "time", "type": "stamp", "value": instant, "zone": str(stamp.tz)}
    is_day = isinstance(value, dt.date) and not isinstance(value, dt.datetime)
    return {"kind": "time", "type": "day" if is_day else "stamp", "value": str(stamp)}


def _dtype(dtype: Any) -> str:
    return str(dtype) if _DTYPE.fullmatch(str(dtype)) else "object"


def _as_pandas(value: Any) -> Any:
    """The pandas or numpy value that another library's holds, or else the value."""
    library = _library(value)
    if "datascience" in library and hasattr(value, "labels"):
        return pd.DataFrame({label: list(value.column(label)) for label in value.labels})
    if "babypandas" in library and hasattr(value, "_pd"):
        return value._pd
    if "scipy" in library and hasattr(value, "toarray"):
        return value.toarray() if math.prod(value.shape) <= MOST_ENTRIES else value
    if "sympy" in library and hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, np.ma.MaskedArray):
        return np.array(value.tolist(), dtype=object)
    return value


def _members(value: Any) -> list[Any] | None:
    """What a built-in container holds, by its base type. None for anything else."""
    base: Any
    for base in (list, tuple, deque, set, frozenset, range):
        if issubclass(type(value), base):
            return list(islice(base.__iter__(value), MOST_ENTRIES + 1))
    if isinstance(value, MappingView):
        return list(islice(value, MOST_ENTRIES + 1))  # type: ignore[call-overload]
    return None


def _objects(entries: list[Any]) -> Any:
    return np.fromiter(entries, dtype=object, count=len(entries))


def _grid(entries: list[Any]) -> Any:
    """An array of the entries, with more axes if all are sequences of one shape."""
    if all(type(entry) is float for entry in entries):
        return np.array(entries)
    if all(isinstance(entry, list | tuple | np.ndarray) for entry in entries):
        with suppress(ValueError, TypeError):
            if len(entries) * np.array(entries[0], dtype=object).size > MOST_ENTRIES:
                raise _TooLargeError
            return np.array(entries, dtype=object)
    return _objects(entries)


class _Reader:
    """Takes one snapshot, keeping whole the containers that have up to `whole` entries."""

    def __init__(self, whole: int, room: int = 20 * WHOLE) -> None:
        self.whole, self.room = whole, room

    def read(self, value: Any, depth: int = 0) -> Snapshot:
        self.room -= 1
        if self.room < 0:
            raise _TooLargeError
        if value is None or value is pd.NA:
            return None
        if value is ...:
            return {"kind": "blank"}
        if type(value) in (bool, np.bool_):
            return bool(value)
        if isinstance(value, str):
            return _text(value)
        if isinstance(value, _TIMES):
            return _time(value)
        if isinstance(value, int | float | complex | np.number):
            return _number(value)
        if depth > DEEPEST:
            raise RecursionError
        value = _as_pandas(value)
        if isinstance(value, pd.DataFrame | pd.Series):
            return self._labelled(value, depth + 1)
        if isinstance(value, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
            return self._array(value, depth + 1)
        if isinstance(value, Mapping):
            return self._dict(value, depth + 1)
        members = _members(value)
        if members is None:
            return self._other(value)
        if isinstance(value, set | frozenset):
            return self._set(members, depth + 1)
        return self._sequence(value, members, depth + 1)

    def _all(self, values: Any, depth: int) -> list[Snapshot]:
        return [self.read(value, depth) for value in values]

    def _other(self, value: Any) -> Snapshot:
        library = _library(value)
        if isinstance(value, type):
            return {"kind": "type", "name": type_name(_name(value))}
        if isinstance(value, np.dtype | pd.api.extensions.ExtensionDtype):
            return {"kind": "type", "name": type_name(str(value))}
        if isinstance(value, pd.Interval):
            return str(value)
        if library & {"fractions", "decimal", "sympy", "mpmath"}:
            with suppress(Exception):
                return _number(value)
        if library & {"sklearn", "statsmodels"}:
            with suppress(Exception):
                return {**_opaque(value), "kind": "model", **_behaviour(value)}
        return {"kind": "function"} if callable(value) else _opaque(value)

    def _sequence(self, value: Any, members: list[Any], depth: int) -> Snapshot:
        grid = _grid(members)
        if grid.size > self.whole or not self.whole:
            return self._array(grid, depth)
        entries = self._all(members, depth)
        if isinstance(value, tuple | KeysView):
            name = "tuple" if isinstance(value, tuple) else "keys"
            return {"kind": "sequence", "type": name, "entries": entries}
        return entries

    def _array(self, value: Any, depth: int) -> Snapshot:
        array = np.asarray(value)
        if not array.ndim:
            return self.read(array[()], depth)
        snap = {"kind": "sequence", "shape": list(array.shape)}
        size = math.prod(max(n, 1) for n in array.shape)
        if size > MOST_ENTRIES:
            return _opaque(value)
        if size > self.whole:
            rows = array.reshape(len(array), math.prod(array.shape[1:]))
            return snap | self._abridge(pd.DataFrame(rows, dtype=_frame_dtype(rows)), depth)
        entries = _objects(self._all(array.ravel(), depth)).reshape(array.shape).tolist()
        dtype = "text" if array.dtype.kind == "U" else _dtype(value.dtype)
        name = "array" if isinstance(value, np.ndarray) else "index"
        return snap | {"type": name, "dtype": dtype, "entries": entries}

    def _set(self, members: list[Any], depth: int) -> Snapshot:
        if len(members) <= self.whole and self.whole:
            return {"kind": "set", "entries": sorted(self._all(members, depth), key=identity)}
        frame = pd.DataFrame({0: True}, index=_flat_index(members))
        return {"kind": "set", "shape": [len(members)], **self._abridge(frame, depth, True)}

    def _dict(self, value: Any, depth: int) -> Snapshot:
        items = dict.items(value) if isinstance(value, dict) else value.items()
        pairs = list(islice(items, MOST_ENTRIES + 1))
        labels, entries = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        if len(pairs) > self.whole or not self.whole:
            frame = pd.DataFrame(_objects(entries), index=_flat_index(labels), dtype=object)
            return {"kind": "dict", "shape": [len(pairs)], **self._abridge(frame, depth, True)}
        labels, entries = self._all(labels, depth), self._all(entries, depth)
        return {"kind": "dict", "labels": labels, "entries": entries}

    def _labelled(self, value: Any, depth: int) -> Snapshot:
        """A Series or a DataFrame, whose entries are kept column by column."""
        if max(value.size, *value.shape) > MOST_ENTRIES:
            return _opaque(value)
        frame = pd.DataFrame(value)
        snap: Snapshot = {"kind": "table", "shape": list(value.shape)}
        if isinstance(value, pd.Series):
            snap |= {"kind": "series", "name": self._in_full().read(value.name, depth)}
        elif frame.shape[1] <= (WHOLE if self.whole else WIDEST):
            snap["columns"] = self._in_full()._axis(frame.columns, depth)
        if max(frame.size, *frame.shape) > self.whole or not self.whole:
            return snap | self._abridge(frame, depth, True)
        columns = [column for _, column in frame.items()]
        return snap | {
            "index": self._axis(frame.index, depth),
            "dtypes": [self._column_dtype(column.dtype, depth) for column in columns],
            "entries": [self._all(column, depth) for column in columns],
        }

    def _in_full(self) -> "_Reader":
        return _Reader(WHOLE)

    def _axis(self, index: Any, depth: int) -> Snapshot:
        return {
            "labels": self._all(index, depth),
            "names": self._all(index.names, depth),
            "dtype": self._column_dtype(index.dtype, depth),
        }

    def _column_dtype(self, dtype: Any, depth: int) -> Snapshot:
        if isinstance(dtype, pd.CategoricalDtype) and len(dtype.categories) <= self.whole:
            return {"categories": self._all(dtype.categories, depth), "ordered": dtype.ordered}
        return _dtype(dtype)

    def _abridge(self, frame: Any, depth: int, is_labelled: bool = False) -> dict[str, Any]:
        """The checksums of a table, and some evenly spaced rows of its first columns."""
        if frame.size > MOST_ENTRIES:
            raise _TooLargeError
        self.room -= WHOLE
        rows = np.unique(np.linspace(0, len(frame) - 1, min(SAMPLED, len(frame))).astype(int))
        part, brief = frame.iloc[rows, :30], _Reader(WHOLE if self.whole else 50)
        sample = {
            "rows": rows.tolist(),
            "labels": brief._all(part.index, depth),
            "entries": [brief._all(column, depth) for _, column in part.items()],
        }
        if len(json.dumps(sample)) > LONGEST_JSON // 4:
            sample = {"rows": [], "labels": [], "entries": []}
        contents = [_contents(column) for _, column in frame.items()]
        sums = {"position": _sums(contents, *(_places(n) for n in frame.shape))}
        if is_labelled:
            sums["label"] = _sums(contents, *(_hashes(axis) for axis in frame.axes))
        return {"sample": sample, "sums": sums}


def _frame_dtype(array: Any) -> Any:
    return object if array.dtype.kind in "OUS" else None


def _flat_index(labels: list[Any]) -> Any:
    return pd.Index(_objects(labels), dtype=object, tupleize_cols=False)


def _mixed(bits: Any) -> Any:
    """Each 64-bit number scrambled, as by SplitMix64."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def _places(length: int) -> Any:
    return _mixed(np.arange(length, dtype=np.uint64))


def _hash(snap: Snapshot) -> int:
    if isinstance(snap, int | float) and snap % 1 == 0:
        return int(snap) % 2**64
    text = identity(snap)
    if not isinstance(snap, str) and re.search(r'kind\\*": \\*"(object|function)', text):
        raise TypeError("it holds something that has no contents to compare")
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "big")


def _distinct(values: Any) -> tuple[Any, list[Snapshot]]:
    """The snapshots of a column's distinct entries, and the place of each entry among them."""
    is_plain = values.dtype != object or set(map(type, values)) <= {str, float, type(None)}
    codes = np.arange(len(values))
    if is_plain:
        codes, values = pd.factorize(values)
    reader = _Reader(WHOLE, MOST_ENTRIES)
    # A missing entry has the place -1.
    return codes, [*reader._all(values, 0), None]


def _hashes(labels: Any) -> Any:
    if isinstance(labels.dtype, np.dtype) and labels.dtype.kind in "iu":
        # Each whole number is its own hash.
        return _mixed(labels.to_numpy().astype(np.uint64))
    codes, snaps = _distinct(labels)
    return _mixed(np.array([_hash(snap) for snap in snaps], dtype=np.uint64)[codes])


def _contents(column: Any) -> tuple[Any, Any]:
    """A column's finite numbers, and hashes of its other entries. Each has 0 for the rest."""
    if column.dtype.kind in "biuf":
        values = column.to_numpy(dtype=float, na_value=np.nan)
        odd = [np.isnan(values), values == np.inf, values == -np.inf]
        marks = [np.uint64(_hash(value)) for value in (None, math.inf, -math.inf)]
        return np.where(np.isfinite(values), values, 0), np.select(odd, marks, np.uint64(0))
    codes, snaps = _distinct(column)
    finite = [isinstance(snap, int | float) and math.isfinite(snap) for snap in snaps]
    values = [snap if is_finite else 0 for snap, is_finite in zip(snaps, finite, strict=True)]
    hashes = [
        0 if is_finite else _hash(snap) for snap, is_finite in zip(snaps, finite, strict=True)
    ]
    return np.array(values, dtype=float)[codes], np.array(hashes, dtype=np.uint64)[codes]


def _sums(contents: list[tuple[Any, Any]], rows: Any, columns: Any) -> list[dict[str, Any]]:
    """For each column, randomly weighted sums of groups of its numbers, and a hash of the rest.

    A row's weight and group follow from its hash in `rows`. "norms" are the groups' lengths as
    vectors, which say how far round-off can move their sums.
    """
    if len(contents) > WIDEST:
        rows = _mixed(_mixed(columns)[:, None] + rows).ravel()
        contents = [(np.ravel([c[0] for c in contents]), np.ravel([c[1] for c in contents]))]
    count = min(64, 400 // max(len(contents), 1))
    groups = (rows % np.uint64(count)).astype(int)
    spread = (_mixed(rows) >> np.uint64(11)) / 2.0**53 - 0.5
    weights = spread + np.copysign(0.5, spread)
    sums = []
    for values, hashes in contents:
        norms = np.sqrt(np.bincount(groups, values**2, count))
        sums.append(
            {
                "totals": np.bincount(groups, weights * values, count).tolist(),
                "norms": [float(f"{norm:.2g}") for norm in norms],
                "rest": f"{_mixed(_mixed(rows) + hashes).sum():x}",
            }
        )
    return sums


def _made_up(name: str) -> Any:
    """A column of numbers of many sizes, which depends only on its name."""
    spread = (_mixed(_places(24) + np.uint64(_hash(name))) >> np.uint64(11)) / 2.0**53
    return (0.1 + spread) * np.resize([1, 3, 10, 30, 100, 1000], 24)


def _categories(model: Any) -> dict[str, Any]:
    """The categories that a scikit-learn model knows for each column that it encodes."""
    if hasattr(model, "categories_") and hasattr(model, "feature_names_in_"):
        return dict(zip(model.feature_names_in_, model.categories_, strict=True))
    steps = getattr(model, "steps", None) or getattr(model, "transformers_", [])
    inner = [step[1] for step in steps]
    if hasattr(model, "best_estimator_"):
        inner.append(model.best_estimator_)
    return {name: known for step in inner for name, known in _categories(step).items()}


def _behaviour(model: Any) -> dict[str, Snapshot]:
    """What a fitted model makes of made-up rows, whose columns go by position and by name."""
    is_statsmodels = "statsmodels" in _library(model)
    names = getattr(model, "feature_names_in_", None)
    if is_statsmodels:
        # A formula and `add_constant` have different names for the column of ones.
        names = ["const" if name == "Intercept" else name for name in model.model.exog_names]
    width = model.n_features_in_ if names is None else len(names)
    known = {} if is_statsmodels else _categories(model)

    def outputs(seeds: Any) -> Snapshot:
        rows: Any = pd.DataFrame(np.column_stack([_made_up(str(seed)) for seed in seeds]))
        if is_statsmodels:
            return snapshot(model.model.predict(np.asarray(model.params), rows.to_numpy()))
        if names is not None:
            rows.columns = names
        for name, categories in known.items():
            if name in rows:
                rows[name] = categories[(rows[name] * 1e6).astype(int) % len(categories)]
        rows = rows.to_numpy() if names is None else rows
        for method in ("predict_proba", "predict", "transform"):
            if hasattr(model, method):
                return snapshot(np.squeeze(np.asarray(_as_pandas(getattr(model, method)(rows)))))
        raise TypeError("it neither predicts nor transforms")

    behaviour = {"inputs": int(width), "position": outputs(range(width))}
    if names is not None:
        behaviour |= {"names": snapshot(sorted(names)), "label": outputs(names)}
    return behaviour


def restore(snap: Snapshot) -> Any:
    """The live value again. Raises ValueError unless the snapshot is whole plain data."""
    try:
        return _restored(snap)
    except Exception as error:
        raise ValueError(f"this {kind(snap)} was not kept whole as plain data") from error


def _restored(snap: Snapshot) -> Any:
    if isinstance(snap, list):
        return [_restored(entry) for entry in snap]
    if not isinstance(snap, dict):
        return snap
    match snap["kind"]:
        case "number":
            return int(snap["hex"], 16) if "hex" in snap else complex(snap["real"], snap["imag"])
        case "time":
            return _restored_time(snap)
        case "sequence":
            return _restored_sequence(snap)
        case "set":
            return {_hashable(entry) for entry in snap["entries"]}
        case "dict":
            labels = map(_hashable, snap["labels"])
            return dict(zip(labels, _restored(snap["entries"]), strict=True))
        case "series" | "table":
            return _restored_table(snap)
    raise ValueError(snap["kind"])


def _hashable(snap: Snapshot) -> Any:
    value = _restored(snap)
    return frozenset(value) if isinstance(value, set) else value


def _restored_time(snap: Snapshot) -> Any:
    match snap["type"]:
        case "duration":
            return pd.Timedelta(snap["value"])
        case "clock":
            return dt.time.fromisoformat(snap["value"])
        case "period":
            return pd.Period(snap["value"], snap["step"])
        case "day":
            return pd.Timestamp(snap["value"]).date()
    stamp = pd.Timestamp(snap["value"])
    # With "dateutil/" before it, a zone is the name of any file.
    is_named = re.fullmatch(r"[A-Z][\w/+:-]*", snap.get("zone", ""))
    return stamp.tz_convert(snap["zone"]) if is_named else stamp


def _restored_sequence(snap: Snapshot) -> Any:
    if snap["type"] in ("tuple", "keys"):
        entries = _restored(snap["entries"])
        return tuple(entries) if snap["type"] == "tuple" else entries
    flat = snap["entries"]
    for _ in snap["shape"][1:]:
        flat = [entry for row in flat for entry in row]
    if snap["dtype"] == "text":
        if len(flat) * max(map(len, flat), default=0) > MOST_ENTRIES:
            raise _TooLargeError
        return np.array(flat, dtype=str).reshape(snap["shape"])
    column = _column(flat, snap["dtype"])
    if snap["type"] == "index":
        return pd.Index(column)
    return column.to_numpy(copy=True).reshape(snap["shape"])


def _column(entries: list[Snapshot], dtype: Snapshot) -> Any:
    column = pd.Series(_objects(_restored(entries)), dtype=object)
    if isinstance(dtype, dict):
        return column.astype(pd.CategoricalDtype(_restored(dtype["categories"]), dtype["ordered"]))
    return column.astype(_dtype(dtype))  # type: ignore[call-overload]


def _restored_axis(axis: Snapshot) -> Any:
    names = _restored(axis["names"])
    if len(names) > 1:
        return pd.MultiIndex.from_tuples(_restored(axis["labels"]), names=names)
    column = _column(axis["labels"], axis["dtype"])
    return pd.Index(column, dtype=column.dtype).rename(names[0])


def _restored_table(snap: Snapshot) -> Any:
    index = _restored_axis(snap["index"])
    columns = list(map(_column, snap["entries"], snap["dtypes"]))
    if snap["kind"] == "series":
        series = columns[0].set_axis(index)
        series.name = _restored(snap["name"])
        return series
    if any(len(column) != len(index) for column in columns):
        raise ValueError("its columns differ in length")
    frame = pd.DataFrame(dict(enumerate(columns)), index=range(len(index)))
    return frame.set_axis(index).set_axis(_restored_axis(snap["columns"]), axis=1)
