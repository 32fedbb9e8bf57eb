"""What an option may be, for the command and the API alike: a count, or a module of a package."""

import pkgutil
from importlib import import_module
from types import ModuleType

from .errors import GramianError, suggest

MAX_JOBS, MAX_VERIFIED, MAX_PREVIEWED = 512, 100_000, 50
# How many variants `verify` tries. A draw that its source makes apart runs a whole notebook.
VERIFIED, VERIFIED_APART = 200, 30


def names_in(*packages: ModuleType) -> dict[str, str]:
    """The modules of these packages, each with its full name. None is imported."""
    return {
        found.name: f"{package.__name__}.{found.name}"
        for package in packages
        for found in pkgutil.iter_modules(package.__path__)
    }


def modules_in(package: ModuleType) -> list[ModuleType]:
    return list(map(import_module, names_in(package).values()))


def module_in(name: str, *packages: ModuleType) -> ModuleType:
    if name not in (known := names_in(*packages)):
        raise GramianError(f'there is no "{name}" to choose{suggest(name, known)}')
    return import_module(known[name])
