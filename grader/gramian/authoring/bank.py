"""Finding exercises: in installed banks, and in an instructor's own files."""

import hashlib
import os
import pkgutil
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module, metadata, util
from pathlib import Path
from types import ModuleType

from ..errors import GramianError
from .exercise import Exercise

Bank = dict[str, Exercise]
# How the modules of an instructor's own files are named.
OWN = "gramian_own_"


def installed_banks() -> list[str]:
    """The names of the packages that declare the `gramian.banks` entry point."""
    return sorted({point.module for point in metadata.entry_points(group="gramian.banks")})


def _run_file(path: Path) -> ModuleType:
    """An instructor's own file, run as a module."""
    name = OWN + hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]
    spec = util.spec_from_file_location(name, path.absolute())
    assert spec
    sys.modules[name] = module = util.module_from_spec(spec)
    try:
        # Compiled here, since cached bytecode can miss an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        line = frames[-1].lineno if frames else getattr(error, "lineno", 1)
        cause = getattr(error, "msg", error)
        raise GramianError(f"{path.name}, line {line}: {type(error).__name__}: {cause}") from error
    return module


@contextmanager
def beside_its_file(exercise: Exercise) -> Iterator[None]:
    """Work in the folder of an instructor's own exercise, so that it finds data by name."""
    name = exercise.pose.__module__
    if not name.startswith(OWN):
        yield
        return
    before = Path.cwd()
    os.chdir(Path(str(sys.modules[name].__file__)).parent)
    try:
        yield
    finally:
        os.chdir(before)


def _package_modules(name: str) -> list[ModuleType]:
    """A package and every module inside it, imported."""
    package = import_module(name)
    inside = pkgutil.walk_packages(getattr(package, "__path__", []), f"{name}.")
    return [package, *(import_module(module.name) for module in inside)]


def _exercises(modules: Iterable[ModuleType]) -> Bank:
    """The exercises in these modules, by name. Raises if two share a name."""
    bank: Bank = {}
    for module in modules:
        for found in vars(module).values():
            if isinstance(found, Exercise) and bank.setdefault(found.name, found) is not found:
                files = (Path(e.pose.__code__.co_filename).name for e in (bank[found.name], found))
                raise GramianError(f'{" and ".join(files)} both define "{found.name}"')
    return bank


def load_bank(packages: Iterable[str], files: Iterable[Path] = ()) -> Bank:
    """Every exercise by name. An instructor's own takes the place of an installed namesake."""
    installed = _exercises(module for name in packages for module in _package_modules(name))
    return installed | _exercises(map(_run_file, files))
