"""Errors that a user can put right, told in one line."""

from collections.abc import Iterable
from difflib import get_close_matches


class GramianError(Exception):
    """A fault in what a user gave. Its message names the file, the place and the next step."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown name: the nearest known one, or else a few."""
    names = {name.casefold(): name for name in known}
    if near := get_close_matches(word.casefold(), names, n=1):
        return f'; did you mean "{names[near[0]]}"?'
    listed = sorted(names.values())
    more = ", …" if len(listed) > 12 else ""
    return f"; the choices are {', '.join(listed[:12])}{more}" if listed else ""
