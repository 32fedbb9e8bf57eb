"""Drawing and verifying a student's questions, or taking up those that were issued before."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..authoring.bank import Bank, beside_its_file
from ..authoring.code import literal
from ..authoring.exercise import Exercise, RedrawError
from ..authoring.typeset import recording
from ..errors import GramianError, suggest
from .frozen import Draw, freeze, thaw
from .issued import Handout, Issued
from .paper import Paper, Section, arrange, fingerprint, prompt_digest
from .question import Question
from .repeatable import Posed, needs_second_process, require_repeatable
from .rounding import verify_shown
from .verify import verify_declaration, verify_parts, verify_solutions

MAX_DRAWS = 200
# Of each exercise, this many variants are posed again in a second process.
POSED_AGAIN = 40

# A random source for each list of names, the same one every time.
Streams = Callable[..., np.random.Generator]


def _verified(
    question: Question, exercise: Exercise, givens: str, streams: Streams, before: Draw | None
) -> tuple[Draw, Section]:
    """The draw and the section from these givens, verified. `before` is the draw if issued."""
    with recording() as typeset:
        problem = exercise.pose(**thaw(givens))
    layouts = dict(before.layouts) if before else {}
    prompts = dict(before.prompts) if before else {}
    for part in problem.parts:
        if part.name not in layouts:
            layouts[part.name] = part.lay_out(partial(streams, part.name))
            prompts[part.name] = prompt_digest(part)
    points = {part.name: part.points for part in problem.parts}
    draw = Draw(givens, before.data if before else fingerprint(problem), points, layouts, prompts)
    section = arrange(question, exercise, problem, draw, fresh=before is None)
    verify_parts(section.parts, fresh=before is None)
    verify_solutions(section.given, section.parts)
    verify_shown(exercise, givens, problem, typeset)
    return draw, section


def draw_question(
    question: Question, exercise: Exercise, streams: Streams
) -> tuple[Draw, Section, int]:
    """A verified draw, its section, and how many draws were thrown away before it."""
    rng = streams()
    for redraws in range(MAX_DRAWS):
        try:
            with beside_its_file(exercise):
                givens = freeze(exercise.draw(rng, **question.parameters))
            return *_verified(question, exercise, givens, streams, None), redraws
        except RedrawError as error:
            last = error
    raise ValueError(f"{MAX_DRAWS} draws in a row were unusable, the last because {last}") from last


def as_seen(section: Section, *, in_any_order: bool = False) -> object:
    """All that tells one variant from another, perhaps leaving aside the order of options."""
    data, seen = literal(dict(section.given)), []
    for part in section.parts:
        attempts = list(part.attempts())
        if in_any_order:
            layout: object = sorted(part.credit_by_wording)
        else:
            layout = part.answer_spec, part.instructions, attempts
        seen.append((part.prompt, part.hint, part.starter, part.calls, layout))
    return section.story, data, seen, section.between


def check_thoroughly(question: Question, exercise: Exercise, streams: Streams) -> None:
    """Raise on a fault of the exercise itself, which a few variants are enough to show."""
    draw, section, _ = draw_question(question, exercise, streams)
    draw_again, section_again, _ = draw_question(question, exercise, streams)
    if draw != draw_again or as_seen(section) != as_seen(section_again):
        raise ValueError("it uses an unseeded random source; take all chance from the draw's rng")
    for part in section.parts:
        verify_declaration(part)


def _check_names(sections: Sequence[Section]) -> None:
    """Raise if nothing is asked, two exercises define one name, or points are for no part."""
    if not any(section.items for section in sections):
        raise GramianError("assignment.toml: no question has a part to answer")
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
        if named and not parts:
            raise GramianError(f'assignment.toml, points of "{exercise}": it has no part to answer')
        for name in set(named if isinstance(named, dict) else ()) - set(parts):
            raise GramianError(
                f'assignment.toml, points of "{exercise}": it has no part "{name}"'
                f"{suggest(name, parts)}"
            )


def _picked(questions: Sequence[Question], issued: Issued, variant: str) -> Iterator[Question]:
    """A student's questions. Of a pool they keep what they have, so that it can be added to."""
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
            yield replace(question, before="", code_before="")


def _issue(
    question: Question,
    exercise: Exercise,
    issued: Issued,
    student: str,
    variant: str,
    *,
    thorough: bool,
) -> tuple[Draw, Section]:
    """A student's draw of one question, stored and verified, and its section."""
    key = question.draw_key
    before = issued.draw(variant, key)
    streams = partial(issued.stream, variant, key)
    try:
        if thorough and not exercise.is_drawn_apart:
            check_thoroughly(question, exercise, streams)
        if before:
            draw, section = _verified(question, exercise, before.givens, streams, before)
        else:
            draw, section, _ = draw_question(question, exercise, streams)
    except Exception as error:
        redraw = f"set version = {question.version + 1} to draw new values"
        hint = f" (only if no handout is out yet, you can instead {redraw})" if before else ""
        raise GramianError(
            f'exercise "{exercise.name}", variant of {student}: {exercise.blame(error)}{hint}'
        ) from error
    if draw != before:
        issued.keep_draw(variant, key, draw)
    return draw, section


def issue_papers(
    questions: Sequence[Question],
    bank: Bank,
    issued: Issued,
    students: Sequence[str],
    thorough: int = 0,
) -> Iterator[Paper]:
    """Verify each student's paper and record it. The first `thorough` are checked thoroughly.

    With any `thorough`, a second process poses the questions again before the last paper is given.
    """
    posed: dict[str, list[Posed]] = defaultdict(list)
    for number, student in enumerate(students):
        variant, sections = issued.enrol(student), []
        for question in _picked(questions, issued, variant):
            exercise = bank[question.exercise]
            draw, section = _issue(
                question, exercise, issued, student, variant, thorough=number < thorough
            )
            sections.append(section)
            if (
                thorough
                and needs_second_process(exercise)
                and len(posed[exercise.name]) < POSED_AGAIN
            ):
                posed[exercise.name].append(Posed(draw, section))
        _check_names(sections)
        if number == len(students) - 1:
            require_repeatable([variant for variants in posed.values() for variant in variants])
        contents = {
            s.exercise.name: (s.question.draw_key, [i.name for i in s.items]) for s in sections
        }
        handout = Handout(variant, contents)
        issued.keep_handout(handout)
        yield Paper(handout, sections)
