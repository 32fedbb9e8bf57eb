"""`gramian preview`: variants side by side, with all that a student could be told about them."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..authoring.cells import Cell, Code, tidied
from ..authoring.code import literal
from ..authoring.exercise import Exercise
from ..authoring.part import Part
from ..authoring.typeset import data_in_view, verbatim
from ..errors import GramianError
from ..media.notebook.wording import instructions
from ..reports.markup import page
from ..variants.draw import draw_question
from ..variants.practice import evidence, key_of
from ..variants.question import Question
from ..variants.stress import trial_stream
from .listing import select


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


def preview(targets: Sequence[str], variants: int, out: Path | None = None) -> Path:
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise GramianError(f"--out {out}: a preview is a web page, so end its name with .html")
    questions = [
        (question, exercise, [_variant(question, exercise, n) for n in range(variants)])
        for question, exercise in select(targets)
    ]
    text = page("preview.html", title=", ".join(targets), questions=questions, count=variants)
    # Only its owner can enter this folder, and neither git nor a release looks in it.
    path = out or Path(tempfile.mkdtemp(prefix="gramian-"), "preview.html")
    path.write_text(text, "utf-8")
    return path
