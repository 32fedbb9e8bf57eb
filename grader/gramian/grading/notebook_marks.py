"""Marking what one notebook was seen to hold against one paper."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ..answers.calls import Answer
from ..answers.values import BLANK, digest, is_blank
from ..authoring.kinds.written import Written
from ..authoring.marks import Mark, Outcome
from ..gradebook.flags import Flag, Note
from ..gradebook.standing import Stop
from ..intake.notebook import Notebook
from ..running.job import Observation
from ..sources import Source
from ..statements import statements
from ..variants.marking import mark_item
from ..variants.paper import Item, Paper, Section
from .causes import Causes
from .environment.notes import environment_notes
from .plan import Request
from .result import Marked
from .written import written_answer

CHECKED = re.compile(r"""\bgrader\.check\(\s*["']([\w.-]+)""")


@dataclass(frozen=True)
class MarkedNotebook:
    notebook: Notebook
    paper: Paper
    parts: list[Marked]
    notes: list[Note]
    stops: list[Stop]
    # For each given that the notebook defines, whether it is as it was issued.
    givens_kept: dict[str, bool]

    @property
    def score(self) -> float:
        return sum(part.score or 0 for part in self.parts)

    @property
    def max_score(self) -> float:
        return sum(part.item.points for part in self.parts if part.counts)

    @cached_property
    def answered(self) -> dict[str, str]:
        """What was answered, by part. Of an otter test, only the cases that passed are known."""
        found: dict[str, str] = {}
        for name, answer in ((part.item.name, part.answer) for part in self.parts):
            found |= {f"{name} {n}": "" for n, case in enumerate(answer.cases) if case.passed}
            if not answer.cases and not is_blank(answer.value):
                found[name] = repr((answer.value, [call.value for call in answer.calls]))
        return found

    def noted(self, *notes: Note) -> "MarkedNotebook":
        return replace(self, notes=[*notes, *self.notes])

    def without(self, flag: Flag) -> "MarkedNotebook":
        return replace(self, notes=[note for note in self.notes if note.flag is not flag])


def _with_cause(item: Item, answer: Answer, mark: Mark, causes: Causes) -> tuple[Mark, Stop | None]:
    fault = None
    if isinstance(item.part, Written):
        return mark, None
    if mark.outcome is Outcome.NOT_ATTEMPTED and (fault := causes.behind(item.variable)):
        mark = Mark(Outcome.OVER_LIMIT if fault.limit else Outcome.RAISED)
    elif raised := next((call.fault for call in answer.calls if call.fault), None):
        fault = causes.root(raised, len(causes.cells))
    return mark, causes.placed(fault) if fault else None


def _section_marks(
    section: Section, notebook: Notebook, seen: Observation, causes: Causes
) -> Iterator[Marked]:
    earlier: dict[str, tuple[Answer, Mark]] = {}
    for item in section.items:
        answer = seen.answers.get(item.variable, Answer(BLANK))
        if isinstance(item.part, Written):
            answer = written_answer(item.variable, answer, notebook)
        earlier[item.name] = answer, mark_item(section, item, answer, earlier)
        yield Marked(section, item, answer, *_with_cause(item, *earlier[item.name], causes))


def _as_shown(parts: list[Marked], notebook: Notebook, paper: Paper) -> list[Marked]:
    """A part that was added after the handout counts only on evidence that the student saw it.

    That is its cells in the notebook, or an answer that no luck could have got right. A variable
    that happens to have its name is none.
    """
    if all(part.item.in_handout for part in parts):
        return parts
    handout = paper.handout
    printed = [name for _, names in handout.questions.values() for name in names]
    tagged = (name for cell in notebook.cells for name in cell.answers)
    cells = {*tagged, *notebook.written, *CHECKED.findall(notebook.code)}
    cells -= {handout.variables.get(name, name) for name in printed}

    def is_shown(marked: Marked) -> bool:
        item, is_right = marked.item, marked.mark.outcome is Outcome.CORRECT
        return item.name in cells or bool(is_right and item.part and not item.part.chance)

    added = {p.section.exercise.name for p in parts if is_shown(p)} - handout.questions.keys()
    return [
        replace(p, counts=p.item.in_handout or is_shown(p) or p.section.exercise.name in added)
        for p in parts
    ]


def _notes(parts: list[Marked], seen: Observation, changed: list[str]) -> Iterator[Note]:
    if seen.abandoned:
        text = "The notebook could not be run to its end, so staff will look at it."
        yield Note(Flag.UNFINISHED, f"{text} {seen.abandoned}.", review=True)
    if changed:
        text = f"The notebook changed the given {' and '.join(changed)}."
        text += " Answers are marked against the data as it was issued."
        yield Note(Flag.DATA_CHANGED, text, early=True)
    if not any(part.counts for part in parts):
        text = "None of this notebook's questions is still in the assignment."
        yield Note(Flag.EARLIER_HANDOUT, f"{text} Staff will look at it.", text, True, early=True)
    elif added := [part.item.name for part in parts if not part.counts]:
        text = "Added after this notebook was handed out, and left out of its total"
        yield Note(Flag.EARLIER_HANDOUT, f"{text}: {', '.join(added)}.", early=True)
    for part in parts:
        name = part.item.name
        if part.awaits:
            yield Note(Flag.AWAITING, f"A person has yet to mark {name}.", review=True, about=name)
        if part.counts and part.mark.outcome is Outcome.GRADER_FAULT:
            text = f"The grader failed on {name}"
            staff = f"{text}: {part.mark.detail}"
            yield Note(Flag.GRADER_FAULT, f"{text}. That is not your fault.", staff, about=name)


def _lacks(notebook: Notebook, code: str) -> bool:
    """Whether a cell's assignments are not all among a notebook's, however they are laid out."""
    if code in notebook.code:
        return False

    def assignments(source: str) -> set[str]:
        return {ast.dump(s.node) for s in statements(source) if isinstance(s.node, ast.Assign)}

    return bool(assignments(code).difference(*(assignments(c.source) for c in notebook.cells)))


def mark_notebook(
    notebook: Notebook, paper: Paper, asked: Request, seen: Observation, source: Source
) -> MarkedNotebook:
    beside = [name.removeprefix(f"{asked.folder}/") for name in asked.files]
    causes = Causes(notebook.cells, seen.errors, beside)
    marks = (_section_marks(section, notebook, seen, causes) for section in paper.sections)
    parts = _as_shown([marked for section in marks for marked in section], notebook, paper)
    counted = [part for part in parts if part.counts]
    given = {name: value for part in counted for name, value in part.section.given.items()}
    kept = {name: seen.data[name] == digest(given[name]) for name in given if name in seen.data}
    # The course's own copy of a file stands in for one that was too large to keep.
    notebook = replace(notebook, left_out=[n for n in notebook.left_out if n not in asked.files])
    changed = [name for name in kept if not kept[name]]
    # A document's own cells work on its data, so only the cells that hold it can be checked.
    drawn = (cell.source for section in paper.sections for cell in section.document if cell.draws)
    changed += ["data"] if any(_lacks(notebook, code) for code in drawn) else []
    notes = [
        *_notes(parts, seen, changed),
        *source.notes(seen),
        *environment_notes(notebook, seen, counted, asked.tests),
    ]
    failing = {c.source for section in paper.sections for c in section.document if c.fails}
    return MarkedNotebook(notebook, paper, parts, notes, causes.first_errors(failing), kept)
