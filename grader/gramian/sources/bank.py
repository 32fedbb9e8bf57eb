"""Questions that name exercises, of the installed banks or of the assignment's own Python files."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

from pydantic import Field

from ..assignment.settings import NO_QUESTION, SettingError, Settings
from ..authoring.bank import Bank, load_bank
from ..authoring.repeats import name_of_use, use_of, with_repeats
from ..errors import suggest
from ..variants.question import Question
from . import Source

MAX_QUESTIONS = 200


class BankSettings(Settings, frozen=True):
    question: Annotated[list[Question], Field(max_length=MAX_QUESTIONS)] = []


def _members(question: Question, number: int) -> list[Question]:
    """The question itself, or one for each exercise of its pool."""
    if bool(question.exercise) == bool(question.pool):
        raise SettingError(("question", number), 'a question has either an "exercise" or a "pool"')
    if question.pool and not isinstance(question.points, float):
        message = "a pool needs a number of points, so that whichever are drawn count the same"
        raise SettingError(("question", number, "pool"), message)
    if not 1 <= question.pick <= max(len(question.pool), 1):
        raise SettingError(("question", number, "pick"), '"pick" is from 1 to the size of its pool')
    return [replace(question, exercise=name) for name in question.pool] or [question]


def _numbered(written: list[Question]) -> Iterator[tuple[int, Question]]:
    """Each member of each question, with that question's number, under the name of its use."""
    uses: dict[str, int] = {}
    for number, question in enumerate(written):
        if question.use < 0:
            raise SettingError(("question", number, "use"), '"use" counts from 1')
        members, names = _members(question, number), {}
        for name in dict.fromkeys(member.exercise for member in members):
            uses[name] = question.use or uses.get(name, 0) + 1
            names[name] = name_of_use(name, uses[name])
        pool = [names[name] for name in question.pool]
        for member in members:
            yield number, replace(member, exercise=names[member.exercise], pool=pool)


def _checked(question: Question, number: int, bank: Bank, earlier: list[Question]) -> Question:
    """The question, with only those parameters that differ from the exercise's own."""

    def mistake(key: str, message: str) -> Exception:
        return SettingError(("question", number, *key.split(".")), message)

    name, key = question.exercise, "pool" if question.pool else "exercise"
    if name not in bank:
        name, _ = use_of(name)
        raise mistake(key, f'no exercise is called "{name}"{suggest(name, bank)}')
    if any(name == other.exercise for other in earlier):
        exercise, use = use_of(name)
        if question.pool.count(name) > 1:
            raise mistake(key, f'"{exercise}" is twice in one pool')
        raise mistake("use", f'use {use} of "{exercise}" is already a question')
    points = question.points
    for value in points.values() if isinstance(points, dict) else [points or 0]:
        if not 0 <= value < math.inf:
            raise mistake("points", f"points must be 0 or more, not {value:g}")
    known = bank[name].parameters
    for key, value in question.parameters.items():
        if key not in known:
            raise mistake(
                f"parameters.{key}", f'"{name}" has no parameter "{key}"{suggest(key, known)}'
            )
        kinds = {float: (int, float), tuple: (list,), type(None): (type(value),)}
        if type(value) not in kinds.get(type(known[key]), (type(known[key]),)):
            raise mistake(f"parameters.{key}", f'"{key}" takes a value like {known[key]!r}')
    changed = {key: value for key, value in question.parameters.items() if value != known[key]}
    return replace(question, parameters=changed)


@dataclass(frozen=True)
class BankSource(Source):
    settings: BankSettings

    @cached_property
    def bank(self) -> Bank:
        bank = load_bank(self.packages, [self.folder / name for name in self.settings.banks])
        return with_repeats(bank, (q.exercise for _, q in _numbered(self.settings.question)))

    @cached_property
    def questions(self) -> list[Question]:
        if not self.settings.question:
            raise SettingError(("question",), NO_QUESTION)
        questions: list[Question] = []
        for number, question in _numbered(self.settings.question):
            questions.append(_checked(question, number, self.bank, questions))
        return questions


SOURCE, SETTINGS = BankSource, BankSettings
