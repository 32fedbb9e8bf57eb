"""An exercise: a draw, from a random source to givens, and a pose, from givens to a problem."""

import inspect
import re
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import update_wrapper
from pathlib import Path
from typing import Any, NamedTuple

from .cells import Cell
from .givens import Givens, copied
from .part import Part, check_name
from .picture import Picture


class RedrawError(Exception):
    """Raised when givens make a poor question, so that others are drawn."""


class GivensError(TypeError):
    """Raised when a draw returns something that cannot be stored."""


def require(condition: object, reason: str = "a require() was not met") -> None:
    """In a draw or a pose: unless the condition holds, draw again."""
    if not condition:
        raise RedrawError(reason)


class DocumentCell(NamedTuple):
    """A cell of a document that brings its own, as the handout and as the solution have it."""

    kind: str
    source: str
    solution: str
    # The part whose answer goes in it.
    part: str = ""
    # Whether each student has the code of their own givens in its place.
    draws: bool = False
    attachments: Mapping[str, Any] = {}
    # Its place in its author's own file.
    number: int = 0
    # Whether it is given, and raises an error in the solution too.
    fails: bool = False

    def holding(self, code: str) -> "DocumentCell":
        return self._replace(source=code, solution=code)


@dataclass(frozen=True)
class Problem:
    """A story in Markdown, its parts, and the variables that the notebook defines for them.

    `Text` and `Code` can stand among the parts. With no parts, it is only to be read.
    `family` names this variant's kind, in plain text, so that the class report can compare kinds.
    """

    story: str
    parts: Sequence[Part]
    given: Mapping[str, Any] = field(default_factory=dict)
    pictures: Sequence[Picture] = ()
    family: str = ""
    # The cells that were among the parts, by the part that they precede. The last are under "".
    between: Mapping[str, Sequence[Cell]] = field(default_factory=dict, init=False)
    _: KW_ONLY
    # Only a document has these. They stand in a handout in place of the story and the prompts.
    document: Sequence[DocumentCell] = ()

    def __post_init__(self) -> None:
        scope, parts = dict(self.given), []
        between: dict[str, list[Cell]] = {}
        for name in scope:
            check_name(name)
        if not isinstance(self.parts, Iterable) or isinstance(self.parts, str):
            raise TypeError("a Problem takes its story, and then a list of parts")
        written: Sequence[Part | Cell] = self.parts
        for part in written:
            if isinstance(part, Cell):
                between.setdefault("", []).append(part)
                continue
            if not isinstance(part, Part):
                raise TypeError(f"a part is a Numeric, a Choice or the like, not {part!r:.40}")
            if part.name in scope:
                raise ValueError(f'the name "{part.name}" is used twice')
            parts.append(replace(part, scope=dict(scope)))
            scope[part.name] = parts[-1]
            if "" in between:
                between[part.name] = between.pop("")
        object.__setattr__(self, "between", between)
        object.__setattr__(self, "parts", tuple(parts))


class Pose:
    """An author's pose, wrapped so that each part knows the givens that it was posed from."""

    def __init__(self, function: Callable[..., Problem]) -> None:
        update_wrapper(self, function)
        self.function, self.__code__ = function, inspect.unwrap(function).__code__

    def __call__(self, /, *values: Any, **named: Any) -> Problem:
        named = dict(zip(self.__code__.co_varnames, values, strict=False)) | named
        givens = Givens(self.function, copied(named))
        try:
            problem = self.function(**named)
        except TypeError as error:
            # With no frame below this one, it is the call that failed and not the pose's own code.
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            takes = ", ".join(inspect.signature(self.function).parameters)
            raise TypeError(
                f"{self.function.__name__} takes ({takes}), but its draw gives ({', '.join(named)})"
            ) from None
        if not isinstance(problem, Problem):
            name = self.function.__name__
            raise TypeError(f"{name} must end with `return Problem(story, parts)`")
        for part in problem.parts:
            object.__setattr__(part, "posed_from", givens)
        return problem


@dataclass(frozen=True)
class Exercise:
    """A draw and a pose, under the name by which an assignment asks for them."""

    name: str
    title: str
    topic: str
    draw: Callable[..., Mapping[str, Any]]
    pose: Callable[..., Problem]
    # Whether its source stores its draws beforehand, so that `draw` is never called.
    is_drawn_apart: bool = False

    @property
    def parameters(self) -> dict[str, Any]:
        """What an assignment can set, with the defaults: the draw's arguments after the first."""
        _, *rest = inspect.signature(self.draw).parameters.values()
        return {parameter.name: parameter.default for parameter in rest}

    def blame(self, error: BaseException) -> str:
        """An exception in one line, at the last place where it passed through the author's code."""
        folder = Path(self.pose.__code__.co_filename).parent
        own = [
            (frame.filename, frame.lineno)
            for raised in filter(None, (error.__cause__, error))
            for frame in traceback.extract_tb(raised.__traceback__)
            # Generated code, such as a dataclass's, is in "<string>", whose folder is ".".
            if Path(frame.filename).parent == folder and not frame.filename.startswith("<")
        ]
        file, line = own[-1] if own else self._declaration(error)
        message = " ".join(str(error).split())
        return f"{Path(file).name}, line {line}: {type(error).__name__}: {message}"

    def _declaration(self, error: BaseException) -> tuple[str, int]:
        """The file and line of the draw, part or pose, for a fault found after it has returned."""
        function = self.draw if isinstance(error, GivensError) else self.pose
        code = getattr(function, "__code__", self.pose.__code__)
        try:
            lines, first = inspect.getsourcelines(code)
        except OSError:
            lines, first = [], code.co_firstlineno
        naming = (
            number
            for name in re.findall(r'"(\w+)"', str(error))[:1]
            for number, line in enumerate(lines, first)
            if re.search(f"[\"']{name}[\"']", line)
        )
        return code.co_filename, next(naming, first)


def exercise(
    *, draw: Callable[..., Mapping[str, Any]], topic: str = ""
) -> Callable[[Callable[..., Problem]], Exercise]:
    """Declare a pose, whose docstring's first line is the question's title.

    `draw(rng, **parameters)` returns the pose's arguments by name: numbers, strings, lists,
    dictionaries and numpy arrays. They are stored, and never drawn again.
    """
    try:
        inspect.signature(draw).bind("rng")
    except TypeError:
        raise TypeError(
            "draw= names a function that takes rng, and any other arguments with defaults"
        ) from None

    def declare(pose: Callable[..., Problem]) -> Exercise:
        title = (inspect.getdoc(pose) or pose.__name__.replace("_", " ").capitalize()).split("\n")
        return Exercise(pose.__name__, title[0].rstrip("."), topic, draw, Pose(pose))

    return declare
