"""roster.csv."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from ..errors import GramianError
from .table import Table, read_table, squash

MAX_STUDENTS = 50_000
# For each field, the headings that mean it, best first.
HEADINGS = {
    "id": ("id", "sid", "studentid", "idnumber", "studentnumber", "netid", "username", "userid"),
    "name": ("name", "fullname", "student", "studentname"),
    "first": ("firstname", "first", "givenname"),
    "last": ("lastname", "last", "surname", "familyname"),
    "email": ("email", "emailaddress", "studentemail", "mail"),
}
KNOWN = {heading for headings in HEADINGS.values() for heading in headings}
# An id names a folder, on any system.
ID = re.compile(r"\w([\w .@+'-]{0,98}\w)?")


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    email: str = ""

    @property
    def names(self) -> list[str]:
        """Whatever a platform or a file's name might know them by."""
        return list(filter(None, (self.id, self.email)))


class Directory:
    """The roster, by each of its students' names, in any letter case."""

    def __init__(self, roster: Sequence[Student]) -> None:
        self._students = {name.casefold(): student for student in roster for name in student.names}

    def find(self, name: str) -> Student | None:
        return self._students.get(unicodedata.normalize("NFC", name).strip().casefold())


def _columns(table: Table, file: str) -> dict[str, int]:
    found, columns = list(map(squash, table.headings)), {}
    place = f"{file}, line {table.header_line}"
    for field, headings in HEADINGS.items():
        if heading := next((h for h in headings if h in found), None):
            if found.count(heading) > 1:
                raise GramianError(f'{place}: two columns are called "{heading}"')
            columns[field] = found.index(heading)
    for field in ("id", "name", "email"):
        unused = [h for h, key in zip(table.headings, found, strict=True) if key not in KNOWN]
        cutoff = 0.6 if field == "id" else 0.75
        near = [h for h in unused if get_close_matches(squash(h), HEADINGS[field][:2], 1, cutoff)]
        if near and field not in columns and (field != "name" or "last" not in columns):
            raise GramianError(f'{place}: unknown column "{near[0]}"; did you mean "{field}"?')
    if "id" not in columns:
        raise GramianError(f'{place}: no column is called "id"; the header should be id,name,email')
    return columns


def _fault(student: Student, cells: list[str], table: Table) -> str | None:
    if any(cells[len(table.headings) :]):
        return "more values than headings; a name with a comma in it needs quotation marks"
    if not student.id:
        return "the id is empty"
    if re.fullmatch(r"\d[.,]\d+E\+\d+", student.id, re.IGNORECASE):
        return f'a spreadsheet has rounded id "{student.id}"; format that column as text'
    if not ID.fullmatch(student.id):
        return f'id "{student.id[:100]}" cannot name a folder; use letters, digits and . _ - @'
    if student.email and not re.fullmatch(r"[^@\s]+@[^@\s]+", student.email):
        return f'"{student.email}" is not an email address; correct it or leave it empty'
    return None


def read_roster(path: Path) -> list[Student]:
    table = read_table(path, KNOWN)
    columns, students = _columns(table, path.name), []
    if len(table.rows) > MAX_STUDENTS:
        raise GramianError(f"{path.name}: more than the limit of {MAX_STUDENTS:,} students")
    lines: dict[str, int] = {}
    for line, cells in table.rows:
        if cells[0].startswith("#") and not any(cells[1:]):
            continue
        row = {field: cells[i] for field, i in columns.items() if i < len(cells)}
        name = row.get("name") or f"{row.get('first', '')} {row.get('last', '')}".strip()
        student = Student(row.get("id", ""), name, row.get("email", ""))
        fault = _fault(student, cells, table)
        for kind, value in (("id", student.id), ("email", student.email)):
            if value and lines.setdefault(value.casefold(), line) != line:
                fault = fault or f'{kind} "{value}" is also on line {lines[value.casefold()]}'
        if fault:
            raise GramianError(f"{path.name}, line {line}: {fault}")
        students.append(student)
    if not students:
        raise GramianError(f"{path.name}: there are no students below the header")
    return students
