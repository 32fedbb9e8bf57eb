"""Drawing and verifying a student's questions, or taking up those that were issued before."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..authoring.bank import Bank
from ..authoring.code import literal
from ..authoring.exercise import Exercise, Problem, RedrawError
from ..errors import GramianError, suggest
from .frozen import Draw, freeze, thaw
from .issued import Handout, Issued
from .paper import Paper, Section, arrange, fingerprint
from .question import Question
from .turns import Task, alone, in_turns
from .verify import verify_public_check, verifying

MAX_DRAWS = 200
# Students whose questions are drawn in turns. More would take memory and save no time.
TOGETHER = 10

# A random source for each list of names, the same one every time.
Streams = Callable[..., np.random.Generator]


def _problem(exercise: Exercise, givens: str) -> Problem:
    values = thaw(givens)
    try:
        problem = exercise.pose(**values)
    except TypeError as error:
        # With no frame below this one, it is the call that failed and not the pose's own code.
        if error.__traceback__ and error.__traceback__.tb_next:
            raise
        raise TypeError(
            f"{exercise.name} takes ({', '.join(inspect.signature(exercise.pose).parameters)}), "
            f"but its draw gives ({', '.join(values)})"
        ) from None
    if not isinstance(problem, Problem):
        raise TypeError(f"{exercise.name} must end with `return Problem(story, parts)`")
    return problem


def _posing(
    question: Question, exercise: Exercise, givens: str, streams: Streams, before: Draw | None
) -> Task[tuple[Draw, Section]]:
    problem = _problem(exercise, givens)
    yield
    layouts = dict(before.layouts) if before else {}
    for part in problem.parts:
        if part.name not in layouts:
            layouts[part.name] = part.lay_out(partial(streams, part.name))
    points = {part.name: part.points for part in problem.parts}
    draw = Draw(givens, before.data if before else fingerprint(problem), points, layouts)
    section = arrange(question, exercise, problem, draw, fresh=before is None)
    yield
    yield from verifying(section.parts, fresh=before is None)
    return draw, section


def _drawing(
    question: Question, exercise: Exercise, streams: Streams
) -> Task[tuple[Draw, Section, int]]:
    rng = streams()
    yield
    for redraws in range(MAX_DRAWS):
        try:
            givens = freeze(exercise.draw(rng, **question.parameters))
            yield
            return *(yield from _posing(question, exercise, givens, streams, None)), redraws
        except RedrawError as error:
            last = error
    raise ValueError(f"{MAX_DRAWS} draws in a row were unusable, the last because {last}") from last


def draw_question(
    question: Question, exercise: Exercise, streams: Streams
) -> tuple[Draw, Section, int]:
    """A verified draw, and how many were thrown away before it."""
    return alone(_drawing(question, exercise, streams))


def as_seen(section: Section, *, in_any_order: bool = False) -> object:
    """All that tells one variant from another, perhaps leaving aside the order of options."""
    data, seen = literal(dict(section.given)), []
    for part in section.parts:
        attempts = list(part.attempts())
        layout = sorted(part.credit_by_wording) if in_any_order else (part.instructions, attempts)
        seen.append((part.prompt, part.calls, layout))
    return section.story, data, seen


def check_thoroughly(question: Question, exercise: Exercise, streams: Streams) -> None:
    """For faults of the exercise itself, which a few variants are enough to show."""
    (one, first, _), (two, second, _) = (draw_question(question, exercise, streams) for _ in "12")
    if one != two or as_seen(first) != as_seen(second):
        raise ValueError("it uses an unseeded random source; take all chance from the draw's rng")
    for part in first.parts:
        verify_public_check(part)


def _check_names(sections: Sequence[Section]) -> None:
    owners: dict[str, str] = {}
    for section in sections:
        exercise, parts = section.exercise.name, [item.name for item in section.items]
        for name in [*section.given, *parts]:
            if owners.setdefault(name, exercise) != exercise:
                raise GramianError(
                    f'assignment.toml: exercises "{owners[name]}" and "{exercise}" both define '
                    f'"{name}", so they cannot share a notebook'
                )
        named = section.question.points
        for name in set(named if isinstance(named, dict) else ()) - set(parts):
            raise GramianError(
                f'assignment.toml, points of "{exercise}": it has no part "{name}"'
                f"{suggest(name, parts)}"
            )


def _picked(questions: Sequence[Question], issued: Issued, variant: str) -> Iterator[Question]:
    """Of a pool, what the student has already comes first, so adding to it changes nothing."""
    held = issued.latest(variant).questions if issued.has_handout(variant) else {}
    for question in questions:
        lots = {
            n: (n not in held, issued.stream(variant, "pool", n).random()) for n in question.pool
        }
        picked = sorted(
            sorted(lots, key=lots.__getitem__)[: question.pick], key=question.pool.index
        )
        if not question.pool or question.exercise == picked[0]:
            yield question
        elif question.exercise in picked:
            yield replace(question, before="")


def _issuing(
    question: Question,
    exercise: Exercise,
    issued: Issued,
    student: str,
    variant: str,
    *,
    thorough: bool,
) -> Task[Section]:
    before = issued.draw(variant, key := question.draw_key)
    streams = partial(issued.stream, variant, key)
    try:
        if thorough:
            check_thoroughly(question, exercise, streams)
        if before:
            draw, section = yield from _posing(question, exercise, before.givens, streams, before)
        else:
            draw, section, _ = yield from _drawing(question, exercise, streams)
    except Exception as error:
        hint = f" (to draw new values, set version = {question.version + 1})" if before else ""
        raise GramianError(
            f'exercise "{exercise.name}", variant of {student}: {exercise.blame(error)}{hint}'
        ) from error
    yield
    if draw != before:
        issued.keep_draw(variant, key, draw)
    return section


def issue_papers(
    questions: Sequence[Question],
    bank: Bank,
    issued: Issued,
    students: Sequence[str],
    thorough: int = 0,
) -> Iterator[Paper]:
    """Verify each student's paper and record it. The first `thorough` are also drawn twice."""
    for start in range(0, len(students), TOGETHER):
        variants = {s: issued.enrol(s) for s in students[start : start + TOGETHER]}
        tasks: dict[str, dict[str, Task[Section]]] = {q.exercise: {} for q in questions}
        for number, (student, variant) in enumerate(variants.items(), start):
            for q in _picked(questions, issued, variant):
                tasks[q.exercise][variant] = _issuing(
                    q, bank[q.exercise], issued, student, variant, thorough=number < thorough
                )
        drawn = [dict(zip(t, in_turns(t.values()), strict=True)) for t in tasks.values()]
        for variant in variants.values():
            _check_names(sections := [each[variant] for each in drawn if variant in each])
            contents = {
                s.exercise.name: (s.question.draw_key, [i.name for i in s.items]) for s in sections
            }
            issued.keep_handout(handout := Handout(variant, contents))
            yield Paper(handout, sections)
