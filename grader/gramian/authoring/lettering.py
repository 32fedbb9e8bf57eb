"""Options under letters: shuffled once, stored, and found again after an author's corrections."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np

from ..answers.values import Plain

# Each option's role, which outlasts a change of wording, and its text.
Declared = Sequence[tuple[str, str]]


def check_options(name: str, declared: Declared, fewest: int) -> None:
    """Raise if two options are equal, or if there are too few or too many."""
    texts = [" ".join(text.split()) for _, text in declared]
    twice = [text for text in texts if texts.count(text) > 1]
    if twice:
        raise ValueError(f'"{name}" has two equal options: {twice[0]}')
    if not fewest <= len(declared) <= len(ascii_uppercase):
        raise ValueError(f'"{name}" needs from {fewest} to 26 options')


def shuffled(declared: Declared, rng: np.random.Generator) -> Plain:
    """A layout to store: the options in a random order."""
    return [list(declared[i]) for i in rng.permutation(len(declared))]


def positions(name: str, declared: Declared, layout: Plain) -> dict[str, int]:
    """For each letter of a stored layout, the position of its option among those declared today.

    A letter keeps its text if the key is corrected, and its role if the wording is.
    """
    issued = {text for _, text in layout}
    by_text = {text: i for i, (_, text) in enumerate(declared)}
    reworded = {role: i for i, (role, text) in enumerate(declared) if text not in issued}
    found = [by_text.get(text, reworded.get(role)) for role, text in layout]
    letters = {ascii_uppercase[place]: i for place, i in enumerate(found) if i is not None}
    if not len(letters) == len(layout) == len(declared):
        raise ValueError(f'the options of "{name}" are not the ones that were issued')
    return letters


def lettered(letter: str, text: str) -> str:
    """Markdown for an option under its letter."""
    return f"**{letter}.** {text}"
