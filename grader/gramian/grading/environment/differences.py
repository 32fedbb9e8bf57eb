"""Where a notebook did one thing for the student and another for us, and the parts concerned."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from ...answers.calls import Answer, Fault
from ...answers.forms import as_array, complaint
from ...authoring.marks import Outcome
from ...intake.notebook import Notebook
from ...intake.saved_run import SavedCell
from ...running.job import Observation
from ...statements import WORD, Statement
from ..result import Marked
from . import symptoms
from .reach import CHECKED, Reach
from .symptoms import Kind

UNKNOWN = SavedCell()
NUMBER = re.compile(r"(?<![\w.])-?\d+\.?\d*(?:e[-+]?\d+)?")
# A number, or an array of them, as Python and numpy show one.
NUMBERS = re.compile(r"(?:[-+\d.e\s,()\[\]]|np\.float64|np\.int64|array)+")


@dataclass(frozen=True)
class Difference:
    kind: Kind
    # The cell, function or check, as the student would look for it.
    place: str
    # It may hold a hidden input.
    message: str
    parts: Sequence[Marked]
    # Whether the saved notebook shows that it worked. If not, the error speaks for itself.
    is_shown: bool
    # Whether only a hidden input or case met it.
    is_hidden: bool = False


def file_left_out(notebook: Notebook, message: str) -> str | None:
    names = (PurePosixPath(path).name for path in notebook.left_out)
    return next((name for name in names if name in message), None)


def _shows_another_value(saved: SavedCell, answer: Answer) -> bool:
    ours = as_array(answer.value)
    if ours is None or not NUMBERS.fullmatch(saved.shown) or "..." in saved.shown:
        return False
    shown = NUMBER.findall(saved.shown)
    if len(shown) != ours.size:
        return bool(shown)
    # It may have been printed to few digits.
    digits = max((len(n.partition(".")[2].partition("e")[0]) for n in shown), default=0)
    rounding = 10.0**-digits if digits else 1e-6
    return not np.allclose(ours.ravel(), list(map(float, shown)), rtol=1e-4, atol=rounding)


def _fails_its_check(part: Marked) -> bool:
    if not part.item.part or part.mark.outcome in (Outcome.CORRECT, Outcome.GRADER_FAULT):
        return False
    return bool(complaint(part.item.variable, part.answer, part.item.part.form))


class Comparison:
    """A run beside the saved notebook. `tests` has each imported test's source, by its part."""

    def __init__(
        self,
        notebook: Notebook,
        seen: Observation,
        parts: Sequence[Marked],
        tests: Mapping[str, str],
    ) -> None:
        self.notebook, self.seen, self.errors, self.tests = notebook, seen, seen.errors, tests
        self.parts = [part for part in parts if part.item.part]

    def _saved(self, cell: int | None) -> SavedCell:
        return UNKNOWN if cell is None else self.notebook.saved.get(cell, UNKNOWN)

    def _first_line_lost(self, cell: int) -> int:
        fault = self.errors[cell]
        return (fault.cell == cell and fault.line) or 1

    def _line(self, cell: int, line: int) -> str:
        return "".join(self.notebook.cells[cell].source.split("\n")[line - 1 : line])

    @cached_property
    def _chained(self) -> dict[int, int]:
        """The chained assignments that an older pandas carries out, unless theirs did not."""
        return {
            cell: line
            for cell, line in self.seen.chained.items()
            if symptoms.ON_A_COLUMN.search(self._line(cell, line)[:1000])
            and "ChainedAssignmentError" not in self._saved(cell).errors
        }

    @cached_property
    def _reach(self) -> Reach:
        failed = dict(self._chained)
        for cell in self.errors:
            first = self._first_line_lost(cell)
            failed[cell] = min(first, failed.get(cell, first))
        names = {
            p.item.variable: {p.item.variable, *p.item.part.reads}
            for p in self.parts
            if p.item.part
        }
        names |= {n: set(WORD.findall(test.replace("\\n", " "))) for n, test in self.tests.items()}
        return Reach(self.notebook.cells, failed, names)

    def _reached_by(self, cell: int) -> list[Marked]:
        return [p for p in self.parts if cell in self._reach.parts[p.item.variable].failures]

    def _is_plainly_ours(self, fault: Fault) -> bool:
        """Whether the error needs no saved output to show that."""
        kind, message = symptoms.kind_of(fault), fault.message
        if module := symptoms.MISSING_MODULE.search(message):
            # What an imported assignment may use is not known.
            is_known = symptoms.is_well_known(module[1])
            return bool(self.tests or is_known or symptoms.INSTALLS.search(self.notebook.code))
        if kind is Kind.FILE:
            is_elsewhere = "'/content" in message or symptoms.DOWNLOADS.search(self.notebook.code)
            return bool(is_elsewhere or file_left_out(self.notebook, message))
        if message.startswith("SyntaxError") and fault.cell is not None and fault.line:
            line = self._line(fault.cell, fault.line)
            return symptoms.is_newer_syntax(line, self.notebook.python)
        return kind is Kind.NETWORK or bool(symptoms.REMOVED.search(message))

    def _was_edited(self, cell: int) -> bool:
        """Whether the code that failed cannot be the code that ran."""
        fault, statements = self.errors[cell], self._reach.statements[cell]
        if fault.message.startswith(("SyntaxError", "IndentationError", "TabError")):
            return fault.cell == cell and not any(statement.node for statement in statements)
        line = self._first_line_lost(cell)
        lost = [statement for statement in statements if statement.last_line >= line]
        if not lost or not lost[0].node:
            return False
        if self._saved(cell).has_result and isinstance(lost[-1].node, ast.Assign):
            return True
        if fault.limit:
            return any(map(symptoms.has_endless_loop, [lost[0], *self._definitions(lost[0].reads)]))
        return fault.cell == cell and symptoms.fails_anywhere(lost[0])

    def _definitions(self, names: set[str]) -> list[Statement]:
        return [found for cell in self._reach.statements for found in cell if found.binds & names]

    def _follows_another(self, failures: set[int]) -> bool:
        """Whether it met other values than it did for the student, by an earlier cell's failure."""
        return any(cell in self.errors and self._saved(cell).ran for cell in failures)

    def _in_cells(self) -> Iterator[Difference]:
        for cell, fault in self.errors.items():
            saved = self._saved(cell)
            if not saved.ran and fault.message.partition(":")[0] in saved.errors:
                continue
            if self._is_plainly_ours(fault) or (
                saved.ran
                and not symptoms.STUDENTS.search(fault.message)
                and not self._follows_another(self._reach.behind.get(cell, set()))
                and not self._was_edited(cell)
            ):
                calling = [
                    p for p in self.parts if any(c.fault == fault for c in p.answer.calls[:1])
                ]
                place, parts = f"Code cell {cell + 1}", [*self._reached_by(cell), *calling]
                yield Difference(symptoms.kind_of(fault), place, fault.message, parts, saved.ran)

    def _in_assignments(self) -> Iterator[Difference]:
        for cell, line in self._chained.items():
            place = f"Code cell {cell + 1}, line {line},"
            yield Difference(Kind.CHAINED, place, "", self._reached_by(cell), is_shown=False)

    @cached_property
    def _passed(self) -> dict[str, int]:
        """The last cell that shows each check to have passed."""
        return {name: cell for cell, saved in self.notebook.saved.items() for name in saved.passed}

    def _speaks_for(self, cell: int | None, part: Marked) -> bool:
        """Whether a cell shows the answer as it stands, which no other failure has reached."""
        if cell is None:
            return False
        failures, writer = self._reach.parts[part.item.variable]
        shown, written = self._saved(cell), self._saved(writer)
        if writer is not None and (not written.ran or written.count > shown.count > 0):
            return False
        return not self._follows_another(failures)

    def _check_passed(self, part: Marked) -> bool:
        return self._speaks_for(self._passed.get(part.item.variable), part)

    def _saw_at_check(self, part: Marked, fault: Fault) -> bool:
        return any(
            part.item.variable in CHECKED.findall(self.notebook.cells[cell].source)
            for cell, saved in self.notebook.saved.items()
            if any(error and error in fault.message for error in saved.errors)
        )

    def _in_calls(self, part: Marked) -> Iterator[Difference]:
        name, calls = part.item.variable, part.answer.calls
        what = "The test of" if part.item.part and part.item.part.reads else "The function"
        faults = [(number, call.fault) for number, call in enumerate(calls) if call.fault]
        for number, fault in faults[:1]:
            is_shown = (
                number == 0
                and not symptoms.STUDENTS.search(fault.message)
                and self._check_passed(part)
                and not any(map(symptoms.has_endless_loop, self._definitions({name})))
            )
            if is_shown or (self._is_plainly_ours(fault) and not self._saw_at_check(part, fault)):
                kind, place = (
                    symptoms.kind_of(fault),
                    f"{what} {name}",
                )
                yield Difference(kind, place, fault.message, [part], is_shown, number > 0)

    def _in_cases(self, part: Marked) -> Iterator[Difference]:
        failed = [(case, seen) for case, seen in part.outcomes if not seen.passed]
        for case, seen in sorted(failed, key=lambda outcome: outcome[0].hidden):
            fault = Fault(seen.message, limit=seen.limit)
            is_shown = (
                not case.hidden
                and not symptoms.STUDENTS.search(fault.message)
                and self._check_passed(part)
            )
            if is_shown or (self._is_plainly_ours(fault) and not self._saw_at_check(part, fault)):
                kind, place = symptoms.kind_of(fault), f"The check {part.item.name}"
                if kind is Kind.VERSION and "Exception raised" not in seen.message:
                    kind = Kind.RESULT
                yield Difference(kind, place, fault.message, [part], is_shown, case.hidden)
                return

    @cached_property
    def _displays(self) -> dict[str, int]:
        """The last cell that shows each variable's value, and nothing else."""
        found = {}
        for cell, saved in self.notebook.saved.items():
            source = self.notebook.cells[cell].source
            shows = re.fullmatch(r"(\w+)|print\((\w+)\)", source.rstrip().rpartition("\n")[2])
            if saved.shown and shows and (saved.has_result or source.count("print") == 1):
                found[shows[1] or shows[2]] = cell
        return found

    def _in_value(self, part: Marked) -> Iterator[Difference]:
        name, answer = part.item.variable, part.answer
        if any(call.fault for call in answer.calls[:1]):
            return
        if name in self._passed and _fails_its_check(part):
            writer = self._reach.parts[name].cell
            is_answered = writer is not None and "..." not in self.notebook.cells[writer].source
            if is_answered and self._check_passed(part):
                yield Difference(Kind.RESULT, f"The check of {name}", "", [part], is_shown=True)
        elif _shows_another_value(self._saved(self._displays.get(name)), answer):
            cell, writer = self._displays[name], self._reach.parts[name].cell or 0
            is_of_answer = cell == writer or (cell > writer and not answer.changed_later)
            if is_of_answer and self._speaks_for(cell, part):
                yield Difference(Kind.RESULT, f"The value of {name}", "", [part], is_shown=True)

    def differences(self) -> Iterator[Difference]:
        """What went otherwise here. None depends on a key, and one may reach no part."""
        yield from self._in_cells()
        yield from self._in_assignments()
        for part in self.parts:
            if part.outcomes:
                yield from self._in_cases(part)
            else:
                yield from self._in_calls(part)
                yield from self._in_value(part)
