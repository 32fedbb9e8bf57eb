"""Edits after which work that was issued would be marked as something that it is not.

A folder that was copied for the next assignment still holds the last one's secret and work. An
exercise or a part under a new name looks like one question removed and another added.
"""

import inspect
import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import NamedTuple

from ..authoring.repeats import use_of
from ..errors import GramianError, suggest
from ..variants.draw import draw_question
from ..variants.frozen import thaw
from ..variants.question import Question
from ..variants.renaming import rename_exercise, rename_part
from ..variants.stress import trial_stream
from .folder import GRADEBOOK, Assignment
from .settings import SETTINGS


class Swap(NamedTuple):
    """An issued name that has gone, and a new one that may be the same thing."""

    old: str
    new: str
    # The exercise, if they are names of parts.
    within: str = ""


def _as_issued(assignment: Assignment) -> dict[str, tuple[list[str], str]]:
    """The parts of each exercise of the last build, and its givens on one variant."""
    issued = assignment.issued
    latest, found = issued.latest_questions(), {}
    ids = [*(student.id for student in assignment.roster), *issued.spares()]
    built = filter(None, map(issued.variant_of, ids))
    for questions, variant in {latest[variant]: variant for variant in built}.items():
        for name, (key, parts) in json.loads(questions).items():
            if name not in found and (draw := issued.draw(variant, key)):
                found[name] = parts, draw.givens
    return found


def _parts_today(assignment: Assignment, question: Question, givens: str | None) -> list[str]:
    """An exercise that raises has none here, and is reported where it is built or marked."""
    exercise = assignment.source.bank[question.exercise]
    with suppress(Exception):
        if givens:
            return [part.name for part in exercise.pose(**thaw(givens)).parts]
        _, section, _ = draw_question(question, exercise, partial(trial_stream, 0))
        return [item.name for item in section.items]
    return []


def _renamed_exercises(
    assignment: Assignment, before: Mapping[str, tuple[list[str], str]]
) -> list[Swap]:
    """A new exercise may be an old one if it has its parts, or has replaced it on its givens."""
    today = {question.exercise: question for question in assignment.source.questions}
    swaps = []
    for old in sorted(before.keys() - today):
        parts, givens = before[old]
        for new in sorted(today.keys() - before):
            takes = inspect.signature(assignment.source.bank[new].pose).parameters
            is_replaced = old not in assignment.source.bank and set(takes) == set(thaw(givens))
            if is_replaced or set(parts) & set(_parts_today(assignment, today[new], None)):
                swaps.append(Swap(old, new))
    return swaps


def _renamed_parts(
    assignment: Assignment, before: Mapping[str, tuple[list[str], str]]
) -> list[Swap]:
    swaps: list[Swap] = []
    for question in assignment.source.questions:
        if question.exercise in before:
            parts, givens = before[question.exercise]
            today = _parts_today(assignment, question, givens)
            gone = [name for name in parts if name not in today]
            added = [name for name in today if name not in parts]
            # Where the numbers differ, any of those that have gone may be the last new one.
            likely = [*added, *added[-1:] * len(gone)]
            swaps += map(partial(Swap, within=question.exercise), gone, likely)
    return swaps


def _require_same_uses(assignment: Assignment, gone: Collection[str], build: str) -> None:
    """Raise if an exercise's last use has gone, since any may have, and the rest moved up."""
    for name in sorted(gone):
        exercise, use = use_of(name)
        left = [q for q in assignment.source.questions if use_of(q.exercise)[0] == exercise]
        if use > 1 and not all(question.use for question in left):
            raise GramianError(
                f'"{exercise}" is set fewer times than it was issued, and which use has gone is '
                f"not known; in {SETTINGS}, give each that is left its number as issued, such as "
                f"`use = 1`, and run `{build}`"
            )


def _tests_digest(assignment: Assignment) -> str:
    tests = assignment.source.tests
    return sha256(json.dumps(tests.sources if tests else {}).encode()).hexdigest()[:16]


def _plan_digest(assignment: Assignment) -> str:
    """A digest of what is asked and by when, which the next assignment would have otherwise."""
    plan = [question.draw_key for question in assignment.source.questions]
    due = assignment.settings.late.due
    return sha256(json.dumps([plan, due and due.isoformat()]).encode()).hexdigest()[:16]


def remember_place(assignment: Assignment) -> None:
    """Record what the assignment and its folder are called, by which to know a copy."""
    issued = assignment.issued
    issued.keep_fact("name", assignment.settings.name)
    issued.keep_fact("folder", assignment.folder.resolve().name)
    issued.keep_fact("plan", _plan_digest(assignment))
    issued.keep_fact("tests", _tests_digest(assignment))


def _copied(assignment: Assignment, before: Collection[str], *, building: bool) -> Swap | None:
    """A new name alone is a correction, and so is a moved folder. With more, it is a copy."""
    issued, today = assignment.issued, {q.exercise for q in assignment.source.questions}
    name = Swap(issued.fact("name") or assignment.settings.name, assignment.settings.name)
    here = assignment.folder.resolve().name
    folder = Swap(issued.fact("folder") or here, here)
    is_graded, is_moved = (assignment.folder / GRADEBOOK).exists(), folder.old != folder.new
    removed = set(before) - today
    other_tests = issued.fact("tests") not in (None, _tests_digest(assignment))
    if not (before or is_graded):
        return None
    if name.old != name.new and (is_moved or is_graded or removed):
        return name
    other_plan = issued.fact("plan") not in (None, _plan_digest(assignment))
    is_other = (removed and today - set(before)) or other_tests
    return folder if is_moved and (is_other or (building and is_graded and other_plan)) else None


def _rename(assignment: Assignment, renamed: Mapping[str, str], accepted: set[str]) -> None:
    """Exercises first, since a part is found by its exercise's new name."""
    today = {question.exercise: question for question in assignment.source.questions}
    for old, new in renamed.items():
        if old in _as_issued(assignment) and old not in today and new in today:
            rename_exercise(assignment.issued, old, new)
            accepted.add(old)
    for exercise, (parts, givens) in _as_issued(assignment).items():
        now = _parts_today(assignment, today[exercise], givens) if exercise in today else []
        for old, new in renamed.items():
            if old in parts and old not in now and new in now and new not in parts:
                rename_part(assignment.issued, exercise, old, new)
                accepted.add(old)
    for old in renamed.keys() - accepted:
        known = [name for e, (parts, _) in _as_issued(assignment).items() for name in (e, *parts)]
        hint = "" if old in known else suggest(old, known)
        raise GramianError(
            f'--renamed {old}={renamed[old]}: nothing that was issued as "{old}" has given way to '
            f'"{renamed[old]}"{hint}'
        )


def check_edits(
    assignment: Assignment,
    renamed: Mapping[str, str] | None = None,
    dropped: Collection[str] = (),
    *,
    building: bool = False,
) -> None:
    """Raise unless staff have said what each doubtful edit is. Renames await `issued.commit`."""
    build, renamed = f"gramian build {assignment.folder}", renamed or {}
    place = assignment.issued.fact("name"), assignment.issued.fact("folder")
    if renamed:
        _rename(assignment, renamed, set(renamed).intersection(place))
    before = _as_issued(assignment)
    if (copy := _copied(assignment, before, building=building)) and copy.old not in renamed:
        raise GramianError(
            f'{assignment.folder} looks like a copy of "{copy.old}", and still has its secret and '
            f"its students' work; for a new assignment run `{build} --afresh`, or if it is the "
            f"same one, `{build} --renamed {copy.old}={copy.new}`"
        )
    today = {question.exercise for question in assignment.source.questions}
    _require_same_uses(assignment, before.keys() - today - set(dropped), build)
    swaps = [*_renamed_exercises(assignment, before), *_renamed_parts(assignment, before)]
    for old, new, within in (swap for swap in swaps if swap.old not in dropped):
        what = f'the part "{old}" of "{within}"' if within else f'the exercise "{old}"'
        raise GramianError(
            f'{what} was issued and has gone, and "{new}" is new, so notebooks that are out would '
            f"lose their answers; if it is a rename run `{build} --renamed {old}={new}`, or if it "
            f"is to count for nobody, `{build} --dropped {old}`"
        )
