"""Values and authors' functions, written out as code for a notebook."""

import ast
import builtins
import datetime as dt
import inspect
import linecache
import math
import re
import textwrap
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sized
from functools import cache
from itertools import chain
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .names import renamed_code

WIDTH = 88
# Longer lists are written as one string. Python and IPython take seconds over 100,000 literals.
LONGEST_LIST = 1000
# What numpy and pandas choose by themselves.
USUAL_DTYPES = np.dtype(float), np.dtype(int), np.dtype(bool)
# Equal entries of these types must not become one object.
MUTABLE = list, tuple, dict, OrderedDict, set, np.ndarray, pd.Series, pd.DataFrame


def literal(value: Any) -> str:
    """An expression that makes the value, given `np` and `pd`. Raises TypeError if none does."""
    kind = type(value)
    if kind is float and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or kind in (bool, int, float, str, bytes, range):
        return repr(value)
    if kind is complex:
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, list):
        if len(value) > LONGEST_LIST and set(map(type, value)).isdisjoint(MUTABLE):
            return _as_string(value) or _as_codes(value)
        return _bracketed("[", map(literal, value), "]")
    if isinstance(value, tuple):
        return _bracketed("(", map(literal, value), ",)" if len(value) == 1 else ")")
    if isinstance(value, dict):
        return _bracketed("{", (f"{literal(k)}: {literal(v)}" for k, v in value.items()), "}")
    if kind in (set, frozenset):
        # Sorted, since a set's own order differs between processes.
        members = _bracketed("{", sorted(map(literal, value)) or ["*()"], "}")
        return members if kind is set else f"frozenset({members})"
    if kind is pd.DataFrame:
        return _frame(value)
    if kind is pd.Series:
        name = "" if value.name is None else f", name={literal(value.name)}"
        return f"pd.Series({_column(value)}{name}{_index_argument(value.index)})"
    if isinstance(value, pd.Index):
        return _index(value)
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return f"pd.Series({_column(pd.Series(value))}).array"
    if np.ma.is_masked(value):
        return _array(np.ma.filled(value.astype(float), np.nan))
    if isinstance(value, np.ndarray):
        return _array(np.asarray(value))
    if isinstance(value, np.datetime64 | np.timedelta64):
        return f"{_array(np.array([value]))}[0]"
    if isinstance(value, np.generic) and not isinstance(value.item(), np.generic):
        return literal(value.item())
    return _other(value)


def _other(value: Any) -> str:
    """A missing value, a date, a duration, or another library's table."""
    kind = type(value)
    if value is pd.NA or value is pd.NaT:
        return "pd.NA" if value is pd.NA else "pd.NaT"
    if kind is pd.Timestamp and value.tz is not None:
        return f"{literal(value.tz_convert(None))}{_in_zone(value.tz)}"
    if kind in (pd.Timestamp, pd.Timedelta):
        return f'pd.{kind.__name__}("{value}").as_unit("{value.unit}")'
    if kind is dt.datetime:
        return f"{literal(pd.Timestamp(value))}.to_pydatetime()"
    if kind is dt.date:
        return f'pd.Timestamp("{value}").date()'
    if kind is dt.time and value.tzinfo is None:
        return f'pd.Timestamp("2000-01-01 {value}").time()'
    if kind is dt.timedelta:
        return f"{literal(pd.Timedelta(value))}.to_pytimedelta()"
    if kind is pd.Period:
        return f'pd.Period("{value}", "{value.freqstr}")'
    if kind is pd.Interval:
        return f'pd.Interval({literal(value.left)}, {literal(value.right)}, "{value.closed}")'
    library = kind.__module__.partition(".")[0]
    if (library, kind.__name__) == ("datascience", "Table"):
        columns = (f"{literal(label)}, {literal(value.column(label))}" for label in value.labels)
        return _bracketed('__import__("datascience").Table().with_columns([', columns, "])")
    if library == "babypandas" and kind.__name__ in ("DataFrame", "Series"):
        return f'__import__("babypandas").{kind.__name__}(data={literal(value._pd)})'
    raise TypeError(f"a {kind.__name__} cannot be written into a notebook")


def _in_zone(zone: dt.tzinfo) -> str:
    """The calls that take times in UTC to that zone."""
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    if isinstance(zone, dt.timezone):
        name = str(dt.timezone(zone.utcoffset(None)))
    if not name:
        raise TypeError(f"the time zone {zone} has no name, so it cannot go into a notebook")
    return f'.tz_localize("UTC").tz_convert("{name}")'


def _array(array: NDArray[Any]) -> str:
    kind = array.dtype.kind
    if kind not in "biufcmMOSU" or (kind in "fc" and array.real.itemsize > 8):
        raise TypeError(f"an array of {array.dtype} cannot be written into a notebook")
    if array.ndim != 1 and (array.size > LONGEST_LIST or not array.size or kind == "O"):
        return f"{_array(array.ravel())}.reshape({literal(array.shape)})"
    if kind == "O":
        # `np.array` would make rows of entries that are lists.
        return f'pd.Series({literal(array.tolist())}, dtype="object").to_numpy(copy=True)'
    entries = array
    if kind in "mM":
        entries = np.datetime_as_string(array, "auto") if kind == "M" else array.astype("i8")
    is_usual = array.size and (kind == "U" or array.dtype in USUAL_DTYPES)
    dtype = "" if is_usual else f', dtype="{array.dtype}"'
    return f"np.array({literal(entries.tolist())}{dtype})"


def _column(column: Any) -> str:
    """A list, an array or an index that pandas makes into a column of that type."""
    dtype, values = column.dtype, column.array
    if isinstance(dtype, pd.CategoricalDtype):
        codes, categories = literal(values.codes.tolist()), _column(dtype.categories)
        return f"pd.Categorical.from_codes({codes}, {categories}, {dtype.ordered})"
    if isinstance(dtype, pd.DatetimeTZDtype):
        return f"pd.Index({_array(values.tz_convert(None).to_numpy())}){_in_zone(dtype.tz)}"
    if isinstance(dtype, pd.IntervalDtype):
        ends = f"{_column(values.left)}, {_column(values.right)}"
        return f'pd.IntervalIndex.from_arrays({ends}, "{values.closed}")'
    if isinstance(dtype, pd.PeriodDtype):
        return f'pd.array({literal(list(map(str, values)))}, dtype="{dtype}")'
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        is_implied = len(column) and dtype in USUAL_DTYPES
        return literal(column.tolist()) if is_implied else _array(column.to_numpy())
    entries = column.tolist()
    if dtype.name in ("object", "str"):
        # Text is left to pandas, whose versions differ on its type.
        if entries and pd.Series(entries).dtype == dtype and column.notna().any():
            return literal(entries)
        return f'pd.Index({literal(entries)}, dtype="{dtype}", tupleize_cols=False)'
    if not re.fullmatch(r"(U?Int|Float)\d+|boolean|string", dtype.name):
        raise TypeError(f"a column of {dtype} cannot be written into a notebook")
    return f'pd.array({literal(entries)}, dtype="{dtype}")'


def _index(index: Any) -> str:
    if isinstance(index, pd.MultiIndex):
        levels = (_column(index.get_level_values(level)) for level in range(index.nlevels))
        names = literal(list(index.names))
        return f"pd.MultiIndex.from_arrays({_bracketed('[', levels, ']')}, names={names})"
    name = "" if index.name is None else f", name={literal(index.name)}"
    if isinstance(index, pd.RangeIndex):
        return f"pd.RangeIndex({index.start}, {index.stop}, {index.step}{name})"
    if isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex) and index.freqstr:
        # A calendar with holidays of its own is more than its name says.
        step = f', freq="{index.freqstr}"' if index.freq == index.freqstr else ""
        return f"pd.{type(index).__name__}({_column(index)}{step}{name})"
    flat = ", tupleize_cols=False" if index.dtype == object else ""
    return f"pd.Index({_column(index)}{name}{flat})"


def _index_argument(index: Any) -> str:
    """The source of an `index=` argument, or nothing for the default index."""
    is_usual = isinstance(index, pd.RangeIndex) and (index.start, index.step) == (0, 1)
    return "" if is_usual and index.name is None else f", index={_index(index)}"


def _frame(frame: pd.DataFrame) -> str:
    labels = frame.columns
    if labels.empty:
        return f"pd.DataFrame(index={_index(frame.index)}, columns={_index(labels)})"
    is_plain = labels.is_unique and labels.names == [None] and not labels.hasnans
    is_plain = is_plain and pd.Index(labels.tolist()).identical(labels[np.arange(len(labels))])
    names = map(literal, labels if is_plain else range(len(labels)))
    columns = (f"{n}: {_column(c)}" for n, (_, c) in zip(names, frame.items(), strict=True))
    made = f"pd.DataFrame({_bracketed('{', columns, '}')}{_index_argument(frame.index)})"
    return made if is_plain else f"{made}.set_axis({_index(labels)}, axis=1)"


def _as_string(entries: list[Any]) -> str | None:
    """An expression that splits one string into a long list. None if the list does not suit."""
    kinds = set(map(type, entries))
    if kinds == {str} and 2 * len(set(entries)) < len(entries):
        return None
    if kinds not in ({int}, {float}, {str}):
        return None
    for separator in "|\t\x1f":
        joined = separator.join(map(str, entries))
        if joined.count(separator) < len(entries):
            break
    else:
        return None
    # It names no built-in such as `list`, since that may be the name of some of the data.
    pieces, kind = f"{joined!r}.split({separator!r})", {int: "i8", float: "f8"}.get(kinds.pop())
    if kind == "i8" and not -(2**63) <= min(entries) <= max(entries) < 2**63:
        return None
    return f"np.array({pieces}, {kind!r}).tolist()" if kind else pieces


def _as_codes(entries: list[Any]) -> str:
    """An expression for a long list that has each distinct entry once, with those of its type."""
    # Not the entries themselves, of which 1 equals True and NaN equals nothing.
    marks = [(type(entry), entry if type(entry) is str else literal(entry)) for entry in entries]
    groups: dict[type, dict[object, Any]] = {}
    for mark, entry in zip(marks, entries, strict=True):
        groups.setdefault(mark[0], {})[mark] = entry
    places = {mark: place for place, mark in enumerate(chain.from_iterable(groups.values()))}
    lists = [list(group.values()) for group in groups.values()]
    distinct = " + ".join(
        (len(group) > LONGEST_LIST and _as_string(group))
        or _bracketed("[", map(literal, group), "]")
        for group in lists
    )
    codes = literal([places[mark] for mark in marks])
    return f'pd.Series({distinct}, dtype="object").take({codes}).tolist()'


def _bracketed(opening: str, entries: Iterable[str], closing: str) -> str:
    """The entries between brackets, on indented lines if one line will not hold them."""
    lines, line = [], ""
    for entry in entries:
        if not line:
            line = entry
        elif len(line) + len(entry) > WIDTH - 8:
            lines.append(line)
            line = entry
        else:
            line += ", " + entry
    body = ",\n".join([*lines, line])
    if "\n" in body:
        body = "\n    " + body.replace("\n", "\n    ") + "\n"
    return opening + body + closing


def parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    """The names of the arguments that have no default."""
    code = function.__code__
    return code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]


@cache
def _definitions(source: str) -> list[ast.FunctionDef | ast.Lambda]:
    """Every function and lambda in the source."""
    nodes = ast.walk(ast.parse(source))
    return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]


def _stands_alone(node: ast.FunctionDef | ast.Lambda) -> bool:
    """Whether a function uses only its arguments, its own variables, built-ins, `np` and `pd`."""
    body = node.body if isinstance(node.body, list) else [node.body]
    inside = [child for statement in body for child in ast.walk(statement)]
    arguments = [*node.args.args, *node.args.kwonlyargs]
    known = {"np", "pd", *vars(builtins), *(argument.arg for argument in arguments)}
    known |= {child.arg for child in inside if isinstance(child, ast.arg)}
    known |= {child.asname or child.name for child in inside if isinstance(child, ast.alias)}
    names = [child for child in inside if isinstance(child, ast.Name)]
    known |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return all(name.id in known for name in names)


def find_definition(code: CodeType) -> tuple[str, ast.FunctionDef | ast.Lambda | None]:
    """The text of a function's file, and its node unless another starts on the same line."""
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename))
    found = [node for node in _definitions(source) if node.lineno == code.co_firstlineno]
    return source, found[0] if len(found) == 1 else None


@cache
def _body(filename: str, code: CodeType) -> tuple[str, str] | None:
    """The source of a function's steps and of its result, if they can stand in a notebook.

    Equal code can come from different files, so the cache goes by `filename` too.
    """
    source, node = find_definition(code)
    if not node or not _stands_alone(node):
        return None
    if isinstance(node, ast.Lambda):
        result = ast.get_source_segment(source, node.body) or ""
        return "", f"({result})" if "\n" in result else result
    last, lines = node.body[-1], source.split("\n")
    if not isinstance(last, ast.Return) or last.lineno == node.lineno:
        return None
    start = node.body[0].end_lineno if ast.get_docstring(node) else None
    if start is None:
        start = node.body[0].lineno - 1
        while lines[start - 1].lstrip().startswith("#"):
            start -= 1
    steps = textwrap.dedent("".join(f"{line}\n" for line in lines[start : last.lineno - 1]))
    ending = textwrap.dedent("\n".join(lines[last.lineno - 1 : last.end_lineno]))
    return steps, ending.removeprefix("return ")


def as_cell(function: Callable[..., Any], name: str, renamed: Mapping[str, str]) -> str | None:
    """The function's body with its variables `renamed`, and its result assigned to `name`.

    None unless it needs only its arguments, which have no defaults, and `np` and `pd`, and starts
    on a line of its own.
    """
    if function.__defaults__ or function.__code__.co_kwonlyargcount:
        return None
    body = _body(function.__code__.co_filename, function.__code__)
    return body and renamed_code(f"{body[0]}{name} = {body[1]}", renamed)


def signature(function: Callable[..., Any]) -> str:
    """The source of a function's arguments, with the values of their defaults."""
    written: list[str] = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in written:
            written.append("*")
        has_default = parameter.default is not parameter.empty
        written.append(f"{name}={literal(parameter.default)}" if has_default else name)
    return ", ".join(written)


def as_definition(function: Callable[..., Any], name: str) -> str | None:
    """The function under another name and without annotations.

    None unless it needs only its arguments, `np` and `pd`, and starts on a line of its own.
    """
    body = _body(function.__code__.co_filename, function.__code__)
    try:
        header = f"def {name}({signature(function)}):\n"
    except TypeError:
        return None
    return body and header + textwrap.indent(f"{body[0]}return {body[1]}", "    ")


def briefly(value: Any, longest: int) -> str | None:
    """The value's `literal`, unless that is longer."""
    source = literal(value)
    return source if len(source) <= longest else None


def size_in_words(value: Any) -> str:
    """What a value is that is too long to show, such as "a DataFrame of shape (400, 3)"."""
    name = type(value).__name__.replace("ndarray", "array")
    article = "an" if name[0] in "aeiouAEIOU" else "a"
    if hasattr(value, "shape"):
        return f"{article} {name} of shape {value.shape}"
    return (
        f"{article} {name} of length {len(value)}" if isinstance(value, Sized) else f"a long {name}"
    )


def standalone(code: str | None, name: str) -> str:
    """The code from `as_cell` or `as_definition`. Raises if the solution could not be written."""
    if code is None:
        raise ValueError(
            f'a solution to "{name}" goes into notebooks, so it must start on a line of its own, '
            "end with its return, and use only its arguments, np and pd (only a function's "
            "solution can have defaults, which must be plain data)"
        )
    return code
