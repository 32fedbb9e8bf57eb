"""The cells of an exercise that brings its own, such as an instructor's notebook."""

from collections.abc import Iterator, Mapping

from ...authoring.exercise import DocumentCell
from ...authoring.kinds.written import Written
from ...intake.prose import MARKED_BY_HAND
from ...variants.paper import Section
from ...variants.stamp import AS_ISSUED, cell_digest
from .cells import (
    COLLAPSED,
    LOCKED,
    MOST_DATA_SHOWN,
    JsonCell,
    code_cell,
    points_in_words,
    text_cell,
)


def _id(place: int) -> str:
    return f"own-{place}"


def _cell(place: int, cell: DocumentCell, *, is_manual: bool) -> JsonCell:
    about: dict[str, object] = {"tags": [f"answer:{cell.part}"]} if cell.part else {}
    if cell.part or cell.kind == "code":
        about[AS_ISSUED] = cell_digest(cell.source)
    if cell.kind == "code":
        if is_manual:
            about["tags"] = [f"answer:{cell.part}", MARKED_BY_HAND]
        is_long = cell.draws and len(cell.source) > MOST_DATA_SHOWN
        fixed = LOCKED if cell.draws or cell.source.startswith("grader.check") else {}
        return code_cell(
            _id(place), cell.source, **about, **fixed, **(COLLAPSED if is_long else {})
        )
    made = text_cell(_id(place), cell.source) | {
        "cell_type": cell.kind,
        "metadata": about or LOCKED,
    }
    return made | ({"attachments": cell.attachments} if cell.attachments else {})


def document_cells(section: Section) -> Iterator[JsonCell]:
    """Each part's points stand above its first answer cell."""
    points = {item.name: item.points for item in section.items}
    manual = {part.name for part in section.parts if isinstance(part, Written)}
    for place, cell in enumerate(section.document):
        if cell.part in points:
            worth = points_in_words(points.pop(cell.part))
            yield text_cell(f"points-{place}", f"*`{cell.part}`: {worth}*")
        yield _cell(place, cell, is_manual=cell.part in manual)


def document_answers(section: Section, answers: Mapping[str, str]) -> dict[str, str]:
    """By cell id, the source that gives each part one of its attempts. Others are left open.

    An attempt at a part in code is its solution cells, followed by anything that spoils them.
    """
    solutions = {part.name: next(part.attempts()).code for part in section.parts}
    last = {cell.part: place for place, cell in enumerate(section.document) if cell.kind == "code"}
    found = {}
    for place, cell in enumerate(section.document):
        answer, solution = answers.get(cell.part, ""), solutions.get(cell.part, "")
        if cell.kind == "code" and answer.startswith(solution):
            extra = answer.removeprefix(solution) if place == last[cell.part] else ""
            found[_id(place)] = cell.solution + extra
        elif cell.kind != "code" and cell.part and answer:
            found[_id(place)] = answer
    return found
