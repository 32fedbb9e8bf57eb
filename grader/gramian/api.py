"""The commands as functions, for instructors who work in notebooks. Each is `gramian.NAME`."""

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from .assignment import new as starting
from .choices import MAX_JOBS, MAX_PREVIEWED, MAX_VERIFIED
from .errors import GramianError
from .exercise_tools import listing
from .exercise_tools import practice as practising
from .exercise_tools import preview as previewing
from .exports import write as exporting
from .gradebook import pack as packs
from .gradescope import rehearse as rehearsing
from .grading import grade as grading
from .grading import override as staff
from .grading import pipeline
from .release import build as building
from .release import simulate as simulating
from .reports import history as recalling
from .reports.tables import COLUMNS, part_headings

Place = str | PathLike[str]


def _path(place: Place | None) -> Path | None:
    return None if place is None else Path(place)


def _count(name: str, value: int | None, most: int) -> None:
    if value is not None and not 1 <= value <= most:
        raise GramianError(f"{name} is from 1 to {most:,}, not {value}")


def _table(graded: pipeline.Graded) -> pd.DataFrame:
    """grades.csv, by id. `attrs["changes"]` says whose score has just moved, and why."""
    rows = graded.standings
    ids = pd.Index([row.student.id for row in rows], name="id")
    cells = [
        [row.student.name, row.student.email, row.status.value, row.score, row.max_score, row.flags]
        for row in rows
    ]
    scores = [{name: part.score for name, part in row.parts.items()} for row in rows]
    parts = pd.DataFrame(scores, ids, dtype=float)
    whole = pd.DataFrame(cells, ids, COLUMNS[1:]).astype({"score": float})
    table = pd.concat([whole, parts.set_axis(part_headings(parts.columns), axis=1)], axis=1)
    table.attrs["changes"] = list(map(str, graded.changes))
    return table


def exercises(*targets: str) -> pd.DataFrame:
    """The bank's exercises by name, or those of Python files and assignments' folders."""
    found = {e.name: (e.topic, e.title, e.parameters) for _, e, _ in listing.select(targets)}
    return pd.DataFrame.from_dict(found, orient="index", columns=["topic", "title", "parameters"])


def verify(*targets: str, variants: int | None = None) -> pd.DataFrame:
    """Try exercises on 200 variants, or a notebook on 30. The default is the whole bank."""
    if variants is not None:
        _count("variants", variants, MAX_VERIFIED)
    found = {
        tried.exercise: (tried.passed, tried.distinct, tried.redraw_rate, listing.in_words(tried))
        for tried in listing.verifications(targets, variants)
    }
    columns = ["passed", "distinct", "redrawn", "details"]
    return pd.DataFrame.from_dict(found, orient="index", columns=columns)


def practice(topic: str, out: Place | None = None) -> Path:
    """Write a fresh notebook whose checks explain mistakes."""
    return practising.practice(topic, _path(out))


def preview(*targets: str, variants: int = 3, out: Place | None = None) -> Path:
    """Write a page of variants side by side, with keys and mistakes."""
    _count("variants", variants, MAX_PREVIEWED)
    return previewing.preview(targets, variants, _path(out))


def new(
    folder: Place,
    *,
    template: str | None = None,
    from_otter: Place | None = None,
    from_notebook: Place | None = None,
) -> Path:
    """Start an assignment. Whatever an import asks for and will not get is a warning."""
    started = starting.new(Path(folder), template, _path(from_otter), _path(from_notebook))
    for note in started[1:] if isinstance(started, list) else started.notes:
        warnings.warn(note, stacklevel=2)
    return Path(folder)


def build(
    folder: Place,
    *,
    renamed: Mapping[str, str] | None = None,
    dropped: Sequence[str] = (),
    afresh: bool = False,
) -> Path:
    """Draw and verify every student's notebook. Returns the release's folder."""
    if isinstance(renamed, str) or isinstance(dropped, str):
        raise GramianError('renamed takes {"OLD": "NEW"}, and dropped takes ["OLD"]')
    built = building.build(Path(folder), renamed=renamed, dropped=dropped, afresh=afresh)
    for remark in built.remarks:
        print(remark)
    return built.release


def simulate(folder: Place, out: Place, *, seed: int = 0, platform: str | None = None) -> Path:
    """Write a class's submissions, with realistic mistakes. Returns their folder."""
    simulating.simulate(Path(folder), Path(out), seed, platform)
    return Path(out)


def rehearse(folder: Place, submission: Place, submitters: Sequence[str] = ()) -> str:
    """What Gradescope would show for a notebook, sent under these emails or SIDs."""
    names = [submitters] if isinstance(submitters, str) else list(submitters)
    return rehearsing.rehearse(Path(folder), Path(submission), names)


def grade(
    folder: Place,
    submissions: Place,
    *,
    jobs: int | None = None,
    cell_timeout: float | None = None,
    times: Place | None = None,
    start_over: bool = False,
    scheduler: str | None = None,
    confined: bool = True,
) -> pd.DataFrame:
    """Grade a folder or a zip into the assignment's `results`. Returns the grades, by id."""
    _count("jobs", jobs, MAX_JOBS)
    graded = grading.grade(
        Path(folder),
        Path(submissions),
        jobs=jobs,
        cell_timeout=cell_timeout,
        times=_path(times),
        start_over=start_over,
        scheduler=scheduler,
        confined=confined,
    )
    return _table(graded)


def regrade(
    folder: Place,
    *,
    jobs: int | None = None,
    times: Place | None = None,
    scheduler: str | None = None,
    confined: bool = True,
) -> pd.DataFrame:
    """Mark the stored answers by today's keys, points and deadline. Returns the grades."""
    _count("jobs", jobs, MAX_JOBS)
    graded = grading.regrade(
        Path(folder), jobs=jobs, times=_path(times), scheduler=scheduler, confined=confined
    )
    return _table(graded)


def override(
    folder: Place, student: str, part: str, score: float | None, *, reason: str, by: str = "staff"
) -> pd.DataFrame:
    """Set the score of a part or of the "total"; None withdraws it. The student sees the reason."""
    # An empty cell of a DataFrame is NaN.
    reason = "" if pd.isna(reason) else str(reason)
    if score is None:
        return _table(staff.clear(Path(folder), str(student), part, reason, by))
    return _table(staff.override(Path(folder), str(student), part, str(score), reason, by))


def accept(
    folder: Place,
    student: str,
    *,
    variant: bool = False,
    notebook: str | None = None,
    reason: str = "",
    by: str = "staff",
) -> pd.DataFrame:
    """Settle a review case: as it is marked, on the variant it was made for, or by one notebook."""
    return _table(staff.accept(Path(folder), str(student), notebook, variant, reason, by))


def belongs_to(
    folder: Place, sender: str, student: str | None, *, reason: str = "", by: str = "staff"
) -> pd.DataFrame:
    """Give a student what came under a name that matches nobody. None gives it back."""
    owner = None if student is None else str(student)
    return _table(staff.belongs_to(Path(folder), str(sender), owner, reason, by))


def extend(
    folder: Place, student: str, until: str | None, *, reason: str = "", by: str = "staff"
) -> str:
    """Extend until a time such as "2027-02-03 23:59", or "waived". None withdraws it."""
    return staff.extend(Path(folder), str(student), until and str(until), reason, by)[0]


def history(folder: Place, student: str) -> list[str]:
    """A student's submissions, decisions and scores, in order."""
    return recalling.history(Path(folder), str(student))


def export(
    folder: Place,
    to: str,
    *,
    out: Place | None = None,
    sheet: Place | None = None,
    column: str = "",
    penalties: bool = True,
    keys: bool = False,
    rehearsal: bool = False,
) -> list[str]:
    """Write final grades for an LMS, or the feedback. Says what was written and left out."""
    return exporting.export(
        Path(folder),
        to.lower(),
        out=_path(out),
        sheet=_path(sheet),
        column=column,
        penalties=penalties,
        keys=keys,
        rehearsal=rehearsal,
    )


def pack(folder: Place, file: Place | None = None) -> Path:
    """Put the secret, roster, keys and results in one file."""
    return packs.pack(Path(folder), _path(file))


def unpack(folder: Place, file: Place, *, replace: bool = False) -> list[str]:
    """Restore a pack into a clone of the assignment, keeping its work too. Says what was done."""
    return packs.unpack(Path(folder), Path(file), replace=replace)
