"""What is for staff alone is known under `files`, whatever its name and whoever's it is."""

import io
import py_compile
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import gramian_exercises
from classroom import Course
from gramian.assignment.folder import open_assignment
from gramian.assignment.staff_material import staff_material
from gramian.errors import GramianError
from gramian.exercise_tools.preview import preview
from gramian.exports.write import export
from gramian.gradebook.pack import pack
from gramian.people.roster import read_roster
from gramian.release.simulate import simulate
from gramian.zips import zipped

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    """Another class's assignment, with all that its commands write."""
    course = Course(tmp_path_factory.mktemp("other"), ids=["ann", "bo", "cy"]).build()
    simulate(course.folder, course.folder / "simulated")
    course.grade(course.folder / "simulated")
    for to in ("parts", "canvas", "moodle", "feedback"):
        export(course.folder, to, rehearsal=True)
    preview([str(course.folder)], 1, course.folder / "preview.html")
    pack(course.folder)
    return course


def test_all_that_commands_write_is_known_alone_or_zipped(other):
    harmless = {"assignment.toml", ".gitignore", ".lock", ".contents.json"}
    paths = [p for p in other.folder.rglob("*") if p.is_file() and p.name not in harmless]
    paths += [p for p in (RELEASED / "format-1").glob("*.*") if p.suffix != ".json"]
    assert len(paths) > 25
    assert [p.name for p in paths if not staff_material(p.read_bytes(), [])] == []
    assert [p.name for p in paths if not staff_material(zipped({"a": p.read_bytes()}), [])] == []


def test_an_exercise_is_known_as_source_or_compiled(tmp_path):
    sources = Path(gramian_exercises.__file__).parent.rglob("*.py")
    exercises = [path for path in sources if "@exercise" in path.read_text("utf-8")]
    assert len(exercises) > 10
    assert all(staff_material(path.read_bytes(), []) for path in exercises)
    compiled = py_compile.compile(exercises[0], tmp_path / "a.pyc")
    assert staff_material(Path(compiled).read_bytes(), [])


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def test_the_class_is_known_in_any_layout(other):
    roster = read_roster(other.folder / "roster.csv")
    emails = "\n".join(f"7\t{student.email}" for student in roster)
    for data in (emails.encode(), emails.encode("utf-16"), workbook([s.name] for s in roster)):
        assert "this class" in staff_material(data, roster)


def test_ordinary_support_files_pass(other, tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.execute("CREATE TABLE submissions (class, score)")
    np.savez(tmp_path / "a.npz", x=np.arange(9))
    files = [
        *(path.read_bytes() for path in tmp_path.iterdir()),
        b"id,name,email,spent\n1,Al Bo,al@example.com,3\n",
        b"id,name,score\n1,Al,3\n",
        b"PK,dose\n1,2\n",
        b"def exercise(hours):\n    return gramian(hours)\n",
        b"Ask ann@example.edu.",
        b"<title>Preview of the data</title>",
        workbook([["x", "y"], [1, 2]]),
        zipped({"a.csv": "x,y\n1,2\n" * 500})[:-30],
        b"",
    ]
    roster = read_roster(other.folder / "roster.csv")
    assert [data[:30] for data in files if staff_material(data, roster)] == []


def test_the_refusal_names_the_file_and_what_it_is(course, other):
    (course.folder / "data/old").mkdir(parents=True)
    (course.folder / "data/old/x.bin").write_bytes((other.folder / "hw1.gramian").read_bytes())
    course.edit("assignment.toml", "title =", 'files = ["data"]\ntitle =')
    with (
        pytest.raises(GramianError, match=r"files: data/old/x\.bin is a pack and must not reach"),
        open_assignment(course.folder) as assignment,
    ):
        _ = assignment.support_files
