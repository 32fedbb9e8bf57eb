"""Noting the values that a protected case is about, in place of comparing them."""

import builtins
import json
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar

import pandas as pd

from ...exact import TooLargeError, Writer
from ...expectations import LIBRARIES, Given, stop_place, verdict
from ...protocol import EXPECT, PRINTS, Expectation
from .effects import state_of

OUTPUT = re.compile(PRINTS.format(r"(\d+)"))
_encode = json.JSONEncoder(separators=(",", ":")).encode


def _library(name: str, function: object) -> str:
    found = (n for n in LIBRARIES if getattr(sys.modules.get(n), name, None) is function)
    return next(found, "")


def _searched(container: Any) -> Any:
    """As much of a container as `in` looks through."""
    if issubclass(type(container), pd.DataFrame):
        return container.columns
    if issubclass(type(container), pd.Series):
        return container.index
    if issubclass(type(container), Mapping):
        return dict.fromkeys(container)
    return container


@dataclass
class Recorder:
    """For one run of one case. It has the expectations only if the case is public."""

    current: ClassVar["Recorder | None"] = None

    expectations: list[Expectation]
    variables: dict[str, Any]
    writer: Writer
    skip: Collection[str]
    run: int
    case: int
    _given: list[Given] = field(default_factory=list)
    _names: Collection[str] = ()
    _states: dict[int, str | None] = field(default_factory=dict)

    @property
    def given(self) -> str:
        """Once the case has ended, with the run wherever something has changed since."""
        final = state_of(self._names, self.variables) if self._states else None
        changed = {number for number, state in self._states.items() if not final or state != final}
        given = [g._replace(run=self.run) if g.number in changed else g for g in self._given]
        return _encode(given) if given else ""

    @contextmanager
    def listening(self) -> Iterator[None]:
        outer, Recorder.current = Recorder.current, self
        try:
            yield
        finally:
            Recorder.current = outer

    def _written(self, value: Any) -> tuple[Any, bool]:
        room = self.writer.room
        try:
            return self.writer.write(value), True
        except (TooLargeError, RecursionError):
            self.writer.room = room
            return None, False

    @classmethod
    def takes_output(cls, want: str, got: str) -> bool:
        """Note an example's output, if what it should be is known only outside."""
        found = OUTPUT.fullmatch(want)
        if found and cls.current:
            _, is_whole = cls.current._written(got)
            cls.current._given.append(
                Given(int(found[1]), got if is_whole else "", is_whole, {}, 0)
            )
        return bool(found)

    def expect(
        self,
        number: int,
        called: Mapping[str, Any],
        value: Any,
        *_looked_up: object,
        is_searched: bool = False,
        names: Collection[str] = (),
    ) -> bool:
        """Note a value, and return whether the case is to go on.

        `called` and `_looked_up` are what the comparison takes from libraries, so that a notebook
        which lacks them fails as in otter. The case has `names` if code follows that otter would
        not run after a failure.
        """
        for function in called.values():
            if not callable(function):
                raise TypeError(f"'{type(function).__name__}' object is not callable")
        libraries = {name: _library(name, f) for name, f in called.items() if "." not in name}
        written = self._written(_searched(value) if is_searched else value)
        self._given.append(Given(number, *written, libraries, 0))
        if names:
            self._names, self._states[number] = names, state_of(names, self.variables)
        if self.expectations:
            return verdict(self.expectations[number], self._given[-1]).passed
        return stop_place(self.run, self.case, number) not in self.skip


def _expect(*arguments: Any, **options: Any) -> bool:
    assert Recorder.current
    return Recorder.current.expect(*arguments, **options)


vars(builtins)[EXPECT] = _expect
