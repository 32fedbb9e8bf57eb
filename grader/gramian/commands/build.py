"""`gramian build`: draw and verify every variant, then write the release."""

import math
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from ..assignment.continuity import remember
from ..assignment.folder import RELEASE, Assignment, open_assignment
from ..assignment.roster import Student
from ..authoring.marks import Outcome
from ..errors import GramianError
from ..files import replacing_folder
from ..grading.marker import mark_notebook
from ..intake.notebook import read_notebook
from ..release.bundle import bundle
from ..release.class_handout import ClassHandout
from ..release.gradescope_zip import gradescope_zip
from ..release.notebook import addressed, handout_notebook, solved
from ..release.otter_zip import otter_zip
from ..running.runner import runner_for_own_code
from ..variants.draw import issue_papers
from ..variants.issued import SPARE
from ..variants.paper import Paper
from .illustrate import illustrated

# How many variants are also drawn twice, and how many solution notebooks are run.
DRAWN_TWICE, RUN = 4, 3
FEWEST_SPARES, MOST_SPARES = 6, 100


@dataclass(frozen=True)
class Built:
    students: int
    parts: int
    points: float
    without_email: int
    release: Path
    # Imported from otter, so that there are no notebooks to make.
    imported: bool = False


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


def _recipients(assignment: Assignment) -> list[Student]:
    """The roster, then the spares. Claims count on the spares, so their number never changes."""
    count = min(max(len(assignment.roster) // 10, FEWEST_SPARES), MOST_SPARES)
    spares = assignment.issued.spares() or [f"{SPARE}{number}" for number in range(count)]
    return [*assignment.roster, *map(Student, spares)]


def build(folder: Path) -> Built:
    with open_assignment(folder) as assignment, replacing_folder(folder / RELEASE) as draft:
        if assignment.suite:
            _write(draft / "staff/gradescope.zip", gradescope_zip(assignment, bundle(assignment)))
            return Built(0, len(assignment.points), assignment.max_score, 0, folder / RELEASE, True)
        settings, issued, roster = assignment.settings, assignment.issued, assignment.roster
        for_all = ClassHandout(settings, issued.class_id)
        worth: dict[str, tuple[float, set[float]]] = {}
        sample = {}
        everyone = _recipients(assignment)
        ids = [student.id for student in everyone]
        papers = issue_papers(settings.question, assignment.bank, issued, ids, DRAWN_TWICE)
        ready = illustrated(zip(everyone, papers, strict=True))
        shown = tqdm(ready, "Building", len(ids), False, disable=None)
        for number, (student, paper) in enumerate(shown):
            stamp, is_spare = assignment.stamp(paper.handout), number >= len(roster)
            handout = handout_notebook(settings, paper, stamp)
            for_all.add(unnamed := handout.as_file(), stamp, None if is_spare else student)
            for item in paper.items:
                assert item.part
                worth.setdefault(item.name, (item.points, set()))[1].update(item.part.credits)
            if is_spare:
                continue
            solution = solved(handout, paper).as_file()
            for home, notebook in (("students", unnamed), ("staff/solutions", solution)):
                own = {f"{settings.name}.ipynb": addressed(notebook, student)}
                for name, data in (own | assignment.support_files).items():
                    _write(draft / f"{home}/{student.id}/{name}", data)
            if number % math.ceil(len(roster) / RUN) == 0:
                sample[student.id] = paper, solution
        _run_solutions(assignment, sample)
        code, (_, specimen) = bundle(assignment), sample[roster[0].id]
        _write(draft / "students/class-handout.zip", for_all.as_zip(assignment.support_files))
        _write(draft / "staff/otter-autograder.zip", otter_zip(assignment, code, worth))
        _write(draft / "staff/gradescope.zip", gradescope_zip(assignment, code, specimen))
        remember(roster, issued)
        # The record comes first, so that no notebook is ever out that cannot be graded.
        issued.commit()
    points, no_email = sum(item.points for item in paper.items), sum(not s.email for s in roster)
    return Built(len(roster), len(paper.items), points, no_email, folder / RELEASE)
