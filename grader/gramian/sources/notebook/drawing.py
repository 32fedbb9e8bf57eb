"""Running a master's # DRAW cells for one student, and the code that stands in for each."""

import ast
import base64
import pickle
import zlib
from collections.abc import Mapping

from ...authoring.code import literal
from ...running.job import Job, Observation
from ...running.protocol import Cell
from ...statements import DEFINITIONS, IMPORTS
from ...templating import renderer
from .flow import Flow, read_statements
from .master import MasterCell

render = renderer(__package__)

HEADING = "# Your own data. Run this cell, and leave it as it is."
# What every handout's first cells leave for the rest.
OPENING = "import otter, public_checks, numpy as np, pandas as pd"


class SolutionError(Exception):
    """The number of a master's cell that fails on one draw, and how."""


def seeding(seed: int, *, existing: bool) -> Cell:
    """A cell that seeds every random source, and perhaps the generators that exist already."""
    return Cell(render("seed.py", seed=seed, existing=existing))


def _variable(cell: MasterCell) -> str:
    return f"_drawn_{cell.raw.number}"


def _data(cell: MasterCell, flow: Flow) -> list[str]:
    """The cell's givens, other than its functions and classes, which are handed out as written."""
    code = (s for s in read_statements(cell.source) if isinstance(s.node, DEFINITIONS))
    defined = {name for statement in code for name in statement.binds}
    return [name for name in flow.givens[cell.raw.number] if name not in defined]


def _steps(flow: Flow, seed: int) -> list[tuple[MasterCell | None, Cell]]:
    steps: list[tuple[MasterCell | None, Cell]] = [(None, Cell(OPENING))]
    for cell in flow.master.cells:
        if cell.draws:
            taking = render("givens.py", variable=_variable(cell), names=_data(cell, flow))
            steps.append((cell, seeding(seed + cell.raw.number, existing=True)))
            steps += [(cell, Cell(cell.source)), (cell, Cell(taking))]
        elif cell.is_code and cell.raw.number < max(flow.givens):
            steps.append((cell, Cell(cell.source)))
    return steps


def draw_job(flow: Flow, seed: int, files: Mapping[str, bytes]) -> Job:
    """The master as far as its last draw."""
    variables = [_variable(cell) for cell in flow.master.cells if cell.draws]
    return Job([cell for _, cell in _steps(flow, seed)], dict.fromkeys(variables, ()), (), files)


def _stand_in(cell: MasterCell, flow: Flow, packed: object) -> str:
    """The imports and functions that others use, the givens as values, and what it shows."""
    number, found = cell.raw.number, read_statements(cell.source)
    if not isinstance(packed, str):
        raise flow.master.error(number, "what it draws is over the limit of 7 MB, compressed")
    givens, lines = set(flow.givens[number]), [HEADING]
    used = {"*", *flow.read_outside_draws}
    for statement in found:
        is_given = isinstance(statement.node, DEFINITIONS) and statement.binds <= givens
        # What only the draw imports may be a module that students do not get.
        is_used = isinstance(statement.node, IMPORTS) and statement.binds & used
        if statement.node and (is_given or is_used):
            lines.append(ast.unparse(statement.node))
    # It comes from the instructor's own code.
    for name, value in pickle.loads(zlib.decompress(base64.b64decode(packed))).items():
        try:
            lines.append(f"{name} = {literal(pickle.loads(value))}")
        except Exception as error:
            advice = "make it in a cell of its own, from the values that are drawn"
            raise flow.master.error(
                number, f'"{name}" cannot be drawn: {error}; {advice}'
            ) from None
    last = found[-1] if found else None
    if last and isinstance(last.node, ast.Expr) and not last.changes and last.reads <= givens:
        lines.append(ast.unparse(last.node))
    return "\n".join(lines)


def drawn_code(flow: Flow, seen: Observation) -> list[str]:
    """What a handout has in place of each # DRAW cell."""
    steps = _steps(flow, 0)
    for place, fault in seen.errors.items():
        cell = steps[place][0]
        if cell and (cell.draws or cell.is_solution):
            raise SolutionError(cell.raw.number, f"it fails with {fault.message}")
    if seen.abandoned:
        raise SolutionError(max(flow.givens), seen.abandoned)
    draws = (cell for cell in flow.master.cells if cell.draws)
    return [_stand_in(cell, flow, seen.answers[_variable(cell)].value) for cell in draws]
