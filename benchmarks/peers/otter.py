"""A homework as an otter assignment."""

import json
from pathlib import Path

from measure import Cost, measure
from notebooks import MATERIAL, Cell, cell, part_of, source, write

from .environment import activated
from .homework import Homework


def _question(homework: Homework, answer: Cell) -> list[Cell]:
    part = part_of(answer)
    points = homework.parts[part]["points"]
    solution = f"# BEGIN SOLUTION\n{source(answer)}\n# END SOLUTION"
    return [
        cell("raw", f"# BEGIN QUESTION\nname: {part}\npoints: [0, {points}]"),
        cell("raw", "# BEGIN SOLUTION"),
        answer | {"source": solution},
        cell("raw", "# END SOLUTION"),
        cell("raw", "# BEGIN TESTS"),
        cell("code", f"assert {part} is not ..."),
        cell("code", f"# HIDDEN\n{homework.tests[part]}"),
        cell("raw", "# END TESTS"),
        cell("raw", "# END QUESTION"),
    ]


class Otter:
    def __init__(self, homework: Homework, folder: Path) -> None:
        self.homework, self.folder = homework, folder / f"otter-{homework.name}"
        cells = [cell("raw", (MATERIAL / "otter.yml").read_text())]
        for each in homework.cells:
            cells += _question(homework, each) if part_of(each) else [each]
        write(self.folder / "homework.ipynb", cells)
        self.assign()

    def _measure(self, *command: object) -> Cost:
        return measure(*command, env=activated("otter"), cwd=self.folder)

    @property
    def zip(self) -> Path:
        return next(self.folder.glob("dist/autograder/*.zip"))

    def assign(self) -> Cost:
        """It fails unless the solution passes every test."""
        return self._measure("otter", "assign", "homework.ipynb", "dist")

    def hand_in(self, number: int) -> Path:
        handout = self.folder / "dist/student/homework.ipynb"
        return self.homework.hand_in(handout, number, self.folder / f"inbox/{number}.ipynb")

    def run(self, number: int) -> Cost:
        cost = self._measure("otter", "run", self.hand_in(number), "-a", self.zip)
        tests = json.loads((self.folder / "results.json").read_bytes())["tests"]
        score = sum(test.get("score", 0) for test in tests)
        self.homework.check("otter run", {number: score}, range(number, number + 1))
        return cost

    def batch(self, size: int) -> Cost:
        notebooks, scores = map(self.hand_in, range(size)), self.folder / "scores.json"
        cost = self._measure("python", MATERIAL / "otter_batch.py", self.zip, scores, *notebooks)
        self.homework.check(
            "otter's API", dict(enumerate(json.loads(scores.read_bytes()))), range(size)
        )
        return cost
