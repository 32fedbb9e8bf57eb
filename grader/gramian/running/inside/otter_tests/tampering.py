"""Noticing that a notebook has replaced something that its tests stand on.

It is a tripwire and no wall: it shares a process with the code that it watches.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from operator import is_
from types import ModuleType
from typing import Any

WATCHED = ("numpy", "pandas", "doctest", "otter", "math", "gramian")
ALIASES = {"np": "numpy", "pd": "pandas", "numpy": "numpy", "pandas": "pandas", "math": "math"}
# What lets code find the tests in memory.
SEARCHES = ("gc.get_objects", "gc.get_referrers")
_IMMUTABLE = 1 << 8


def _is_watched(module: object) -> bool:
    return isinstance(module, str) and module.partition(".")[0] in WATCHED


def _namespaces() -> Iterator[tuple[str, Mapping[str, Any]]]:
    import_module("numpy.testing")
    modules = {name: module for name, module in sys.modules.items() if _is_watched(name)}
    classes = set()
    for name, module in modules.items():
        yield name, vars(module)
        classes |= {value for value in vars(module).values() if issubclass(type(value), type)}
    for found in classes:
        if _is_watched(found.__module__) and not found.__flags__ & _IMMUTABLE:
            yield f"{found.__module__}.{found.__name__}", vars(found)


def _is_code(value: object) -> bool:
    """Whether a value is more than a counter or cache, which libraries change all the time."""
    return callable(value) or hasattr(type(value), "__get__") or isinstance(value, ModuleType)


class Tripwire:
    """A record of the libraries' code, made after they are loaded and before any notebook runs."""

    def __init__(self) -> None:
        self.found: set[str] = set()
        self._spaces = [
            (name, space, tuple(space), tuple(space.values())) for name, space in _namespaces()
        ]
        self._modules = {name: sys.modules[name] for name in WATCHED}

    def arm(self) -> None:
        def hear(event: str, about: tuple[Any, ...]) -> None:
            if event == "object.__setattr__":
                changed, attribute, _ = about
                if attribute == "__code__" and _is_watched(changed.__globals__.get("__name__")):
                    self.found.add(f"{changed.__module__}.{changed.__name__}")
            elif event in SEARCHES:
                self.found.add(event)

        sys.addaudithook(hear)

    def sweep(self) -> None:
        for name, space, keys, values in self._spaces:
            if len(space) != len(keys) or not all(map(is_, space.values(), values)):
                self.found.update(
                    f"{name}.{key}"
                    for key, value in zip(keys, values, strict=True)
                    if space.get(key) is not value and _is_code(value)
                )
        self.found.update(n for n, real in self._modules.items() if sys.modules.get(n) is not real)

    def check_aliases(self, variables: Mapping[str, Any], test: str) -> None:
        """Note a fake `np` or the like, if the test uses it. `math` may be somebody's marks."""
        for alias in ALIASES.keys() & variables.keys():
            found, real = variables[alias], self._modules[ALIASES[alias]]
            if type(found) is not ModuleType or not found.__spec__:
                is_used = any(
                    hasattr(real, name) for name in re.findall(rf"\b{alias}\.(\w+)", test)
                )
                if is_used and not re.search(rf"\bimport [\w, ]*\b{alias}\b", test):
                    self.found.add(alias)
