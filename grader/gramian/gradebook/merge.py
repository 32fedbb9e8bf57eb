"""Adding to an unpacked pack all that the folder's own record has, and the pack's has not."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..assignment.folder import GRADEBOOK, ISSUED
from ..database import DamagedError, Database
from ..errors import GramianError
from ..variants.issued import Issued, Rename
from .decisions import Decision, Link, PartMark, SentAt, Total, renamed, timestamp
from .standing import figure
from .store import DECISION, RECORDED_FROM, Gradebook

MAX_LISTED = 5
REPLACE = "or unpack with --replace, which sets all of this folder's aside"
SUBMISSION = "sender, name, email, envelope, work, readable, received, contents, rehearsal, digest"
# For each table whose rows are numbered: its other columns, and when a row was added.
IN_ORDER = {
    "submissions": (SUBMISSION, "received"),
    "decisions": ("student, email, decision", "json_extract(decision, '$.at')"),
    "standings": ("student, at, standing, why", "at"),
}


class Renames(NamedTuple):
    """The times of parts' renames, on each side. One that is news here takes effect now."""

    here: list[Rename]
    there: list[Rename]

    @classmethod
    def of(cls, own: Issued, theirs: Issued) -> "Renames":
        known = {rename[:2] for rename in own.renames}
        news = [r._replace(at=timestamp()) for r in theirs.renames if r[:2] not in known]
        return cls([*own.renames, *news], theirs.renames)


def _own_only(theirs: Database, table: str, columns: str = "*") -> list[Any]:
    return theirs.run(
        f"SELECT {columns} FROM own.{table} EXCEPT SELECT {columns} FROM main.{table}"
    )


def _renames(issued: Issued) -> list[tuple[str, str]]:
    return [*issued.exercises_renamed, *((old, new) for old, new, _ in issued.renames)]


def _merge_issued(theirs: Issued, own: Issued) -> tuple[int, bool]:
    """Add the folder's handouts to the pack's.

    Returns how many, and whether the folder's build follows the pack's.
    """
    if not set(_renames(own)) <= set(_renames(theirs)):
        raise GramianError(
            f"questions were renamed here, and not in the pack; pack this folder, {REPLACE}"
        )
    theirs.run("ATTACH ? AS own", str(own.path))
    added = len(_own_only(theirs, "handouts", "id"))
    lacking = [f"--renamed {a}={b}" for a, b in _renames(theirs) if (a, b) not in _renames(own)]
    if lacking and added:
        raise GramianError(
            "this folder has handouts that the pack's renames have not reached; first run "
            f"`gramian build {own.path.parent} {' '.join(lacking)}`, {REPLACE}"
        )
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
    is_news = theirs.run("SELECT id FROM main.handouts EXCEPT SELECT id FROM own.handouts")
    is_ahead = bool(added and not is_news)
    for table in ("people", "latest") if is_ahead else ():
        theirs.run(f"REPLACE INTO main.{table} SELECT * FROM own.{table}")
    for table in ("students", "people", "draws", "pictures", "handouts", "latest"):
        theirs.run(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM own.{table}")
    theirs.commit()
    return added, is_ahead


def _what(student: str, decision: Decision) -> object:
    """What it decides, apart from who said so, when and why."""
    return student, replace(decision, by="", at="", comment="")


def _latest(rows: list[Any], renames: list[Rename]) -> dict[tuple[str, ...], tuple[str, Decision]]:
    """The last on each matter, and whose it is. A matter starts with whom and what it concerns."""
    decisions = (
        (name.casefold(), renamed(DECISION.read(stored), renames)) for name, stored in rows
    )
    found: dict[tuple[str, ...], tuple[str, Decision]] = {}
    for student, decision in sorted(decisions, key=lambda pair: pair[1].at):
        if isinstance(decision, Link) and decision.withdrawn:
            found = {matter: last for matter, last in found.items() if matter[0] != decision.sender}
        elif isinstance(decision, Link):
            found[decision.sender, decision.subject, decision.work] = student, decision
        else:
            work = decision.work if isinstance(decision, SentAt) else ""
            found[student, decision.subject, work] = student, decision
    return found


def _told(student: str, decision: Decision) -> str:
    if isinstance(decision, SentAt):
        return decision.time
    if isinstance(decision, PartMark | Total):
        return f"{figure(decision.score)} by {decision.by}"
    return f"{student if isinstance(decision, Link) else 'a decision'} by {decision.by}"


def _conflicts(theirs: Gradebook, renames: Renames) -> Iterator[str]:
    """The things that each side has decided in its own way, unknown to the other."""
    here = _latest(_own_only(theirs, "decisions", "student, decision"), renames.here)
    listed = "SELECT student, decision FROM"
    there = _latest(
        theirs.run(f"{listed} main.decisions EXCEPT {listed} own.decisions"), renames.there
    )
    for matter in sorted(here.keys() & there.keys()):
        ours, other = here[matter], there[matter]
        if _what(*ours) != _what(*other):
            yield f"{matter[0]}, {matter[1]}: {_told(*ours)} here, and {_told(*other)} in the pack"


def _follow_renames(theirs: Gradebook, own_decisions: list[Any], renames: Renames) -> None:
    """A mark that was given here under a part's old name, after the pack's rename, gets the new."""
    for (stored,) in own_decisions:
        meant = renamed(DECISION.read(stored), renames.here)
        if meant != renamed(DECISION.read(stored), renames.there):
            update = "UPDATE main.decisions SET decision = ? WHERE decision = ?"
            theirs.run(update, DECISION.write(meant), stored)


def _merge_gradebooks(theirs: Gradebook, own: Gradebook, renames: Renames) -> tuple[int, int]:
    """Add the folder's submissions and decisions to the pack's. Returns how many of each."""
    theirs.run("ATTACH ? AS own", str(own.path))
    if conflicts := list(_conflicts(theirs, renames)):
        more = f"; and {len(conflicts) - MAX_LISTED} more" if conflicts[MAX_LISTED:] else ""
        raise GramianError(
            f"the pack disagrees with this folder ({'; '.join(conflicts[:MAX_LISTED])}{more}); "
            f"enter the same mark on both sides, {REPLACE}"
        )
    added, own_decisions = {}, _own_only(theirs, "decisions", "decision")
    for table, (columns, when) in IN_ORDER.items():
        rows = _own_only(theirs, table, columns)
        added[table] = len(rows)
        if rows:
            both = f"SELECT {columns} FROM main.{table} UNION SELECT {columns} FROM own.{table}"
            theirs.run(f"CREATE TEMP TABLE merged AS SELECT * FROM ({both}) ORDER BY {when}")
            theirs.run(f"DELETE FROM main.{table}")
            theirs.run(f"INSERT INTO main.{table} ({columns}) SELECT * FROM merged ORDER BY rowid")
            theirs.run("DROP TABLE merged")
    _follow_renames(theirs, own_decisions, renames)
    theirs.run("INSERT OR IGNORE INTO main.files SELECT * FROM own.files")
    theirs.run("INSERT INTO main.runs SELECT * FROM own.runs EXCEPT SELECT * FROM main.runs")
    if any(added.values()):
        theirs.keep_fact(RECORDED_FROM, None)
    theirs.commit()
    return added["submissions"], added["decisions"]


def _is_whole(kind: type[Database], path: Path) -> bool:
    """Whether a database opens. One that does not adds nothing, and is set aside."""
    try:
        if path.exists():
            with kind(path) as database:
                return bool(database.value("PRAGMA quick_check") == "ok")
    except DamagedError:
        pass
    return False


def _in_words(handouts: int, submissions: int, decisions: int) -> str:
    counts = {"handout": handouts, "submission": submissions, "decision": decisions}
    return ", ".join(f"{n} {what}{'s' if n > 1 else ''}" for what, n in counts.items() if n)


def _contents(folder: Path) -> list[set[Any]]:
    """Its handouts, submissions and decisions, each by what no rename or merge changes."""
    with Issued(folder / ISSUED) as issued:
        handouts = set(issued.run("SELECT id FROM handouts"))
    if not (folder / GRADEBOOK).exists():
        return [handouts, set(), set()]
    with Gradebook(folder / GRADEBOOK) as book:
        submissions = book.run("SELECT sender, received FROM submissions")
        decisions = book.run("SELECT student, json_extract(decision, '$.at') FROM decisions")
    return [handouts, set(submissions), set(decisions)]


def lacked(folder: Path, other: Path) -> str:
    """In words, what the `other` record holds and the folder's does not."""
    pairs = zip(_contents(other), _contents(folder), strict=True)
    return _in_words(*(len(theirs - own) for theirs, own in pairs))


class Kept(NamedTuple):
    # What was added to the pack's record, in words.
    added: str = ""
    # Whether the folder's build follows the pack's, so that its roster and release are the newer.
    is_ahead: bool = False
    # The ids that had been issued notebooks, on the side whose roster is the newer.
    issued: frozenset[str] = frozenset()


def merge(folder: Path, draft: Path) -> Kept:
    """Into the `draft`. The folder's own record is left alone."""
    is_ahead = False
    issued = frozenset[str]()
    handouts = submissions = decisions = 0
    is_graded, renames = _is_whole(Gradebook, folder / GRADEBOOK), Renames([], [])
    if _is_whole(Issued, folder / ISSUED):
        with Issued(folder / ISSUED) as own, Issued(draft / ISSUED) as theirs:
            if own.class_id == theirs.class_id:
                here, there = (side.run("SELECT id FROM students") for side in (own, theirs))
                handouts, is_ahead = _merge_issued(theirs, own)
                issued = frozenset(name for (name,) in (here if is_ahead else there))
                renames = Renames.of(own, theirs)
            elif own.is_built or is_graded:
                raise GramianError(f"{folder} has another class's work; use a clone, {REPLACE}")
    if is_graded:
        with (
            Gradebook(folder / GRADEBOOK) as ours,
            Gradebook(draft / GRADEBOOK, create=True) as book,
        ):
            submissions, decisions = _merge_gradebooks(book, ours, renames)
    return Kept(_in_words(handouts, submissions, decisions), is_ahead, issued)
