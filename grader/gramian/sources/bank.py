"""Questions that name exercises, of the installed banks or of the assignment's own Python files."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

from pydantic import Field

from ..assignment.settings import NO_QUESTION, SettingError, Settings
from ..authoring.bank import Bank, load_bank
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


def _checked(question: Question, number: int, bank: Bank, earlier: list[Question]) -> Question:
    """The question, with only those parameters that differ from the exercise's own."""

    def mistake(key: str, message: str) -> Exception:
        return SettingError(("question", number, *key.split(".")), message)

    name, key = question.exercise, "pool" if question.pool else "exercise"
    if name not in bank:
        raise mistake(key, f'no exercise is called "{name}"{suggest(name, bank)}')
    if any(name == other.exercise for other in earlier):
        raise mistake(key, f'"{name}" is already a question')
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
        return load_bank(self.packages, [self.folder / name for name in self.settings.banks])

    @cached_property
    def questions(self) -> list[Question]:
        if not self.settings.question:
            raise SettingError(("question",), NO_QUESTION)
        questions: list[Question] = []
        for number, written in enumerate(self.settings.question):
            for question in _members(written, number):
                questions.append(_checked(question, number, self.bank, questions))
        return questions


SOURCE, SETTINGS = BankSource, BankSettings
