"""assignment.toml."""

import math
import re
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal

import tomli
from pydantic import BaseModel, Field, ValidationError

from ..authoring.bank import Bank, installed_banks, load_bank
from ..errors import GramianError, suggest
from ..files import read_text
from ..running.limits import Limits
from ..sources.otter.options import Otter, Scale
from ..variants.question import Question
from .deadline import Late

MAX_QUESTIONS = 200
NO_QUESTION = "each question needs a [[question]] line, followed by its exercise"
Place = Sequence[str | int]


class Gradescope(BaseModel, extra="forbid", frozen=True):
    feedback: Literal["after_published", "immediate"] = "after_published"
    attempts: Annotated[int, Field(ge=1)] | None = None
    minutes: Annotated[float, Field(ge=0.5, le=40)] = 10
    allow_otter: bool = False


class Settings(BaseModel, extra="forbid", frozen=True):
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,59}$")]
    title: str = ""
    introduction: str = ""
    class_id: str = ""
    banks: list[str] = []
    packages: list[Annotated[str, Field(pattern=r"^[A-Za-z_][\w.]*$")]] = []
    files: list[str] = []
    staff_files: list[str] = []
    limits: Limits = Limits()
    gradescope: Gradescope = Gradescope()
    late: Late = Late()
    question: Annotated[list[Question], Field(max_length=MAX_QUESTIONS)] = []
    otter: Otter | None = None

    @property
    def heading(self) -> str:
        return self.title or self.name

    @property
    def scale(self) -> Scale:
        return self.otter or Scale()


def _line_of(text: str, place: Place) -> int | None:
    """The line that sets the most of `place`, such as ("question", 2, "points")."""
    table: list[str | int] = []
    counts: dict[str, int] = {}
    best: tuple[int, int | None] = 0, None
    for number, line in enumerate(text.split("\n"), 1):
        if header := re.match(r"\s*(\[\[?)\s*([\w.-]+)\s*\]", line):
            first, *rest = header[2].split(".")
            counts[first] = counts.get(first, -1) + (header[1] == "[[")
            here = table = [first, *([counts[first]] if counts[first] >= 0 else []), *rest]
        elif key := re.match(r"""\s*["']?([\w.-]+)["']?\s*=""", line):
            here = [*table, *key[1].split(".")]
        else:
            continue
        if here[: len(place)] == list(place[: len(here)]) and len(here) > best[0]:
            best = (len(here) if len(here) < len(place) else 99), number
    return best[1]


def _explain(error: Any) -> str:
    place = error["loc"]
    names = [step for step in place if isinstance(step, str)]
    if error["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        table = Settings.model_fields[place[0]].annotation if len(place) > 1 else Settings
        table = Otter if place[0] == "otter" else table
        known = getattr(table, "model_fields", None) or [field.name for field in fields(Question)]
        if len(place) > 1 and place[-1] in Settings.model_fields:
            return f'"{place[-1]}" belongs at the top, above the first line in [brackets]'
        if place[-1] in Late.model_fields:
            return f'"{place[-1]}" belongs under a line that says [late]'
        return f'unknown setting "{place[-1]}"{suggest(place[-1], known)}'
    if names == ["question"] and error["type"] != "too_long":
        return NO_QUESTION
    if error["type"] == "missing":
        return f'"{names[-1]}" is missing'
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if names == ["name"]:
        return '"name" names files, so it takes up to 60 letters, digits, dots, "-" and "_"'
    if names[:2] == ["question", "points"]:
        return '"points" is a number, or a table such as { w_star = 3 }'
    return f'"{names[-1]}": {error["msg"][0].lower()}{error["msg"][1:]}'


class _MisfitError(Exception):
    """A place in the file, and what is wrong there."""


def _members(question: Question, number: int) -> list[Question]:
    if bool(question.exercise) == bool(question.pool):
        raise _MisfitError(("question", number), 'a question has either an "exercise" or a "pool"')
    if question.pool and not isinstance(question.points, float):
        message = "a pool needs a number of points, so that whichever are drawn count the same"
        raise _MisfitError(("question", number, "pool"), message)
    if not 1 <= question.pick <= max(len(question.pool), 1):
        raise _MisfitError(("question", number, "pick"), '"pick" is from 1 to the size of its pool')
    return [replace(question, exercise=name) for name in question.pool] or [question]


def _checked(question: Question, number: int, bank: Bank, earlier: list[Question]) -> Question:
    def misfit(key: str, message: str) -> Exception:
        return _MisfitError(("question", number, *key.split(".")), message)

    name, key = question.exercise, "pool" if question.pool else "exercise"
    if name not in bank:
        raise misfit(key, f'no exercise is called "{name}"{suggest(name, bank)}')
    if any(name == other.exercise for other in earlier):
        raise misfit(key, f'"{name}" is already a question')
    points = question.points
    for value in points.values() if isinstance(points, dict) else [points or 0]:
        if not 0 <= value < math.inf:
            raise misfit("points", f"points must be 0 or more, not {value:g}")
    known = bank[name].parameters
    for key, value in question.parameters.items():
        if key not in known:
            raise misfit(
                f"parameters.{key}", f'"{name}" has no parameter "{key}"{suggest(key, known)}'
            )
        kinds = {float: (int, float), tuple: (list,), type(None): (type(value),)}
        if type(value) not in kinds.get(type(known[key]), (type(known[key]),)):
            raise misfit(f"parameters.{key}", f'"{key}" takes a value like {known[key]!r}')
    changed = {key: value for key, value in question.parameters.items() if value != known[key]}
    return replace(question, parameters=changed)


def _check_paths(settings: Settings, folder: Path) -> None:
    for key in ("banks", "files", "staff_files"):
        for name in getattr(settings, key):
            path = PurePosixPath(name)
            if path.is_absolute() or ".." in path.parts or not path.parts:
                raise _MisfitError(
                    (key,), f'"{name}" must be a path inside the assignment\'s folder'
                )
            if not (folder / name).exists():
                near = [p.relative_to(folder).as_posix() for p in (folder / name).parent.glob("*")]
                raise _MisfitError((key,), f'there is no file "{name}"{suggest(name, near)}')


def read_settings(path: Path) -> tuple[Settings, Bank]:
    text = read_text(path)
    try:
        settings = Settings.model_validate(tomli.loads(text))
        _check_paths(settings, path.parent)
        if settings.otter and settings.question:
            raise _MisfitError(("question",), "an imported assignment's questions are its tests")
        if settings.otter and settings.staff_files:
            message = "imported tests run with the notebook, so no file can be kept from it"
            raise _MisfitError(("staff_files",), message)
        if settings.otter:
            return settings, {}
        if not settings.question:
            raise _MisfitError(("question",), NO_QUESTION)
        bank = load_bank(installed_banks(), [path.parent / name for name in settings.banks])
        questions: list[Question] = []
        for number, written in enumerate(settings.question):
            for question in _members(written, number):
                questions.append(_checked(question, number, bank, questions))
        return settings.model_copy(update={"question": questions}), bank
    except (tomli.TOMLDecodeError, RecursionError) as error:
        at = re.fullmatch(r"(.*) \(at (line \d+).*", str(error))
        hint = " (use straight quotes)" if re.search("= *[“”‘’]", text) else ""
        where, what = (f", {at[2]}", at[1]) if at else ("", error)
        raise GramianError(f"{path.name}{where}: not valid TOML: {what}{hint}") from None
    except ValidationError as error:
        # A misspelt name is also a missing one, and the misspelling is the cause.
        first = min(error.errors(), key=lambda found: found["type"] == "missing")
        place, message = first["loc"], _explain(first)
    except _MisfitError as error:
        place, message = error.args
    line = _line_of(text, place)
    raise GramianError(f"{path.name}{f', line {line}' if line else ''}: {message}")
