"""People's marks. Each belongs to the work that it was given for, and outlives any key."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from ..answers.values import is_blank
from ..authoring.kinds.written import Written
from ..errors import GramianError, suggest
from ..gradebook import digests
from ..gradebook.decisions import PartMark, Reading, Ruling, Total, in_force
from ..gradebook.flags import Flag, Note
from ..gradebook.standing import Override, Status, figure
from ..intake.pictures import linked_pictures
from .causes import defines
from .entries import Entry
from .result import Marked, Result, status_of

MAX_COMMENT = 5_000
# Their notes are about one part, and a mark on that part settles them.
ON_A_PART = Flag.AWAITING, Flag.ANSWER_CHANGED, Flag.GRADER_FAULT
# A decimal comma is welcome, but 1,000 could be either.
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+|\d+,(?!\d{3}$)\d+)(e[-+]?\d{1,3})?", re.IGNORECASE)


def _seen(marked: Marked, result: Result, entry: Entry) -> tuple[str, str, str]:
    """Digests of what a marker sees: the question, the notebook and the answer."""
    assert result.notebook and result.reading and entry.receipt
    answer, notebook, section = marked.answer, result.notebook, marked.section
    code = []
    if answer.cases:
        # An otter test could look at anything in the notebook, or in its modules.
        code = [cell.source for cell in notebook.cells]
        code += [digest for name, digest in notebook.files.items() if name.endswith(".py")]
    elif answer.calls or is_blank(answer.value):
        # A function, or an attempt that left no value, is marked for its code.
        code = [cell.source for cell in notebook.cells if defines(cell, marked.item.variable)]
    elif isinstance(marked.item.part, Written):
        code = linked_pictures(str(answer.value), notebook)
    return (
        digests.of_question(section.variant, section.givens),
        f"{entry.receipt.work[:16]}/{result.reading.notebook}",
        digests.of_answer(section.variant, answer, code),
    )


def _holds(mark: PartMark, question: str, notebook: str, answer: str) -> bool:
    """Whether a person's mark still applies.

    In the same notebook, an answer can differ only because the hidden inputs do.
    """
    return mark.question in ("", question) and (mark.notebook == notebook or mark.answer == answer)


def _override(decision: PartMark | Total, points: float) -> Override:
    """A person's mark on this part. If the points have changed since, it keeps its share."""
    score = decision.score * points / decision.points if decision.points else 0
    return Override(score, decision.comment, decision.by)


def _changed(flag: Flag, what: str, earlier: PartMark | Total, part: str = "") -> Note:
    text = f"Staff marked {what}, and it has changed since. They will look at it again."
    was = f"{figure(earlier.score)} of {figure(earlier.points)}"
    staff = f"{earlier.by} gave {was} to {what}, and it has changed since. {earlier.comment}"
    return Note(flag, text, staff.strip(), review=True, about=part)


def ruling_on(entry: Entry) -> Ruling | None:
    return next((r for r in in_force(entry.decisions, Ruling) if r.work == entry.work), None)


def is_case(note: Note) -> bool:
    """Whether it asks for a ruling on the whole submission."""
    return note.review and note.flag not in ON_A_PART


def _unissued(result: Result) -> list[str]:
    """The parts that no build has issued, and whose names can therefore change unchecked."""
    return [marked.item.name for marked in result.parts if not marked.section.variant]


def _perhaps_renamed(result: Result, entry: Entry) -> Iterator[Note]:
    """A note on each part that is new since a person marked one that has gone."""
    today = _unissued(result)
    for old in sorted({decision.subject for decision in entry.decisions}.difference(today)):
        for mark in in_force(entry.decisions, PartMark, old)[:1]:
            for new in (name for name in today if name not in mark.parts):
                text = f"Staff marked {old}, which may now be {new}. They will look at it again."
                staff = (
                    f"{mark.by} gave {figure(mark.score)} of {figure(mark.points)} to {old}, which "
                    f"has gone and may now be {new}. Mark {new}, or clear the mark on {old}. "
                    f"{mark.comment}"
                )
                yield Note(Flag.ANSWER_CHANGED, text, staff.strip(), review=True, about=new)


def _with_marks(result: Result, entry: Entry) -> Result:
    parts, notes = [], [*result.notes, *_perhaps_renamed(result, entry)]
    for marked in result.parts:
        name = marked.item.name
        given = in_force(entry.decisions, PartMark, name)
        seen = _seen(marked, result, entry) if given else ("", "", "")
        if mark := next((mark for mark in given if _holds(mark, *seen)), None):
            settled = *ON_A_PART, Flag.ENVIRONMENT, Flag.UNJUDGED
            notes = [note for note in notes if not (note.flag in settled and note.about == name)]
            if marked.mark.credit is not None:
                notes.append(Note(Flag.OVERRIDE, f"Staff set the mark for {name}.", about=name))
            marked = replace(marked, override=_override(mark, marked.item.points), counts=True)
        elif given:
            what = (
                "the answer" if given[0].question in ("", seen[0]) else "another question's answer"
            )
            notes = [*notes, _changed(Flag.ANSWER_CHANGED, f"{what} to {name}", given[0], name)]
        parts.append(marked)
    result = replace(result, parts=parts, notes=notes)
    return replace(result, max_score=result.scale.out_of(result.possible)) if parts else result


def _settled(note: Note) -> Note:
    return replace(note, text=f"Settled: {note.text}", staff="", review=False)


def with_decisions(result: Result, entry: Entry) -> Result:
    result = _with_marks(result, entry)
    notes, totals = result.notes, in_force(entry.decisions, Total)
    if total := next((total for total in totals if total.work == entry.work), None):
        notes = [_settled(n) if n.review else n for n in notes if n.flag not in ON_A_PART]
        notes.append(Note(Flag.OVERRIDE, "The total is not the sum of the parts."))
        given = _override(total, result.max_score)
        return replace(result, status=Status.GRADED, notes=notes, total=given)
    if totals:
        notes = [*notes, _changed(Flag.SUBMISSION_CHANGED, "the submission", totals[0])]
    if ruling := ruling_on(entry):
        notes = [_settled(n) if is_case(n) and n.label in ruling.flags else n for n in notes]
        notes.append(Note(Flag.ACCEPTED, f"Staff have reviewed this. {ruling.comment}".strip()))
    status = status_of(result.parts, notes) if result.parts else result.status
    return replace(result, status=status, notes=notes)


def subject_named(part: str, result: Result) -> str:
    """The name of one of the parts, or the subject of a total."""
    names = [marked.item.name for marked in result.parts]
    if part in names:
        return part
    if part.casefold() in ("total", Total.subject):
        return Total.subject
    if not names:
        raise GramianError(f'{result.student.id} has no marked parts; set the "total" instead')
    hint = suggest(part, [*names, "total"])
    raise GramianError(f'{result.student.id} has no part "{part}"{hint}')


def _checked(comment: str) -> str:
    if len(comment) > MAX_COMMENT:
        raise GramianError(f"the comment is over the limit of {MAX_COMMENT:,} characters")
    return comment.strip().replace("\r\n", "\n")


def _score(typed: str, subject: str, points: float) -> float:
    if not NUMBER.fullmatch(typed := typed.strip()):
        raise GramianError(f'the score "{typed[:40]}" is not a number like 1.5')
    score = float(typed.replace(",", ".")) + 0.0
    # Points are shown to four places, and what is shown can be typed back.
    if math.isclose(score, points, abs_tol=1e-4):
        return points
    if not 0 <= score <= points:
        raise GramianError(f"the score for {subject} is from 0 to {figure(points)}, not {score:g}")
    return score


def _refuse_under_total(result: Result) -> None:
    if result.total:
        raise GramianError(f"staff set the total of {result.student.id}; clear that first")


def mark(
    entry: Entry, result: Result, part: str, typed: str, comment: str, by: str
) -> PartMark | Total:
    """A score for one part, or for the "total"."""
    subject, comment = subject_named(part, result), _checked(comment)
    if subject == Total.subject:
        score = _score(typed, subject, result.max_score)
        return Total(score, result.max_score, entry.work, comment=comment, by=by)
    _refuse_under_total(result)
    [marked] = (marked for marked in result.parts if marked.item.name == subject)
    points, seen = marked.item.points, _seen(marked, result, entry)
    score = _score(typed, subject, points)
    return PartMark(subject, score, points, *seen, _unissued(result), comment=comment, by=by)


def accept(entry: Entry, result: Result, reading: Reading | None, comment: str, by: str) -> Ruling:
    """Settle the doubts that are on show, and no others that may come up later."""
    if not result.reading:
        raise GramianError(f'{result.student.id} has no marks to accept; set the "total" instead')
    _refuse_under_total(result)
    if reading and reading not in result.readings:
        raise GramianError(f"{result.student.id} sent no such notebook that was made for another")
    # To choose a notebook says nothing about when it came.
    doubts = [
        n for n in result.notes if is_case(n) and not (reading and n.flag is Flag.LATE_UNKNOWN)
    ]
    earlier = ruling_on(entry)
    flags = [*(note.label for note in doubts), *(earlier.flags if earlier else ())]
    return Ruling(reading or result.reading, flags, entry.work, comment=_checked(comment), by=by)


def warning_before(result: Result) -> str:
    """A warning for somebody about to mark a part, if a ruling could change the question."""
    if len(result.readings) > 1 and any(map(is_case, result.notes)):
        return (
            "It is not yet settled which notebook or whose questions count here. Settle that "
            "first: a mark that is given on another question or answer returns to the queue."
        )
    return ""
