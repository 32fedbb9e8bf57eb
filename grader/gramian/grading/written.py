"""Finding a written answer, wherever in the notebook the student put it."""

import re

from ..answers.calls import Answer
from ..answers.values import BLANK, PLACEHOLDER, is_blank
from ..authoring.typeset import verbatim
from ..intake.notebook import Notebook
from .causes import defines

ELSEWHERE = "(Nothing was written under the question. This text is elsewhere in the notebook.)"


def _words(name: str, source: str) -> str:
    """The text without the placeholder, or an assignment to `name` around it."""
    source = source.replace(PLACEHOLDER, "").strip()
    quoted = re.fullmatch(rf"""{name}\s*=\s*r?(\"\"\"|'''|"|'|)(.*)\1""", source, re.DOTALL)
    words = quoted[2].strip() if quoted else source
    return words if re.search(r"\w", words) else ""


def written_answer(name: str, seen: Answer, notebook: Notebook) -> Answer:
    """The words given for a part. `seen` is its variable, in which some handouts asked.

    It is blank only if the notebook has no words that could be the answer.
    """
    text = _words(name, notebook.written.get(name, ""))
    if isinstance(seen.value, str) and seen.value.strip() and not is_blank(seen.value):
        return Answer(f"{seen.value}\n\n{text}") if text else seen
    # Code that left no text, perhaps for a stray quotation mark, is read as it was typed.
    sources = (cell.source for cell in notebook.cells if defines(cell, name))
    assigned = "\n\n".join(source for source in sources if verbatim(source) not in text)
    code = _words(name, notebook.typed.get(name) or assigned)
    if text or code:
        return Answer("\n\n".join(filter(None, [text, code])))
    if elsewhere := notebook.written.get(""):
        return Answer(f"{ELSEWHERE}\n\n{elsewhere}")
    return seen if is_blank(seen.value) else Answer(BLANK)
