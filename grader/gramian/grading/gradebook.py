"""gradebook.sqlite: every submission received, and what each notebook was seen to hold."""

import json
from datetime import datetime, timezone
from typing import NamedTuple

from pydantic import TypeAdapter

from ..assignment.roster import Student
from ..database import Database
from ..intake.parcel import Envelope
from ..intake.submission import Submission
from ..running.job import Observation

_SUBMISSION, _OBSERVATION = TypeAdapter(Submission), TypeAdapter(Observation)


class Receipt(NamedTuple):
    number: int
    sender: Student
    envelope: Envelope
    digest: str
    readable: bool


class Gradebook(Database):
    FORMAT = 1
    SCHEMA = """
        CREATE TABLE submissions (
            number INTEGER PRIMARY KEY, sender TEXT NOT NULL, name TEXT NOT NULL,
            email TEXT NOT NULL, envelope TEXT NOT NULL, digest TEXT NOT NULL,
            readable INTEGER NOT NULL, received TEXT NOT NULL, contents TEXT NOT NULL
        );
        CREATE INDEX by_sender ON submissions (sender);
        CREATE TABLE observations (job TEXT PRIMARY KEY, observation TEXT NOT NULL);
    """

    def receive(self, sender: Student, envelope: Envelope, submission: Submission) -> None:
        """Keep a submission, unless it is the sender's latest already."""
        outside, inside = json.dumps(vars(envelope)), json.dumps(submission, default=vars)
        latest = (
            "SELECT envelope || contents FROM submissions WHERE sender = ? ORDER BY number DESC"
        )
        if self.value(latest, sender.id) != outside + inside:
            now = datetime.now(timezone.utc).isoformat(timespec="seconds")
            row = outside, submission.digest, bool(submission.notebooks), now, inside
            insert = "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
            self.run(insert, sender.id, sender.name, sender.email, *row)

    def receipts(self) -> list[Receipt]:
        """In the order that they were received."""
        columns = "number, sender, name, email, envelope, digest, readable"
        return [
            Receipt(row[0], Student(*row[1:4]), Envelope(**json.loads(row[4])), *row[5:])
            for row in self.run(f"SELECT {columns} FROM submissions ORDER BY number")
        ]

    def submission(self, receipt: Receipt) -> Submission:
        stored = self.value("SELECT contents FROM submissions WHERE number = ?", receipt.number)
        return _SUBMISSION.validate_json(stored)

    def observation(self, job: str) -> Observation | None:
        stored = self.value("SELECT observation FROM observations WHERE job = ?", job)
        return stored and _OBSERVATION.validate_json(stored)

    def keep_observation(self, job: str, observation: Observation) -> None:
        self.run(
            "REPLACE INTO observations VALUES (?, ?)", job, json.dumps(observation, default=vars)
        )
