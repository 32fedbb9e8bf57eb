"""`gramian export`: grades or feedback, as a file to hand on."""

from pathlib import Path

from .. import exports, lms
from ..assignment.folder import EXPORTS, open_assignment
from ..assignment.roster import roster_path
from ..choices import module_in, names_in
from ..errors import GramianError
from ..files import replacing_file
from ..grading.term import enrolled
from ..reports.export import Export

MAX_LISTED = 8


def _summary(export: Export, target: Path) -> list[str]:
    wrote, scores = f"Wrote {target}, with {export.written}", "score" + "s" * (export.written != 1)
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
        listed = ", ".join(ids[:MAX_LISTED]) + ", …" * (len(ids) > MAX_LISTED)
        hint = " (--rehearsal lets them in)" if reason == "simulated" else ""
        lines.append(f"No score for {len(ids)}, {reason}{hint}: {listed}")
    return lines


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
    """Returns what to tell the instructor."""
    if not hasattr(chosen := module_in(to, lms, exports), "write"):
        raise GramianError(f"{to} takes no file of grades; for a spreadsheet, choose parts")
    with open_assignment(folder, built=True) as assignment:
        name = f"{assignment.settings.name}-{to}{'-no-penalties' * (not penalties)}"
        usual = folder / EXPORTS / f"{name}{'-rehearsal' * rehearsal}{chosen.SUFFIX}"
        if out and out.exists():
            raise GramianError(f"{out} exists already; remove it, or choose another name")
        sheet = sheet or (roster_path(folder) if assignment.roster else None)
        if not sheet and to in names_in(lms):
            raise GramianError(
                f"{to} needs to know who the students are; save its list of the class as "
                f"{roster_path(folder)}, and grade the submissions again"
            )
        target = out or usual
        target.parent.mkdir(parents=True, exist_ok=True)
        job = Export(enrolled(assignment), sheet, penalties, rehearsal, keys, column)
        with replacing_file(target) as draft:
            draft.touch(mode=0o600)
            notes: list[str] = chosen.write(job, draft)
    return [*_summary(job, target), *notes]
