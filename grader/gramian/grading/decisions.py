"""People's marks. Each belongs to the work that it was given for, and outlives any key."""

import json
import re
from dataclasses import replace
from hashlib import sha256

from ..answers.values import is_blank
from ..errors import GramianError, suggest
from .causes import defines
from .gradebook import CASE, TOTAL, Decision
from .late import UNKNOWN
from .register import Entry
from .result import Marked, Note, Override, Reading, Result, Status, figure, status_of

MAX_COMMENT = 5_000
# Notes that only a mark on their part can settle, by the start of their flags.
AWAITING, FAULT, CHANGED = "awaiting:", "grader-fault:", "answer-changed:"


def _digest(*held: object) -> str:
    return sha256(json.dumps(held, default=vars).encode()).hexdigest()[:16]


def _basis(marked: Marked, result: Result) -> list[str]:
    """The notebook, whose answers may move with the hidden inputs, and the answer alone."""
    assert result.notebook
    name, answer, cells = marked.item.name, marked.answer, result.notebook.cells
    # A function, or an attempt that left no value, is marked for its code.
    is_code = answer.calls or is_blank(answer.value)
    code = [cell.source for cell in cells if defines(cell, name)] if is_code else []
    # An otter test could look at anything in the notebook.
    code = [cell.source for cell in cells] if answer.cases else code
    own = _digest(marked.section.variant, answer.value, [call.value for call in answer.calls], code)
    return [_digest(cells, result.notebook.files), own]


def in_force(entry: Entry, subject: str) -> list[Decision]:
    """Newest first, back to the last withdrawal."""
    found: list[Decision] = []
    for decision in entry.decisions:
        if decision.subject == subject:
            found = [] if decision.value is None else [decision, *found]
    return found


def _given_for(basis: list[str], decisions: list[Decision]) -> Decision | None:
    return next((decision for decision in decisions if set(basis) & set(decision.basis)), None)


def _override(decision: Decision, points: float) -> Override:
    """If the points have changed since, it keeps its share of them."""
    score, out_of = decision.value
    return Override(score * points / out_of if out_of else 0, decision.comment, decision.by)


def _changed(flag: str, what: str, earlier: Decision) -> Note:
    text = f"Staff marked {what}, and it has changed since. They will look at it again."
    was = " of ".join(map(figure, earlier.value))
    staff = f"A resubmission changed {what}, to which {earlier.by} gave {was}. {earlier.comment}"
    return Note(flag, text, staff.strip(), review=True)


def chosen_reading(entry: Entry) -> Reading | None:
    ruling = _given_for([entry.work], in_force(entry, CASE))
    return Reading(*ruling.value["reading"]) if ruling else None


def is_case(note: Note) -> bool:
    """Whether it asks for a ruling on the whole submission."""
    return note.review and not note.flag.startswith((AWAITING, CHANGED))


def _with_marks(result: Result, entry: Entry) -> Result:
    parts, notes = [], result.notes
    for marked in result.parts:
        name = marked.item.name
        given = in_force(entry, name)
        if given and (decision := _given_for(_basis(marked, result), given)):
            override = _override(decision, marked.item.points)
            notes = [note for note in notes if note.flag not in (AWAITING + name, FAULT + name)]
            if marked.mark.credit is not None:
                notes.append(Note(f"override:{name}", f"Staff set the mark for {name}."))
            marked = replace(marked, override=override, counts=True)
        elif given:
            notes = [*notes, _changed(CHANGED + name, f"the answer to {name}", given[0])]
        parts.append(marked)
    result = replace(result, parts=parts, notes=notes)
    return replace(result, max_score=result.scale.out_of(result.possible)) if parts else result


def _settled(note: Note) -> Note:
    return note._replace(text=f"Settled: {note.text}", staff="", review=False)


def decided(result: Result, entry: Entry) -> Result:
    result = _with_marks(result, entry)
    notes, totals = result.notes, in_force(entry, TOTAL)
    if decision := _given_for([entry.work], totals):
        total = _override(decision, result.max_score)
        said = Note("override", "The total is not the sum of the parts.")
        notes = [*(_settled(note) if note.review else note for note in notes), said]
        return replace(result, status=Status.GRADED, notes=notes, override=total)
    if totals:
        notes = [*notes, _changed("submission-changed", "the submission", totals[0])]
    if ruling := _given_for([entry.work], in_force(entry, CASE)):
        seen = ruling.value["flags"]
        notes = [_settled(note) if is_case(note) and note.flag in seen else note for note in notes]
        notes.append(Note("accepted", f"Staff have reviewed this. {ruling.comment}".strip()))
    status = status_of(result.parts, notes) if result.parts else result.status
    return replace(result, status=status, notes=notes)


def subject_named(part: str, result: Result) -> str:
    names = [marked.item.name for marked in result.parts]
    if part in names:
        return part
    if part.casefold() in ("total", TOTAL):
        return TOTAL
    if not names:
        raise GramianError(f'{result.student.id} has no marked parts; set the "total" instead')
    raise GramianError(
        f'{result.student.id} has no part "{part}"{suggest(part, [*names, "total"])}'
    )


def _checked(comment: str) -> str:
    if len(comment) > MAX_COMMENT:
        raise GramianError(f"the comment is over the limit of {MAX_COMMENT:,} characters")
    return comment.strip().replace("\r\n", "\n")


def mark(entry: Entry, result: Result, part: str, typed: str, comment: str, by: str) -> Decision:
    """A score for one part, or for the "total"."""
    subject, basis, points = subject_named(part, result), [entry.work], result.max_score
    if subject != TOTAL:
        if result.override:
            raise GramianError(f"staff set the total of {result.student.id}; clear that first")
        [marked] = (marked for marked in result.parts if marked.item.name == subject)
        basis, points = _basis(marked, result), marked.item.points
    # A decimal comma is welcome, but 1,000 could be either.
    if not re.fullmatch(r"-?(\d+\.?\d*|\.\d+|\d+,(?!\d{3}$)\d+)", typed := typed.strip()):
        raise GramianError(f'the score "{typed[:40]}" is not a number like 1.5')
    score = float(typed.replace(",", "."))
    # Points are shown to four places, and what is shown can be typed back.
    if not 0 <= score <= points + 1e-4:
        raise GramianError(f"the score for {subject} is from 0 to {figure(points)}, not {score:g}")
    share = points if score > points - 1e-4 else score
    return Decision(subject, [share, points], basis, _checked(comment), by)


def accept(
    entry: Entry, result: Result, reading: Reading | None, comment: str, by: str
) -> Decision:
    """Settle the doubts that are on show, and no others that may come up later."""
    if not result.reading:
        raise GramianError(f'{result.student.id} has no marks to accept; set the "total" instead')
    if result.override:
        raise GramianError(f"staff set the total of {result.student.id}; clear that first")
    if reading and reading not in result.readings:
        raise GramianError(f"{result.student.id} sent no such notebook that was made for another")
    earlier = _given_for([entry.work], in_force(entry, CASE))
    # To choose a notebook says nothing about when it came.
    flags = [n.flag for n in result.notes if is_case(n) and not (reading and n.flag == UNKNOWN)]
    flags += earlier.value["flags"] if earlier else []
    value = {"reading": reading or result.reading, "flags": flags}
    return Decision(CASE, value, [entry.work], _checked(comment), by)
