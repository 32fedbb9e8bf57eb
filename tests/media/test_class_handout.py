"""One link for the class, and spares for those who join late."""

import json
import shutil
import zipfile
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from classroom import Course, Sheet
from gradescope_tree import InProcessTree, total
from gramian.gradebook.pack import unpack
from gramian.people.roster import read_roster
from gramian.release.build import build
from kernel import execute

FIT = "w_star = np.polyfit(x, y, 1)[::-1]"


@pytest.fixture
def unzipped(course, tmp_path, monkeypatch):
    shutil.unpack_archive(
        course.build().folder / "release/students/class-handout.zip", tmp_path / "home"
    )
    monkeypatch.chdir(tmp_path / "home")
    return tmp_path / "home"


def fetch(typed):
    said = []
    source = Sheet("start.ipynb").cells[2]["source"].replace("display(HTML(", "say((")
    with redirect_stdout(StringIO()):
        exec(source, {"me": typed, "say": said.append})
    return said[0]


def test_the_start_notebook_gives_a_student_their_own_in_a_real_kernel(course, unzipped, tmp_path):
    start, email = (
        Sheet("start.ipynb"),
        (course.folder / "roster.csv").read_text().split()[-1].split(",")[-1],
    )
    start.cells[1]["source"] = f'me = " {email.upper()} "'
    assert "Your notebook is" in execute(start.save(unzipped / "start.ipynb"), tmp_path)["fetch"]
    assert Sheet("hw1.ipynb").cells[1:] == course.handout("s03").cells[1:]


def test_work_is_never_overwritten(unzipped):
    fetch("s01")
    work = Sheet("hw1.ipynb").answer(w_star=FIT).save(unzipped / "hw1.ipynb").read_bytes()
    assert "left as it is" in fetch("S01")
    assert "hw1-2.ipynb" in fetch("s02")
    assert (unzipped / "hw1.ipynb").read_bytes() == work
    assert "Type your email" in fetch("")


def rebuilt(course, home):
    shutil.unpack_archive(course.build().folder / "release/students/class-handout.zip", home)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('title = "', 'title = "Corrected: '),
        ("[[question]]", '[[question]]\nbefore = "Read this first."'),
        ("[[question]]", '[[question]]\nexercise = "projection_matrix_by_hand"\n[[question]]'),
    ],
    ids=["opening", "wording", "question"],
)
def test_a_changed_notebook_comes_beside_the_old_once(course, unzipped, old, new):
    fetch("s01"), fetch("late")
    work = (unzipped / "hw1.ipynb").rename(unzipped / "mine.ipynb").read_bytes()
    rebuilt(course.edit("assignment.toml", old, new), unzipped)
    assert "changed</b> since you got" in (said := fetch("s01"))
    assert "mine.ipynb" in said
    assert Sheet("hw1.ipynb").cells[1:] == course.handout("s01").cells[1:]
    assert (unzipped / "mine.ipynb").read_bytes() == work
    assert 'already: <a href="hw1.ipynb"' in fetch("s01")
    assert "changed" in fetch("late")
    assert 'already: <a href="hw1-spare-2.ipynb"' in fetch("late")


def test_an_unchanged_notebook_is_known_however_it_was_edited(course, unzipped):
    fetch("s01")
    fetched = (unzipped / "hw1.ipynb").rename(unzipped / "fetched.json")
    rebuilt(course.add("roster.csv", "s99,Late,late@example.edu\n"), unzipped)
    stripped, cut = Sheet(fetched), Sheet(fetched)
    stripped.document["metadata"] = {}
    for cell in stripped.cells:
        cell.update(metadata={}, source=f"# mine\n{cell['source']}".splitlines(keepends=True))
    del cut.cells[3:], cut.cells[:2]
    for sheet in (stripped, cut, course.handout("s01").answer(w_star=FIT)):
        sheet.save(unzipped / "my work.ipynb")
        assert 'already: <a href="my work.ipynb"' in fetch("s01")
    assert "changed" not in fetch("s02")


def test_a_notebook_with_no_edition_is_told_from_a_reworded_one(course, unzipped):
    course.handout("s01").save(unzipped / "hw1.ipynb")
    course.edit("assignment.toml", "[[question]]", '[[question]]\nbefore = "Read this first."')
    rebuilt(course, unzipped)
    assert "changed" in fetch("s01")
    assert 'already: <a href="hw1-2.ipynb"' in fetch("s01")


def test_a_notebook_that_a_released_handout_gave_is_told_of_a_rebuild(tmp_path, monkeypatch):
    kept, folder = Path(__file__).parents[1] / "released/format-1", tmp_path / "hw1"
    unpack(shutil.copytree(kept / "hw1", folder), kept / "hw1.gramian")
    handout, student = (
        folder / "release/students/class-handout.zip",
        read_roster(folder / "roster.csv")[0],
    )
    shutil.unpack_archive(handout, tmp_path / "home")
    monkeypatch.chdir(tmp_path / "home")
    fetch(student.id)
    build(folder)
    shutil.unpack_archive(handout, tmp_path / "home")
    assert "changed" in fetch(student.email)
    assert 'already: <a href="hw1-2.ipynb"' in fetch(student.id)


def test_it_names_nobody_and_holds_no_solution(course, unzipped):
    text = "".join(path.read_text("utf-8") for path in unzipped.iterdir())
    people = [
        field
        for line in (course.folder / "roster.csv").read_text().splitlines()[1:]
        for field in line.split(",")[1:]
    ]
    assert [field for field in people if field in text] == []
    assert "Solution" not in text


def test_a_spare_belongs_to_whoever_claimed_it_before_and_after_they_are_enrolled(
    course, unzipped, tmp_path
):
    assert "typo" in fetch("Late@example.edu")
    spare = Sheet("hw1-spare.ipynb").answer(w_star=FIT)
    tree = InProcessTree(course, tmp_path / "autograder")
    for email, status in (("late@EXAMPLE.edu", "graded"), ("other@example.edu", "review")):
        results = tree.submit({"a.ipynb": spare.bytes()}, [{"email": email}])
        assert (results["extra_data"]["status"], total(results)) == (status, 2)
    course.add("roster.csv", "s99,Late,late@example.edu\n").build()
    for student in ("s99", "s01"):
        course.submit(student, spare)
    grades = course.grade()
    assert [grades["s99"][column] for column in ("status", "score", "flags")] == ["graded", "2", ""]
    assert (grades["s01"]["status"], grades["s01"]["flags"]) == ("review", "made-for:spare")


def test_a_student_adds_little_to_its_size(tmp_path):
    course = Course(tmp_path, 60).build()
    with zipfile.ZipFile(path := course.folder / "release/students/class-handout.zip") as archive:
        assert len(json.loads(archive.read("hw1.dat"))["students"]) == 120
    assert path.stat().st_size < 60 * 2000
