"""A fingerprint of all the code that an exercise's questions, keys and feedback depend on."""

import ast
import sys
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ..assignment.folder import Assignment
from ..authoring.exercise import Exercise

FRAMEWORK, LIBRARIES = Path(__file__).parents[1], Path(np.__file__).parents[1]
# Code that uses a name like these may depend on more than its own text.
REACHES_OUT = (
    *("open", "read", "load", "fetch", "fromfile", "genfromtxt", "connect", "urlopen", "Path"),
    *("environ", "getenv", "now", "today", "import_module", "__import__", "run_path", "exec"),
)
DECLARATIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.AnnAssign)


def _reaches_out(name: str) -> bool:
    return name in (*REACHES_OUT, "loadtxt") or name.partition("_")[0] in REACHES_OUT


def _only_declares(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return all(isinstance(target, ast.Name) for target in statement.targets)
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or isinstance(statement, DECLARATIONS)


def _along(folder: Path, steps: list[str]) -> Iterator[Path]:
    """The files that importing these steps from a folder would run."""
    for step in steps:
        yield from filter(Path.is_file, [folder / f"{step}.py", folder / step / "__init__.py"])
        folder /= step


class Source:
    def __init__(self, path: Path) -> None:
        self.path, self.text = path, path.read_bytes()
        self.tree = ast.parse(self.text)
        self.names: set[str] = set()
        # Each import's level, and the steps of its dotted name.
        self.imports: set[tuple[int, str]] = set()
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Name):
                self.names.add(node.id)
            elif isinstance(node, ast.Attribute):
                self.names.add(node.attr)
            elif isinstance(node, ast.Import):
                self.imports.update((0, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                self.names.update(alias.name for alias in node.names)
                start = f"{node.module}." if node.module else ""
                self.imports.update((node.level, start + alias.name) for alias in node.names)

    def without(self, functions: set[str]) -> bytes:
        lines = self.text.splitlines()
        for node in reversed(self.tree.body):
            if isinstance(node, ast.FunctionDef) and node.name in functions and node.decorator_list:
                del lines[node.lineno - 1 : node.end_lineno]
        return b"\n".join(lines)

    @cached_property
    def imported(self) -> set[Path]:
        """Less the standard library, installed libraries and the framework."""
        found: set[Path] = set()
        for level, name in self.imports:
            top, *_ = steps = name.split(".")
            if level:
                home = self.path.parents[level - 1]
                found.update(_along(home.parent, [home.name, *steps]))
            elif top not in (*sys.stdlib_module_names, "gramian") and (spec := find_spec(top)):
                inside = [Path(folder).parent for folder in spec.submodule_search_locations or ()]
                for home in inside or [Path(spec.origin or "").parent]:
                    is_bank = top.startswith("gramian_") or self.path.is_relative_to(home / top)
                    if is_bank or not {"site-packages", "dist-packages"} & set(home.parts):
                        found.update(_along(home, steps))
        return found


class Sources:
    def __init__(self, assignment: Assignment) -> None:
        self._bank, self._read = assignment.bank, dict[Path, Source]()
        # Installing or upgrading a library touches the folder that holds them.
        self._common = sha256(f"{sys.version} {LIBRARIES.stat().st_mtime_ns}".encode())
        for path in sorted(FRAMEWORK.rglob("*.py")):
            self._common.update(path.read_bytes())
        for name in assignment.settings.banks:
            # A statement that does more than define a name could alter anybody's exercise.
            source = self._source(assignment.folder / name)
            if not all(map(_only_declares, source.tree.body)):
                self._common.update(source.text)

    def _source(self, path: Path) -> Source:
        if path not in self._read:
            self._read[path] = Source(path)
        return self._read[path]

    def fingerprint(self, exercise: Exercise) -> str | None:
        """None where it cannot be told, so that nothing about the exercise is remembered."""
        module = sys.modules.get(exercise.pose.__module__)
        # One that another function made or wrapped may have been given anything.
        if getattr(module, exercise.name, None) is not exercise or exercise.pose.__closure__:
            return None
        todo, sources = {Path(exercise.pose.__code__.co_filename)}, {}
        try:
            while todo:
                path = todo.pop()
                sources[path] = self._source(path)
                todo |= sources[path].imported - set(sources)
        except (OSError, SyntaxError, ValueError):
            return None
        used = {name for source in sources.values() for name in source.names}
        if any(map(_reaches_out, used)):
            return None
        digest, others = self._common.copy(), set(self._bank) - used - {exercise.name}
        for path in sorted(sources):
            digest.update(sources[path].without(others))
        return digest.hexdigest()
