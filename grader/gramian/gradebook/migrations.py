"""Bringing a gradebook from each released format to the next.

A step reads and writes plain JSON, so that it stays true however the records' classes change.
"""

import base64
import json
from collections import defaultdict
from hashlib import sha256
from typing import Any

from ..database import Database
from ..intake.notebook import Notebook
from ..intake.submission import Submission

Json = dict[str, Any]


def _submissions(book: Database) -> dict[str, list[tuple[str, str]]]:
    """Move their files to a table. Returns when and as what each notebook came, by its digest."""
    arrivals = defaultdict(list)
    for (number,) in book.run("SELECT number FROM submissions ORDER BY number"):
        lookup = "SELECT work, received, contents FROM submissions WHERE number = ?"
        [(work, received, stored)] = book.run(lookup, number)
        notebooks = (contents := json.loads(stored))["notebooks"]
        for place, notebook in enumerate(notebooks):
            old = sha256(json.dumps([notebook["cells"], notebook["files"]]).encode()).hexdigest()
            arrivals[old[:16]].append((received, f"{work[:16]}/{place}"))
            for name, encoded in (notebook["files"] | notebook.pop("extras")).items():
                data = base64.b64decode(encoded)
                notebook["files"][name] = digest = sha256(data).hexdigest()
                book.run("INSERT OR IGNORE INTO files VALUES (?, ?)", digest, data)
            # It listed every file that seemed unused, and not only those over the limit.
            notebook["left_out"] = []
        rehearsal = bool(notebooks) and all(notebook["simulated"] for notebook in notebooks)
        update = "UPDATE submissions SET contents = ?, rehearsal = ? WHERE number = ?"
        book.run(update, json.dumps(contents), rehearsal, number)
    return arrivals


def _decision(old: Json, arrivals: dict[str, list[tuple[str, str]]]) -> Json:
    subject, value, basis = old["subject"], old["value"], old["basis"]
    if subject == "the sender":
        work = "" if value in (None, "certain") else value
        return {"kind": "link", "sender": basis[0], "work": work, "withdrawn": value is None}
    if value is None:
        return {"kind": "withdrawal", "subject": subject}
    if subject == "the due date":
        return {"kind": "extension", "until": value}
    if subject == "the time":
        return {"kind": "time", "time": value, "work": basis[0]}
    if subject == "the case":
        return {"kind": "ruling", **value, "work": basis[0]}
    score = {"score": value[0], "points": value[1]}
    if subject == "the total":
        return {"kind": "total", **score, "work": basis[0]}
    notebooks = ["", *(name for received, name in arrivals[basis[0]] if received <= old["at"])]
    marked = {"question": "", "notebook": notebooks[-1], "answer": basis[1]}
    return {"kind": "mark", "subject": subject, **score, **marked}


def _decisions(book: Database, arrivals: dict[str, list[tuple[str, str]]]) -> None:
    rows = book.run("SELECT number, student, decision FROM decisions ORDER BY number")
    new: dict[int, Json] = {}
    as_made: dict[str, bool] = defaultdict(bool)
    marks: dict[str, list[Json]] = defaultdict(list)
    for number, student, stored in rows:
        old = json.loads(stored)
        new[number] = _decision(old, arrivals) | {key: old[key] for key in ("comment", "by", "at")}
        if new[number]["kind"] == "mark":
            marks[student].append(new[number])
        elif old["subject"] == "the case":
            now = bool(old["value"] and old["value"]["reading"][1])
            # The marks before it were given on another variant, which only their answers record.
            for mark in marks[student] if now != as_made[student] else ():
                mark["notebook"] = ""
            as_made[student] = now
    for number, decision in new.items():
        book.run("UPDATE decisions SET decision = ? WHERE number = ?", json.dumps(decision), number)


def _from_format_1(book: Database) -> None:
    for statement in (
        "ALTER TABLE submissions RENAME COLUMN digest TO work",
        "ALTER TABLE submissions ADD COLUMN rehearsal INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE submissions ADD COLUMN digest TEXT",
        "CREATE TABLE files (digest TEXT PRIMARY KEY, data BLOB NOT NULL)",
        "CREATE TABLE latest (student TEXT PRIMARY KEY, standing TEXT NOT NULL, "
        "feedback TEXT NOT NULL)",
    ):
        book.run(statement)
    _decisions(book, _submissions(book))


def _kept_files(notebook: Notebook) -> set[str]:
    """A copy of the notebook itself changes with its outputs."""
    return {digest for name, digest in notebook.files.items() if not name.endswith(".ipynb")}


def is_same(kept: Submission, sent: Submission) -> bool:
    """Whether a submission agrees with the code and the files that format 1 kept of one."""
    if not kept.notebooks or len(kept.notebooks) != len(sent.notebooks):
        return not (kept.notebooks or sent.notebooks) and kept.problem == sent.problem
    return all(
        old.code == new.code and _kept_files(old) <= set(new.files.values())
        for old, new in zip(kept.notebooks, sent.notebooks, strict=True)
    )


STEPS = {1: _from_format_1}
