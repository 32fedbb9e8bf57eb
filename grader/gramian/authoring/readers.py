"""A kind's reader as a module for handouts, which takes nothing else of the kind's file with it."""

import ast
import builtins
import dis
import sys
import textwrap
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

from ..answers import forms, snapshots, values
from .code import find_definition

LIBRARIES = {*sys.stdlib_module_names, "numpy", "pandas"}
SHARED = {"forms": forms, "values": values, "snapshots": snapshots}


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _steps(constant)


def _import(name: str, found: object) -> str | None:
    """The line that gives a student's kernel the same thing, if it has it."""
    if isinstance(found, ModuleType) and found.__name__.partition(".")[0] in LIBRARIES:
        return f"import {found.__name__}" + ("" if found.__name__ == name else f" as {name}")
    homes = (home for home, module in SHARED.items() if vars(module).get(name, ...) is found)
    return next((f"from .{home} import {name}" for home in homes), None)


@lru_cache(256)
def public_module(reader: Callable[..., Any]) -> str:
    """Source that defines the reader under its own name, inside the handout's `public_checks`."""
    if shared := _import(reader.__name__, reader):
        return shared
    source, node = find_definition(reader.__code__)
    is_bare = not (reader.__closure__ or reader.__defaults__ or reader.__kwdefaults__)
    if not (isinstance(node, ast.FunctionDef) and is_bare and not hasattr(reader, "__self__")):
        raise ValueError(
            f"the reader {reader.__name__} goes into handouts, so it must be a plain `def` with "
            "no defaults or decorators, outside any class or function"
        )
    needs: dict[str, str | None] = {}
    for step in _steps(reader.__code__):
        name, scope = step.argval, reader.__globals__
        if step.opname == "IMPORT_NAME" and name.partition(".")[0] not in LIBRARIES:
            needs[name] = None
        elif step.opname == "LOAD_GLOBAL" and (name in scope or not hasattr(builtins, name)):
            needs[name] = _import(name, scope.get(name))
    needs.pop(reader.__name__, None)
    if private := [name for name, line in needs.items() if not line]:
        raise ValueError(
            f"the reader {reader.__name__} goes into handouts, so it cannot use {private[0]}; it "
            "has the standard library, numpy, pandas and gramian.answers' forms and values"
        )
    definition = textwrap.dedent(ast.get_source_segment(source, node, padded=True) or "")
    imports = "".join(sorted(f"{line}\n" for line in needs.values()))
    return f"from __future__ import annotations\n\n{imports}\n\n{definition}\n"
