"""Adding to an unpacked pack all that the folder's own record has, and the pack's has not."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..assignment.folder import GRADEBOOK, ISSUED
from ..database import DamagedError, Database
from ..errors import GramianError
from ..gradebook.decisions import Decision, Link, PartMark, SentAt, Total
from ..gradebook.standing import figure
from ..gradebook.store import DECISION, Gradebook
from ..grading.record import RECORDED_FROM
from ..variants.issued import Issued

MAX_LISTED = 5
REPLACE = "or unpack with --replace, which sets all of this folder's aside"
SUBMISSION = "sender, name, email, envelope, work, readable, received, contents, trial, digest"
# For each table whose rows are numbered: its other columns, and when a row was added.
IN_ORDER = {
    "submissions": (SUBMISSION, "received"),
    "decisions": ("student, email, decision", "json_extract(decision, '$.at')"),
    "standings": ("student, at, standing, why", "at"),
}


def _own_only(theirs: Database, table: str, columns: str = "*") -> list[Any]:
    return theirs.run(
        f"SELECT {columns} FROM own.{table} EXCEPT SELECT {columns} FROM main.{table}"
    )


def _merge_issued(theirs: Issued, own: Issued) -> int:
    """Returns how many handouts were added."""
    if not {rename[:2] for rename in own.renames} <= {rename[:2] for rename in theirs.renames}:
        raise GramianError(
            f"parts were renamed here, and not in the pack; pack this folder, {REPLACE}"
        )
    theirs.run("ATTACH ? AS own", str(own.path))
    # A student's values follow from the secret, so they differ only if a draw was edited.
    differing = theirs.value(
        "SELECT a.key FROM own.draws a JOIN main.draws b USING (variant, key) "
        "WHERE json_extract(a.draw, '$.givens') != json_extract(b.draw, '$.givens')"
    )
    if differing:
        raise GramianError(
            f"this folder and the pack issued different values for {differing}; keep the one whose "
            f"notebooks were handed out, {REPLACE}"
        )
    added = len(_own_only(theirs, "handouts", "id"))
    for table in ("students", "people", "draws", "pictures", "handouts", "latest"):
        theirs.run(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM own.{table}")
    theirs.commit()
    return added


def _what(decision: Decision) -> object:
    """What it decides, apart from who said so, when and why."""
    return {name: v for name, v in vars(decision).items() if name not in ("by", "at", "comment")}


def _latest(rows: list[Any]) -> dict[tuple[str, str], Decision]:
    decisions = sorted(
        ((name, DECISION.read(stored)) for name, stored in rows), key=lambda p: p[1].at
    )
    kept = (pair for pair in decisions if not isinstance(pair[1], Link | SentAt))
    return {(name.casefold(), decision.subject): decision for name, decision in kept}


def _told(decision: Decision) -> str:
    score = (
        f"{figure(decision.score)} " if isinstance(decision, PartMark | Total) else "a decision "
    )
    return f"{score}by {decision.by}"


def _conflicts(theirs: Gradebook) -> Iterator[str]:
    """Where each side has decided one thing in its own way, unknown to the other."""
    here = _latest(_own_only(theirs, "decisions", "student, decision"))
    listed = "SELECT student, decision FROM"
    there = _latest(theirs.run(f"{listed} main.decisions EXCEPT {listed} own.decisions"))
    for student, subject in sorted(here.keys() & there.keys()):
        ours, other = here[student, subject], there[student, subject]
        if _what(ours) != _what(other):
            yield f"{student}, {subject}: {_told(ours)} here, and {_told(other)} in the pack"


def _merge_gradebooks(theirs: Gradebook, own: Gradebook) -> tuple[int, int]:
    """Returns how many submissions and decisions were added."""
    theirs.run("ATTACH ? AS own", str(own.path))
    if conflicts := list(_conflicts(theirs)):
        more = f"; and {len(conflicts) - MAX_LISTED} more" if conflicts[MAX_LISTED:] else ""
        raise GramianError(
            f"the pack disagrees with this folder ({'; '.join(conflicts[:MAX_LISTED])}{more}); "
            f"enter the same mark on both sides, {REPLACE}"
        )
    added = {}
    for table, (columns, when) in IN_ORDER.items():
        rows = _own_only(theirs, table, columns)
        added[table] = len(rows)
        if rows:
            both = f"SELECT {columns} FROM main.{table} UNION SELECT {columns} FROM own.{table}"
            theirs.run(f"CREATE TEMP TABLE merged AS SELECT * FROM ({both}) ORDER BY {when}")
            theirs.run(f"DELETE FROM main.{table}")
            theirs.run(f"INSERT INTO main.{table} ({columns}) SELECT * FROM merged ORDER BY rowid")
            theirs.run("DROP TABLE merged")
    theirs.run("INSERT OR IGNORE INTO main.files SELECT * FROM own.files")
    theirs.run("INSERT INTO main.runs SELECT * FROM own.runs EXCEPT SELECT * FROM main.runs")
    if any(added.values()):
        theirs.keep_fact(RECORDED_FROM, None)
    theirs.commit()
    return added["submissions"], added["decisions"]


def _is_whole(kind: type[Database], path: Path) -> bool:
    """One that is not has nothing to add. A pack is its remedy, and it is set aside."""
    try:
        if path.exists():
            with kind(path) as database:
                return bool(database.value("PRAGMA quick_check") == "ok")
    except DamagedError:
        pass
    return False


def merge(folder: Path, draft: Path) -> str:
    """Returns what was added to the `draft`, in words. The folder's own record is left alone."""
    handouts = submissions = decisions = 0
    is_graded = _is_whole(Gradebook, folder / GRADEBOOK)
    if _is_whole(Issued, folder / ISSUED):
        with Issued(folder / ISSUED) as own, Issued(draft / ISSUED) as theirs:
            if own.class_id == theirs.class_id:
                handouts = _merge_issued(theirs, own)
            elif own.is_built or is_graded:
                raise GramianError(f"{folder} has another class's work; use a clone, {REPLACE}")
    if is_graded:
        with (
            Gradebook(folder / GRADEBOOK) as ours,
            Gradebook(draft / GRADEBOOK, create=True) as book,
        ):
            submissions, decisions = _merge_gradebooks(book, ours)
    counts = {"handout": handouts, "submission": submissions, "decision": decisions}
    return ", ".join(f"{n} {what}{'s' if n > 1 else ''}" for what, n in counts.items() if n)
