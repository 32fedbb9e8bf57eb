"""issued.sqlite: the class's secret, and everything that has ever been drawn from it."""

import hashlib
import hmac
import json
import secrets
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..database import Database
from . import migrations
from .frozen import Draw

# A spare is enrolled like a student, under this and a number, which no real id can be.
SPARE = "spare/"


@dataclass(frozen=True)
class Handout:
    """One student's notebook in one build: for each exercise, its draw's key and its parts."""

    variant: str
    questions: dict[str, tuple[str, list[str]]]
    # For each part that has since been renamed, the name that this notebook has for it.
    variables: dict[str, str] = field(default_factory=dict)

    @property
    def id(self) -> str:
        contents = json.dumps([self.variant, self.questions], sort_keys=True)
        return hashlib.sha256(contents.encode()).hexdigest()[:12]


# Of an assignment whose source has no handouts.
EVERYBODYS = Handout("", {})


class Rename(NamedTuple):
    """A part's change of name. `at` is in ISO format."""

    old: str
    new: str
    at: str


class Issued(Database):
    FORMAT = 2
    MIGRATIONS = migrations.STEPS
    SCHEMA = """
        CREATE TABLE class (id TEXT NOT NULL, secret BLOB);
        CREATE TABLE students (id TEXT PRIMARY KEY, variant TEXT NOT NULL UNIQUE);
        CREATE TABLE people (variant TEXT PRIMARY KEY, person TEXT NOT NULL);
        CREATE TABLE draws (variant TEXT, key TEXT, draw TEXT NOT NULL, PRIMARY KEY (variant, key));
        CREATE TABLE handouts (
            id TEXT PRIMARY KEY, variant TEXT NOT NULL, questions TEXT NOT NULL,
            variables TEXT NOT NULL
        );
        CREATE TABLE pictures (
            variant TEXT, key TEXT, pictures TEXT NOT NULL, PRIMARY KEY (variant, key)
        );
        CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
        CREATE TABLE latest (variant TEXT PRIMARY KEY, handout TEXT NOT NULL);
    """

    def start_class(self, secret: bytes = b"") -> None:
        """Only a class that is thrown away is given its `secret`."""
        secret = secret or secrets.token_bytes(32)
        self.run("INSERT INTO class VALUES (?, ?)", secrets.token_hex(4), secret)

    @cached_property
    def class_id(self) -> str:
        return str(self.value("SELECT id FROM class"))

    def is_for(self, class_id: str) -> bool:
        """Settings that name no class go with any."""
        return class_id in ("", self.class_id)

    @property
    def is_built(self) -> bool:
        return self.value("SELECT 1 FROM latest") is not None

    @cached_property
    def _secret(self) -> bytes:
        return bytes(self.value("SELECT secret FROM class"))

    def _keyed(self, *names: str) -> bytes:
        return hmac.digest(self._secret, json.dumps(names).encode(), "sha256")

    def stream(self, *names: str) -> np.random.Generator:
        """A random source of its own for each list of names, which nothing else disturbs."""
        # As numpy would cut up the big-endian number, which it does slowly.
        return np.random.default_rng(np.frombuffer(self._keyed(*names)[::-1], "<u4"))

    @property
    def exercises_renamed(self) -> list[tuple[str, str]]:
        """The old name and the new of each exercise that was renamed."""
        return [(old, new) for old, new in self.fact("exercises renamed") or ()]

    def enrol(self, student: str) -> str:
        """A student's variant: a name for their questions that does not reveal who they are."""
        if found := self.variant_of(student):
            return found
        variant = self._keyed("student", student.casefold()).hex()[:16]
        # Somebody who has since changed their id may have been enrolled under this one.
        while self.has_handout(variant):
            variant = self._keyed("student", variant).hex()[:16]
        self.run("INSERT INTO students VALUES (?, ?)", student.casefold(), variant)
        return variant

    def people(self) -> dict[str, Any]:
        """What rosters have said of each variant's student."""
        return {variant: json.loads(row) for variant, row in self.run("SELECT * FROM people")}

    def keep_people(self, people: dict[str, Any]) -> None:
        """Store each variant's student, whose present id it goes by from now on."""
        for variant, person in people.items():
            self.run("REPLACE INTO people VALUES (?, ?)", variant, json.dumps(person))
            self.run("REPLACE INTO students VALUES (?, ?)", person["id"].casefold(), variant)

    def spares(self) -> list[str]:
        """The ids of the spare variants, in the order that claims count them."""
        count = self.value(
            "SELECT count(*) FROM students WHERE id > ? AND id < ?", SPARE, f"{SPARE}:"
        )
        return [f"{SPARE}{number}" for number in range(count)]

    def spare_for(self, claim: str) -> str | None:
        spares = self.spares()
        return self.variant_of(spares[int(claim, 16) % len(spares)])

    def variant_of(self, student: str) -> str | None:
        found = self.value("SELECT variant FROM students WHERE id = ?", student.casefold())
        return found and str(found)

    def student_of(self, variant: str) -> str | None:
        found = self.value("SELECT id FROM students WHERE variant = ?", variant)
        return found and str(found)

    def draw(self, variant: str, key: str) -> Draw | None:
        found = self.value("SELECT draw FROM draws WHERE variant = ? AND key = ?", variant, key)
        return found and Draw(**json.loads(found))

    def keep_draw(self, variant: str, key: str, draw: Draw) -> None:
        self.run("REPLACE INTO draws VALUES (?, ?, ?)", variant, key, json.dumps(vars(draw)))

    def draws_of(self, exercise: str, path: str) -> dict[tuple[str, str], Any]:
        """What lies at a JSON path in each draw of an exercise, by its variant and its key."""
        lookup = "SELECT variant, key, json_extract(draw, ?) FROM draws WHERE instr(key, ?) = 1"
        rows = self.run(lookup, path, json.dumps([exercise])[:-1])
        return {(variant, key): value for variant, key, value in rows}

    def pictures(self, variant: str, key: str) -> list[tuple[str, str]]:
        """The description and the address of each that a draw was last issued with."""
        lookup = "SELECT pictures FROM pictures WHERE variant = ? AND key = ?"
        return list(map(tuple, json.loads(self.value(lookup, variant, key) or "[]")))

    def keep_pictures(self, variant: str, key: str, pictures: list[tuple[str, str]]) -> None:
        self.run("REPLACE INTO pictures VALUES (?, ?, ?)", variant, key, json.dumps(pictures))

    @property
    def renames(self) -> list[Rename]:
        """The parts' changes of name, oldest first."""
        return [Rename(*fields) for fields in self.fact("renames") or []]

    def _handouts(self, condition: str, value: str) -> list[Handout]:
        columns = "variant, questions, variables"
        rows = self.run(f"SELECT {columns} FROM handouts WHERE {condition} ORDER BY rowid", value)
        return [Handout(variant, json.loads(own), json.loads(old)) for variant, own, old in rows]

    def handouts(self, variant: str) -> list[Handout]:
        """A variant's handouts, oldest first."""
        return self._handouts("variant = ?", variant)

    def handout(self, handout_id: str) -> Handout | None:
        return next(iter(self._handouts("id = ?", handout_id)), None)

    def latest(self, variant: str) -> Handout:
        found = self.handout(self.value("SELECT handout FROM latest WHERE variant = ?", variant))
        assert found, "a student is enrolled only together with a handout"
        return found

    def latest_questions(self) -> dict[str, str]:
        """The `questions` of each variant's latest handout, as JSON."""
        joined = "latest JOIN handouts ON handout = id"
        return dict(self.run(f"SELECT latest.variant, questions FROM {joined}"))

    def has_handout(self, variant: str) -> bool:
        return self.value("SELECT 1 FROM latest WHERE variant = ?", variant) is not None

    def usual_points(self, exercise: str) -> dict[str, float]:
        """The points of each part, as the exercise last issued them."""
        newest = "SELECT draw FROM draws WHERE instr(key, ?) = 1 ORDER BY rowid DESC"
        found = self.value(newest, json.dumps([exercise])[:-1])
        return Draw(**json.loads(found)).points if found else {}

    def keep_handout(self, handout: Handout) -> None:
        row = (name := handout.id), handout.variant, json.dumps(handout.questions)
        self.run("INSERT OR IGNORE INTO handouts VALUES (?, ?, ?, '{}')", *row)
        self.run("REPLACE INTO latest VALUES (?, ?)", handout.variant, name)

    def copy_for_grading(self, path: Path, *, with_students: bool) -> None:
        """Write what marking needs to a new file, which never has the secret."""
        with Issued(path, create=True) as copy:
            copy.run("INSERT INTO class VALUES (?, NULL)", self.class_id)
            for table in ("draws", "handouts", "latest", *(["students"] if with_students else [])):
                for row in self.run(f"SELECT * FROM {table}"):
                    copy.run(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
            copy.commit()
