"""Which answers and later cells depend on the statements that failed, as the code reads."""

import ast
import builtins
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ...running.protocol import Cell
from ...statements import DEFINITIONS, IMPORTS, Statement, statements

CHECKED = re.compile(r"""\.check\(\s*(?:question *= *)?["']([^"'\n]+)""")
# Past this a notebook is not parsed, and every answer may depend on every failure.
MAX_CODE = 500_000
# Names that one statement reaches through the functions that it calls.
MAX_FOLLOWED = 300


class Dependence(NamedTuple):
    # The cells whose failures reach it.
    failures: set[int]
    # The last cell that wrote one of its names.
    cell: int | None


class Reach:
    """Follows a notebook from top to bottom.

    `failed` gives the line from which each failed cell did not run, and `parts` the names that
    each part's check reads. A part is taken at its checks or, without any, at the end.
    """

    def __init__(
        self, cells: Sequence[Cell], failed: Mapping[int, int], parts: Mapping[str, Collection[str]]
    ) -> None:
        self._failures: dict[str, set[int]] = {}
        self._writer: dict[str, int] = {}
        self._inside: dict[str, set[str]] = {}
        self._modules: set[str] = set()
        self.parts: dict[str, Dependence] = {}
        # For each failed cell, the earlier failures that reach the place where it failed.
        self.behind: dict[int, set[int]] = {}
        is_long = sum(len(cell.source) for cell in cells) > MAX_CODE
        unread = [Statement(MAX_CODE, set(), set(), {"*"})]
        self.statements = [unread if is_long else statements(cell.source) for cell in cells]
        for index, cell in enumerate(cells):
            for statement in self.statements[index]:
                has_failed = index in failed and statement.last_line >= failed[index]
                self._follow(statement, index, has_failed)
            if index in failed:
                # An answer cell that stops short is the likely reason for a missing answer.
                missing = {name for name in cell.answers if self._writer.get(name) != index}
                self._follow(Statement(0, set(), set(), missing), index, has_failed=True)
            for name in parts.keys() & {*CHECKED.findall(cell.source), *cell.tests}:
                self._take(name, parts[name])
        for name in parts.keys() - self.parts.keys():
            self._take(name, parts[name])

    def _reaching(self, names: Collection[str]) -> set[int]:
        """A function reads the notebook's names when it is called, and not where it is defined."""
        found, seen, pending = set[int](), set(names), list(names)
        while pending and len(seen) < len(names) + MAX_FOLLOWED:
            name = pending.pop()
            found |= self._failures.get(name, set())
            if name not in self._writer and not hasattr(builtins, name):
                found |= self._failures.get("*", set())
            pending += self._inside.get(name, set()) - seen
            seen |= self._inside.get(name, set())
        return found

    def _follow(self, statement: Statement, cell: int, has_failed: bool) -> None:
        is_definition = isinstance(statement.node, DEFINITIONS)
        reaching = set() if is_definition else self._reaching(statement.reads)
        if has_failed and not is_definition:
            self.behind.setdefault(cell, reaching - {cell})
        for name in statement.binds | (statement.changes - self._modules):
            is_fresh = name in statement.binds and not has_failed and name != "*"
            earlier = set() if is_fresh else self._failures.get(name, set())
            self._failures[name] = earlier | reaching | ({cell} if has_failed else set())
            self._writer[name] = cell
        is_function = is_definition or isinstance(getattr(statement.node, "value", 0), ast.Lambda)
        self._inside |= dict.fromkeys(statement.binds, statement.reads if is_function else set())
        self._modules -= statement.binds
        if isinstance(statement.node, IMPORTS):
            self._modules |= statement.binds - {"*"}

    def _take(self, part: str, names: Collection[str]) -> None:
        earlier = self.parts[part].failures if part in self.parts else set()
        writer = max((self._writer[n] for n in names if n in self._writer), default=None)
        self.parts[part] = Dependence(earlier | self._reaching(names), writer)
