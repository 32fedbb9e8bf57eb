"""Rosters from platforms and spreadsheets, and swapping one for another."""

import pytest
from openpyxl import Workbook

from classroom import Course
from gramian.assignment.folder import open_assignment
from gramian.errors import GramianError
from gramian.gradebook.pack import pack, unpack
from gramian.people.roster import Directory, read_roster
from rosters import CANVAS, GRADESCOPE, PARTICIPANTS, WORKSHEET, enrol

SIDS = ["0042", "0043", "0044", "0045"]
EMAILS = [f"{login}@example.edu" for login in ("ada", "jose", "sam1", "sam2")]


def read(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, "utf-8")
    return read_roster(tmp_path / "roster.csv")


def variants(course):
    with open_assignment(course.folder) as assignment:
        return [assignment.issued.variant_of(student.id) for student in assignment.roster]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (CANVAS, SIDS),
        (CANVAS.replace(",", ";").replace(".", ",").replace("Student; Test", "Testperson"), SIDS),
        ("LastName,FirstName,ID,SIS Login ID,Section\n    Points Possible,,,,\nQuill,Ada,501,ada,A\nStudent,Test,9,x,A\n", ["ada"]),
        ('Student,ID,Section\n"Quill, Ada",501,A\n', ["501"]),
        ("SIS Login ID,ID,Student\n,,Points Possible\n,501.0,Ada\nTotal,,\n", ["501"]),
        (GRADESCOPE, SIDS),
        (GRADESCOPE.replace("0043", ""), ["0042", EMAILS[1], "0044", "0045"]),
        (PARTICIPANTS, EMAILS),
        ("Vorname,Nachname,E-Mail-Adresse\nAda,Quill,ada@example.edu\n", EMAILS[:1]),
        (WORKSHEET, EMAILS),
        ("id,name\ns1,Test Student\n", ["s1"]),
    ],
)  # fmt: skip
def test_a_platforms_file_gives_its_students_and_nobody_else(tmp_path, text, ids):
    assert [student.id for student in read(tmp_path, text)] == ids


def test_every_id_finds_its_student_unless_it_is_also_anothers(tmp_path):
    directory = Directory(read(tmp_path, CANVAS.replace("0045", "502")))
    assert {directory.find(name).id for name in ("0042", "ADA", "501", "canvas:501")} == {"0042"}
    assert (directory.find("502").id, directory.find("canvas:502").id) == ("502", "0043")


def test_a_workbook_keeps_zeros_replaces_the_sample_and_is_packed(course):
    book = Workbook()
    book.active.append(["Notes for the staff"])
    sheet = book.create_sheet("Class")
    for row in (["Stat 101"], [], ["Student ID", "Name"], [42, "Ada"], ["007", "Bo"], [9.0, "Cy"]):
        sheet.append(row)
    sheet["A4"].number_format = "0000"
    book.save(course.folder / "roster.xlsx")
    unpack(course.folder, pack(course.folder))
    with open_assignment(course.folder) as assignment:
        assert [student.id for student in assignment.roster] == ["0042", "007", "9"]
    with pytest.raises(GramianError, match=r"both roster.csv and roster.xlsx"):
        variants(enrol(course, CANVAS))


def test_a_damaged_workbook_is_named(course):
    (course.folder / "roster.xlsx").write_bytes(b"PK\3\4 cut short")
    with pytest.raises(GramianError, match=r"^roster.xlsx: cannot be read"):
        variants(course)


def test_variants_and_grades_follow_students_from_roster_to_roster(course):
    enrol(course, CANVAS).build().submit("0044", course.solution("0044"))
    course.grade()
    (course.inbox / "0044.ipynb").unlink()
    issued = variants(course)
    assert len(set(issued)) == 4
    assert variants(enrol(course, GRADESCOPE)) == issued
    assert variants(enrol(course, WORKSHEET).build()) == issued
    grades = course.grade()
    assert [row["score"] for row in grades.values()] == ["", "", "11", ""]
    assert variants(enrol(course, CANVAS)) == issued


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return enrol(Course(tmp_path_factory.mktemp("swap")), GRADESCOPE).build()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0044,Sam Lee,sam2@example.edu", "ids of two students"),
        ("0044,Sam Lee,\nx,Sam Lee,sam1@example.edu", "both have an id or email"),
        ("0042,Bo Quill,bo@example.edu", r'has the id of "0042" \(Ada Quill'),
    ],
)
def test_a_doubtful_row_is_given_nobodys_variant(built, row, message):
    with pytest.raises(GramianError, match=message):
        variants(enrol(built, f"id,name,email\n{row}\n"))


def test_a_reused_id_gets_new_questions_and_a_corrected_email_moves_nothing(course):
    enrol(course, "id,name,email\n1,Ada Quill,b@x.edu\n2,Bo Lee,a@x.edu\n").build()
    issued = variants(course)
    assert (
        variants(enrol(course, "id,name,email\n1,Ada Quill,a@x.edu\n2,Bo Lee,b@x.edu\n")) == issued
    )
    enrol(
        course, "id,name,email\n7,Ada Quill,a@x.edu\n2,Bo Lee,b@x.edu\n1,Cy New,c@x.edu\n"
    ).build()
    *kept, new = variants(course)
    assert kept == issued
    assert new not in (None, *issued)


def test_a_name_that_was_recorded_in_the_wrong_encoding_is_the_same_student(course):
    roster = "id,name\n1,藤井 加奈\n"
    issued = variants(enrol(course, roster.encode().decode("cp1252")).build())
    assert variants(enrol(course, roster)) == issued != [None]
