"""Options under letters: shuffled once, stored, and found again after an author's corrections."""

from collections.abc import Sequence
from difflib import SequenceMatcher, ndiff
from string import ascii_lowercase, ascii_uppercase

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
    return [list(declared[i]) for i in rng.permutation(len(declared)).tolist()]


def is_nearer(text: str, rival: str, own: str) -> bool:
    """Whether `text` is much like `rival`, and more so than it is like `own`."""
    to_rival, to_own = (
        SequenceMatcher(None, text, other, autojunk=False).ratio() for other in (rival, own)
    )
    return to_rival > max(to_own, 0.6)


def is_typo(text: str, mended: str) -> bool:
    """Whether the two differ by a full stop, or by one small letter added, changed or moved."""
    letters = ndiff(list(text.rstrip(".")), list(mended.rstrip(".")))
    changes = [change for change in letters if change[0] in "+-"]
    is_single = sorted(change[0] for change in changes) in ([], ["+"], ["-"], ["+", "-"])
    return is_single and all(change[-1] in ascii_lowercase + " " for change in changes)


def lost(name: str, text: str) -> ValueError:
    """The error for an issued text that none of today's options can safely stand for."""
    return ValueError(
        f'"{name}" was issued with "{text}", which it no longer has, and no option is surely the '
        "same one reworded; restore that text exactly, and keep any correction of the key"
    )


def positions(name: str, declared: Declared, layout: Plain) -> dict[str, int]:
    """For each letter of a stored layout, the position of its option among those declared today.

    A letter keeps its text if the key is corrected, and its role if the wording is.
    """
    issued = {text for _, text, *_ in layout}
    by_text = {text: i for i, (_, text) in enumerate(declared)}
    reworded = {role: text for role, text in declared if text not in issued}
    letters = {}
    for letter, (role, text, *_) in zip(ascii_uppercase, layout, strict=False):
        today = text if text in by_text else reworded.get(role)
        if today is None:
            raise lost(name, text)
        if today != text and any(is_nearer(text, rival, today) for rival in reworded.values()):
            raise lost(name, text)
        letters[letter] = by_text[today]
    for text, position in by_text.items():
        if position not in letters.values():
            raise ValueError(f'"{name}" was issued without "{text}"; remove that option')
    return letters


def lettered(letter: str, text: str) -> str:
    """Markdown for an option under its letter."""
    return f"**{letter}.** {text}"
