"""`gramian build`: draw and verify every variant, then write the release."""

from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from ..assignment.folder import RELEASE, Assignment, open_assignment
from ..authoring.marks import Outcome
from ..errors import GramianError
from ..files import replacing_folder
from ..grading.marker import mark_notebook
from ..intake.notebook import read_notebook
from ..release.bundle import bundle
from ..release.notebook import notebooks
from ..release.otter_zip import otter_zip
from ..running.runner import runner_for_own_code
from ..variants.draw import issue_paper
from ..variants.paper import Paper

# How many variants are also drawn twice, and how many solution notebooks are run.
DRAWN_TWICE, RUN = 8, 3


@dataclass(frozen=True)
class Built:
    students: int
    parts: int
    points: float
    release: Path


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _run_solutions(assignment: Assignment, sample: dict[str, tuple[Paper, bytes]]) -> None:
    settings = assignment.settings
    with runner_for_own_code(settings.limits, settings.packages, [assignment.folder]) as runner:
        for student, (paper, solution) in sample.items():
            notebook = read_notebook("solutions", solution)
            script = mark_notebook(notebook, paper, assignment.support_files, runner.observe)
            faults = [f"{stop.message} (in `{stop.code}`)" for stop in script.stops]
            faults += [
                f'"{part.item.name}" is marked as {part.mark.outcome.value}'
                for part in script.parts
                if part.mark.outcome not in (Outcome.CORRECT, Outcome.AWAITING)
            ]
            if faults:
                raise GramianError(f"the solution notebook of {student} fails: {faults[0]}")


def build(folder: Path) -> Built:
    with open_assignment(folder) as assignment, replacing_folder(folder / RELEASE) as draft:
        settings, issued, roster = assignment.settings, assignment.issued, assignment.roster
        worth: dict[str, tuple[float, set[float]]] = {}
        sample = {}
        for number, student in enumerate(tqdm(roster, "Building", leave=False, disable=None)):
            thorough = number < DRAWN_TWICE
            paper = issue_paper(
                settings.question, assignment.bank, issued, student.id, thorough=thorough
            )
            handout, solution = notebooks(settings, paper, student, assignment.stamp(paper.handout))
            for home, notebook in (("students", handout), ("staff/solutions", solution)):
                files = {f"{settings.name}.ipynb": notebook.as_file(), **assignment.support_files}
                for name, data in files.items():
                    _write(draft / home / student.id / name, data)
            for item in paper.items:
                assert item.part
                worth.setdefault(item.name, (item.points, set()))[1].update(item.part.credits)
            if number % -(-len(roster) // RUN) == 0:
                sample[student.id] = paper, solution.as_file()
        _run_solutions(assignment, sample)
        _write(
            draft / "staff/otter-autograder.zip", otter_zip(assignment, bundle(assignment), worth)
        )
        # The record comes first, so that no notebook is ever out that cannot be graded.
        issued.commit()
    return Built(
        len(roster), len(paper.items), sum(i.points for i in paper.items), folder / RELEASE
    )
