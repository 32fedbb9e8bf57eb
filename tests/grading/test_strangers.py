"""Senders who are not on the roster, in an imported assignment, where equal code proves nothing."""

import pytest
import yaml

import gramian
from imported import Imported, doctests, notebook, write_zip
from warm_server import warm_server

HALF = notebook("a = 1")
ROSTER = "id,name,email\n101,Ann Lee,ann@x.edu\n102,Bob Roe,bob@x.edu\n"
METADATA = {
    f"submission_{sid}": {":submitters": [{":name": name, ":sid": sid, ":email": f"{sid}@y.edu"}]}
    for sid, name in (("101", "Ann Lee"), ("102", "Bob Roe"))
}
DOWNLOADS = {
    "leeann_11": {"leeann_11_900_hw.ipynb": HALF, "roebob_12_901_hw.ipynb": HALF},
    "Ann Lee_5": {f"{who}_assignsubmission_file/hw.ipynb": HALF for who in ("Ann Lee_5", "Bob Roe_6")},
    "101@y.edu": {f"{name}/hw.ipynb": HALF for name in METADATA}
    | {"submission_metadata.yml": yaml.safe_dump(METADATA, explicit_start=True).encode()},
}  # fmt: skip


@pytest.fixture
def course(tmp_path):
    tests = {"q1": doctests("q1", ">>> a\n1", ">>> b\n1")}
    with warm_server():
        yield Imported(tmp_path, write_zip(tmp_path / "a.zip", tests))


def put(course, files):
    for name, data in files.items():
        (course.inbox / name).parent.mkdir(exist_ok=True)
        (course.inbox / name).write_bytes(data)


def scores(course):
    return gramian.grade(course.folder, course.inbox).score.dropna().to_dict()


@pytest.mark.parametrize("stranger", DOWNLOADS)
def test_a_mark_follows_its_student_onto_a_roster_that_is_added_later(course, stranger):
    put(course, DOWNLOADS[stranger])
    assert list(scores(course).values()) == [0.5, 0.5]
    gramian.override(course.folder, stranger, "total", 0.9, reason="Seen")
    with pytest.raises(gramian.GramianError, match="who the students are"):
        gramian.export(course.folder, "canvas")
    (course.folder / "roster.csv").write_text(ROSTER)
    assert scores(course) == {"101": 0.9, "102": 0.5}
    assert stranger.casefold() in "".join(gramian.history(course.folder, "101"))
    gramian.override(course.folder, "101", "total", None, reason="")
    assert scores(course) == {"101": 0.5, "102": 0.5}


def test_a_stranger_with_a_students_very_code_keeps_a_row_until_the_file_is_renamed(course):
    (course.folder / "roster.csv").write_text(ROSTER)
    course.submit(**{"101": HALF, "rob": HALF})
    assert scores(course) == {"101": 0.5, "rob": 0.5}
    gramian.override(course.folder, "rob", "q1", 0.75, reason="Seen")
    (course.inbox / "rob.ipynb").unlink()
    assert scores(course) == {"101": 0.5, "rob": 0.75}
    course.submit(**{"102": HALF})
    assert scores(course) == {"101": 0.5, "102": 0.75}
    assert "renamed" in course.grades()["102"]["flags"]


def test_without_a_roster_one_students_folder_or_zip_is_not_taken_for_a_class(course, tmp_path):
    put(course, {"ann/hw.ipynb": HALF, "ann/util.py": b"x = 1"})
    assert scores(course) == {"ann": 0.5}
    sent = write_zip(tmp_path / "bob.zip", {}, {"hw.ipynb": HALF})
    with pytest.raises(gramian.GramianError, match=r"bob\.zip: it holds one submission"):
        gramian.grade(course.folder, sent)
