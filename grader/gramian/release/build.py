"""`gramian build`: draw and verify every variant, then write the release."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from ..assignment.afresh import start_afresh
from ..assignment.edits import check_edits, remember_place
from ..assignment.folder import RELEASE, Assignment, open_assignment
from ..errors import GramianError
from ..files import replacing_folder
from ..media.notebook.class_handout import ClassHandout
from ..media.notebook.handout import addressed, handout_notebook, solved
from ..media.notebook.solutions import solution_faults
from ..people.identity import remember
from ..people.roster import Student
from ..variants.draw import issue_papers
from ..variants.issued import SPARE
from .bundle import bundle
from .gradescope_zip import gradescope_zip
from .otter_zip import otter_zip
from .pictures import illustrated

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
    # Where starting afresh has moved all that was issued and graded before.
    set_aside: Path | None = None


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _recipients(assignment: Assignment) -> list[Student]:
    """The roster, then the spares. Claims count on the spares, so their number never changes."""
    count = min(max(len(assignment.roster) // 10, FEWEST_SPARES), MOST_SPARES)
    spares = assignment.issued.spares() or [f"{SPARE}{number}" for number in range(count)]
    return [*assignment.roster, *map(Student, spares)]


def _imported(assignment: Assignment, draft: Path) -> Built:
    _write(draft / "staff/gradescope.zip", gradescope_zip(assignment, bundle(assignment)))
    parts, release = len(assignment.points), assignment.folder / RELEASE
    return Built(0, parts, assignment.max_score, 0, release, imported=True)


def _notebooks(assignment: Assignment, draft: Path) -> Built:
    settings, issued, roster = assignment.settings, assignment.issued, assignment.roster
    source, for_all = assignment.source, ClassHandout(settings, issued.class_id)
    worth: dict[str, tuple[float, set[float]]] = {}
    sample = {}
    everyone = _recipients(assignment)
    ids = [student.id for student in everyone]
    papers = issue_papers(source.questions, source.bank, issued, ids, DRAWN_TWICE)
    ready = illustrated(zip(everyone, papers, strict=True))
    shown = tqdm(ready, "Building", len(ids), False, disable=None)
    for number, (student, paper) in enumerate(shown):
        stamp, is_spare = assignment.stamp(paper.handout), number >= len(roster)
        handout = handout_notebook(settings, paper, stamp)
        for_all.add(unnamed := handout.as_file(), stamp, None if is_spare else student)
        for item in paper.items:
            assert item.part
            worth.setdefault(item.name, (item.points, set()))[1].update(item.part.credits)
        for section in (section for section in paper.sections if section.pictures):
            issued.keep_pictures(paper.handout.variant, section.question.draw_key, section.drawn)
        if is_spare:
            continue
        solution = solved(handout, paper).as_file()
        for home, notebook in (("students", unnamed), ("staff/solutions", solution)):
            own = {f"{settings.name}.ipynb": addressed(notebook, student)}
            for name, data in (own | assignment.support_files).items():
                _write(draft / f"{home}/{student.file_name}/{name}", data)
        if number % math.ceil(len(roster) / RUN) == 0:
            sample[student.id] = solution
    for owner, fault in solution_faults(assignment, sample):
        raise GramianError(f"the solution notebook of {owner} fails: {fault}")
    code, specimen = bundle(assignment), sample[roster[0].id]
    _write(draft / "students/class-handout.zip", for_all.as_zip(assignment.support_files))
    _write(draft / "staff/otter-autograder.zip", otter_zip(assignment, code, worth))
    _write(draft / "staff/gradescope.zip", gradescope_zip(assignment, code, specimen))
    remember(roster, issued)
    points, no_email = sum(item.points for item in paper.items), sum(not s.email for s in roster)
    return Built(len(roster), len(paper.items), points, no_email, assignment.folder / RELEASE)


def build(
    folder: Path,
    *,
    renamed: Mapping[str, str] | None = None,
    dropped: Collection[str] = (),
    afresh: bool = False,
) -> Built:
    aside = start_afresh(folder) if afresh else None
    with open_assignment(folder) as assignment:
        check_edits(assignment, renamed, dropped)
        with replacing_folder(folder / RELEASE) as draft:
            built = (_notebooks if assignment.source.has_handouts else _imported)(assignment, draft)
            remember_place(assignment)
            # The record comes first, so that no notebook is ever out that cannot be graded.
            assignment.issued.commit()
    return replace(built, set_aside=aside)
