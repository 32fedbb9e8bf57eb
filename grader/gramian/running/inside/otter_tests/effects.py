"""Telling whether the rest of a case has changed anything that later code could see."""

import dis
import re
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ...exact import TooLargeError, Writer

# Names by which code can reach something that outlasts it.
LASTING = re.compile(r"env|globals|open|exec|eval|setattr|sample|rvs|shuffle|.*rand.*|os|sys|plt")
STORES = {
    dis.opmap[name] for name in ("STORE_GLOBAL", "STORE_ATTR", "DELETE_GLOBAL", "IMPORT_NAME")
}
# Their functions keep no state, but for those that `LASTING` names.
STATELESS = "numpy", "pandas", "math", "itertools", "functools", "collections", "re", "string"
CONSTANT = int, float, complex, str, bool, type(None), type(...)
# More data than this takes too long to copy at every assertion.
ROOM = 200_000


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _reachable(names: Iterable[str], variables: Mapping[str, Any]) -> dict[str, Any] | None:
    """The data that code with only these names can change, or None if there is no telling."""
    waiting, seen, data = set(names), set[str](), dict[str, Any]()
    while waiting:
        seen.add(name := waiting.pop())
        value = variables.get(name)
        if LASTING.fullmatch(name):
            return None
        if type(value) is FunctionType and value.__globals__ is variables:
            codes = list(_codes(value.__code__))
            if value.__closure__ or any(STORES.intersection(c.co_code[::2]) for c in codes):
                return None
            data[name] = value.__defaults__, value.__kwdefaults__, vars(value)
            waiting |= {word for code in codes for word in code.co_names} - seen
        elif type(value) is ModuleType:
            if value.__name__ not in STATELESS:
                return None
        elif type(value) not in CONSTANT:
            data[name] = value
    return data


def state_of(names: Iterable[str], variables: Mapping[str, Any]) -> str | None:
    """All that code with only these names can change, as text, or None if there is no telling."""
    data = _reachable(names, variables)
    if data is None:
        return None
    try:
        state = repr(Writer(ROOM).write(sorted(data.items())))
    except (TooLargeError, RecursionError):
        return None
    # Nothing is known of what such a value holds.
    return None if "['object'," in state else state
