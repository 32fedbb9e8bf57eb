"""An assignment of Gramian's, worked through the `gramian` command."""

import copy
import csv
import shutil
import sys
from pathlib import Path

from measure import Cost, expect, measure

from gramian.assignment.new import new_assignment

GRAMIAN = Path(sys.executable).with_name("gramian")


def gramian(*arguments: object, **options: object) -> Cost:
    return measure(GRAMIAN, *arguments, **options)


def grades(folder: Path) -> dict[str, dict[str, str]]:
    with (folder / "results/grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


class Course:
    def __init__(self, folder: Path, students: int, template: str = "starter") -> None:
        new_assignment(folder, template=template, students=students)
        self.folder, self.students = folder, students
        self.inbox = folder.with_name(f"{folder.name}-inbox")

    def run(self, command: str, *arguments: object, **options: object) -> Cost:
        return gramian(command, self.folder, *arguments, **options)

    def edit(self, old: str, new: str) -> None:
        text = (settings := self.folder / "assignment.toml").read_text("utf-8")
        expect(old in text, f"{settings} has no {old!r}")
        settings.write_text(text.replace(old, new, 1), "utf-8")

    def change_points(self) -> None:
        self.edit("# points =", "points =")

    def solution(self, student: str = "s01") -> Path:
        return next((self.folder / "release/staff/solutions" / student).glob("*.ipynb"))

    def simulate(self, **options: object) -> Cost:
        return self.run("simulate", "--out", self.inbox, **options)

    def handed_in(self) -> "Course":
        self.run("build")
        self.simulate()
        return self

    def submissions(self) -> list[Path]:
        return sorted(self.inbox.glob("s*"))

    def copy(self, name: str) -> "Course":
        """One that can be graded from scratch, with nothing remembered from another grading."""
        twin = copy.copy(self)
        twin.folder = shutil.copytree(self.folder, self.folder.with_name(name))
        return twin

    def grade(self, *arguments: object, **options: object) -> Cost:
        cost = self.run("grade", self.inbox, *arguments, **options)
        marked = [row for row in grades(self.folder).values() if row["score"]]
        expect(len(marked) >= 0.9 * len(self.submissions()), "many submissions have no score")
        for part in list(marked[0])[7:]:
            # A written answer that awaits its mark has an empty score.
            scores = {row[part] for row in marked}
            expect(scores != {"0"} or len(marked) < 10, f"nobody earned anything for {part}")
        return cost
