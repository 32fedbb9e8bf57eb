"""An otter-assign master notebook, read into its cells and its questions."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

from ...authoring.converting import WrittenTest, as_statements
from ...errors import GramianError
from .blocks import CONFIG, MARKER, MasterError, RawCell, read_cells, settings_in
from .stubs import stub, without_ignored

DRAW = re.compile(r"\s*# ?DRAW\b")
MISPLACED_DRAW = re.compile(r"^# ?draw[ \t]*$", re.IGNORECASE | re.MULTILINE)
TEST_CONFIG = re.compile(
    r"""\A\s*(?:\"\"\"|''') *# *BEGIN TEST CONFIG[^\n]*\n(.*?)^[^\n]*# *END TEST CONFIG[^\n]*""",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
# Otter looks only at the first line.
HIDDEN = re.compile(r"\A\s*#[^\n]*\bhidden\b|^# ?hidden[ \t]*$", re.IGNORECASE | re.MULTILINE)
UNKNOWN_MARKER = re.compile(r"\s*#? *(BEGIN|END)\b", re.IGNORECASE)
# It would look for tests in a folder, and a handout carries its own.
OWN_GRADER = re.compile(r"\botter\.Notebook\([^()]*\)")
Points = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Config(BaseModel):
    """What Gramian takes from # ASSIGNMENT CONFIG."""

    files: list[str] = []
    autograder_files: list[str] = []
    plugins: list[Any] = []


class QuestionConfig(BaseModel):
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]{0,49}$")]
    points: Points | list[Points] | dict[str, Points] | None = None
    manual: bool = False
    all_or_nothing: bool = False
    check_cell: bool = True
    export: bool = False
    # Its key is the same whatever is drawn.
    fixed: bool = False


class TestConfig(BaseModel):
    points: Points | None = None
    hidden: bool | None = None
    success_message: str = ""
    failure_message: str = ""


class MasterTest(NamedTuple):
    number: int
    config: TestConfig
    written: WrittenTest


class MasterCell(NamedTuple):
    """A cell that is not a marker or a test. `source` has the solutions, and `stub` has not."""

    raw: RawCell
    source: str
    stub: str
    question: str
    # "prompt", "solution" or nothing.
    block: str
    draws: bool

    @property
    def is_code(self) -> bool:
        return self.raw.kind == "code"

    @property
    def is_solution(self) -> bool:
        return self.block == "solution" or self.stub != self.source


@dataclass
class MasterQuestion:
    number: int
    config: QuestionConfig
    cells: list[MasterCell] = field(default_factory=list)
    tests: list[MasterTest] = field(default_factory=list)
    # Whether its solution has no marker, and so is hidden whole.
    is_unmarked: bool = False

    @property
    def name(self) -> str:
        return self.config.name

    @property
    def solution_cells(self) -> list[MasterCell]:
        return [cell for cell in self.cells if cell.is_code and cell.is_solution]


@dataclass
class Master:
    name: str
    config: Config = field(default_factory=Config)
    cells: list[MasterCell] = field(default_factory=list)
    questions: list[MasterQuestion] = field(default_factory=list)

    def error(self, number: int, message: str) -> GramianError:
        return GramianError(f"{self.name}, cell {number}: {message}")


def _test(cell: RawCell) -> MasterTest:
    if cell.kind != "code":
        raise MasterError(cell.number, "only code cells can stand among the tests")
    block = TEST_CONFIG.match(cell.source)
    config = settings_in(block[1] if block else "", TestConfig, cell.number)
    code = without_ignored(cell.source[block.end() :] if block else cell.source)
    try:
        code = as_statements(code)
    except SyntaxError as error:
        raise MasterError(cell.number, f"this test is not plain Python: {error.msg}") from None
    is_hidden = bool(HIDDEN.search(cell.source)) if config.hidden is None else config.hidden
    prints = any(output.get("name") == "stdout" for output in cell.outputs)
    written = WrittenTest(code, is_hidden, cell.shown("execute_result"), prints)
    return MasterTest(cell.number, config, written)


def _cell(cell: RawCell, question: str, block: str) -> MasterCell:
    source = without_ignored(cell.source)
    if cell.kind != "code":
        if MARKER.match(source) and source.lstrip("# ")[:3].isupper():
            raise MasterError(cell.number, "this marker has to be in a raw cell")
        if question and block != "solution" and re.match(r"\W*SOLUTION\b", source):
            raise MasterError(
                cell.number, "this would reach students; put it after # BEGIN SOLUTION"
            )
        if cell.kind == "raw" and UNKNOWN_MARKER.match(source):
            raise MasterError(cell.number, f"otter has no marker {source.strip().splitlines()[0]}")
        return MasterCell(cell, source, source, question, block, False)
    if re.match(r"\s*# ?HIDDEN\b", source) or TEST_CONFIG.match(source):
        raise MasterError(cell.number, "this test would reach students; put it after # BEGIN TESTS")
    source = OWN_GRADER.sub("otter.Notebook(tests_dir=public_checks.TESTS)", source)
    marker, draws = MARKER.match(source), bool(DRAW.match(source))
    if marker and marker[2].lower() in ("question", "tests"):
        raise MasterError(cell.number, "this marker has to be in a raw cell")
    if not draws and MISPLACED_DRAW.search(source):
        raise MasterError(cell.number, "# DRAW has to be the first line of its cell, in capitals")
    try:
        made = MasterCell(cell, source, stub(source), question, block, draws)
    except ValueError as error:
        raise MasterError(cell.number, str(error)) from None
    if draws and made.is_solution:
        raise MasterError(cell.number, "a # DRAW cell cannot be a solution; move it above")
    return made


def _open(master: Master, cell: RawCell, block: str, inside: list[str]) -> None:
    if inside != ([] if block == "question" else ["question"]):
        place = f"before # END {inside[-1].upper()}" if inside else "outside a question"
        raise MasterError(cell.number, f"# BEGIN {block.upper()} comes {place}")
    if block == "question":
        config = settings_in(cell.source, QuestionConfig, cell.number)
        for other in (other for other in master.questions if other.name == config.name):
            raise MasterError(
                cell.number, f'"{config.name}" is also the name in cell {other.number}'
            )
        master.questions.append(MasterQuestion(cell.number, config))
    inside.append(block)


def _hide_unmarked(master: Master) -> None:
    """Blank the last question's solution if it has no marker at all. Otter would hand it out."""
    question = master.questions[-1]
    block = [cell for cell in question.cells if cell.block == "solution"]
    if all(c.is_code and c.stub == c.source and "..." not in c.source for c in block):
        question.is_unmarked = bool(block)
        for cells in (master.cells, question.cells):
            cells[:] = [c._replace(stub="...") if any(c is b for b in block) else c for c in cells]


def _read(master: Master, cells: list[RawCell]) -> None:
    inside: list[str] = []
    for cell in cells:
        marker = MARKER.match(cell.source) if cell.kind == "raw" else None
        if cell.kind == "raw" and CONFIG.match(cell.source):
            master.config = settings_in(cell.source, Config, cell.number)
        elif marker and marker[1].lower() == "begin":
            _open(master, cell, marker[2].lower(), inside)
        elif marker and inside[-1:] == [marker[2].lower()]:
            if inside.pop() == "question":
                _hide_unmarked(master)
                # An empty cell keeps its place, since a question may hold nothing but tests.
                end = _cell(cell._replace(source=""), master.questions[-1].name, "")
                master.cells.append(end)
                master.questions[-1].cells.append(end)
        elif marker:
            lacking = f"# END {inside[-1]}" if inside else f"# BEGIN {marker[2]}"
            raise MasterError(
                cell.number, f"{marker[0].strip()} has no {lacking.upper()} before it"
            )
        elif inside[-1:] == ["tests"]:
            master.questions[-1].tests += [_test(cell)] if cell.source.strip() else []
        else:
            question = master.questions[-1] if inside else None
            made = _cell(cell, question.name if question else "", "".join(inside[1:]))
            master.cells.append(made)
            if question:
                question.cells.append(made)
    if inside:
        raise MasterError(master.questions[-1].number, f"it has no # END {inside[-1].upper()}")


def read_master(path: Path) -> Master:
    master = Master(path.name)
    try:
        _read(master, read_cells(path))
    except MasterError as error:
        raise master.error(*error.args) from None
    if not master.questions:
        raise GramianError(f"{path.name} has no raw cell that says # BEGIN QUESTION")
    return master
