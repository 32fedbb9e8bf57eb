"""A notebook's session: running its cells, noting each part's answer, and reporting it."""

import builtins
import errno
import io
import json
import os
import random
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd

from ...answers.calls import (
    Answer,
    Call,
    Fault,
    arguments,
    call,
    error_message,
    globals_read,
    look_up,
)
from ...answers.probes import Probing, is_probed
from ...answers.values import (
    FUNCTION,
    TOO_LARGE,
    Bounds,
    Labels,
    Plain,
    digest,
    is_blank,
    labels_of,
)
from ..libraries import set_print_options
from ..protocol import MB, PLACE_FILE, PLACE_SIZE, PREFIX, WORK_FOLDER, Cell, Report
from .colab import stand_in_for_colab
from .figures import FIGURES
from .otter_stand_in import (
    CHECKS,
    OTTER,
    AllResults,
    CheckResult,
    StandInGrader,
    Variables,
    handouts_check,
)
from .shell import Shell

# A notebook may replace these.
_exit, _getpid, _lseek, _write = os._exit, os.getpid, os.lseek, os.write
_encode, _decode = json.JSONEncoder(default=vars).encode, json.JSONDecoder().decode
# Where numpy's unseeded generators take their seeds from.
_ENTROPY = random.Random()
vars(np.random.bit_generator)["randbits"] = _ENTROPY.getrandbits
# Libraries look in these for a data set before they download it.
DATA_FOLDERS = {"SEABORN_DATA": "seaborn-data", "SCIKIT_LEARN_DATA": "scikit_learn_data"}


class _SkippedError(Exception):
    """This statement ended an earlier trial, so the cell stops short of it."""


class NotedAnswer(NamedTuple):
    """A part's variable as it was at one moment."""

    value: Plain
    # What is to be called, a function or a `Probing`, and the notebook's variables at that moment.
    function: Any = None
    surroundings: Any = None
    labels: Labels = ()


def _keep(answers: dict[str, NotedAnswer], name: str, seen: NotedAnswer) -> None:
    """Keep all but a blank, so that a handout merged below a solved one displaces nothing."""
    if not is_blank(seen.value):
        answers[name] = seen


class _Screen(io.RawIOBase):
    """Standard output, which is counted against the limit and thrown away."""

    def __init__(self, session: "Session") -> None:
        self.session = session

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self.session.printed += len(data)
        if self.session.printed > self.session.limits["output_mb"] * MB:
            self.session.give_up("output")
        return len(data)


class Session:
    """One trial of a notebook, as `trial.run_trial` requests it."""

    current: "Session"

    def __init__(self, shell: Shell, request: dict[str, Any], place_file: int) -> None:
        self.shell, self.place_file, self.pid = shell, place_file, _getpid()
        self.parts, self.given, self.skip = request["parts"], request["given"], request["skip"]
        self.limits = limits = request["limits"]
        self.cells = [Cell(**cell) for cell in request["cells"]]
        self.bounds = Bounds(limits["answer_entries"], limits["answer_depth"])
        self.place, self.cell, self.statement, self.printed = "", 0, 0, 0
        self.cell_of_file: dict[str, int] = {}
        self.at_check: dict[str, NotedAnswer] = {}
        self.in_cell: dict[str, NotedAnswer] = {}
        self.chosen: dict[str, NotedAnswer] = {}
        self.answers: dict[str, Answer] = {}
        self.errors: dict[int, Fault] = {}
        self.chained: dict[int, int] = {}
        shell.before_statement, shell.on_error = self._before_statement, self._note_error
        sys.modules.update(otter=OTTER, public_checks=CHECKS)
        Session.current = StandInGrader.checker = self
        shell.user_ns["grader"] = StandInGrader()
        tests = request["tests"]["sources"].values() if request.get("tests") else ()
        self.sources = [cell.source for cell in self.cells]
        FIGURES.begin([*self.sources, *tests])
        shell.displayhook.begin([*self.sources, *tests])
        stand_in_for_colab(self.sources)

    def _write_place(self, note: str) -> None:
        """Write to the place file, or exit if this is a fork or the notebook has closed it."""
        try:
            if _getpid() == self.pid and _lseek(self.place_file, 0, 0) == 0:
                _write(self.place_file, note.encode().ljust(PLACE_SIZE))
                return
        except OSError:
            pass
        _exit(1)

    def enter(self, place: str) -> bool:
        """Note a new place. Returns False if an earlier trial ended there."""
        self._write_place(place)
        self.place = place
        return place not in self.skip

    def give_up(self, limit: str) -> NoReturn:
        """Exit at a limit, so that a new trial starts with free memory and disk."""
        self._write_place(f"{self.place} {limit}")
        _exit(1)

    def _stop_at_limit(self, error: BaseException | None) -> None:
        if isinstance(error, MemoryError):
            self.give_up("memory")
        if isinstance(error, OSError):
            found = {errno.ENOMEM: "memory", errno.EFBIG: "disk", errno.ENOSPC: "disk"}
            if error.errno in found:
                self.give_up(found[error.errno])

    def _line(self, cell: int, line: int | None) -> int:
        """A line's number in its cell. IPython counts from the first that is not blank."""
        source = self.cells[cell].source
        return (line or 1) + source[: len(source) - len(source.lstrip())].count("\n")

    def _before_statement(self, code: CodeType) -> bool:
        self.cell_of_file[code.co_filename] = self.cell
        self.statement += 1
        line = self._line(self.cell, min((n for *_, n in code.co_lines() if n), default=1))
        if self.enter(f"cell:{self.cell}:{self.statement}:{line}"):
            return True
        # Jupyter too would have gone on after printing, however much.
        if self.skip[self.place] == "output":
            return False
        raise _SkippedError

    def _fault(self, error: BaseException, cell: int | None = None) -> Fault:
        self._stop_at_limit(error)
        line = error.lineno if isinstance(error, SyntaxError) else None
        for frame, number in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_filename in self.cell_of_file:
                cell, line = self.cell_of_file[frame.f_code.co_filename], number
        return Fault(error_message(error), cell, None if cell is None else self._line(cell, line))

    def _note_error(self, error: BaseException | None) -> None:
        """Note a cell's error, even one that a magic swallows, as `%run` and `%%capture` do."""
        if error and not isinstance(error, _SkippedError):
            self.errors[self.cell] = self._fault(error, self.cell)

    def note_chained(self) -> None:
        """Note the line of the notebook that is making a chained assignment."""
        for frame, line in traceback.walk_stack(sys._getframe()):
            cell = self.cell_of_file.get(frame.f_code.co_filename)
            if cell is not None:
                self.chained.setdefault(cell, self._line(cell, line))
                return

    def _read(self, name: str) -> NotedAnswer:
        variables = self.shell.user_ns
        if is_probed(self.parts[name]):
            probing = Probing(self.parts[name][0], variables)
            return NotedAnswer(probing.value, probing, probing.variables)
        value = look_up(variables, name, self.bounds)
        if value == FUNCTION:
            return NotedAnswer(value, variables[name], dict(variables))
        return NotedAnswer(value, labels=labels_of(variables.get(name)))

    def _read_unless_skipped(self, name: str) -> NotedAnswer:
        return self._read(name) if self.enter(f"look:{name}:0") else NotedAnswer(TOO_LARGE)

    def _public_result(self, name: str, variables: Variables) -> CheckResult:
        return CheckResult(name, partial(handouts_check, name, variables, self.sources))

    def check(self, name: object, variables: Variables) -> CheckResult:
        if isinstance(name, str) and name in self.parts:
            _keep(self.at_check, name, self._read(name))
        return self._public_result(str(name), dict(variables))

    def check_all(self, variables: Variables) -> AllResults:
        """Every part's public result. Unlike `check`, this notes no answer."""
        as_now = dict(variables)
        return AllResults(self._public_result(name, as_now) for name in sorted(self.parts))

    def before_cell(self, cell: Cell) -> None:
        pass

    def after_cell(self, cell: Cell) -> None:
        for name in cell.answers:
            if name in self.parts:
                _keep(self.in_cell, name, self._read_unless_skipped(name))

    def run_cells(self) -> dict[int, Fault]:
        for self.cell, cell in enumerate(self.cells):  # noqa: B020
            self.statement = self.printed = 0
            if self.enter(f"cell:{self.cell}:0:1"):
                self.before_cell(cell)
                self._note_error(self.shell.run(cell.source))
                FIGURES.show()
            self.after_cell(cell)
        return dict(self.errors)

    def choose(self, name: str) -> Answer:
        """The value at the last check, else after the answer cell, else at the end."""
        noted = self.at_check.get(name) or self.in_cell.get(name)
        # Names are used again from question to question, so their last values say nothing.
        final = noted if noted and is_probed(self.parts[name]) else self._read_unless_skipped(name)
        self.chosen[name] = seen = noted or final
        changed = seen.function is not final.function or repr(seen.value) != repr(final.value)
        return Answer(seen.value, changed_later=changed, labels=seen.labels)

    def digests(self) -> dict[str, str]:
        found = self.shell.user_ns
        names = [name for name in self.given if name in found]
        return {name: digest(found[name]) for name in names if self.enter(f"look:{name}:0")}

    def _called(self, name: str, inputs: list[str], first: int) -> Answer:
        """Call a function among the variables as they were when it became the answer."""
        seen, answer, calls = self.chosen[name], self.answers[name], []
        if seen.function is None or not inputs:
            return answer
        variables = self.shell.user_ns
        final = dict(variables)
        # A helper from a later cell may serve it, but a later `sum = 0` must not get in its way.
        for later in variables.keys() & vars(builtins).keys():
            del variables[later]
        variables.update(seen.surroundings)
        bounds = self.bounds._replace(entries=self.bounds.entries // len(inputs))
        for number, source in enumerate(inputs, first):
            if not self.enter(f"call:{name}:{number}"):
                break
            try:
                if isinstance(seen.function, Probing):
                    calls.append(Call(seen.function.run(source)))
                else:
                    calls.append(call(seen.function, arguments(source), bounds))
            except BaseException as error:
                calls.append(Call(fault=self._fault(error)))
        answer = replace(answer, calls=tuple(calls), globals_read=globals_read(seen.function))
        variables.update(final)
        return answer

    def report(self) -> Report:
        errors, data, examples = self.run_cells(), self.digests(), self.parts
        self.answers = {name: self.choose(name) for name in examples}
        return Report(self.with_calls(examples, 0), errors, data, chained=self.chained)

    def with_calls(self, inputs: dict[str, list[str]], first: int) -> dict[str, Answer]:
        return {name: self._called(name, inputs[name], first) for name in inputs}


# A warning is made before it is filtered, and many notebooks ignore them all.
vars(pd.errors)["ChainedAssignmentError"].__init__ = lambda *_: Session.current.note_chained()


def _set_up_process(scratch: Path, request: dict[str, Any], session: Session) -> None:
    """Give the notebook its folder, its output and its random seeds."""
    os.chdir(scratch / WORK_FOLDER / request["folder"])
    sys.path.insert(0, "")
    os.environ.update({name: os.path.abspath(folder) for name, folder in DATA_FOLDERS.items()})
    # Cells follow within a second, so a module that is rewritten would keep its old bytecode.
    sys.dont_write_bytecode = True
    tempfile.tempdir = os.environ["HOME"] = os.environ["TMPDIR"] = str(scratch)
    screen = io.BufferedWriter(_Screen(session))
    sys.stdout = sys.stderr = io.TextIOWrapper(screen, "utf-8", "replace")
    set_print_options(request["libraries"])
    # Every run draws the same "random" numbers, so that grading again gives the same marks.
    random.seed(0)
    np.random.seed(0)
    _ENTROPY.seed(0)


def encoded(report: Report) -> bytes:
    """A report as lines for the channel: one for each answer, and one for the rest."""
    pieces = [Report({name: answer}) for name, answer in report.answers.items()]
    pieces.append(replace(report, answers={}, done=True))
    return b"".join(b"\n" + PREFIX + _encode(piece).encode() + b"\n" for piece in pieces)


def serve(shell: Shell, channel: socket.socket, scratch: Path) -> NoReturn:
    """Run one trial. Hidden inputs are read only after all that a student may see is sent."""
    with suppress(BaseException):
        incoming = channel.makefile("rb")
        request = _decode(incoming.readline().decode())
        # `libraries.prepare` has imported it if there are tests.
        with_tests: Any = sys.modules.get(f"{__package__}.otter_tests.session")
        kind = with_tests.OtterSession if request["tests"] else Session
        session = kind(shell, request, os.open(scratch / PLACE_FILE, os.O_WRONLY))
        _set_up_process(scratch, request, session)
        channel.sendall(encoded(session.report()))
        hidden = _decode(incoming.readline().decode())
        channel.sendall(encoded(Report(session.with_calls(hidden, 1))))
    _exit(1)
