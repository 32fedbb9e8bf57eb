"""Tracing a missing answer back to the first thing that went wrong."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from ..answers.calls import Fault
from ..gradebook.standing import Stop
from ..running.protocol import Cell

UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")


def defines(cell: Cell, name: str) -> bool:
    word = re.escape(name)
    ways = (
        rf"\b(def|class|as|import) +{word}\b",
        rf"^[ \t]*(\w+, *){{0,20}}{word}\b[\w, ]{{0,200}}=(?!=)",
        rf"^(from|import) .{{0,200}}\b{word}\b",
    )
    written = name in cell.source and re.search("|".join(ways), cell.source, re.MULTILINE)
    return name in cell.answers or bool(written)


@dataclass(frozen=True)
class Causes:
    cells: Sequence[Cell]
    errors: Mapping[int, Fault]
    files: Collection[str]

    def behind(self, name: str) -> Fault | None:
        """What kept `name` from being defined."""
        failed = [index for index in self.errors if defines(self.cells[index], name)]
        return self.root(self.errors[failed[0]], failed[0]) if failed else None

    def root(self, fault: Fault, before: int) -> Fault:
        """A NameError is only an echo, if an earlier cell failed to define that name."""
        for index in sorted((index for index in self.errors if index < before), reverse=True):
            undefined = UNDEFINED.match(fault.message)
            if undefined and defines(self.cells[index], undefined[1]):
                fault = self.errors[index]
        return fault

    def placed(self, fault: Fault) -> Stop:
        if fault.cell is None or fault.line is None:
            return Stop(fault.message)
        lines = self.cells[fault.cell].source.split("\n")
        code = lines[fault.line - 1].strip()[:300] if 0 < fault.line <= len(lines) else ""
        where = f"code cell {fault.cell + 1}, line {fault.line}"
        return Stop(fault.message, where, code, self._path_hint(f"{code} {fault.message}"))

    def _path_hint(self, said: str) -> str:
        if not re.search("FileNotFoundError|unicodeescape|OSError", said):
            return ""
        for path in self.files:
            spelt_right = re.search(f"""['"]{re.escape(path)}['"]""", said)
            if PurePosixPath(path).name.casefold() in said.casefold() and not spelt_right:
                return f'The file that exists is "{path}". Letter case and slashes matter.'
        return ""

    def first_errors(self, meant: Collection[str] = ()) -> list[Stop]:
        """The notebook's errors in order, less echoes of another and cells `meant` to fail."""
        own = {n: fault for n, fault in self.errors.items() if self.cells[n].source not in meant}
        real = [fault for index, fault in own.items() if self.root(fault, index) is fault]
        return list(map(self.placed, real[:10]))
