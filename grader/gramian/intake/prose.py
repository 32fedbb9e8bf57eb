"""What a student wrote in a notebook's text cells, and under which question."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..answers.values import PLACEHOLDER

MAX_LENGTH = 100_000
SOLUTIONS_BANNER = "**Solutions. For staff only.**"
# The last line of a written part's prompt, in every handout that has been released.
ASKS_FOR_WORDS = re.compile(r"\*Write your answer [^`\n]{0,80}`(\w+)`.{0,200}will mark it\.\*")
# These tell the handout's own cells where an editor has dropped their metadata.
HEADING = re.compile(r"#{2,3} (\d+\.\d* .*points?\)|Handing in)")
PICTURE = re.compile(r"data:image/[^)\"'\s]*")


class Passage(NamedTuple):
    """A cell of any type."""

    source: str
    is_code: bool
    # Whether it is marked as the handout's own, and not to be edited.
    locked: bool
    # The parts whose answer cell it is.
    answers: tuple[str, ...]


class Prose(NamedTuple):
    # By part, the text under its prompt. Text that is anywhere else is under "".
    written: dict[str, str]
    # By part, the code under its prompt.
    typed: dict[str, str]
    is_solution: bool


def _joined(pieces: dict[str, list[str]]) -> dict[str, str]:
    whole = {name: "\n\n".join(filter(None, map(str.strip, pieces[name]))) for name in pieces}
    return {name: text[:MAX_LENGTH] for name, text in whole.items() if text}


def read_prose(cells: Iterable[Passage]) -> Prose:
    written, typed = defaultdict(list), defaultdict(list)
    part, is_solution = "", False
    for cell in cells:
        if cell.is_code:
            if part and not cell.locked and not cell.source.startswith("grader.check"):
                typed[part].append(cell.source)
            continue
        source = PICTURE.sub("", cell.source).replace(PLACEHOLDER, "")
        if source.strip() == SOLUTIONS_BANNER:
            is_solution = True
        elif cell.answers:
            part = cell.answers[0]
            written[part].append(source)
        elif prompt := ASKS_FOR_WORDS.search(source):
            part = prompt[1]
            written[part].append(source[prompt.end() :])
        elif cell.locked or HEADING.match(source):
            part = ""
        else:
            written[part].append(source)
    return Prose(_joined(written), _joined(typed), is_solution)
