"""assignment.toml and roster.csv, as people type and save them."""

import pytest

from classroom import in_process
from gramian.errors import GramianError
from gramian.people.roster import Student, read_roster
from gramian.sources import read_source

CLEAN = "id,name,email\n007,José Müller,jm@example.edu\ns2,Ann O'Neil,\n"
CLASS = [Student("007", "José Müller", "jm@example.edu"), Student("s2", "Ann O'Neil", "")]


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", separator).encode() for separator in (";", "\t", " , ", "|")),
        *(CLEAN.replace("\n", ending).encode() for ending in ("\r\n", "\r", "\n,,\n\n", ",,\n")),
        f"Stat 101, Spring\n\n{CLEAN}".encode(),
        f"sep=,\n{CLEAN}".encode(),
        CLEAN.replace("id,name,email", "Student ID,NAME,E-mail").replace("007", '="007"').encode(),
        "Email,Last Name,First Name,SID\njm@example.edu,Müller,José,007\n,O'Neil,Ann,s2".encode(),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data)
    assert read_roster(tmp_path / "roster.csv") == CLASS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "S2,Twin,\n", 'roster.csv, line 4: id "S2" is also on line 3'),
        (CLEAN + "s3,Twin,JM@example.edu\n", "line 4: email .* is also on line 2"),
        (CLEAN + ",Nobody,\n", "line 4: the id is empty"),
        (CLEAN + "../x,Up,\n", "line 4: .* cannot name a folder"),
        (CLEAN + "s3,Quill, Ada,a@example.edu\n", "line 4: more values than headings"),
        (CLEAN + "1.23E+11,Big,\n", "line 4: a spreadsheet has rounded"),
        (CLEAN + 's3,"Open,\ns4,Lost,\n', "line 4: a quotation mark"),
        (CLEAN.replace("email", "emial"), 'line 1: unknown column "emial"; did you mean "email"'),
        (CLEAN.replace("id,", "idd,"), 'did you mean "id"'),
        ("s1,Ada,a@example.edu\n", 'no column is called "id"'),
        ("id,name,email\n", "no students"),
        ("", "empty"),
    ],
)
def test_a_mistake_in_the_roster_is_placed(tmp_path, text, message):
    (tmp_path / "roster.csv").write_text(text, "utf-8")
    with pytest.raises(GramianError, match=message):
        read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title", "titel", 'line 4: unknown setting "titel"; did you mean "title"'),
        ('"vector_length"', '"vector_lenght"', 'line 13: no exercise .* mean "vector_length"'),
        ('exercise = "vector', 'exercize = "vector', 'line 13: unknown .* mean "exercise"'),
        ("[[question]]", "[[questions]]", 'line 9: unknown .* mean "question"'),
        (
            '"best_line"',
            '"vector_length"\nuse = 1',
            'line 20: use 1 of "vector_length" is already a question',
        ),
        ('"vector_length"', "“vector_length”", "line 13: not valid TOML.*straight quotes"),
        ("# points = { w_star = 3 }", "points = -1", "line 20: points must be 0 or more"),
        ("# points = { w_star = 3 }", 'points = "many"', 'line 20: "points" is a number'),
        ("# parameters = { rows", "parameters = { row", 'line 21: .* did you mean "rows"'),
        ("# parameters = { rows = 20", 'parameters = { rows = "20"', "line 21: .* like 12"),
        ("# points = { w_star = 3 }", 'title = "Late"', 'line 20: "title" belongs at the top'),
        ("# points = { w_star = 3 }", "[limits]\nmemory = 3", 'line 21: .* mean "memory_mb"'),
        ("title =", 'files = ["rooster.csv"]\ntitle =', 'line 4: there is no file .* "roster.csv"'),
        ('name = "hw1"', 'name = "../up"', 'line 2: "name" names files'),
    ],
)
def test_a_mistake_in_the_settings_is_placed(course, old, new, message):
    course.edit("assignment.toml", old, new)
    with pytest.raises(GramianError, match=f"^assignment.toml, {message}"):
        read_source(course.folder)


def test_the_command_tells_a_mistake_in_one_line_and_writes_nothing(course):
    course.edit("assignment.toml", "# points = { w_star", "points = { wstar")
    done = in_process("build", course.folder)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert 'did you mean "w_star"?' in done.stderr
    assert not (course.folder / "release").exists()
