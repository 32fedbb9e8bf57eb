"""gradebook.sqlite: every submission received, and what each notebook was seen to hold."""

import json
from datetime import datetime, timezone
from typing import NamedTuple

from pydantic import TypeAdapter

from ..assignment.roster import Student
from ..database import Database
from ..intake.submission import Submission
from ..running.job import Observation

_SUBMISSION, _OBSERVATION = TypeAdapter(Submission), TypeAdapter(Observation)


class Receipt(NamedTuple):
    number: int
    sender: Student
    digest: str
    readable: bool


class Gradebook(Database):
    FORMAT = 1
    SCHEMA = """
        CREATE TABLE submissions (
            number INTEGER PRIMARY KEY, sender TEXT NOT NULL, name TEXT NOT NULL,
            email TEXT NOT NULL, received TEXT NOT NULL, digest TEXT NOT NULL,
            readable INTEGER NOT NULL, contents TEXT NOT NULL
        );
        CREATE INDEX by_sender ON submissions (sender);
        CREATE TABLE observations (job TEXT PRIMARY KEY, observation TEXT NOT NULL);
    """

    def receive(self, sender: Student, submission: Submission) -> None:
        """Keep a submission, unless it is the sender's latest already."""
        contents = json.dumps(submission, default=vars)
        latest = "SELECT contents FROM submissions WHERE sender = ? ORDER BY number DESC"
        if self.value(latest, sender.id) != contents:
            now = datetime.now(timezone.utc).isoformat(timespec="seconds")
            row = now, submission.digest, bool(submission.notebooks), contents
            insert = "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
            self.run(insert, sender.id, sender.name, sender.email, *row)

    def receipts(self) -> list[Receipt]:
        """Oldest first."""
        rows = self.run("SELECT number, sender, name, email, digest, readable FROM submissions")
        return [Receipt(row[0], Student(*row[1:4]), *row[4:]) for row in sorted(rows)]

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
