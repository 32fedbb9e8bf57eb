"""Telling a handout in which nothing has been written."""

import re
from collections.abc import Sequence

from ..answers.values import PLACEHOLDER
from .prose import Passage

# What a handout's answer cells hold: a variable, a formula, a list or a function, left open.
STUB = re.compile(r"""\w+ = ["\[]?\.\.\.(, \.\.\.)*["\]]?|def \w+\([\w, ]*\):\s+\.\.\.""")


def _is_as_issued(cell: Passage) -> bool:
    source = cell.source.strip()
    if cell.answers:
        return cell.locked or source == PLACEHOLDER or bool(STUB.fullmatch(source))
    return cell.locked or not source


def is_untouched(cells: Sequence[Passage]) -> bool:
    """Whether it has answer cells, all of them as they were issued, and no cell of a student's."""
    return any(cell.answers for cell in cells) and all(map(_is_as_issued, cells))
