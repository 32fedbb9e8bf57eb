"""What a practice notebook's checks call, inside the student's own kernel."""

import json
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ..answers.calls import Answer
from ..answers.probes import answer_in
from ..authoring.bank import load_bank
from ..authoring.kinds.value import DIFFERENCE, Value
from ..authoring.marks import Mark, Outcome
from ..authoring.part import Part
from ..authoring.typeset import verbatim
from ..errors import suggest
from .frozen import Draw, thaw
from .marking import mark_item
from .paper import Section, arrange
from .question import Question

# The headings of a part's comparison under which its key appears.
KEY_HEADINGS = ("Expected", "One right answer", "Model answer", DIFFERENCE)
SETTLED = (Outcome.CORRECT, Outcome.FOLLOWS, Outcome.AWAITING)


def _is_called(part: Part) -> bool:
    return bool(part.calls) and not isinstance(part, Value)


def key_of(part: Part) -> dict[str, str]:
    """Markdown under its heading. A function has none, since its solution is its key."""
    right = next(sample for sample in part.samples() if sample.right)
    compared = {} if _is_called(part) else part.compare(right.answer)
    return {heading: text for heading, text in compared.items() if heading in KEY_HEADINGS}


def evidence(part: Part, answer: Answer) -> dict[str, str]:
    """The comparison without the key. One right result does not give a function away."""
    compared = part.compare(answer).items()
    return {
        heading: text
        for heading, text in compared
        if _is_called(part) or heading not in KEY_HEADINGS
    }


def _headed(texts: Mapping[str, str]) -> list[str]:
    """A list or a block of code cannot share its heading's line."""
    gaps = {name: "\n\n" if text.startswith(("- ", "```")) else " " for name, text in texts.items()}
    return [f"**{name}:**{gaps[name]}{text}" for name, text in texts.items()]


def _diagnosis(part: Part, answer: Answer, mark: Mark) -> str:
    request = f'`show_solution("{part.name}")`'
    if mark.outcome is Outcome.AWAITING:
        return f"**Words are not checked.** Compare yours with the model answer: run {request}."
    if mark.outcome is Outcome.CORRECT:
        return "**✓ Correct.**"
    if mark.outcome is Outcome.FOLLOWS:
        return f"**✓ Follows from an earlier answer.** {mark.detail}"
    if mark.outcome is Outcome.NOT_ATTEMPTED:
        return f"**Not answered yet.** If you are stuck, run {request}."
    shown = _headed(evidence(part, answer))
    verdict = mark.mistake.name if mark.mistake else mark.outcome.value
    credit = (
        f" In an assignment, this earns {mark.credit:.0%} of the points." if mark.credit else ""
    )
    said = [f"**✗ {verdict[:1].upper()}{verdict[1:]}.**{credit}"]
    if mark.mistake and not any(mark.mistake.feedback in text for text in shown):
        said.append(mark.mistake.feedback)
    faults = [call.fault.message for call in answer.calls if call.fault]
    said += [verbatim(text) for text in (mark.detail, *faults[:1]) if text]
    return "\n\n".join([*said, *shown, f"Try again, or run {request}."])


@cache
def _sections(folder: str) -> dict[str, Section]:
    """The section of each part, by the part's name."""
    plan = json.loads(Path(folder, "plan.json").read_bytes())
    bank = load_bank(plan["modules"])
    sections: dict[str, Section] = {}
    for name, stored in plan["draws"].items():
        draw, exercise = Draw(**stored), bank[name]
        section = arrange(Question(name), exercise, exercise.pose(**thaw(draw.givens)), draw)
        sections |= {part.name: section for part in section.parts}
    return sections


def _show(text: str) -> None:
    # Otter brings IPython, which the rest of the marking code does without.
    import_module("IPython.display").display({"text/markdown": text, "text/plain": text}, raw=True)


def diagnose(folder: str, namespace: Mapping[str, Any], name: str) -> bool:
    """Show the diagnosis, following through from the earlier answers as they now stand."""
    section = _sections(folder)[name]
    marked: dict[str, tuple[Answer, Mark]] = {}
    for item, part in zip(section.items, section.parts, strict=True):
        answer = answer_in(namespace, part.name, part.calls)
        marked[part.name] = answer, mark_item(section, item, answer, marked)
        if part.name == name:
            _show(_diagnosis(part, *marked[name]))
            break
    return marked[name][1].outcome in SETTLED


def show_solution(folder: str, name: str) -> None:
    sections = _sections(folder)
    if not isinstance(name, str):
        _show(f'Put the name in quotes, as in `show_solution("{next(iter(sections))}")`.')
    elif name not in sections:
        _show(verbatim(f'No part is called "{name}"{suggest(name, sections)}'))
    else:
        part = next(part for part in sections[name].parts if part.name == name)
        working = [f"**Solution.** {part.why}"] if part.why else []
        _show("\n\n".join([*working, *_headed(key_of(part)), verbatim(next(part.attempts()).code)]))
