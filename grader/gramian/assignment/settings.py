"""The settings in assignment.toml that every assignment has, and the wording of mistakes there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, TypeVar, get_args

import tomli
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from ..errors import GramianError, suggest
from ..files import read_text
from ..running.limits import Limits
from .deadline import Late

SETTINGS = "assignment.toml"
NO_QUESTION = "each question needs a [[question]] line, followed by its exercise"
Place = Sequence[str | int]


class Gradescope(BaseModel, extra="forbid", frozen=True):
    feedback: Literal["after_published", "immediate"] = "after_published"
    attempts: Annotated[int, Field(ge=1)] | None = None
    minutes: Annotated[float, Field(ge=0.5, le=40)] = 10
    allow_otter: bool = False


def _import_name(name: str) -> str:
    """The name, if a package can be imported by it."""
    if re.fullmatch(r"[A-Za-z_][\w.]*", name):
        return name
    from importlib_metadata import packages_distributions
    from packaging.utils import canonicalize_name

    wanted = canonicalize_name(re.split(r"[^\w.-]", name)[0])
    provided = packages_distributions().items()
    found = sorted(top for top, pips in provided if wanted in map(canonicalize_name, pips))
    public = [top for top in found if not top.startswith("_")]
    instead = f'write "{public[0]}"' if public else "install it, and write the name after `import`"
    raise ValueError(f'"packages" takes the names that code imports, so for "{name}", {instead}')


class Settings(BaseModel, extra="forbid", frozen=True):
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,59}$")]
    title: str = ""
    introduction: str = ""
    class_id: str = ""
    medium: str = "notebook"
    banks: list[str] = []
    packages: list[Annotated[str, AfterValidator(_import_name)]] = []
    files: list[str] = []
    staff_files: list[str] = []
    limits: Limits = Limits()
    gradescope: Gradescope = Gradescope()
    late: Late = Late()

    @property
    def heading(self) -> str:
        return self.title or self.name


Kind = TypeVar("Kind", bound=Settings)


class SettingError(Exception):
    """A place in the file, such as ("question", 2, "points"), and what is wrong there."""


def _line_of(text: str, place: Place) -> int | None:
    """The line that sets the most of `place`."""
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


def _names_in(kind: type[Settings], place: Place) -> list[str]:
    """The settings that belong in the table which holds `place`."""
    table: Any = kind.model_fields[str(place[0])].annotation if len(place) > 1 else kind
    # The tables of a list, such as [[question]], are all of one kind.
    [table] = get_args(table) or [table]
    return list(getattr(table, "model_fields", None) or table.__dataclass_fields__)


def _explain(error: Any, kind: type[Settings]) -> str:
    place = error["loc"]
    names = [step for step in place if isinstance(step, str)]
    if error["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        if len(place) > 1 and place[-1] in kind.model_fields:
            return f'"{place[-1]}" belongs at the top, above the first line in [brackets]'
        if place[-1] in Late.model_fields:
            return f'"{place[-1]}" belongs under a line that says [late]'
        return f'unknown setting "{place[-1]}"{suggest(place[-1], _names_in(kind, place))}'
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


def validated(kind: type[Kind], table: Mapping[str, Any]) -> Kind:
    try:
        return kind.model_validate(table)
    except ValidationError as error:
        # A misspelt name is also a missing one, and the misspelling is the cause.
        first = min(error.errors(), key=lambda found: found["type"] == "missing")
        raise SettingError(first["loc"], _explain(first, kind)) from None


def check_paths(settings: Settings, folder: Path) -> None:
    for key in ("banks", "files", "staff_files"):
        for name in getattr(settings, key):
            path = PurePosixPath(name)
            if path.is_absolute() or ".." in path.parts or not path.parts:
                raise SettingError(
                    (key,), f'"{name}" must be a path inside the assignment\'s folder'
                )
            if not (folder / name).exists():
                near = [p.relative_to(folder).as_posix() for p in (folder / name).parent.glob("*")]
                raise SettingError((key,), f'there is no file "{name}"{suggest(name, near)}')


@contextmanager
def reading_settings(path: Path) -> Iterator[dict[str, Any]]:
    """The file's table. Whatever is found wrong with it meanwhile is reported with its line."""
    text = read_text(path)
    try:
        yield tomli.loads(text)
        return
    except (tomli.TOMLDecodeError, RecursionError) as error:
        at = re.fullmatch(r"(.*) \(at (line \d+).*", str(error))
        hint = " (use straight quotes)" if re.search("= *[“”‘’]", text) else ""
        where, what = (f", {at[2]}", at[1]) if at else ("", error)
        raise GramianError(f"{path.name}{where}: not valid TOML: {what}{hint}") from None
    except SettingError as error:
        place, message = error.args
    line = _line_of(text, place)
    raise GramianError(f"{path.name}{f', line {line}' if line else ''}: {message}")
