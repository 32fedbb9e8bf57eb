"""Senders who are not on the roster, in an imported assignment, where equal code proves nothing."""

import pandas as pd
import pytest
import yaml

import gramian
from imported import Imported, doctests, notebook, write_zip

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


def test_work_sent_before_the_roster_still_stands_behind_a_damaged_file(course):
    put(course, DOWNLOADS["leeann_11"])
    scores(course)
    (course.folder / "roster.csv").write_text(ROSTER)
    put(course, {"roebob_12_901_hw.ipynb": b"{"})
    assert scores(course) == {"101": 0.5, "102": 0.5}
    assert course.grades()["102"]["flags"] == "later-unreadable"


def test_staff_say_whose_file_it_is_and_its_marks_go_with_it_until_it_is_given_back(course):
    (course.folder / "roster.csv").write_text(ROSTER)
    course.submit(rob=HALF)
    assert scores(course) == {"rob": 0.5}
    gramian.override(course.folder, "rob", "q1", 0.75, reason="Close")
    gramian.belongs_to(course.folder, "Rob", "bob@x.edu")
    assert scores(course) == {"102": 0.75}
    assert course.grades()["102"]["flags"] == "renamed override:q1"
    course.submit(rob=notebook("a = b = 1"))
    assert scores(course) == {"102": 0.75, "rob": 1}
    gramian.belongs_to(course.folder, "rob", None)
    assert course.grades()["102"]["status"] == "missing"
    with pytest.raises(gramian.GramianError, match="on the roster, so what they sent is their own"):
        gramian.belongs_to(course.folder, "101", "102")


def test_equal_code_moves_no_mark_and_hides_no_student_who_has_left(course):
    (course.folder / "roster.csv").write_text(f"{ROSTER}103,Cy Wu,cy@x.edu\n")
    other = notebook("b = 1")
    course.submit(rob=HALF, **{"103": other})
    scores(course)
    gramian.override(course.folder, "rob", "total", 0, reason="Copied")
    (course.folder / "roster.csv").write_text(ROSTER)
    (course.inbox / "rob.ipynb").rename(course.inbox / "102.ipynb")
    (course.inbox / "103.ipynb").rename(course.inbox / "101.ipynb")
    assert scores(course) == {"101": 0.5, "102": 0.5, "103": 0.5, "rob": 0}


def test_times_need_no_roster_and_a_renamed_file_is_not_taken_to_be_on_time(course, tmp_path):
    course.add("assignment.toml", '\n[late]\ndue = "2027-01-01 12:00Z"\npercent_per_day = 10\n')
    put(course, {"ann.ipynb": notebook("b = 1"), "zed_LATE_9_900_hw.ipynb": HALF})
    (times := tmp_path / "times.csv").write_text("id,time\nann,2027-01-01 13:00Z\n")
    assert gramian.grade(course.folder, course.inbox, times=times).score["ann"] == 0.4
    (course.folder / "roster.csv").write_text(ROSTER)
    (course.inbox / "zed_LATE_9_900_hw.ipynb").rename(course.inbox / "102.ipynb")
    assert course.grade()["102"]["flags"] == "late-unknown"


def test_without_a_roster_one_students_folder_or_zip_is_not_taken_for_a_class(course, tmp_path):
    put(course, {"ann/hw.ipynb": HALF, "ann/util.py": b"x = 1"})
    assert scores(course) == {"ann": 0.5}
    sent = write_zip(tmp_path / "bob.zip", {}, {"hw.ipynb": HALF})
    with pytest.raises(gramian.GramianError, match=r"bob\.zip: it holds one submission"):
        gramian.grade(course.folder, sent)


def test_without_a_roster_a_lone_folder_of_two_notebooks_is_not_guessed_at(course):
    put(course, {"ann/hw.ipynb": HALF, "ann/bob.ipynb": notebook("a = b = 1")})
    with pytest.raises(gramian.GramianError, match='only "ann", which with no roster'):
        gramian.grade(course.folder, course.inbox)
    assert gramian.grade(course.folder, course.inbox / "ann").score.to_dict() == {
        "bob": 1,
        "hw": 0.5,
    }


def test_tests_named_like_the_fixed_columns_leave_them_alone(tmp_path):
    tests = {name: doctests(name, f">>> {name}\n1") for name in ("score", "Status", "total")}
    course = Imported(tmp_path, write_zip(tmp_path / "a.zip", tests))
    course.submit(ann=notebook("total = Status = 1"))
    table = gramian.grade(course.folder, course.inbox)
    assert list(table.columns[-3:]) == ["Status (part)", "score (part)", "total"]
    assert (table.score["ann"], course.grades()["ann"]["score"]) == (2, "2")
    gramian.export(course.folder, "parts", out=tmp_path / "parts.csv")
    assert pd.read_csv(tmp_path / "parts.csv").loc[0, ["score", "score (part)"]].tolist() == [2, 0]
    for part, score in (("total", 1.5), ("the total", 0.5)):
        assert (
            gramian.override(course.folder, "ann", part, 0.5, reason="Seen").score["ann"] == score
        )
