"""An exercise that is a whole document, such as an instructor's notebook, with its own cells.

Its source draws the givens and works out the keys, so it is made from plain data, and can travel.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any
from urllib.parse import quote

from ..answers.calls import Answer
from ..answers.probes import Header
from ..answers.values import Plain
from .cases import CaseOutline
from .checks import Check
from .exercise import DocumentCell, Exercise, Problem
from .kinds.probed import Key, Probed, ProbedCase
from .kinds.written import Written
from .part import Part
from .quoting import quoted

NAME = "notebook"


@dataclass(frozen=True, eq=False)
class Manual(Written):
    """A question of a document that a person marks. Its name need not be a variable's."""

    def __post_init__(self) -> None:
        pass

    def laid_out(self, layout: Plain) -> "Manual":
        quotes = Key(*layout).quotes
        return replace(self, prompt=quoted(self.prompt, quotes), answer=quoted(self.answer, quotes))

    def compare(self, answer: Answer) -> dict[str, str]:
        """An answer in code comes between fences, which the student did not type."""
        if isinstance(answer.value, str):
            answer = Answer(re.sub(r"(?m)^`{3,}$\n?", "", answer.value))
        return super().compare(answer)


def with_attachments(text: str, attachments: Mapping[str, Any]) -> str:
    """A cell's text with its attached pictures written into it, so that it can leave the cell."""
    for name in sorted(attachments, key=len, reverse=True):
        for kind, encoded in attachments[name].items():
            address = f"data:{kind};base64,{''.join(''.join(encoded).split())}"
            for spelling in (name, quote(name)):
                text = text.replace(f"attachment:{spelling}", address)
    return text


def document_exercise(title: str, parts: Sequence[Part], cells: Sequence[DocumentCell]) -> Exercise:
    """Its one given, `drawn`, has the code that stands in for each cell that draws."""

    def pose(drawn: Sequence[str]) -> Problem:
        code = iter(drawn)
        own = [cell.holding(next(code, "")) if cell.draws else cell for cell in cells]
        return Problem("", parts, document=own)

    return Exercise(NAME, title, "", lambda rng: {}, pose, is_drawn_apart=True)


def outline_of(parts: Sequence[Part]) -> list[dict[str, Any]]:
    """What marking needs of the parts, as JSON. It has no prompt and no solution."""
    outline = []
    for part in parts:
        fields: dict[str, Any] = {"name": part.name, "points": part.points}
        if isinstance(part, Probed):
            cases = [case._replace(checks=list(map(asdict, case.checks))) for case in part.cases]  # type: ignore[arg-type]
            fields |= {"header": part.header, "cases": cases}
            fields |= {"all_or_nothing": part.all_or_nothing, "builds_on": part.builds_on}
        outline.append(fields)
    return outline


def _part(fields: Mapping[str, Any]) -> Part:
    if "cases" not in fields:
        return Manual(prompt="", answer="", **fields)
    cases = [
        ProbedCase(CaseOutline(*outline), probe, [Check(**check) for check in checks], *rest)
        for outline, probe, checks, *rest in fields["cases"]
    ]
    return Probed(prompt="", **{**fields, "header": Header(*fields["header"]), "cases": cases})


def outlined_exercise(outline: Sequence[Mapping[str, Any]]) -> Exercise:
    """An exercise that can be marked, from `outline_of` its parts."""
    return document_exercise("", list(map(_part, outline)), ())
