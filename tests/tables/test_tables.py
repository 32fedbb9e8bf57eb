"""Encodings, limits, roles and awkward ids in rosters and other tables."""

import random

import pytest
from openpyxl import Workbook

from gramian.errors import GramianError
from gramian.people.roster import Student, read_roster
from gramian.tables.reading import read_table

WESTERN = ["José Müller", "Zoë O’Neil", "Åsa Šimek", "François Lœuf", "Ñandú", "Þór Weiß", "É"]
OTHERS = ["藤井 加奈", "王芳", "김민준", "Иван Ли", "Nguyễn Thị", "محمد", "Łukasz", "Σοφία", "ก"]


def read(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_one_unusual_name_in_a_small_roster_is_read_right(tmp_path, encoding):
    rng = random.Random(0)
    for name in WESTERN if encoding == "cp1252" else WESTERN + OTHERS:
        for size in range(14):
            names = [*rng.choices(["Ann Lee", "Bo Roe", "Christopher Fox"], k=size), name]
            rng.shuffle(names)
            rows = (f"s{i},{each},s{i}@example.edu\n" for i, each in enumerate(names))
            text = "id,name,email\n" + "".join(rows)
            assert [student.name for student in read(tmp_path, text.encode(encoding))] == names


@pytest.mark.parametrize("data", [bytes(range(256)), b"id,name\n1,\x81\x8d\n", b"\xff\xfei\0d\0x"])
def test_what_is_not_text_is_refused(tmp_path, data):
    with pytest.raises(GramianError, match=r"^roster.csv: this is not a text file"):
        read(tmp_path, data)


@pytest.mark.parametrize(
    ("row", "times", "message"),
    [
        ("a\n", 4_500_000, "line 50031: more than the limit of 50,000 rows"),
        (",", 4_500_000, "line 2: more than the limit of 16,384 columns"),
        ("a", 4_500_000, "line 2: a value is over the limit of 131,072 characters"),
        ("a," * 9_000 + "\n", 400, "more than the limit of 3,000,000 values"),
        ("\n", 4_500_000, "more than the limit of 1,048,576 lines"),
        ("a," + "b " * 50_000, 1, "line 2: the name or the email is over the limit"),
        ("藤" * 100, 1, "line 2: id .* cannot name a folder"),
    ],
    ids=["rows", "columns", "value", "values", "lines", "name", "id"],
)
def test_a_roster_is_refused_where_it_passes_a_limit(tmp_path, row, times, message):
    with pytest.raises(GramianError, match=f"^roster.csv.*{message}"):
        read(tmp_path, "id,name\n" + row * times)


def test_empty_cells_that_a_spreadsheet_saved_count_towards_no_limit(tmp_path):
    text = "id,name" + "," * 5000 + "\na,Ada\n" + ",,,\n" * 60_000
    assert read(tmp_path, text) == [Student("a", "Ada")]


def test_only_the_sheet_that_is_read_is_held_to_the_limit_of_rows(tmp_path):
    book = Workbook()
    for number in range(100):
        book.active.append([number])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(GramianError, match=r"^a.xlsx, line 41: more than the limit of 10 rows"):
        read_table(tmp_path / "a.xlsx", {"id"}, 10)
    book.create_sheet().append(["id"])
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx", {"id"}, 10).headings == ["id"]


STUDENTS = [
    *("", "Student", "Student Teacher", "student-teacher", "Trainee teacher", "Teacher Candidate"),
    *("Pre-service Teacher", "Proofreader", "Student (Teaching track)", "TA, Student", "Auditor"),
    *("Tutor; Student", "StudentEnrollment", "Tutorial student", "Learner/Tutor"),
]
STAFF = [
    *("TA", "T.A.", "Head TA", "TaEnrollment", "Teaching Assistant", "Teacher", "editingteacher"),
    *("Non-editing teacher", "Graduate Student Instructor", "Co-Instructor", "Course Designer"),
    *("Reader", "Observer", "Teacher, Course creator", "Instructor (primary)", "Manager"),
]


def test_only_a_role_that_is_plainly_staffs_is_left_out(tmp_path):
    rows = (f's{i},"{role}","{role}"\n' for i, role in enumerate(STUDENTS + STAFF))
    assert [s.name for s in read(tmp_path, "id,name,role\n" + "".join(rows))] == STUDENTS


def test_an_id_that_windows_reserves_is_kept_and_has_another_file_name(tmp_path):
    reserved, usual = (
        ["CON", "nul", "com1.x", "Lpt9", "aux .a", "COM²"],
        ["conrad", "com10", "a.nul"],
    )
    roster = read(tmp_path, "\n".join(["id", *reserved, *usual]))
    assert [student.id for student in roster] == reserved + usual
    assert [student.file_name for student in roster] == [f"+{name}" for name in reserved] + usual


def test_a_comment_over_two_lines_may_come_first_but_stray_quotes_swallow_no_row(tmp_path):
    header = "comment,id,name,email\n"
    assert read(tmp_path, header + '"Good, clear,\nand early",a,Ada,\n') == [Student("a", "Ada")]
    with pytest.raises(GramianError, match="line 2: a quotation mark"):
        read(tmp_path, header + ',a,"Ada,\n,b,Bo",\n')
