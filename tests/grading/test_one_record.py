"""Every output shows the same record."""

import csv
import zipfile

import pytest

import gramian
from classroom import gramian as command
from essay import answered, essay_course
from gramian import GramianError


@pytest.fixture
def essays(tmp_path):
    course = essay_course(tmp_path)
    (course.inbox / "s03.ipynb").unlink()
    course.grade()
    gramian.override(course.folder, "s01", "reason", 1.5, reason="=Be exact.", by="Kim")
    return course


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def exported(course):
    gramian.export(course.folder, "parts")
    return [row[4] for row in rows(course.folder / "exports/hw1-parts.csv")[1:]]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("assignment.toml", '"words"\n', '"words"\npoints = 4\n'), ("own.py", "4 * a", "3 * a")],
)
def test_an_export_after_an_edit_waits_for_the_regrade(essays, name, old, new):
    with pytest.raises(GramianError, match="run `gramian regrade"):
        exported(essays.edit(name, old, new))
    score = gramian.regrade(essays.folder).score["s01"]
    assert float(exported(essays)[0]) == score != 2.5


def test_an_export_marks_nothing_again(essays, monkeypatch):
    monkeypatch.setattr("gramian.grading.pipeline.mark", None)
    assert exported(essays) == ["2.5", "", ""]
    gramian.export(essays.folder, "feedback", keys=True)
    page = zipfile.Path(essays.folder / "exports/hw1-feedback.zip", "s01.html").read_bytes()
    assert page == (essays.folder / "results/feedback/s01.html").read_bytes()


def test_a_new_roster_reaches_the_export_and_grades_csv_together(essays):
    assert exported(essays.edit("roster.csv", "s01,", "new,New Comer,\ns01,")) == [
        "",
        "2.5",
        "",
        "",
    ]
    assert list(essays.grades()) == ["new", "s01", "s02", "s03"]


def test_marks_csv_has_a_row_for_each_student_and_part(essays):
    assert rows(essays.folder / "results/marks.csv") == [
        ["id", "part", "score", "points", "outcome", "diagnosis"],
        ["s01", "double", "1", "1", "correct", "Correct."],
        ["s01", "triple", "0", "1", "wrong", "Wrong."],
        ["s01", "reason", "1.5", "2", "marked by staff", "Kim marked this. =Be exact."],
        ["s02", "double", "1", "1", "correct", "Correct."],
        ["s02", "triple", "0", "1", "wrong", "Wrong."],
        ["s02", "reason", "", "2", "awaiting a person", "Awaiting a person."],
        ["s03", "double", "", "1", "missing", ""],
        ["s03", "triple", "", "1", "missing", ""],
        ["s03", "reason", "", "2", "missing", ""],
    ]


def test_a_total_settles_what_awaited_in_every_output(essays):
    essays.submit("s03", answered(essays, "s03"))
    essays.grade()
    gramian.override(essays.folder, "s02", "total", 3, reason="Agreed")
    assert essays.grades()["s02"]["flags"] == "override"
    assert exported(essays) == ["2.5", "3", ""]
    assert "Awaiting a person: 1." in command("regrade", essays.folder).stdout
    assert "Awaiting a person: 1 student." in (essays.folder / "results/report.html").read_text()


def test_feedback_shows_the_pictures_that_were_issued_and_draws_none(course, monkeypatch):
    course.edit("assignment.toml", "vector_length", "correlation_from_plot").build()
    course.submit("s01", sheet := course.solution("s01"))
    monkeypatch.setattr("gramian.authoring.picture._renderer", None)
    course.grade()
    page = (course.folder / "results/feedback/s01.html").read_text()
    assert page.partition('src="data:')[2].partition('"')[0][100:] in sheet.bytes().decode()
    assert 'src="data:image/webp' in page
