"""A cell's top-level statements, each with the names that it reads and writes."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

WORD = re.compile(r"[^\W\d]\w*")
# For a cell that cannot be parsed.
WRITTEN = re.compile(r"\b(?:def|class|as|import) +(\w+)|^[ \t]*([\w, ]{1,200})[^=\n]{0,200}=", re.M)
# Each stands for a magic in plain Python, on the same line.
MAGICS = (
    (re.compile(r"^[ \t]*%run\b.*", re.M), "from _ import *"),
    (re.compile(r"^([ \t]*)%time +", re.M), r"\1"),
    (re.compile(r"^([ \t]*\w+ *= *)[%!].*", re.M), r"\1magic"),
    (re.compile(r"^([ \t]*)(%%?[a-z]|![^=]).*", re.M), r"\1pass"),
)
# Methods that only show their object. Any other that is called for its effect may change it.
SHOWS = re.compile(r"plot|hist|show|scatter|bar|head|tail|describe|info|display|to_|check|export")
DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
IMPORTS = ast.Import, ast.ImportFrom


class Statement(NamedTuple):
    last_line: int
    reads: set[str]
    # Names that it gives a new value, and those whose value it may change. "*" is any name.
    binds: set[str]
    changes: set[str]
    # None where the cell cannot be parsed, and is one statement.
    node: ast.stmt | None = None


def _base(node: ast.AST) -> Iterator[str]:
    """The name that `a.b[0].c` starts with."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    if isinstance(node, ast.Name):
        yield node.id


def _written(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, DEFINITIONS):
        yield node.name
    elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        yield from _base(node)
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        called = node.value.func
        if isinstance(called, ast.Attribute) and not SHOWS.search(called.attr):
            yield from _base(called)


def _names(nodes: list[ast.AST], context: type) -> set[str]:
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _statement(node: ast.stmt) -> Statement:
    inside, last_line = list(ast.walk(node)), node.end_lineno or node.lineno
    targets = [n for c in inside if isinstance(c, ast.comprehension) for n in ast.walk(c.target)]
    local = _names(targets, ast.Store) | {n.arg for n in inside if isinstance(n, ast.arg)}
    reads, stored = _names(inside, ast.Load) - local, _names(inside, ast.Store) - local
    if isinstance(node, DEFINITIONS):
        return Statement(last_line, reads - stored, {node.name}, set(), node)
    written = {name for part in inside for name in _written(part)} - local
    binds = set[str]()
    if isinstance(node, IMPORTS):
        binds = written
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        binds = stored
    return Statement(last_line, reads, binds, written - binds, node)


def statements(source: str) -> list[Statement]:
    python = source
    for magic, plain in MAGICS:
        python = magic.sub(plain, python)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return list(map(_statement, ast.parse(python).body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        written = WORD.findall(" ".join(map(" ".join, WRITTEN.findall(source))))
        changes = {*written, *re.findall(r"import (\*)", python)}
        return [Statement(source.count("\n") + 1, set(WORD.findall(source)), set(), changes)]
