"""The roster, as a person types it or as Canvas, Gradescope or Moodle saves it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from ..errors import GramianError
from ..tables.reading import Table, cell, read_table, squash

ROSTER, WORKBOOK = "roster.csv", "roster.xlsx"
MAX_STUDENTS = 50_000
# A platform's own number for a student is kept behind one of these, apart from every other id.
CANVAS, MOODLE = "canvas:", "moodle:"
# For each field, the headings that mean it, best first. Every column of ids is kept.
HEADINGS = {
    "id": (
        *("id", "sid", "sisuserid", "sisid", "studentid", "idnumber", "studentnumber", "studentno"),
        *("matrikelnummer", "uid", "pid", "netid", "userid", "sisloginid", "loginid", "username"),
    ),
    "name": ("name", "fullname", "studentname", "student"),
    "first": ("firstname", "first", "givenname", "vorname", "prénom", "nombre"),
    "last": (
        *("lastname", "last", "surname", "familyname"),
        *("nachname", "nomdefamille", "nom", "apellidos"),
    ),
    "email": (
        *("email", "emailaddress", "studentemail", "mail"),
        *("emailadresse", "adressedecourriel", "direccióndecorreo"),
    ),
    "role": ("role", "roles"),
    "group": ("group", "groups", "groupname", "team"),
    "canvas": ("canvasuserid", "canvasid"),
    "moodle": ("identifier",),
}
KNOWN = {heading for headings in HEADINGS.values() for heading in headings}
# An id names a folder, on any system.
ID = re.compile(r"\w([\w .@+'-]{0,98}\w)?")
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
MAX_ID_BYTES, MAX_NAME = 240, 250
# Windows takes these for devices, whatever follows a dot.
DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?", re.I)
# A whole role, squashed. Staff left on the roster cost a spare notebook, so other roles stay.
STAFF = re.compile(
    r"(head|lead|senior|(under)?grad(uate)?|assistant|associate|adjunct|visiting|guest|co|course"
    r"|lab|teaching|non|editing|primary|secondary)*"
    r"([gu]?ta|gsi|(teaching|course)assistant|(student)?instructor|teacher|teachingfellow|lecturer"
    r"|professor|reader|grader|tutor|designer|observer|manager|staff)s?(enrollment)?\d*"
)


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    email: str = ""
    other_ids: tuple[str, ...] = field(default=(), compare=False)
    groups: tuple[str, ...] = field(default=(), compare=False)

    @property
    def names(self) -> list[str]:
        """Whatever a platform or a file's name might know them by."""
        return list(dict.fromkeys(filter(None, (self.id, self.email, *self.other_ids))))

    @property
    def file_name(self) -> str:
        """The id, as the name of a file or a folder on any system. No id starts with a plus."""
        return f"+{self.id}" if DEVICE.fullmatch(self.id) else self.id

    def number(self, platform: str) -> str:
        """What CANVAS or MOODLE calls them, if that is known."""
        return next((n[len(platform) :] for n in self.other_ids if n.startswith(platform)), "")

    @property
    def is_sample(self) -> bool:
        """Whether `gramian new` made them up."""
        return bool(re.fullmatch(r"s0?(\d+) [a-z]+\1@example\.edu", f"{self.id} {self.email}"))


def words(name: str) -> list[str]:
    """The words of a person's name, without case, accents or punctuation."""
    plain = unicodedata.normalize("NFKD", name.casefold().replace("_", " "))
    return re.sub(r"[^\w\s]", "", plain.replace(",", " ")).split()


class Directory:
    """The roster, by each of its students' names, in any letter case."""

    def __init__(self, roster: Sequence[Student]) -> None:
        self.roster = roster
        self._students = {
            name.casefold(): student
            for student in roster
            for name in (student.file_name, *student.names)
        }

    def find(self, name: str) -> Student | None:
        return self._students.get(unicodedata.normalize("NFC", name).strip().casefold())

    def matching(self, names: Iterable[str]) -> list[Student]:
        """Everybody whom one person's ids and emails point at. More than one is a contradiction."""
        return list(dict.fromkeys(filter(None, map(self.find, names))))

    def one(self, person: Student, place: str) -> Student | None:
        """Whom a row of another table describes."""
        # Canvas's number also appears bare, and there it may be another student's id.
        bare = person.number(CANVAS)
        found = self.matching(n for n in person.names if n != bare or n == person.id)
        if len(found) > 1:
            raise GramianError(
                f"{place}: its ids and email belong to different students, "
                f"{found[0].id} and {found[1].id}; correct this row or the roster"
            )
        return found[0] if found else None

    @cached_property
    def _by_name(self) -> dict[str, list[Student]]:
        found = defaultdict(list)
        for student in self.roster:
            parts = words(student.name)
            for turned in {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}:
                found[turned].append(student)
        return found

    def called(self, name: str) -> list[Student]:
        """Everybody with this full name, whether it has the family name first or last."""
        return self._by_name.get("".join(words(name)), [])

    @cached_property
    def _by_group(self) -> dict[str, dict[str, list[Student]]]:
        found: dict[str, dict[str, list[Student]]] = defaultdict(dict)
        for student in self.roster:
            for group in dict.fromkeys(group.casefold() for group in student.groups):
                found["".join(words(group))].setdefault(group, []).append(student)
        found.pop("", None)
        return found

    def groups(self, name: str) -> dict[str, list[Student]]:
        """The members of each group that has this name, but for spacing and punctuation."""
        return self._by_group.get("".join(words(name)), {})


def is_canvas_gradebook(table: Table) -> bool:
    start = " ".join(map(squash, table.headings[:8]))
    rearranged = table.column("id") is not None and table.column("sisloginid") is not None
    return rearranged or bool(re.match(r"(student|lastname firstname) id (sis|section)", start))


class Columns:
    """The columns of a table that say who each row is."""

    def __init__(self, table: Table, file: str) -> None:
        found = list(map(squash, table.headings))
        self.is_canvas = is_canvas_gradebook(table)
        if self.is_canvas:
            found[found.index("id")] = "canvasid"
        self.at = {f: [found.index(h) for h in hs if h in found] for f, hs in HEADINGS.items()}
        place = f"{file}, line {table.header_line}"
        for heading in (found[columns[0]] for columns in self.at.values() if columns):
            if found.count(heading) > 1:
                raise GramianError(f'{place}: two columns are called "{heading}"')
        unused = [h for h, key in zip(table.headings, found, strict=True) if key not in KNOWN]
        for wanted in () if self.is_canvas else ("id", "name", "email"):
            cutoff = 0.6 if wanted == "id" else 0.75
            usual = HEADINGS[wanted][:2]
            near = [h for h in unused if get_close_matches(squash(h), usual, 1, cutoff)]
            if near and not self.at[wanted] and (wanted != "name" or not self.at["last"]):
                raise GramianError(f'{place}: unknown column "{near[0]}"; did you mean "{wanted}"?')
        if not any(self.at[kind] for kind in ("id", "email", "canvas", "moodle")):
            raise GramianError(
                f'{place}: no column is called "id"; the header should be id,name,email'
            )

    def values(self, cells: list[str], kind: str) -> list[str]:
        found = filter(None, (cell(cells, column) for column in self.at[kind]))
        # pandas writes 501 as 501.0 if any cell of the column is empty.
        return [re.sub(r"^(\d+)\.0$", r"\1", value) for value in found]

    def student(self, cells: list[str]) -> Student:
        def one(kind: str) -> str:
            return next(iter(self.values(cells, kind)), "")

        ids, canvas, moodle = self.values(cells, "id"), one("canvas"), one("moodle")
        email = one("email") or next(filter(EMAIL.fullmatch, ids), "")
        numbers = [CANVAS + canvas] if canvas else []
        if participant := re.fullmatch(r"Participant ?(\d+)", moodle, re.I):
            numbers.append(MOODLE + participant[1])
        best, *others = list(dict.fromkeys(filter(None, (*ids, email, canvas, moodle)))) or [""]
        others = [other for other in others if other != email]
        name = one("name") or f"{one('first')} {one('last')}".strip()
        # A comma may separate two groups, or be part of one's name.
        listed = (one("group"), *map(str.strip, one("group").split(",")))
        groups = tuple(dict.fromkeys(filter(None, listed)))
        return Student(best, name, email, (*numbers, *others), groups)


def _is_staff(roles: str) -> bool:
    """Whether one of these roles is staff's, and none of the others is a student's."""
    each = [squash(role) for role in re.split(r"[,;/|]", re.sub(r"\([^()]*\)", "", roles))]
    others = [role for role in each if not STAFF.fullmatch(role)]
    return others != each and not any("student" in role or "learner" in role for role in others)


def _is_student(student: Student, cells: list[str], columns: Columns) -> bool:
    if _is_staff(",".join(columns.values(cells, "role"))):
        return False
    if squash(student.id + student.name + student.email) == "total":
        return False
    if student.number(CANVAS):
        # Canvas makes up a long hexadecimal login for its test student, in every language.
        made_up = re.fullmatch(r"[0-9a-f]{40}", student.id)
        lacks_sis_id = len(columns.values(cells, "id")) < 2
        return not (
            made_up or (lacks_sis_id and sorted(words(student.name)) == ["student", "test"])
        )
    # Canvas puts its rows of points and of posting policies among the students, with no id.
    labels = ("", "pointspossible", "manualposting", "muted")
    return bool(student.id) or not columns.is_canvas or squash(student.name) not in labels


def people(table: Table, file: str) -> Iterator[tuple[int, Student, list[str]]]:
    """Each row that is a student's: its line, whom it describes, and its cells."""
    columns = Columns(table, file)
    for line, cells in table.rows:
        student = columns.student(cells)
        is_comment = cells[0].startswith("#") and not any(cells[1:])
        if not is_comment and _is_student(student, cells, columns):
            yield line, student, cells


def _fault(student: Student, cells: list[str], table: Table) -> str | None:
    if any(cells[len(table.headings) :]):
        return "more values than headings; a name with a comma in it needs quotation marks"
    if not student.id:
        return "the id is empty"
    if max(len(student.name), len(student.email)) > MAX_NAME:
        return f"the name or the email is over the limit of {MAX_NAME} characters; correct it"
    if student.email and not EMAIL.fullmatch(student.email):
        return f'"{student.email}" is not an email address; correct it or leave it empty'
    for name in student.names:
        if re.fullmatch(r"(\w+:)?\d[.,]\d+E\+\d+", name, re.IGNORECASE):
            return f'a spreadsheet has rounded id "{name}"; format that column as text'
    if not ID.fullmatch(student.id) or len(student.id.encode()) > MAX_ID_BYTES:
        return f'id "{student.id[:100]}" cannot name a folder; use letters, digits and . _ - @'
    return None


def read_roster(path: Path) -> list[Student]:
    table, students = read_table(path, KNOWN, MAX_STUDENTS), []
    lines: dict[str, int] = {}
    for line, student, cells in people(table, path.name):
        fault = _fault(student, cells, table)
        for kind, value in (("email", student.email), ("id", student.id)):
            if value and lines.setdefault(value.casefold(), line) != line:
                fault = fault or f'{kind} "{value}" is also on line {lines[value.casefold()]}'
        if fault:
            raise GramianError(f"{path.name}, line {line}: {fault}")
        students.append(student)
    if not students:
        raise GramianError(f"{path.name}: there are no students below the header")
    if len(students) > MAX_STUDENTS:
        raise GramianError(f"{path.name}: more than the limit of {MAX_STUDENTS:,} students")
    # A further id that is also somebody else's would identify nobody.
    uses = Counter(name for s in students for name in set(map(str.casefold, s.names)))
    return [
        replace(s, other_ids=tuple(name for name in s.other_ids if uses[name.casefold()] == 1))
        for s in students
    ]


def roster_path(folder: Path) -> Path:
    """A workbook takes the place of the sample roster, but not of a real one."""
    text, workbook = folder / ROSTER, folder / WORKBOOK
    if not workbook.exists():
        return text
    if text.exists() and not all(student.is_sample for student in read_roster(text)):
        raise GramianError(f"{folder} has both {ROSTER} and {WORKBOOK}; remove the older one")
    return workbook
