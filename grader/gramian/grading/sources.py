"""What an exercise's questions, keys and feedback depend on, besides the draw."""

import ast
import dis
import io
import linecache
import os
import pickle
import site
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, cached_property
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..assignment.folder import Assignment
from ..authoring.exercise import Exercise
from ..edition import edition

PACKAGES = [*site.getsitepackages(), site.getusersitepackages()]
INSTALLED = tuple(f"{folder}{os.sep}" for folder in (sysconfig.get_path("stdlib"), *PACKAGES))
DECLARATIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.AnnAssign)
# Python raises no audit event for these, and they leave nothing to take a fingerprint of.
UNSEEN = {"environ", "getenv", "now", "today", "globals", "import_module", "__import__"}
IMPORT = dis.opmap["IMPORT_NAME"]
READS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
REACHES = {"socket.connect", "subprocess.Popen", "os.system"}


class Reads:
    """How often an exercise's code has gone to a file, a socket or a program for something."""

    def __init__(self) -> None:
        self.count, self.watched = 0, set[str]()

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in REACHES or (event in READS and not str(arguments[0]).startswith(INSTALLED)):
            frame: Any = sys._getframe()
            while frame and frame.f_code.co_filename not in self.watched:
                frame = frame.f_back
            self.count += bool(frame)


@cache
def reads() -> Reads:
    """One for the process, since an audit hook cannot be removed."""
    sys.addaudithook(hook := Reads())
    return hook


@cache
def _is_installed(top: str) -> bool:
    if top == "gramian" or top in sys.stdlib_module_names:
        return True
    spec = None if top.startswith("gramian_") or not top else find_spec(top)
    return bool(spec and (spec.origin or "").startswith(INSTALLED))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


class _Describer(pickle.Pickler):
    """Writes out a live object with all that it refers to, and libraries by name alone.

    So what a module computed or read while it was imported counts, as much as its code.
    """

    def __init__(self, file: io.BytesIO, bank: str) -> None:
        super().__init__(file)
        self._bank = bank.partition(".")[0]
        # Otherwise the bytes would tell whether equal strings happen to be one object.
        self.fast = True
        self._seen: dict[object, int] = {}

    def _is_library(self, module: str) -> bool:
        return (top := module.partition(".")[0]) != self._bank and _is_installed(top)

    def _code(self, code: CodeType) -> object:
        steps = dis.get_instructions(code) if IMPORT in code.co_code[::2] else ()
        imported = (step.argval for step in steps if step.opcode == IMPORT)
        if UNSEEN.intersection(code.co_names) or not all(map(self._is_library, imported)):
            raise pickle.PicklingError(code.co_name)
        # Its text may be shown as a solution. Its place is left out, since edits above move it.
        last = max(line or 0 for *_, line in code.co_lines())
        text = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 : last]
        return text, code.co_code, code.co_consts, code.co_names, code.co_varnames

    def _contents(self, thing: Any) -> object:
        if isinstance(thing, FunctionType):
            file = thing.__code__.co_filename
            if not file.startswith("<") and not self._is_library(thing.__globals__["__name__"]):
                reads().watched.add(file)
            used = [n for n in dict.fromkeys(_names(thing.__code__)) if n in thing.__globals__]
            known = {name: thing.__globals__[name] for name in used}
            cells = [cell.cell_contents for cell in thing.__closure__ or ()]
            defaults = thing.__defaults__, thing.__kwdefaults__
            return thing.__code__, known, cells, defaults, vars(thing)
        members = {
            name: member
            for name, member in vars(thing).items()
            if not name.startswith(("__", "_abc_"))
            or isinstance(member, FunctionType | staticmethod)
        }
        return thing.__name__, members, getattr(thing, "__bases__", ())

    def persistent_id(self, thing: Any) -> object:
        if isinstance(thing, set | frozenset):
            return sorted(thing, key=repr)
        if isinstance(thing, CodeType):
            return self._code(thing)
        if isinstance(thing, property):
            return [thing.fget]
        if isinstance(thing, cached_property):
            return [thing.func]
        if isinstance(thing, staticmethod | classmethod):
            return [thing.__func__]
        if isinstance(thing, type(reads)) and not self._is_library(thing.__module__):
            # What it holds may have been read before anybody was watching.
            thing.cache_clear()
            return [thing.__wrapped__]
        if not isinstance(thing, FunctionType | type | ModuleType):
            return None
        home = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__ or "builtins"
        name = getattr(thing, "__qualname__", "")
        # A wrapper may go by the name of what it wraps.
        made_in = thing.__globals__["__name__"] if isinstance(thing, FunctionType) else home
        if self._is_library(home) and self._is_library(made_in) and "<locals>" not in name:
            return home, name
        if thing in self._seen:
            return self._seen[thing]
        self._seen[thing] = len(self._seen)
        return self._contents(thing)


def _only_declares(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return all(isinstance(target, ast.Name) for target in statement.targets)
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or isinstance(statement, DECLARATIONS)


def surroundings(assignment: Assignment) -> bytes:
    """Python, Gramian, the libraries, and those of the instructor's files that may alter them."""
    # Installing or upgrading a library touches the folder that holds it.
    touched = [path.stat().st_mtime_ns for path in map(Path, PACKAGES) if path.exists()]
    own = [(assignment.folder / name).read_bytes() for name in assignment.settings.banks]
    acting = [text for text in own if not all(map(_only_declares, ast.parse(text).body))]
    return repr([sys.version, edition(), touched, acting]).encode()


def fingerprint(exercise: Exercise, surroundings: bytes) -> str | None:
    """None where it cannot be told, so that nothing about the exercise is remembered."""
    linecache.checkcache()
    try:
        _Describer(described := io.BytesIO(), exercise.pose.__module__).dump(exercise.pose)
    except Exception:
        return None
    return sha256(surroundings + described.getvalue()).hexdigest()[:32]
