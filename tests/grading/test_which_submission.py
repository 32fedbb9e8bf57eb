"""The submission that counts is the one that the student meant."""

import itertools

import pandas as pd
import pytest
import yaml

import gramian
from classroom import Course
from essay import SOURCE, copy_of, state

POLICY = '\n[late]\ndue = "2027-02-01 12:00Z"\npercent_per_day = 10\n'
ROSTER = (
    "Student,ID,SIS User ID,SIS Login ID,Section\nAda Quill,501,s01,ada,A\nBo Roe,502,s02,bo,A\n"
)
# A student's works, by what they score.
WORKS = {
    "0": {"double": "double = 0", "triple": "triple = 0"},
    "1": {"triple": "triple = 0"},
    "2": {},
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("built")).own_exercise(SOURCE, "arithmetic")
    (course.folder / "roster.csv").write_text(ROSTER)
    return course.build()


@pytest.fixture
def course(built, tmp_path):
    return copy_of(built, tmp_path)


def batch(course, score, name="s01.ipynb"):
    folder = course.inbox / str(len(list(course.inbox.iterdir())))
    course.solution("s01").answer(**WORKS[score]).save(folder / name)
    return folder


def from_gradescope(course, score, day, *others):
    def upload(day):
        return {":created_at": f"2027-02-0{day} 11:00:00.000000000 Z"}

    folder = batch(course, score, "submission_1/hw1.ipynb")
    record = upload(day) | {":submitters": [{":sid": "s01"}], ":history": [*map(upload, others)]}
    (folder / "submission_metadata.yml").write_text(yaml.dump({"submission_1": record}))
    return folder


def scores_after(course, *batches, **options):
    return [course.grade(folder, **options)["s01"]["score"] for folder in batches]


def test_work_that_was_superseded_stays_so_with_its_marks(course):
    first, second = batch(course, "1"), batch(course, "2")
    course.grade(first)
    gramian.override(course.folder, "s01", "triple", 0.5, reason="Close")
    course.grade(second)
    gramian.override(course.folder, "s01", "triple", None, reason="")
    course.solution("s02").save(first / "s02.ipynb")
    (first / "s01").mkdir()
    (first / "s01/notes.txt").write_text("One more file")
    assert scores_after(course, first, second, first, batch(course, "0"), second) == [*"22200"]
    assert state(course, "s02") == ("graded", "2")


def test_canvas_orders_uploads_by_their_attachments_however_they_are_graded(course):
    # The third upload goes back to the first one's work.
    uploads = [batch(course, s, f"quillada_501_{n}_hw1.ipynb") for n, s in enumerate("121", 7)]
    for order in itertools.permutations(range(3)):
        course.grade(uploads[order[0]], start_over=True)
        assert scores_after(course, *(uploads[n] for n in order[1:]))[-1] == "1"
    assert course.grade(uploads[1], start_over=True)["s01"]["score"] == "2"
    assert scores_after(course, uploads[0]) == ["2"]


def test_gradescopes_active_submission_counts_and_an_older_export_does_not(course):
    course.add("assignment.toml", POLICY)
    early, late = from_gradescope(course, "1", 1), from_gradescope(course, "2", 2, 1)
    restored = from_gradescope(course, "1", 1, 2)
    assert scores_after(course, late, early, restored, late, early) == ["1.8", "1.8", *"111"]


def test_a_time_belongs_to_one_submission(course, tmp_path):
    course.add("assignment.toml", POLICY)
    (times := tmp_path / "times.csv").write_text("id,time\ns01,2027-02-01 11:00Z\n")
    first, second = batch(course, "1"), batch(course, "2")
    course.grade(first, times=times)
    row = course.grade(second, times=times)["s01"]
    assert (row["status"], row["flags"]) == ("review", "late-unknown")
    assert gramian.regrade(course.folder, times=times).status["s01"] == "review"
    times.write_text("id,time\ns01,2027-02-01 13:30Z\n")
    assert gramian.regrade(course.folder, times=times).score["s01"] == 1.8
    assert scores_after(course, first, times=times) == ["1.8"]
    gramian.export(course.folder, "parts", out=tmp_path / "parts.csv")
    exported = pd.read_csv(tmp_path / "parts.csv").iloc[0]
    assert (exported.submitted, exported.minutes_late) == ("2027-02-01T13:30:00+00:00", 90)
    # A time of its own shows that the first work was sent once more.
    times.write_text("id,time\ns01,2027-02-02 13:30Z\n")
    assert scores_after(course, first, times=times) == ["0.6"]


@pytest.mark.parametrize("trial_first", [True, False])
def test_solutions_are_nobodys_work_whenever_they_are_tried(course, trial_first):
    batches = [course.folder / "release/staff/solutions", batch(course, "1")]
    for folder in batches if trial_first else batches[::-1]:
        grades = course.grade(folder)
    assert [(row["status"], row["flags"]) for row in grades.values()] == [
        ("graded", ""),
        ("review", "solution"),
    ]
    assert "1, a solution notebook: s02" in "\n".join(gramian.export(course.folder, "canvas"))


def test_a_solution_that_a_student_uploads_goes_to_a_person(course):
    course.grade(batch(course, "1", "quillada_501_7_hw1.ipynb"))
    leaked = (course.folder / "release/staff/solutions/s01/hw1.ipynb").read_bytes()
    (folder := course.inbox / "leak").mkdir()
    (folder / "quillada_501_8_hw1.ipynb").write_bytes(leaked)
    row = course.grade(folder)["s01"]
    assert (row["status"], row["score"], row["flags"]) == ("review", "1", "solution")


def test_a_rehearsal_still_shows_a_solutions_full_marks(course):
    solution = course.folder / "release/staff/solutions/s01/hw1.ipynb"
    assert "Total: 2" in gramian.rehearse(course.folder, solution, "s01")


def test_an_upload_known_to_be_older_does_not_displace_what_came_by_email(course):
    older, newer = (batch(course, s, f"quillada_501_{n}_hw1.ipynb") for n, s in enumerate("01", 7))
    assert scores_after(course, newer, batch(course, "2"), older) == [*"122"]


def test_a_platform_corrects_the_order_that_plain_copies_came_in(course):
    older, newer = (batch(course, s, f"quillada_501_{n}_hw1.ipynb") for n, s in enumerate("01", 7))
    assert scores_after(course, batch(course, "1"), batch(course, "0"), newer, older) == [*"1001"]


def test_a_time_goes_to_the_students_work_and_not_to_a_trial_after_it(course, tmp_path):
    course.add("assignment.toml", POLICY).grade(batch(course, "2"))
    course.grade(course.folder / "release/staff/solutions")
    (times := tmp_path / "times.csv").write_text("id,time\ns01,2027-02-01 13:00Z\n")
    assert gramian.regrade(course.folder, times=times).score["s01"] == 1.8


def test_an_old_table_does_not_undo_a_return_to_earlier_work(course, tmp_path):
    first, second, scores = batch(course, "1"), batch(course, "2"), []
    for folder, hour in ((first, 7), (second, 8), (first, 9), (first, 7), (second, 8)):
        (times := tmp_path / "times.csv").write_text(f"id,time\ns01,2027-02-01 0{hour}:00Z\n")
        scores += scores_after(course, folder, times=times)
    assert scores == [*"12111"]


def unreadable(course, name, data):
    (folder := course.inbox / data.hex()).mkdir()
    (folder / name).write_bytes(data)
    return folder


@pytest.mark.parametrize(("name", "start"), [("s01.pdf", b"%PDF"), ("s01.zip", b"PK")])
def test_a_second_unreadable_file_is_new_work_though_it_fails_alike(course, name, start):
    course.grade(first := unreadable(course, name, start + b"1"))
    gramian.override(course.folder, "s01", "total", 1, reason="Marked on paper")
    assert course.grade(first)["s01"]["status"] == "graded"
    assert (
        "submission-changed" in course.grade(unreadable(course, name, start + b"2"))["s01"]["flags"]
    )
    course.grade(batch(course, "2"))
    assert (
        "later-unreadable" in course.grade(unreadable(course, name, start + b"3"))["s01"]["flags"]
    )


def test_a_blank_handout_displaces_no_work(course):
    course.grade(batch(course, "1"))
    grades = course.grade(course.folder / "release/students")
    assert [(row["status"], row["score"]) for row in grades.values()] == [
        ("graded", "1"),
        ("graded", "0"),
    ]
    course.handout("s01").save(course.inbox / "blank/quillada_501_8_hw1.ipynb")
    row = course.grade(course.inbox / "blank")["s01"]
    assert (row["status"], row["score"], row["flags"]) == ("review", "1", "later-blank")
    # One cell of the student's own makes it their work.
    course.handout("s01").append("double = 0").save(course.inbox / "own/quillada_501_9_hw1.ipynb")
    assert scores_after(course, course.inbox / "own") == ["0"]


@pytest.mark.parametrize("year", [2020, 2999])
def test_earlier_work_that_is_given_a_time_counts_once_that_is_known_to_be_later(
    course, tmp_path, year
):
    wanted = batch(course, "2")
    assert scores_after(course, wanted, batch(course, "1")) == ["2", "1"]
    (times := tmp_path / "times.csv").write_text(f"id,time\ns01,{year}-02-01 11:00Z\n")
    row = course.grade(wanted, times=times)["s01"]
    if year == 2020:
        assert (row["status"], row["score"], row["flags"]) == ("review", "1", "order-unknown")
        times.write_text("id,time\ns01,2020-01-01 11:00Z\n")
        gramian.regrade(course.folder, times=times)
    assert state(course, "s01") == ("graded", "2")


def test_a_moodle_worksheet_that_is_the_roster_gives_its_times(course):
    course.add("assignment.toml", POLICY + 'timezone = "UTC"\n')
    (course.folder / "roster.csv").write_text(
        'Identifier,"Full name","ID number","Last modified (submission)"\n'
        'Participant 11,"Ada Quill",s01,"Tuesday, 2 February 2027, 1:00 PM"\n'
        'Participant 12,"Bo Roe",s02,-\n'
    )
    row = course.grade(batch(course, "2", "Ada Quill_11_assignsubmission_file/hw1.ipynb"))["s01"]
    assert (row["score"], row["flags"]) == ("1.6", "late:20%")


def test_the_assignments_own_folder_is_no_batch(course):
    with pytest.raises(gramian.GramianError, match="is the assignment"):
        course.grade(course.folder)
