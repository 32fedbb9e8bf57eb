"""One solved notebook as a homework for the peers, with the plain tests that a course writes."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import tomli
from measure import expect
from notebooks import MATERIAL, Cell, own_cells, part_of, rewrite, solve, source


def _assertion(expression: str, namespace: dict) -> str:
    value = eval(expression, namespace)
    if isinstance(value, str):
        return f"assert {expression} == {value!r}"
    return f"assert np.allclose({expression}, {np.asarray(value).tolist()}, rtol=1e-3)"


class Homework:
    """`material/NAME.toml` says what is tested. The stored values are those of the solution."""

    def __init__(
        self, name: str, solution: Path, change: Callable[[list[Cell]], None] = lambda _: None
    ) -> None:
        self.name, self.cells, self._change = name, own_cells(solution), change
        self.parts = tomli.loads((MATERIAL / f"{name}.toml").read_text())
        self.tests = {}
        for part, namespace in solve(self.cells):
            tested = self.parts[part].get("tested", [part])
            self.tests[part] = "\n".join(_assertion(each, namespace) for each in tested)

    def _slips(self, number: int) -> dict[str, str]:
        """Every other student makes the mistakes."""
        return {
            name: part["slip"] for name, part in self.parts.items() if number % 2 and "slip" in part
        }

    def hand_in(self, handout: Path, number: int, path: Path) -> Path:
        answers = {part_of(cell): source(cell) for cell in self.cells} | self._slips(number)

        def fill_in(cells: list[Cell]) -> None:
            for cell in filter(part_of, cells):
                # No two students' cells are the same, so no grader can reuse a result.
                cell["source"] = f"# Student {number}\n{answers[part_of(cell)]}"
            self._change(cells)

        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(handout, path)
        rewrite(path, fill_in)
        return path

    def check(self, grader: str, scores: dict[int, float], numbers: range) -> None:
        """So that a grader which fails cannot look fast or slow."""
        for number in numbers:
            right = self.parts.keys() - self._slips(number).keys()
            due, given = sum(self.parts[name]["points"] for name in right), scores.get(number)
            expect(given == due, f"{grader} gave student {number} {given} points, not {due}")
