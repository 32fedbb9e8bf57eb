"""What a student wrote in a notebook's text cells, and under which question."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

from ..answers.values import PLACEHOLDER
from ..authoring.typeset import verbatim
from .archive import MB

MAX_LENGTH = 100_000
MAX_PICTURE_BYTES = 20 * MB
SOLUTIONS_BANNER = "**Solutions. For staff only.**"
# The tag of an answer cell whose code, and whose saved figures, a person marks.
MARKED_BY_HAND = "manual"
# The last line of a written part's prompt, in every handout that has been released.
ASKS_FOR_WORDS = re.compile(r"\*Write your answer [^`\n]{0,80}`(\w+)`.{0,200}will mark it\.\*")
# These tell the handout's own cells where an editor has dropped their metadata.
HEADING = re.compile(r"#{2,3} (\d+\.\d* .*points?\)|Handing in)")
PICTURE = re.compile(r"data:image/[^,)\"'\s]*,?([^)\"'\s]*)")
LABEL = re.compile(r"\[picture [0-9a-f]{16}\]")


class Passage(NamedTuple):
    """A cell of any type."""

    source: str
    is_code: bool
    # Whether it is marked as the handout's own: not to be edited, or not edited since.
    locked: bool
    # The parts whose answer cell it is.
    answers: tuple[str, ...]
    # The pictures that Jupyter stores beside its source, in base64.
    attachments: list[str]
    # Whether it is code that a person marks.
    is_manual: bool = False
    # The pictures among its saved outputs, in base64.
    figures: Sequence[str] = ()


class Prose(NamedTuple):
    # By part, the text under its prompt. Text that is anywhere else is under "".
    written: dict[str, str]
    # By part, the code under its prompt.
    typed: dict[str, str]
    is_solution: bool
    # Each pasted picture in base64, by the label that stands for it in `written`. A label is made
    # from the contents, so that text with another picture is other text. Past the limit it is "".
    pictures: dict[str, str]


def _joined(pieces: dict[str, list[str]]) -> dict[str, str]:
    whole = {name: "\n\n".join(filter(None, map(str.strip, pieces[name]))) for name in pieces}
    return {name: text[:MAX_LENGTH] for name, text in whole.items() if text}


def _with_labels(cell: Passage, pasted: dict[str, str]) -> str:
    """The cell's text with a label for each of its pictures, which are added to `pasted`."""

    def label(encoded: str) -> str:
        encoded = "".join(encoded.split())
        name = f"[picture {sha256(encoded.encode()).hexdigest()[:16]}]"
        pasted[name] = encoded
        return name

    source = PICTURE.sub(lambda found: label(found[1]), cell.source)
    return "\n\n".join([source, *map(label, cell.attachments)])


def _kept(pasted: dict[str, str], written: dict[str, str]) -> dict[str, str]:
    """The pictures in the student's own text. Those under a question have first claim on room."""
    texts = [written[part] for part in sorted(written, key=lambda part: not part)]
    kept, room = {}, MAX_PICTURE_BYTES
    for label in LABEL.findall("\n".join(texts)):
        if label in pasted and label not in kept:
            size = len(pasted[label]) * 3 // 4
            kept[label] = pasted[label] if size <= room else ""
            room -= size if kept[label] else 0
    return kept


def read_prose(cells: Iterable[Passage]) -> Prose:
    written, typed = defaultdict(list), defaultdict(list)
    part, is_solution = "", False
    in_code: set[str] = set()
    pasted: dict[str, str] = {}
    for cell in cells:
        if cell.is_code:
            if cell.is_manual and cell.answers:
                part = cell.answers[0]
                in_code.add(part)
            elif not part or cell.locked or cell.source.startswith("grader.check"):
                continue
            if part not in in_code:
                typed[part].append(cell.source)
            elif cell.source.strip():
                shown = cell._replace(source=verbatim(cell.source), attachments=list(cell.figures))
                written[part].append(_with_labels(shown, pasted))
            continue
        source = _with_labels(cell, pasted).replace(PLACEHOLDER, "")
        if source.strip() == SOLUTIONS_BANNER:
            is_solution = True
        elif cell.answers:
            part = cell.answers[0]
            written[part].append("" if cell.locked else source)
        elif prompt := ASKS_FOR_WORDS.search(source):
            part = prompt[1]
            written[part].append(source[prompt.end() :])
        elif cell.locked or HEADING.match(source):
            part = ""
        else:
            written[part].append(source)
    texts = _joined(written)
    return Prose(texts, _joined(typed), is_solution, _kept(pasted, texts))
