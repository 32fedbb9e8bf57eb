"""Running one notebook and marking it against one paper."""

import base64
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

from ..answers.calls import Answer
from ..answers.values import BLANK, digest, is_blank
from ..assignment.otter.suite import Suite
from ..authoring.marks import Mark, Mistake, Outcome
from ..intake.notebook import Notebook
from ..running.job import Job, Observation
from ..variants.marking import mark_item
from ..variants.paper import Paper, Section, recall
from .causes import Causes
from .environment import environment_notes
from .result import Marked, Note, Stop

Observer = Callable[[Job], Observation]


@dataclass(frozen=True)
class Script:
    """A notebook with its marks."""

    notebook: Notebook
    parts: list[Marked]
    notes: list[Note]
    stops: list[Stop]
    # For somebody else's notebook: the same, marked on the variant that it was made for.
    as_made: "Script | None" = None

    @property
    def score(self) -> float:
        return sum(part.score or 0 for part in self.parts)

    @property
    def max_score(self) -> float:
        return sum(part.item.points for part in self.parts if part.counts)

    @property
    def answered(self) -> dict[str, str]:
        """Of an otter test, all that is known is which cases it passed."""
        found: dict[str, str] = {}
        for name, answer in ((part.item.name, part.answer) for part in self.parts):
            found |= {f"{name} {n}": "" for n, case in enumerate(answer.cases) if case.passed}
            if not answer.cases and not is_blank(answer.value):
                found[name] = repr((answer.value, [call.value for call in answer.calls]))
        return found


def _with_cause(name: str, answer: Answer, mark: Mark, causes: Causes) -> tuple[Mark, Stop | None]:
    fault = None
    if mark.outcome is Outcome.NOT_ATTEMPTED and (fault := causes.behind(name)):
        mark = Mark(Outcome.OVER_LIMIT if fault.limit else Outcome.RAISED)
    elif raised := next((call.fault for call in answer.calls if call.fault), None):
        fault = causes.root(raised, len(causes.cells))
    return mark, causes.placed(fault) if fault else None


def _section_marks(section: Section, answers: list[Answer]) -> list[dict[str, Any]]:
    earlier: dict[str, tuple[Answer, Mark]] = {}
    for item, answer in zip(section.items, answers, strict=True):
        earlier[item.name] = answer, mark_item(section, item, answer, earlier)
    return [
        vars(mark) | {"outcome": mark.outcome.value, "mistake": mark.mistake and vars(mark.mistake)}
        for _, mark in earlier.values()
    ]


def _marks(section: Section, seen: Observation, causes: Causes) -> Iterator[Marked]:
    answers = [seen.answers.get(item.name, Answer(BLANK)) for item in section.items]
    held = sha256(ascii(answers).encode()).hexdigest()[:24]
    marks = recall(section, f"marks {held}", lambda: _section_marks(section, answers))
    for item, answer, kept in zip(section.items, answers, marks, strict=True):
        mistake = kept["mistake"] and Mistake(**kept["mistake"])
        mark = Mark(Outcome(kept["outcome"]), kept["credit"], kept["detail"], mistake)
        if mark.outcome is Outcome.GRADER_FAULT:
            # It may be a passing one, so nothing about this section is kept for next time.
            section.memo.pop("stamp", None)
        mark, stop = _with_cause(item.name, answer, mark, causes)
        counts = item.in_handout or not is_blank(answer.value)
        yield Marked(section, item, answer, mark, stop, counts, answers=held)


def _given(section: Section) -> dict[str, str]:
    return recall(section, "given", lambda: {n: digest(v) for n, v in section.given.items()})


def _calls(section: Section) -> dict[str, Sequence[str]]:
    items = section.items
    return recall(section, "calls", lambda: {i.name: i.part.calls if i.part else () for i in items})


def _notes(
    paper: Paper, seen: Observation, parts: list[Marked], suite: Suite | None
) -> Iterator[Note]:
    if seen.abandoned:
        text = (
            f"The notebook could not be run to its end, so staff will look at it. {seen.abandoned}."
        )
        yield Note("unfinished", text, review=True)
    given = (pair for section in paper.sections for pair in _given(section).items())
    changed = [name for name, issued in given if seen.data.get(name) not in (None, issued)]
    if changed:
        text = f"The notebook changed the given {' and '.join(changed)}."
        yield Note(
            "data-changed",
            f"{text} Answers are marked against the data as it was issued.",
            early=True,
        )
    if added := [part.item.name for part in parts if not part.counts]:
        text = "Added after this notebook was handed out, and left out of its total"
        yield Note("earlier-handout", f"{text}: {', '.join(added)}.", early=True)
    for part in parts:
        if part.awaits:
            text = f"A person has yet to mark {part.item.name}."
            yield Note(f"awaiting:{part.item.name}", text, review=True)
        if part.mark.outcome is Outcome.GRADER_FAULT:
            text = f"The grader failed on {part.item.name}"
            staff = f"{text}: {part.mark.detail}"
            yield Note(f"grader-fault:{part.item.name}", f"{text}. That is not your fault.", staff)
    if suite and (replaced := [n for n in seen.replaced if n not in suite.options.may_replace]):
        text = "The notebook changed or searched the code that its tests stand on"
        advice = "If the course's own code does that, list it in may_replace under [otter]."
        staff = f"{text}: {', '.join(replaced)}. {advice}"
        yield Note("replaced-library", f"{text}, so staff will look at it.", staff, review=True)


def _job(
    notebook: Notebook, paper: Paper, support: Mapping[str, bytes], suite: Suite | None
) -> Job:
    # Intake has this rule too, but a support file may have been added since.
    own = {
        name: base64.b64decode(data)
        for name, data in (notebook.files | notebook.extras).items()
        if name not in support or (suite and "/" in name)
    }
    parts = {name: calls for section in paper.sections for name, calls in _calls(section).items()}
    given = [name for section in paper.sections for name in _given(section)]
    return Job(notebook.cells, parts, given, {**support, **own}, suite.tests if suite else None)


def mark_notebook(
    notebook: Notebook,
    paper: Paper,
    support_files: Mapping[str, bytes],
    observe: Observer,
    suite: Suite | None = None,
) -> Script:
    job = _job(notebook, paper, support_files, suite)
    seen = observe(job)
    causes = Causes(notebook.cells, seen.errors, job.files)
    parts = [marked for section in paper.sections for marked in _marks(section, seen, causes)]
    notes = list(_notes(paper, seen, parts, suite))
    for found in environment_notes(notebook, seen, parts, imported=bool(suite)):
        notes.append(Note(found.label, found.text, found.staff, found.review, found.early))
    return Script(notebook, parts, notes, causes.first_errors())


def noted(script: Script, *notes: Note) -> Script:
    return replace(script, notes=[*notes, *script.notes])
