"""A homework as an nbgrader assignment."""

import csv
import shutil
from pathlib import Path

from measure import Cost, measure
from notebooks import Cell, cell, part_of, source, write

from .environment import activated
from .homework import Homework


def _role(name: str, *, is_test: bool, **more: object) -> dict:
    kind = {"grade": is_test, "locked": is_test, "solution": not is_test, "task": False}
    return {"grade_id": name, "schema_version": 3} | kind | more


def _question(homework: Homework, answer: Cell) -> list[Cell]:
    part = part_of(answer)
    hidden = f"### BEGIN HIDDEN TESTS\n{homework.tests[part]}\n### END HIDDEN TESTS"
    test = _role(f"test_{part}", is_test=True, points=homework.parts[part]["points"])
    return [
        cell("code", source(answer), **answer["metadata"], nbgrader=_role(part, is_test=False)),
        cell("code", f"assert {part} is not ...\n{hidden}", nbgrader=test),
    ]


class Nbgrader:
    def __init__(self, homework: Homework, folder: Path) -> None:
        self.homework, self.folder = homework, folder / "nbgrader"
        cells = []
        for each in homework.cells:
            cells += _question(homework, each) if part_of(each) else [each]
        write(self.folder / "source/hw/homework.ipynb", cells)
        self._measure("generate_assignment", "hw")

    def _measure(self, *arguments: object) -> Cost:
        return measure("nbgrader", *arguments, env=activated("nbgrader"), cwd=self.folder)

    def batch(self, size: int) -> Cost:
        for name in ("submitted", "autograded"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        for number in range(size):
            path = self.folder / f"submitted/{number}/hw/homework.ipynb"
            self.homework.hand_in(self.folder / "release/hw/homework.ipynb", number, path)
        cost = self._measure("autograde", "hw")
        self._measure("export")
        with (self.folder / "grades.csv").open() as file:
            scores = {int(row["student_id"]): float(row["score"]) for row in csv.DictReader(file)}
        self.homework.check("nbgrader", scores, range(size))
        return cost
