"""Values and authors' functions, written out as code for a notebook."""

import ast
import builtins
import linecache
import math
import textwrap
from collections.abc import Callable, Iterable
from functools import cache
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

WIDTH = 88
# Longer lists are written as one string. Python and IPython take seconds over 100,000 literals.
LONGEST_LIST = 1000
# What numpy and pandas choose by themselves.
USUAL_DTYPES = np.dtype(float), np.dtype(int), np.dtype(bool)


def literal(value: Any) -> str:
    """An expression that makes the value, given `np` and `pd`."""
    if type(value) in (int, str) or (type(value) is float and math.isfinite(value)):
        return repr(value)
    if isinstance(value, list):
        return _as_string(value) or _bracketed("[", map(literal, value), "]")
    if isinstance(value, pd.DataFrame):
        if not value.columns.is_unique:
            raise TypeError("a DataFrame with two columns of one name cannot go into a notebook")
        columns = {name: _entries(column) for name, column in value.items()}
        dtypes = {name: _dtype(column) for name, column in value.items()}
        types = [f"{literal(name)}: {dtype}" for name, dtype in dtypes.items() if dtype]
        cast = f".astype({{{', '.join(types)}}})" if types else ""
        return f"pd.DataFrame({literal(columns)}{_index(value.index)}){cast}"
    if isinstance(value, pd.Series):
        name = "" if value.name is None else f", name={literal(value.name)}"
        dtype = f", dtype={_dtype(value)}" if _dtype(value) else ""
        return f"pd.Series({literal(_entries(value))}{name}{_index(value.index)}{dtype})"
    if isinstance(value, np.ndarray):
        is_long = value.size > LONGEST_LIST and value.dtype.kind in "iuf"
        if value.ndim > 1 and (is_long or not value.size):
            return f"{literal(value.ravel())}.reshape{value.shape}"
        is_usual = value.dtype.kind == "U" or (value.size and value.dtype in USUAL_DTYPES)
        dtype = "" if is_usual else f', dtype="{value.dtype}"'
        return f"np.array({literal(value.tolist())}{dtype})"
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, tuple):
        return _bracketed("(", map(literal, value), ",)" if len(value) == 1 else ")")
    if isinstance(value, dict):
        return _bracketed("{", (f"{literal(k)}: {literal(v)}" for k, v in value.items()), "}")
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or isinstance(value, int | float | str):
        return repr(value)
    raise TypeError(f"a {type(value).__name__} cannot be written into a notebook")


def _entries(column: "pd.Series[Any]") -> list[Any]:
    """A column's entries as a list, with None for a missing one."""
    entries: list[Any] = column.tolist()
    if column.dtype in USUAL_DTYPES:
        return entries
    return [None if entry is pd.NA else entry for entry in entries]


def _dtype(column: "pd.Series[Any]") -> str:
    """The source of a column's type, or nothing if its entries imply that or are text."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return f"pd.CategoricalDtype({literal(dtype.categories.tolist())}, {dtype.ordered})"
    is_implied = dtype.kind == "O" or (len(column) and dtype in USUAL_DTYPES)
    return "" if is_implied else f'"{dtype}"'


def _as_string(entries: list[Any]) -> str | None:
    """An expression that splits one string into a long list. None if the list does not suit."""
    if len(entries) <= LONGEST_LIST:
        return None
    kinds = set(map(type, entries))
    if kinds not in ({int}, {float}, {str}):
        return None
    joined = "|".join(map(str, entries))
    if joined.count("|") >= len(entries):
        return None
    # It names no built-in such as `list`, since that may be the name of some of the data.
    pieces, kind = f"{joined!r}.split('|')", {int: "i8", float: "f8"}.get(kinds.pop())
    if kind == "i8" and not -(2**63) <= min(entries) <= max(entries) < 2**63:
        return None
    return f"np.array({pieces}, {kind!r}).tolist()" if kind else pieces


def _index(index: "pd.Index[Any]") -> str:
    """The source of an `index=` argument, or nothing for the default index."""
    usual = isinstance(index, pd.RangeIndex) and (index.start, index.step) == (0, 1)
    if index.name is not None:
        return f", index=pd.Index({literal(index.tolist())}, name={literal(index.name)})"
    return "" if usual else f", index={literal(index.tolist())}"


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
    known = {"np", "pd", *vars(builtins), *(argument.arg for argument in node.args.args)}
    known |= {child.arg for child in inside if isinstance(child, ast.arg)}
    known |= {child.asname or child.name for child in inside if isinstance(child, ast.alias)}
    names = [child for child in inside if isinstance(child, ast.Name)]
    known |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return not node.args.defaults and all(name.id in known for name in names)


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


def as_cell(function: Callable[..., Any], name: str) -> str | None:
    """The function's body with its result assigned to `name`.

    None unless it needs only its arguments, `np` and `pd`, and starts on a line of its own.
    """
    body = _body(function.__code__.co_filename, function.__code__)
    return body and f"{body[0]}{name} = {body[1]}"


def as_definition(function: Callable[..., Any], name: str) -> str | None:
    """The function under another name and without annotations, on the terms of `as_cell`."""
    body = _body(function.__code__.co_filename, function.__code__)
    header = f"def {name}({', '.join(parameters(function))}):\n"
    return body and header + textwrap.indent(f"{body[0]}return {body[1]}", "    ")


def standalone(code: str | None, name: str) -> str:
    """The code from `as_cell` or `as_definition`. Raises if the solution could not be written."""
    if code is None:
        raise ValueError(
            f'a solution to "{name}" goes into notebooks, so it must start on a line of its own, '
            "end with its return, and use only its arguments, np and pd"
        )
    return code
