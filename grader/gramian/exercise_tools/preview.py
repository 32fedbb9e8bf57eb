"""`gramian preview`: variants side by side, with all that a student could be told about them."""

import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..authoring.cells import Cell, Code, tidied
from ..authoring.code import literal
from ..authoring.document import with_attachments
from ..authoring.exercise import DocumentCell, Exercise
from ..authoring.kinds.written import Written
from ..authoring.part import Part
from ..authoring.typeset import data_in_view, verbatim
from ..errors import GramianError
from ..media.notebook.wording import instructions
from ..reports.documents import with_pictures
from ..reports.markup import page
from ..variants.draw import draw_question
from ..variants.paper import Section
from ..variants.practice import KEY_HEADINGS, evidence, key_of
from ..variants.question import Question
from ..variants.stress import trial_stream
from .listing import Chosen, select
from .trial_class import trial_class

# Of a student's data, in characters.
MOST_SHOWN = 20_000


def _part(part: Part) -> dict[str, Any]:
    mistakes = [
        {
            "mistake": sample.mistake,
            "credit": part.mark(sample.answer, {}).credit,
            "shown": evidence(part, sample.answer),
        }
        for sample in part.samples()
        if sample.mistake
    ]
    return {
        "name": part.name,
        "prompt": f"{part.prompt}\n\n{instructions(part)}",
        "hint": part.hint,
        "starter": tidied(part.starter),
        "key": key_of(part),
        "why": part.why,
        "solution": next(part.attempts()).code,
        "mistakes": mistakes,
    }


def _markdown(cells: Sequence[Cell]) -> str:
    return "\n\n".join(verbatim(c.source) if isinstance(c, Code) else c.source for c in cells)


def _variant(question: Question, exercise: Exercise, number: int) -> dict[str, Any]:
    """What the page shows of the variant that `gramian verify` knows by the same number."""
    try:
        _, section, _ = draw_question(question, exercise, partial(trial_stream, number))
        pairs = zip(section.items, section.parts, strict=True)
        return {
            "story": section.illustrated,
            "tables": data_in_view(section.given),
            "data": "\n".join(f"{name} = {literal(v)}" for name, v in section.given.items()),
            "between": {place: _markdown(cells) for place, cells in section.between.items()},
            "parts": [_part(part) | {"points": item.points} for item, part in pairs],
        }
    except Exception as error:
        raise GramianError(
            f'exercise "{exercise.name}", variant {number}: {exercise.blame(error)}'
        ) from error


def _as_handed_out(cell: DocumentCell) -> str:
    if cell.kind == "markdown":
        return with_attachments(cell.source, cell.attachments)
    if cell.draws:
        code = cell.source[:MOST_SHOWN] + ("\n…" if cell.source[MOST_SHOWN:] else "")
        return f"<details><summary>Drawn data</summary>\n\n{verbatim(code)}\n\n</details>"
    is_shown = cell.source.strip() and not cell.source.startswith("grader.check")
    return verbatim(cell.source) if is_shown else ""


def _document_part(part: Part, stubs: str, files: Mapping[str, bytes]) -> dict[str, Any]:
    compared = part.compare(next(part.samples()).answer)
    key = {heading: text for heading, text in compared.items() if heading.startswith(KEY_HEADINGS)}
    return {
        "name": part.name,
        "prompt": stubs,
        "hint": "",
        "starter": "",
        "key": {heading: with_pictures(text, files) for heading, text in key.items()},
        "why": with_pictures(part.why, files),
        "solution": "" if isinstance(part, Written) else next(part.attempts()).code,
        "mistakes": [],
    }


def _document(section: Section, files: Mapping[str, bytes]) -> dict[str, Any]:
    """A document's cells in their order, with each part's key after its answer cells."""
    before: dict[str, str] = {}
    stubs: dict[str, str] = defaultdict(str)
    waiting = ""
    for cell in section.document:
        text = with_pictures(_as_handed_out(cell), files) + "\n\n"
        if not cell.part:
            waiting += text
        elif cell.part in before:
            stubs[cell.part], waiting = stubs[cell.part] + waiting + text, ""
        else:
            before[cell.part], stubs[cell.part], waiting = waiting, text, ""
    parts = [
        _document_part(part, stubs[part.name], files) | {"points": item.points}
        for item, part in zip(section.items, section.parts, strict=True)
    ]
    return {"story": "", "data": "", "between": before | {"": waiting}, "parts": parts}


def _variants(chosen: Chosen, count: int) -> list[dict[str, Any]]:
    question, exercise, source = chosen
    if not source:
        return [_variant(question, exercise, number) for number in range(count)]
    with trial_class(source, question, count) as trial:
        return [_document(section, source.support_files) for _, section in trial.variants]


def preview(targets: Sequence[str], variants: int, out: Path | None = None) -> Path:
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise GramianError(f"--out {out}: a preview is a web page, so end its name with .html")
    questions = [(c.question, c.exercise, _variants(c, variants)) for c in select(targets)]
    text = page("preview.html", title=", ".join(targets), questions=questions, count=variants)
    # Only its owner can enter this folder, and neither git nor a release looks in it.
    path = out or Path(tempfile.mkdtemp(prefix="gramian-"), "preview.html")
    path.write_text(text, "utf-8")
    return path
