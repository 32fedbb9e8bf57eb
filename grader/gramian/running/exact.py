"""Values as JSON from which they can be made again with their very types.

A snapshot forgets what a tolerant comparison has no use for. Otter's comparisons need all of it:
a float32 is no float, a Fraction is not its nearest float, and `pd.NA` is not None.
"""

import base64
import datetime as dt
import math
import re
import sys
from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from types import BuiltinFunctionType, MethodType
from typing import Any, NoReturn

import numpy as np
import pandas as pd

# Each is known by identity, which is what makes `[np.nan] == [np.nan]` true.
SINGLE = [..., np.nan, math.nan, pd.NA, pd.NaT]
CONTAINERS: dict[str, Any] = {c.__name__: c for c in (list, tuple, set, frozenset, deque)}
# Against a literal, these compare as any dict does.
DICT_EQUALITY = dict.__eq__, Counter.__eq__, OrderedDict.__eq__
TIMES: dict[str, Any] = {t.__name__: t for t in (dt.date, dt.datetime, dt.time, pd.Timestamp)}
# The ways in which an object can have a say in a comparison.
_OPERATORS = "eq ne lt le gt ge sub rsub truediv rtruediv abs round contains iter len getitem bool"
_HOOKS = "index float complex array array_ufunc array_function getattr"
METHODS = [*(f"__{word}__" for word in f"{_OPERATORS} {_HOOKS}".split()), "equals"]
NUMPY_DTYPE = re.compile(r"[<>|][biufcmMSU]\d{1,4}(\[\w{1,4}\])?")
PANDAS_DTYPE = re.compile(r"(U?Int|Float)\d+|boolean|str|string|datetime64\[\w+, [\w/+:-]+\]")
MOST_BITS, MOST_ENTRIES, MOST_CHARACTERS = 100_000, 1_000_000, 50_000_000
MOST_COLLISIONS = 1_000


class TooLargeError(Exception):
    pass


class Writer:
    """Writes values until they have taken about `room` bytes."""

    def __init__(self, room: int) -> None:
        self.room = room

    def _spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise TooLargeError

    def _all(self, values: Any) -> list[Any]:
        return [self.write(value) for value in values]

    def write(self, value: Any) -> Any:
        """A value's contents. Only its real type says how they are read."""
        self._spend(64)
        of = type(value)
        for number, single in enumerate(SINGLE):
            if value is single:
                return ["single", number]
        if value is None or of is bool:
            return value
        found = self._of_a_library(value, of) or self._built_in(value, of)
        return found or self._object(value, of)

    def _built_in(self, value: Any, of: Any) -> Any:
        def is_a(base: Any) -> bool:
            return issubclass(of, base) and of.__eq__ is base.__eq__

        if is_a(float):
            return ["float", float.hex(value)]
        if is_a(int):
            self._spend(int.bit_length(value) // 4)
            return ["int", hex(value)]
        if is_a(str):
            # Punctuation counts as JSON's own does, against the length of a report.
            marks = sum(str.count(value, mark) for mark in ',[{"\\\n')
            self._spend(str.__len__(value) * (1 if str.isascii(value) else 14) + 8 * marks)
            return ["str", value]
        if of is bytes:
            self._spend(2 * len(value))
            return ["bytes", value.hex()]
        if of in (complex, Decimal):
            return [of.__name__, str(value)]
        if of is Fraction:
            return ["Fraction", *self._all(value.as_integer_ratio())]
        if of is range:
            return ["range", value.start, value.stop, value.step]
        if issubclass(of, dict) and of.__eq__ in DICT_EQUALITY:
            return ["dict", self._all(dict.keys(value)), self._all(dict.values(value))]
        if of is type({}.items()):
            return ["dict_items", self.write(dict(value))]
        if of in (type({}.keys()), type({}.values())):
            return [of.__name__, self._all(value)]
        if of in TIMES.values():
            return ["time", of.__name__, value.isoformat()]
        for name, base in CONTAINERS.items():
            if is_a(base):
                return [name, self._all(base.__iter__(value))]
        return None

    def _of_a_library(self, value: Any, of: Any) -> Any:
        if issubclass(of, np.generic) and of.__module__ == "numpy":
            array = self._array(np.asarray(value))
            return array and ["scalar", array]
        if of in (np.ndarray, np.matrix):
            return self._array(np.asarray(value))
        if issubclass(of, pd.DataFrame):
            columns = [self._column(column) for _, column in value.items()]
            return ["DataFrame", columns, self.write(value.index), self.write(value.columns)]
        if issubclass(of, pd.Series):
            return ["Series", self._column(value), self.write(value.index), self.write(value.name)]
        if of is pd.RangeIndex:
            return ["RangeIndex", value.start, value.stop, value.step, self.write(value.name)]
        if of is pd.MultiIndex:
            levels = map(value.get_level_values, range(value.nlevels))
            return ["MultiIndex", self._all(levels)]
        if issubclass(of, pd.Index):
            return ["Index", self._column(value), self.write(value.name)]
        if of is pd.Categorical:
            return ["Categorical", *self._all((value.codes, value.categories, value.ordered))]
        if issubclass(of, pd.api.extensions.ExtensionArray):
            if not PANDAS_DTYPE.fullmatch(str(value.dtype)):
                return None
            codes, distinct = pd.factorize(value)
            return ["extension", str(value.dtype), self._all(distinct), self._array(codes)]
        if issubclass(of, np.dtype) and (value.kind == "O" or NUMPY_DTYPE.fullmatch(value.str)):
            return ["dtype", value.str]
        if issubclass(of, pd.api.extensions.ExtensionDtype):
            is_known = str(value) == "category" or PANDAS_DTYPE.fullmatch(str(value))
            return is_known and ["dtype", str(value)]
        sympy = sys.modules.get("sympy")
        if sympy and issubclass(of, sympy.Rational):
            return ["Rational", *self._all((value.p, value.q))]
        if sympy and of is sympy.Float:
            return ["Float", self._all(map(int, value._mpf_)), value._prec]
        return None

    def _column(self, column: Any) -> Any:
        is_numpy = isinstance(column.dtype, np.dtype)
        return self.write(column.to_numpy() if is_numpy else column.array)

    def _array(self, array: Any) -> Any:
        if array.dtype.kind == "O":
            return ["objects", array.shape, self._all(array.flat)]
        if not NUMPY_DTYPE.fullmatch(array.dtype.str):
            return None
        self._spend(array.nbytes * 4 // 3)
        return ["array", array.shape, array.dtype.str, base64.b64encode(array.tobytes()).decode()]

    def _object(self, value: Any, of: type) -> Any:
        """Its class's name and methods, and the array or the number that it stands for."""
        self._spend(512)
        # A method that was not called equals no literal.
        bases = () if of in (MethodType, BuiltinFunctionType) else of.__mro__[:-1]
        own = {name for base in bases for name in vars(base)}
        forms = {}
        for name, convert in (("__array__", np.asarray), ("__float__", float)):
            with suppress(Exception):
                if name in own:
                    forms[name] = self.write(convert(value))
        return ["object", of.__name__, [name for name in METHODS if name in own], forms]


def _shaped(flat: Any, shape: list[int]) -> Any:
    if math.prod(max(length, 1) for length in shape) > max(flat.size, MOST_ENTRIES):
        raise TooLargeError
    return flat.reshape(shape)


def _matching(pattern: re.Pattern[str], name: str) -> Any:
    if not pattern.fullmatch(name):
        raise ValueError(name)
    return name


class Reader:
    """Makes values again from hostile input. It raises for anything that no `Writer` wrote.

    An object of an unknown class gets a stand-in. If that is ever asked what only the object's own
    code could answer, `asked` names the class.
    """

    def __init__(self) -> None:
        self.asked = ""
        self.entries = self.longest = 0

    def _all(self, written: list[Any]) -> list[Any]:
        return [self.read(entry) for entry in written]

    def _bound(self, entries: int, length: int = 0) -> None:
        """In an array, every text takes the room of the longest."""
        self.entries, self.longest = self.entries + entries, max(self.longest, length)
        if self.entries > MOST_ENTRIES or self.entries * self.longest > MOST_CHARACTERS:
            raise TooLargeError

    def _keys(self, written: list[Any]) -> list[Any]:
        """Keys that share a hash take a time that grows with the square of their number."""
        keys = self._all(written)
        if len(keys) - len(set(map(hash, keys))) > MOST_COLLISIONS:
            raise TooLargeError
        return keys

    def _range(self, *bounds: int) -> range:
        self._bound(len(range(*bounds)))
        return range(*bounds)

    def _small(self, number: Any, bits: int) -> Any:
        if abs(bits) > MOST_BITS:
            raise TooLargeError
        return number

    def read(self, written: Any) -> Any:
        self._bound(1)
        match written:
            case None | bool():
                return written
            case ["single", int(number)]:
                return SINGLE[number]
            case ["float", digits]:
                return float.fromhex(digits)
            case ["int", digits]:
                return self._small(int(digits, 16), 4 * len(digits))
            case ["str" | "bytes" as name, str(text)]:
                self._bound(0, len(text))
                return text if name == "str" else bytes.fromhex(text)
            case ["complex", str(digits)]:
                return complex(digits)
            case ["Decimal", str(digits)]:
                return self._small(Decimal(digits), len(digits) + abs(Decimal(digits).adjusted()))
            case ["Fraction", above, below]:
                return Fraction(int.__int__(self.read(above)), self.read(below))
            case ["range", *bounds]:
                return self._range(*bounds)
            case ["dict", keys, values]:
                return dict(zip(self._keys(keys), self._all(values), strict=True))
            case ["dict_keys", keys]:
                return dict.fromkeys(self._keys(keys)).keys()
            case ["dict_values", values]:
                return dict(enumerate(self._all(values))).values()
            case ["dict_items", items]:
                return self.read(items).items()
            case ["set" | "frozenset" as name, members]:
                return CONTAINERS[name](self._keys(members))
            case ["time", name, text]:
                return (
                    pd.Timestamp(text) if name == "Timestamp" else TIMES[name].fromisoformat(text)
                )
            case ["object", str(name), methods, forms]:
                return self._stand_in(name[:80], methods, forms)
            case [name, entries] if name in CONTAINERS:
                return CONTAINERS[name](self._all(entries))
        return self._of_a_library(written)

    def _of_a_library(self, written: Any) -> Any:
        match written:
            case ["scalar", array]:
                return self.read(array)[()]
            case ["array", shape, dtype, data]:
                flat = np.frombuffer(base64.b64decode(data), _matching(NUMPY_DTYPE, dtype))
                return _shaped(flat, shape)
            case ["objects", shape, entries]:
                return _shaped(np.fromiter(self._all(entries), object, len(entries)), shape)
            case ["extension", dtype, entries, codes]:
                distinct = pd.array(self._all(entries), dtype=_matching(PANDAS_DTYPE, dtype))
                places = self.read(codes)
                self._bound(len(places))
                return distinct.take(places, allow_fill=True)
            case ["Categorical", *fields]:
                return pd.Categorical.from_codes(*self._all(fields))
            case ["dtype", str(name)]:
                is_known = name in ("|O", "category") or NUMPY_DTYPE.fullmatch(name)
                return pd.api.types.pandas_dtype(
                    name if is_known else _matching(PANDAS_DTYPE, name)
                )
            case ["RangeIndex", *bounds, name]:
                return pd.RangeIndex(self._range(*bounds), name=self.read(name))
            case ["MultiIndex", levels]:
                return pd.MultiIndex.from_arrays(self._all(levels))
            case ["Index", column, name]:
                labels = self._series(column)
                return pd.Index(labels, labels.dtype, name=self.read(name), tupleize_cols=False)
            case ["Series", column, index, name]:
                series = self._series(column).set_axis(self.read(index))
                series.name = self.read(name)
                return series
            case ["DataFrame", columns, index, labels]:
                rows = self.read(index)
                table = pd.DataFrame(dict(enumerate(map(self._series, columns))), range(len(rows)))
                return table.set_axis(rows).set_axis(self.read(labels), axis=1)
            case ["Rational", above, below]:
                return import_module("sympy").Rational(*map(int.__int__, self._all([above, below])))
            case ["Float", fields, int(precision)]:
                parts = tuple(map(int.__int__, self._all(fields)))
                self._small(parts, abs(precision) + abs(parts[2]) + abs(parts[3]))
                return import_module("sympy").Float(parts, precision=precision)
        raise ValueError("not a value")

    def _series(self, column: Any) -> Any:
        entries = self.read(column)
        if not isinstance(entries, np.ndarray | pd.api.extensions.ExtensionArray):
            # Such as intervals, which only the notebook could compare.
            self.asked = type(entries).__name__
        return pd.Series(entries, dtype=entries.dtype)

    def _stand_in(self, name: str, methods: list[str], forms: dict[str, Any]) -> object:
        def refuse(*_: object, **__: object) -> NoReturn:
            self.asked = name
            raise TypeError(name)

        def giving(value: object) -> Callable[..., object]:
            return lambda *_, **__: value

        members: dict[str, Any] = {method: refuse for method in METHODS if method in methods}
        members |= {
            m: giving(self.read(forms[m])) for m in ("__array__", "__float__") if m in forms
        }
        members["__hash__"] = refuse if "__eq__" in methods else object.__hash__
        members["__repr__"] = giving(f"<{name}>")
        return type(name, (), members)()
