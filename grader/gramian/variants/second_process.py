"""The second process, which poses stored givens with all that may differ at grading changed.

Another seed for hashing would leave a set of two strings in the same order half of the time. So the
author's modules are compiled here with sets that run in sorted order, and then in the reverse.
"""

import ast
import builtins
import datetime
import json
import sys
import time
from collections.abc import Iterator
from importlib import import_module, machinery, util
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any

from ..authoring.bank import OWN
from ..authoring.exercise import Exercise
from .frozen import Draw, thaw
from .paper import arrange
from .question import Question
from .repeatable import digests

LATER = datetime.timedelta(days=400, hours=13, minutes=31, seconds=31)
HOOK = "_gramian_varied_"


class _Ordered:
    """Makes a set iterate in sorted order or the reverse. Numbers hash alike, so they stay."""

    backwards = False

    def __iter__(self) -> Iterator[Any]:
        entries = list(super().__iter__())  # type: ignore[misc]
        if all(map(_is_numeric, entries)):
            return iter(entries)
        return iter(sorted(entries, key=repr, reverse=self.backwards))


class _Set(_Ordered, set[Any]):
    def pop(self) -> Any:
        for first in self:
            self.remove(first)
            return first
        return super().pop()


class _FrozenSet(_Ordered, frozenset[Any]):
    pass


def _is_numeric(value: object) -> bool:
    return all(map(_is_numeric, value)) if isinstance(value, tuple) else isinstance(value, Number)


def _varied(value: Any, called: str) -> Any:
    """What an expression of the author's is taken to give. `called` names its function, if any."""
    if type(value) in (set, frozenset):
        return _Set(value) if isinstance(value, set) else _FrozenSet(value)
    if called in ("now", "today", "utcnow") and isinstance(value, datetime.date):
        return value + LATER
    if called == "time" and isinstance(value, float) and abs(value - time.time()) < 1:
        return value + LATER.total_seconds()
    if called in ("localtime", "gmtime") and value[:5] == getattr(time, called)()[:5]:
        return getattr(time, called)(time.time() + LATER.total_seconds())
    return value


class _Varying(ast.NodeTransformer):
    """Passes the value of each call, set and operation in an author's module to `_varied`."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern):
            return node
        self.generic_visit(node)
        if not isinstance(node, ast.Call | ast.Set | ast.SetComp | ast.BinOp):
            return node
        function = getattr(node, "func", None)
        called = getattr(function, "attr", getattr(function, "id", ""))
        varied = ast.Call(ast.Name(HOOK, ast.Load()), [node, ast.Constant(called)], [])
        return ast.copy_location(varied, node)


class _Loader(machinery.SourceFileLoader):
    """Loads an author's module with `_Varying` applied."""

    def exec_module(self, module: ModuleType) -> None:
        tree = _Varying().visit(ast.parse(Path(self.path).read_bytes()))
        vars(module).update(set=_Set, frozenset=_FrozenSet)
        exec(compile(ast.fix_missing_locations(tree), self.path, "exec"), vars(module))


def _package_of(module: str) -> str:
    """The top of its name. A source of questions is a package of its own within Gramian."""
    return ".".join(module.split(".")[: 3 if module.startswith("gramian.") else 1])


class _Finder:
    """Gives the modules of the author's packages to `_Loader`."""

    def __init__(self, packages: set[str]) -> None:
        self.packages = packages

    def find_spec(self, name: str, path: Any, target: Any = None) -> machinery.ModuleSpec | None:
        if _package_of(name) not in self.packages:
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _Finder))
        spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        if spec and spec.origin and spec.origin.endswith(".py"):
            spec.loader = _Loader(name, spec.origin)
        return spec


def _exercise(module: str, file: str, name: str) -> Exercise:
    """The exercise of that name, from its module as `_Loader` loads it."""
    if module not in sys.modules and (module.startswith(OWN) or "." not in module):
        spec = util.spec_from_file_location(module, file)
        assert spec
        spec.loader = _Loader(module, file)
        sys.modules[module] = util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[module])
    defined = vars(import_module(module)).values()
    return next(found for found in defined if isinstance(found, Exercise) and found.name == name)


def _digests(request: dict[str, Any]) -> dict[str, str] | str:
    """The digests of one variant, or the error that posing it raises."""
    try:
        exercise = _exercise(request["module"], request["file"], request["name"])
        draw = Draw(**request["draw"])
        problem = exercise.pose(**thaw(draw.givens))
        return digests(arrange(Question(exercise.name), exercise, problem, draw, fresh=True))
    except Exception as error:
        return " ".join(f"{type(error).__name__}: {error}".split())


def main(exchange: Path) -> None:
    """Replace the requests in the file with their results."""
    requests = json.loads(exchange.read_text())
    packages = {_package_of(request["module"]) for request in requests}
    sys.meta_path.insert(0, _Finder(packages))
    vars(builtins)[HOOK] = _varied
    results: list[list[dict[str, str] | str]] = [[] for _ in requests]
    for backwards in (False, True):
        _Ordered.backwards = backwards
        for name in [name for name in sys.modules if _package_of(name) in packages]:
            del sys.modules[name]
        # In both directions, so that what one pose leaves behind for the next shows.
        for number in sorted(range(len(requests)), reverse=backwards):
            results[number].append(_digests(requests[number]))
    exchange.write_text(json.dumps(results))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
