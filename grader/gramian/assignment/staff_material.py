"""Knowing, by its contents, a file that students must not be given."""

import codecs
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress

from ..people.roster import HEADINGS, KNOWN, Student
from ..tables.reading import squash

# Every sign is near the start of its file, so a large data set costs no more than a small one.
HEAD_BYTES = 2**20
MAX_NESTED_BYTES = 50 * 2**20
MAX_DEPTH = 3
SAMPLED_STUDENTS = 8

# What a text is, and the patterns that it must all hold. Each starts with a literal, for speed.
SIGNS = (
    ("a solution notebook", (rb"Solutions\. For staff only",)),
    ("a solution notebook", (rb"# BEGIN SOLUTION",)),
    (
        "a student's notebook, a solution or a simulated submission",
        (rb"HANDOUT *= *\\*[\"'][\w.-]+/[0-9a-f]{8}/[0-9a-f]{12}",),
    ),
    (
        "a preview, a report or a feedback page",
        (
            rb"default-src 'none'; style-src 'unsafe-inline'",
            rb"<title>(Preview of |.*: class report|.*: feedback for )",
        ),
    ),
    (
        "an exercise's source",
        (rb"gramian(?<=from gramian)|gramian(?<=import gramian)", rb"exercise\("),
    ),
)
# A table that has all the headings of one of these is ours, or an LMS's list of a class.
TABLES = (
    ("a table of grades", {"id", "name", "email", "status", "score", "maxscore"}),
    ("a table of changed grades", {"id", "before", "after", "why"}),
    ("a table of marks", {"id", "part", "score", "points", "outcome"}),
    ("a roster or a table of grades", {"student", "sisuserid", "sisloginid"}),
    ("a roster or a table of grades", {"identifier", "grade", "maximumgrade"}),
    ("a roster or a table of grades", {"emailaddress", "idnumber"}),
    ("a roster or a table of grades", {"sid", "email"}),
)
# A database that has all the tables of one of these.
DATABASES = (
    ("a record of what was issued", {b"class", b"draws", b"handouts"}),
    ("a gradebook", {b"submissions", b"decisions"}),
    ("a gradebook's cache", {b"sections", b"memo"}),
)


def _database(head: bytes) -> str:
    declared = re.findall(rb"CREATE TABLE [^\0]{1,400}", head)
    words = set(re.findall(rb"\w+", b" ".join(declared)))
    return next((what for what, tables in DATABASES if tables <= words), "")


def _table(head: bytes) -> str:
    first = re.split(r"[\r\n]", head[:4096].decode("utf-8", "replace"))[0]
    headings = {squash(heading) for heading in re.split("[,;\t]", first)} - {""}
    if len(headings) > 1 and headings <= KNOWN and headings.intersection(HEADINGS["email"]):
        return "a roster"
    return next((what for what, needed in TABLES if needed <= headings), "")


def _lists_class(head: bytes, roster: Sequence[Student]) -> bool:
    """Whether it has the emails, or else the names, of most of the roster's first students."""
    sample = roster[:SAMPLED_STUDENTS]
    for names in ([s.email for s in sample], [s.name for s in sample if " " in s.name]):
        found = sum(name.encode() in head for name in set(names) - {""})
        if found > max(len(sample) / 2, 1):
            return True
    return False


def _text(head: bytes, roster: Sequence[Student]) -> str:
    for what, patterns in SIGNS:
        if all(re.search(pattern, head) for pattern in patterns):
            return what
    return _table(head) or ("a list of this class" if _lists_class(head, roster) else "")


def _archive(data: bytes, roster: Sequence[Student], depth: int) -> str:
    """A zip or a member that cannot be read shows nothing."""
    unreadable = zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError
    with suppress(*unreadable), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if archive.comment.startswith(b"gramian pack"):
            return "a pack"
        names = {name.rpartition("/")[2] for name in archive.namelist()}
        if names & {"run_autograder", "otter_config.json"}:
            return "an autograder zip"
        for member in archive.infolist():
            with suppress(*unreadable), archive.open(member) as file:
                start = file.read(1024)
                if start.startswith(b"PK"):
                    start += file.read(MAX_NESTED_BYTES)
                elif b"\0" not in start or start.startswith(b"SQLite"):
                    start += file.read(HEAD_BYTES)
                if what := staff_material(start, roster, depth + 1):
                    return f"an archive that holds {what}"
    return ""


def staff_material(data: bytes, roster: Sequence[Student], depth: int = 0) -> str:
    """What a file is, such as "a gradebook", if it is for staff alone. Otherwise nothing."""
    head = data[:HEAD_BYTES]
    if head.startswith(b"PK"):
        found = _archive(data, roster, depth) if depth < MAX_DEPTH else ""
        return found or _text(head[:1024], roster)
    if head.startswith(b"SQLite format 3"):
        return _database(head)
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _text(head.decode("utf-16", "replace").encode(), roster)
    if b"\0" not in head[:1024]:
        return _text(head, roster)
    is_bytecode = head[2:4] == b"\r\n"
    return (
        "a compiled exercise" if is_bytecode and b"gramian" in head and b"exercise" in head else ""
    )
