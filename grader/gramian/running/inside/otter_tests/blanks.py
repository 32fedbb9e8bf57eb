"""Telling what a handout leaves for the student to fill in."""

import re
import types
from collections.abc import Mapping
from typing import Any

from ....answers.calls import look_up
from ....answers.values import BLANK

# `...` as a statement, a value or an argument.
PLACEHOLDER = re.compile(
    r"^(?:[^#'\"\n]*[=(,:]|[ \t]*return)?[ \t]*\.\.\.[ \t]*(?:[,)#]|$)|raise NotImplementedError",
    re.MULTILINE,
)


def has_placeholder(source: str) -> bool:
    return bool(PLACEHOLDER.search(source))


def _is_blank(name: str, variables: Mapping[str, Any]) -> bool:
    if isinstance(variables[name], types.FunctionType):
        return bool(look_up(variables, name) == BLANK)
    return variables[name] is ...


def blank_names(test: str, variables: Mapping[str, Any]) -> set[str]:
    """The variables that a test's source mentions, and that are `...` or an empty function."""
    mentioned = variables.keys() & set(re.findall(r"\w+", test.replace("\\n", " ")))
    return {name for name in mentioned if _is_blank(name, variables)}
