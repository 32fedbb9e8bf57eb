"""A result as the plain records that are stored: the student's standing, and their feedback."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from ..assignment.folder import Assignment
from ..authoring.kinds.written import MODEL_ANSWER, Written
from ..authoring.marks import Outcome
from ..authoring.typeset import data_in_view
from ..gradebook.standing import (
    Feedback,
    PartFeedback,
    PartStanding,
    QuestionFeedback,
    QuestionStanding,
    Standing,
)
from ..reports.documents import with_pictures
from .chart import chart
from .exhibits import exhibits
from .result import Marked, Result


def _by_question(result: Result) -> list[list[Marked]]:
    counted = (marked for marked in result.parts if marked.counts)
    return [list(parts) for _, parts in groupby(counted, lambda m: m.section.exercise.name)]


def part_standing(marked: Marked) -> PartStanding:
    part, mark = marked.item.part, marked.mark
    return PartStanding(
        marked.item.points,
        marked.score,
        mark.outcome,
        part.mistakes_in(marked.answer, mark) if part else [],
        # The author's error is for staff, who find it in a note.
        "" if mark.outcome is Outcome.GRADER_FAULT else mark.detail,
        marked.stop,
        marked.answer.changed_later,
        marked.override,
    )


def _points_issued(assignment: Assignment, variant: str) -> dict[str, float]:
    """The points of a student's parts as they were issued, for which nothing need be posed."""
    if not assignment.source.has_handouts:
        return assignment.points
    issued, points = assignment.issued, dict[str, float]()
    asked = issued.latest(variant).questions if variant else {}
    for question in assignment.source.questions:
        entry = asked.get(question.exercise)
        if entry and (draw := issued.draw(variant, entry[0])):
            points |= question.points_for(draw.points)
    return points


def standing_of(result: Result, assignment: Assignment, work: str = "", sent: str = "") -> Standing:
    questions, variant = _by_question(result), assignment.issued.variant_of(result.student.id) or ""
    parts = {marked.item.name: part_standing(marked) for marks in questions for marked in marks}
    if not result.parts:
        worth = _points_issued(assignment, variant)
        parts = {name: PartStanding(points) for name, points in worth.items()}
    return Standing(
        result.student,
        result.status,
        result.max_score,
        result.raw_score,
        result.penalty,
        sent,
        result.minutes_late,
        result.notes,
        parts,
        [
            QuestionStanding(
                first.section.exercise.name,
                first.section.exercise.title,
                first.section.family,
                [marked.item.name for marked in (first, *rest)],
            )
            for first, *rest in questions
        ],
        result.total,
        work,
        exhibits(result, variant),
    )


def _part_feedback(marked: Marked) -> PartFeedback:
    name, part, mark = marked.item.name, marked.item.part, marked.mark
    if not part or mark.outcome is Outcome.GRADER_FAULT:
        return PartFeedback(name)
    discreet = part.discreetly(mark.mistake) if mark.mistake else None
    # A mistake's value or a sketch can raise where the key does not, and no mark depends on them.
    with suppress(Exception):
        return PartFeedback(
            name,
            part.prompt,
            discreet,
            part.compare(marked.answer),
            part.why,
            "" if isinstance(part, Written) else next(part.attempts()).code,
            None if mark.outcome is Outcome.CORRECT else chart(part, marked.answer.value),
        )
    return PartFeedback(name, part.prompt, discreet, why=part.why)


def _with_pictures(told: PartFeedback, files: Mapping[str, bytes]) -> PartFeedback:
    prompt, why = with_pictures(told.prompt, files), with_pictures(told.why, files)
    compared = dict(told.compared)
    if MODEL_ANSWER in compared:
        compared[MODEL_ANSWER] = with_pictures(compared[MODEL_ANSWER], files)
    return replace(told, prompt=prompt, why=why, compared=compared)


def _question_feedback(marks: list[Marked], assignment: Assignment) -> QuestionFeedback:
    section, issued, pictures = marks[0].section, assignment.issued, []
    if section.pictures:
        # They are drawn only for a build that was made before pictures were kept.
        pictures = issued.pictures(section.variant, section.draw_key) or section.drawn
    data, parts = data_in_view(section.given), list(map(_part_feedback, marks))
    if section.document:
        parts = [_with_pictures(told, assignment.source.support_files) for told in parts]
    title, is_document = section.exercise.title, bool(section.document)
    return QuestionFeedback(title, section.story, data, pictures, parts, is_document)


def feedback_of(result: Result, assignment: Assignment) -> Feedback:
    file = result.notebook.name if result.notebook else ""
    questions = [_question_feedback(marks, assignment) for marks in _by_question(result)]
    return Feedback(file, result.scaling if result.parts else "", result.stops, questions)
