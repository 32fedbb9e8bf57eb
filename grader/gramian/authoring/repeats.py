"""An exercise's second use in an assignment, or a later one, under names of its own."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any

from .cells import Cell, Code
from .exercise import Exercise, Pose, Problem
from .names import renamed_code, renamed_text
from .part import Part


def name_of_use(exercise: str, use: int) -> str:
    """A later use has a name that no function can have."""
    return exercise if use == 1 else f"{exercise}-{use}"


def use_of(name: str) -> tuple[str, int]:
    """The exercise and the use that `name_of_use` gives this name to."""
    found = re.fullmatch(r"(\w+)-(\d+)", name)
    return (found[1], int(found[2])) if found else (name, 1)


def _renamed_part(part: Part, names: Mapping[str, str]) -> Part:
    # A function's arguments and a formula's variables keep their names.
    told = {old: new for old, new in names.items() if old not in part.argument_names}
    return replace(
        part,
        name=names[part.name],
        prompt=renamed_text(part.prompt, told),
        why=renamed_text(part.why, told),
        hint=renamed_text(part.hint, told),
        starter=renamed_code(part.starter, names),
        renamed=names,
    )


def _renamed_cell(cell: Cell, names: Mapping[str, str]) -> Cell:
    rename = renamed_code if isinstance(cell, Code) else renamed_text
    return replace(cell, source=rename(cell.source, names))


def _renamed(problem: Problem, suffix: str) -> Problem:
    names = {name: name + suffix for name in [*problem.given, *(p.name for p in problem.parts)]}

    def contents() -> Iterator[Any]:
        for part in problem.parts:
            yield from (_renamed_cell(cell, names) for cell in problem.between.get(part.name, ()))
            yield _renamed_part(part, names)
        yield from (_renamed_cell(cell, names) for cell in problem.between.get("", ()))

    story = renamed_text(problem.story, names)
    if problem.given:
        story += f"\n\n*In this question, the names of the data end in `{suffix}`.*"
    given = {names[name]: value for name, value in problem.given.items()}
    return replace(problem, story=story, parts=list(contents()), given=given)


def _repeat(exercise: Exercise, use: int) -> Exercise:
    @wraps(exercise.pose, updated=())
    def pose(**givens: Any) -> Problem:
        return _renamed(exercise.pose(**givens), f"_{use}")

    name, title = name_of_use(exercise.name, use), f"{exercise.title}, again"
    return replace(exercise, name=name, title=title, pose=Pose(pose))


def with_repeats(bank: Mapping[str, Exercise], names: Iterable[str]) -> dict[str, Exercise]:
    """The bank, and those later uses of its exercises that have one of these names."""
    uses = (use_of(name) for name in names if name not in bank)
    repeats = (_repeat(bank[name], use) for name, use in uses if name in bank and use > 1)
    return {**bank, **{repeat.name: repeat for repeat in repeats}}
