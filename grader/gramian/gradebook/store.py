"""The gradebook's tables. Only `latest` and `facts` are ever overwritten."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from pydantic import ConfigDict, Field, TypeAdapter

from ..database import Database
from ..intake.parcel import Envelope
from ..intake.submission import Submission
from ..people.roster import Directory, Student
from ..running.job import Observation
from . import digests, migrations
from .decisions import Decision, timestamp
from .standing import Feedback, Standing

Record = TypeVar("Record")
# The fact that says what the standings were worked out from.
RECORDED_FROM = "recorded from"


@dataclass(frozen=True)
class Run:
    """What a notebook was seen to hold, when it was asked these things."""

    asked: list[str]
    # The limits, packages and runner that it ran under.
    limits: str
    seen: Observation
    # Of Python and the libraries. Empty if it ran before they were recorded.
    versions: dict[str, str] = field(default_factory=dict)


class Receipt(NamedTuple):
    """One arrival of a submission."""

    number: int
    sender: Student
    envelope: Envelope
    # The same for every arrival of the same work.
    work: str
    readable: bool
    # Whether it is a solution or a simulation, and so not a student's work.
    rehearsal: bool
    received: str


class Json(Generic[Record]):
    """A record as it is stored. NaN and infinity are answers too, so they are kept."""

    def __init__(self, kind: Any) -> None:
        config = ConfigDict(ser_json_inf_nan="constants", defer_build=True)
        # Only a container takes a configuration.
        self.adapter: TypeAdapter[list[Record]] = TypeAdapter(list[kind], config=config)

    def write(self, record: Record) -> str:
        return self.adapter.dump_json([record]).decode()[1:-1]

    def read(self, stored: str) -> Record:
        return self.adapter.validate_json(f"[{stored}]")[0]


ENVELOPE, SUBMISSION, RUN = Json[Envelope](Envelope), Json[Submission](Submission), Json[Run](Run)
DECISION = Json[Decision](Annotated[Decision, Field(discriminator="kind")])
STANDING, FEEDBACK = Json[Standing](Standing), Json[Feedback](Feedback)


def filed(student: Student, directory: Directory) -> str:
    """The id that a record belongs under today, though the roster's may have been corrected."""
    return next(filter(None, map(directory.find, student.names)), student).id.casefold()


class Gradebook(Database):
    FORMAT = 2
    MIGRATIONS = migrations.STEPS
    SCHEMA = """
        CREATE TABLE submissions (
            number INTEGER PRIMARY KEY, sender TEXT NOT NULL, name TEXT NOT NULL,
            email TEXT NOT NULL, envelope TEXT NOT NULL, work TEXT NOT NULL,
            readable INTEGER NOT NULL, received TEXT NOT NULL, contents TEXT NOT NULL,
            rehearsal INTEGER NOT NULL, digest TEXT
        );
        CREATE INDEX by_sender ON submissions (sender);
        CREATE TABLE files (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
        CREATE TABLE runs (notebook TEXT NOT NULL, run TEXT NOT NULL);
        CREATE INDEX by_notebook ON runs (notebook);
        CREATE TABLE decisions (
            number INTEGER PRIMARY KEY, student TEXT NOT NULL, email TEXT NOT NULL,
            decision TEXT NOT NULL
        );
        CREATE TABLE latest (
            student TEXT PRIMARY KEY, standing TEXT NOT NULL, feedback TEXT NOT NULL
        );
        CREATE TABLE standings (
            number INTEGER PRIMARY KEY, student TEXT NOT NULL, at TEXT NOT NULL,
            standing TEXT NOT NULL, why TEXT NOT NULL
        );
        CREATE INDEX by_student ON standings (student);
        CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    """

    def _work_of(self, submission: Submission, digest: str, earlier: list[Receipt]) -> str:
        """The digest of the work, or the one that it had if it first came under format 1."""
        lookup = "SELECT digest FROM submissions WHERE number = ?"
        stored = {receipt.number: self.value(lookup, receipt.number) for receipt in earlier}
        for receipt in earlier:
            if stored[receipt.number] == digest:
                return receipt.work
        known = {receipt.work for receipt in earlier if stored[receipt.number]}
        for receipt in earlier:
            if receipt.work not in known and migrations.is_same(
                self.submission(receipt), submission
            ):
                return receipt.work
        return digest

    def receive(
        self, sender: Student, envelope: Envelope, submission: Submission, earlier: list[Receipt]
    ) -> Receipt:
        """Keep a submission, unless it is among the sender's `earlier` ones exactly as it is."""
        digest = digests.of_work(submission)
        work = self._work_of(submission, digest, earlier)
        for receipt in earlier:
            is_alike = (receipt.work, receipt.envelope) == (work, envelope)
            if is_alike and self.submission(receipt) == submission:
                return receipt
        readable, rehearsal, now = bool(submission.notebooks), submission.is_rehearsal, timestamp()
        number = self.extent[0] + 1
        self.run(
            "INSERT INTO submissions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(number, sender.id, sender.name, sender.email, ENVELOPE.write(envelope)),
            *(work, readable, now, SUBMISSION.write(submission), rehearsal, digest),
        )
        return Receipt(number, sender, envelope, work, readable, rehearsal, now)

    @property
    def has_submissions(self) -> bool:
        return self.value("SELECT 1 FROM submissions") is not None

    def receipts(self) -> list[Receipt]:
        """Every arrival of a submission, in order."""
        columns = "number, sender, name, email, envelope, work, readable, rehearsal, received"
        return [
            Receipt(row[0], Student(*row[1:4]), ENVELOPE.read(row[4]), *row[5:])
            for row in self.run(f"SELECT {columns} FROM submissions ORDER BY number")
        ]

    def submission(self, receipt: Receipt) -> Submission:
        lookup = "SELECT contents FROM submissions WHERE number = ?"
        return SUBMISSION.read(self.value(lookup, receipt.number))

    def keep_file(self, digest: str, data: bytes) -> None:
        self.run("INSERT OR IGNORE INTO files VALUES (?, ?)", digest, data)

    def file(self, digest: str) -> bytes:
        return bytes(self.value("SELECT data FROM files WHERE digest = ?", digest))

    def runs(self, notebook: str) -> list[Run]:
        """The runs of the notebook with this digest, newest first."""
        rows = self.run("SELECT run FROM runs WHERE notebook = ? ORDER BY rowid DESC", notebook)
        return [RUN.read(stored) for (stored,) in rows]

    def keep_run(self, notebook: str, run: Run) -> None:
        self.run("INSERT INTO runs VALUES (?, ?)", notebook, RUN.write(run))

    def decide(self, student: Student, decision: Decision) -> None:
        row = student.id, student.email, DECISION.write(decision)
        self.run("INSERT INTO decisions VALUES (NULL, ?, ?, ?)", *row)

    def decisions(self, directory: Directory) -> dict[str, list[Decision]]:
        """Staff's decisions, oldest first, under each student's `filed` id."""
        found = defaultdict(list)
        listed = "SELECT student, email, decision FROM decisions ORDER BY number"
        for student, email, stored in self.run(listed):
            found[filed(Student(student, email=email), directory)].append(DECISION.read(stored))
        return found

    @property
    def extent(self) -> list[int]:
        """How many submissions and decisions there are."""
        tables = "submissions", "decisions"
        return [self.value(f"SELECT coalesce(max(number), 0) FROM {table}") for table in tables]

    def keep_standing(self, standing: Standing, feedback: str) -> None:
        """Store a student's standing, with their `feedback` as FEEDBACK writes it."""
        row = standing.student.id.casefold(), STANDING.write(standing), feedback
        self.run("REPLACE INTO latest VALUES (?, ?, ?)", *row)

    def standing(self, student: Student) -> Standing:
        lookup = "SELECT standing FROM latest WHERE student = ?"
        return STANDING.read(self.value(lookup, student.id.casefold()))

    def feedback(self, student: Student) -> Feedback:
        lookup = "SELECT feedback FROM latest WHERE student = ?"
        return FEEDBACK.read(self.value(lookup, student.id.casefold()))

    def keep_summary(self, student: Student, summary: object, why: list[str]) -> None:
        row = student.id.casefold(), timestamp(), json.dumps(summary), json.dumps(why)
        self.run("INSERT INTO standings VALUES (NULL, ?, ?, ?, ?)", *row)

    def summaries(self, student: Student) -> list[tuple[str, Any, list[str]]]:
        """Each standing that a student has had, oldest first, with when and why it came about."""
        listed = "SELECT at, standing, why FROM standings WHERE student = ? ORDER BY number"
        rows = self.run(listed, student.id.casefold())
        return [(at, json.loads(summary), json.loads(why)) for at, summary, why in rows]
