"""`gramian export`: grades or feedback, as a file to hand on."""

from dataclasses import replace
from pathlib import Path

from .. import platforms
from ..assignment.folder import EXPORTS
from ..choices import module_in, names_in
from ..errors import GramianError
from ..files import replacing_file
from ..gradebook.store import RECORDED_FROM
from ..grading.pipeline import Graded, Grading, grade_class, graded_class
from ..grading.record import sources
from ..people.roster import roster_path
from . import formats
from .final import Export

MAX_LISTED = 8


def _summary(export: Export, target: Path) -> list[str]:
    wrote, scores = (
        f"Wrote {target}, with {export.written}",
        "score" if export.written == 1 else "scores",
    )
    lines = [f"{wrote} final {scores}."]
    if export.rehearsal:
        lines = [f"{wrote} {scores}. It is a rehearsal: do not upload it."]
    if not export.penalised:
        lines.append("No late penalties are included, since none of these scores has one.")
    elif export.penalties:
        lines.append(
            f"Late penalties are included, for {export.penalised}. If the LMS deducts for lateness "
            "too, export with --no-penalties."
        )
    else:
        lines.append(f"Late penalties are not included; {export.penalised} would have had one.")
    for reason, ids in export.left_out.items():
        listed = ", ".join(ids[:MAX_LISTED]) + (", …" if ids[MAX_LISTED:] else "")
        hint = " (--rehearsal lets them in)" if reason == "simulated" else ""
        lines.append(f"No score for {len(ids)}, {reason}{hint}: {listed}")
    return lines


def _recorded(grading: Grading) -> Graded:
    """The standings that grades.csv shows. A new roster is taken in, but not new rules."""
    assignment, book = grading.assignment, grading.book
    if grading.is_recorded():
        standings = [book.standing(entry.student) for entry in grading.entries().values()]
        return Graded(standings, [], grading.results)
    recorded = book.fact(RECORDED_FROM)
    if recorded and recorded["rules"] != sources(assignment, book)["rules"]:
        raise GramianError(
            "the questions, their points or the late policy have changed since the class was "
            f"graded; run `gramian regrade {assignment.folder}`, which lists what moves"
        )
    return grade_class(grading)


def export(
    folder: Path,
    to: str,
    *,
    out: Path | None = None,
    sheet: Path | None = None,
    column: str = "",
    penalties: bool = True,
    rehearsal: bool = False,
    keys: bool = False,
) -> list[str]:
    """Write an export. Returns what to tell the instructor."""
    if not hasattr(chosen := module_in(to, platforms, formats), "write"):
        raise GramianError(f"{to} takes no file of grades; for a spreadsheet, choose parts")
    with graded_class(folder) as grading:
        assignment = grading.assignment
        name = f"{assignment.settings.name}-{to}"
        name += "" if penalties else "-no-penalties"
        name += "-rehearsal" if rehearsal else ""
        usual = folder / EXPORTS / f"{name}{chosen.SUFFIX}"
        if out and out.exists():
            raise GramianError(f"{out} exists already; remove it, or choose another name")
        sheet = sheet or (roster_path(folder) if assignment.roster else None)
        if not sheet and to in names_in(platforms):
            raise GramianError(
                f"{to} needs to know who the students are; save its list of the class as "
                f"{roster_path(folder)}, and grade the submissions again"
            )
        target = out or usual
        target.parent.mkdir(parents=True, exist_ok=True)
        graded = _recorded(grading)
        standings = graded.standings
        if not assignment.roster:
            # Then the class is whoever has sent something.
            assignment = replace(assignment, roster=[standing.student for standing in standings])
        job = Export(assignment, grading.book, standings, sheet, penalties, rehearsal, keys, column)
        with replacing_file(target) as draft:
            draft.touch(mode=0o600)
            notes: list[str] = chosen.write(job, draft)
    moved = [f"Marked again first, which moved {change}" for change in graded.changes]
    return [*moved, *_summary(job, target), *notes]
