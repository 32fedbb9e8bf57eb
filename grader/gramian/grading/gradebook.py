"""gradebook.sqlite: submissions, answers, people's decisions and marks. It is only added to."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from ..assignment.roster import Directory, Student
from ..database import Database
from ..intake.parcel import Envelope
from ..intake.submission import Submission
from ..running.job import Observation

# What a decision can be about, besides a part. No part can have one of these names.
TOTAL, CASE, EXTENSION, TIME = "the total", "the case", "the due date", "the time"
# That a student is somebody who once matched nobody: see strangers.py.
SENDER, CERTAIN = "the sender", "certain"


def timestamp() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="microseconds")


def filed(student: Student, directory: Directory) -> str:
    """The id that a record belongs under today, though the roster's may have been corrected."""
    return next(filter(None, map(directory.find, student.names)), student).id.casefold()


@dataclass(frozen=True)
class Decision:
    """Something that staff said. One without a `value` withdraws those before it."""

    subject: str
    value: Any
    # Digests of the work that it was given for. It holds while any of them still matches.
    basis: list[str] = field(default_factory=list)
    comment: str = ""
    by: str = ""
    at: str = field(default_factory=timestamp)


@dataclass(frozen=True)
class Run:
    """What a notebook was seen to hold, when asked these things under these limits."""

    asked: list[str]
    limits: str
    seen: Observation


_SUBMISSION, _RUN = TypeAdapter(Submission), TypeAdapter(Run)


class Receipt(NamedTuple):
    number: int
    sender: Student
    envelope: Envelope
    digest: str
    readable: bool
    received: str


class Gradebook(Database):
    FORMAT = 1
    SCHEMA = """
        CREATE TABLE submissions (
            number INTEGER PRIMARY KEY, sender TEXT NOT NULL, name TEXT NOT NULL,
            email TEXT NOT NULL, envelope TEXT NOT NULL, digest TEXT NOT NULL,
            readable INTEGER NOT NULL, received TEXT NOT NULL, contents TEXT NOT NULL
        );
        CREATE INDEX by_sender ON submissions (sender);
        CREATE TABLE runs (notebook TEXT NOT NULL, run TEXT NOT NULL);
        CREATE INDEX by_notebook ON runs (notebook);
        CREATE TABLE decisions (
            number INTEGER PRIMARY KEY, student TEXT NOT NULL, email TEXT NOT NULL,
            decision TEXT NOT NULL
        );
        CREATE TABLE standings (
            number INTEGER PRIMARY KEY, student TEXT NOT NULL, at TEXT NOT NULL,
            standing TEXT NOT NULL, why TEXT NOT NULL
        );
        CREATE INDEX by_student ON standings (student);
        CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    """

    def receive(self, sender: Student, envelope: Envelope, submission: Submission) -> None:
        """Keep a submission, unless it is the sender's latest already."""
        outside, inside = json.dumps(vars(envelope)), json.dumps(submission, default=vars)
        latest = (
            "SELECT envelope || contents FROM submissions WHERE sender = ? ORDER BY number DESC"
        )
        if self.value(latest, sender.id) != outside + inside:
            row = outside, submission.digest, bool(submission.notebooks), timestamp(), inside
            insert = "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
            self.run(insert, sender.id, sender.name, sender.email, *row)

    @property
    def has_submissions(self) -> bool:
        return self.value("SELECT 1 FROM submissions") is not None

    def receipts(self) -> list[Receipt]:
        """In the order that they were received."""
        columns = "number, sender, name, email, envelope, digest, readable, received"
        return [
            Receipt(row[0], Student(*row[1:4]), Envelope(**json.loads(row[4])), *row[5:])
            for row in self.run(f"SELECT {columns} FROM submissions ORDER BY number")
        ]

    def submission(self, receipt: Receipt) -> Submission:
        stored = self.value("SELECT contents FROM submissions WHERE number = ?", receipt.number)
        return _SUBMISSION.validate_json(stored)

    def runs(self, notebook: str) -> list[Run]:
        """Of the notebook with this fingerprint, newest first."""
        rows = self.run("SELECT run FROM runs WHERE notebook = ? ORDER BY rowid DESC", notebook)
        return [_RUN.validate_json(stored) for (stored,) in rows]

    def keep_run(self, notebook: str, run: Run) -> None:
        self.run("INSERT INTO runs VALUES (?, ?)", notebook, json.dumps(run, default=vars))

    def decide(self, student: Student, decision: Decision) -> None:
        row = student.id, student.email, json.dumps(vars(decision))
        self.run("INSERT INTO decisions VALUES (NULL, ?, ?, ?)", *row)

    def decisions(self, directory: Directory) -> dict[str, list[Decision]]:
        """Oldest first, under each student's `filed` id."""
        found = defaultdict(list)
        listed = "SELECT student, email, decision FROM decisions ORDER BY number"
        for student, email, stored in self.run(listed):
            owner = filed(Student(student, email=email), directory)
            found[owner].append(decision := Decision(**json.loads(stored)))
            if (decision.subject, decision.value) == (SENDER, CERTAIN):
                inherited = found.get(decision.basis[0], [])
                found[owner] = sorted(found[owner] + inherited, key=lambda d: d.at)
        return found

    def keep_standing(self, student: str, standing: dict[str, Any], why: list[str]) -> None:
        row = student.casefold(), timestamp(), json.dumps(standing), json.dumps(why)
        self.run("INSERT INTO standings VALUES (NULL, ?, ?, ?, ?)", *row)

    def standings(self, student: str) -> list[tuple[str, dict[str, Any], list[str]]]:
        """Each state of a student's marks, oldest first, with when and why it came about."""
        listed = "SELECT at, standing, why FROM standings WHERE student = ? ORDER BY number"
        rows = self.run(listed, student.casefold())
        return [(at, json.loads(standing), json.loads(why)) for at, standing, why in rows]

    def standing(self, student: str) -> dict[str, Any]:
        """The latest, which is empty if there is none."""
        latest = "SELECT standing FROM standings WHERE student = ? ORDER BY number DESC"
        return dict(json.loads(self.value(latest, student.casefold()) or "{}"))

    def fact(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM facts WHERE name = ?", name) or "null")

    def keep_fact(self, name: str, value: object) -> None:
        if self.fact(name) != value:
            self.run("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))


class Aside(Gradebook):
    """The same book, except that new runs are held back for whoever does the writing."""

    def __init__(self, book: Gradebook) -> None:
        vars(self).update(vars(book))
        self.fresh: list[tuple[str, Run]] = []

    def runs(self, notebook: str) -> list[Run]:
        fresh = [run for name, run in reversed(self.fresh) if name == notebook]
        return fresh + super().runs(notebook)

    def keep_run(self, notebook: str, run: Run) -> None:
        self.fresh.append((notebook, run))
