"""`gramian build`: draw and verify every variant, then write the release."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from ..assignment.afresh import how_to_undo, start_afresh
from ..assignment.edits import check_edits, remember_place
from ..assignment.folder import ISSUED, RELEASE, Assignment, open_assignment
from ..errors import GramianError
from ..files import replacing_folder, write_files
from ..media import medium_of
from ..people.identity import remember
from ..people.roster import Student
from ..sources import read_source
from ..variants.draw import issue_papers
from ..variants.issued import SPARE, Issued
from ..variants.paper import Paper
from .bundle import bundle
from .gradescope_zip import gradescope_zip
from .pictures import illustrated

# How many variants are also drawn twice.
DRAWN_TWICE = 4
FEWEST_SPARES, MOST_SPARES = 6, 100
TRIAL_STUDENTS = 3


@dataclass(frozen=True)
class Built:
    """What a build made, for the command to report."""

    students: int
    parts: int
    points: float
    without_email: int
    release: Path
    medium: str = ""
    # What staff should do next, each with the path of its file inside the release.
    next_steps: Mapping[str, str] = field(default_factory=dict)
    # What the source has to say of its questions.
    remarks: Sequence[str] = ()
    # Imported from otter, so that there are no notebooks to make.
    imported: bool = False
    # Where starting afresh has moved all that was issued and graded before.
    set_aside: Path | None = None


def _recipients(assignment: Assignment) -> list[Student]:
    """The roster, then the spares. Their number never changes, or a student's spare would."""
    count = min(max(len(assignment.roster) // 10, FEWEST_SPARES), MOST_SPARES)
    spares = assignment.issued.spares() or [f"{SPARE}{number}" for number in range(count)]
    return [*assignment.roster, *map(Student, spares)]


def _imported(assignment: Assignment, draft: Path) -> Built:
    write_files(draft, {"staff/gradescope.zip": gradescope_zip(assignment, bundle(assignment))})
    parts, release = len(assignment.points), assignment.folder / RELEASE
    return Built(0, parts, assignment.max_score, 0, release, imported=True)


def _papers(assignment: Assignment) -> Iterator[tuple[Student, Paper]]:
    """Each recipient with their paper, once it is verified and in the record with its pictures."""
    source, issued = assignment.source, assignment.issued
    everyone = _recipients(assignment)
    ids = [student.id for student in everyone]
    papers = issue_papers(source.questions, source.bank, issued, ids, DRAWN_TWICE)
    ready = illustrated(zip(everyone, papers, strict=True))
    for student, paper in tqdm(ready, "Building", len(ids), leave=False, disable=None):
        variant = paper.handout.variant
        for section in paper.sections:
            if section.pictures:
                issued.keep_pictures(variant, section.question.draw_key, section.drawn)
        yield student, paper


def _handouts(assignment: Assignment, draft: Path) -> Built:
    issued, roster = assignment.issued, assignment.roster
    remarks = assignment.source.prepare(issued, [found.id for found in _recipients(assignment)])
    next_steps = medium_of(assignment).write_release(assignment, _papers(assignment), draft)
    remember(roster, issued)
    items = assignment.paper(issued.latest(issued.enrol(roster[0].id))).items
    return Built(
        students=len(roster),
        parts=len(items),
        points=sum(item.points for item in items),
        without_email=sum(not student.email for student in roster),
        release=assignment.folder / RELEASE,
        medium=assignment.settings.medium,
        next_steps=next_steps,
        remarks=remarks,
    )


def try_build(folder: Path) -> None:
    """Raise what `build` would, on a made-up class whose record and release are thrown away."""
    roster = [Student(f"trial-{number}") for number in range(1, TRIAL_STUDENTS + 1)]
    with TemporaryDirectory() as home, Issued(Path(home, ISSUED), create=True) as issued:
        issued.start_class()
        _handouts(Assignment(read_source(folder), issued, roster), Path(home, RELEASE))


def build(
    folder: Path,
    *,
    renamed: Mapping[str, str] | None = None,
    dropped: Collection[str] = (),
    afresh: bool = False,
) -> Built:
    aside = start_afresh(folder) if afresh else None
    try:
        return replace(_build(folder, renamed, dropped), set_aside=aside)
    except GramianError as error:
        if aside:
            raise GramianError(f"{error}\n{how_to_undo(aside)}") from error
        raise


def _build(folder: Path, renamed: Mapping[str, str] | None, dropped: Collection[str]) -> Built:
    with open_assignment(folder) as assignment:
        check_edits(assignment, renamed, dropped, building=True)
        with replacing_folder(folder / RELEASE) as draft:
            built = (_handouts if assignment.source.has_handouts else _imported)(assignment, draft)
            remember_place(assignment)
            # The record comes first, so that no notebook is ever out that cannot be graded.
            assignment.issued.commit()
    return built
