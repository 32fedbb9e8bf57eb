"""Deadlines, penalties and extensions, here and on Gradescope."""

from datetime import datetime

import pytest

from classroom import gramian, in_process
from gradescope_tree import InProcessTree, at_once, total
from gramian.assignment.deadline import Late
from gramian.assignment.folder import open_assignment
from gramian.errors import GramianError
from gramian.gradebook.decisions import WAIVED
from gramian.grading.grade import regrade
from gramian.grading.late import Timing, lateness, still_open
from gramian.grading.override import accept, extend
from gramian.grading.pipeline import graded_class

POLICY = '\n[late]\ndue = 2027-02-01\ntimezone = "America/Detroit"\npercent_per_day = 10\n'
DAILY = {"timezone": "America/Detroit", "due": "2027-03-13 23:59", "percent_per_day": 10}
HOURLY = DAILY | {"percent_per_day": 0, "percent_per_hour": 1}


@pytest.mark.parametrize(
    ("policy", "sent", "percent"),
    [
        (DAILY, "2027-03-13T23:59:59-05:00", 0),
        (DAILY, "2027-03-14T00:00:00-05:00", 10),
        (DAILY, "2027-03-14T13:30:00+09:00", 0),
        (DAILY | {"grace_minutes": 15}, "2027-03-14T00:14:30-05:00", 0),
        (DAILY | {"grace_minutes": 15}, "2027-03-14T00:15:00-05:00", 10),
        (DAILY | {"max_percent": 25}, "2027-04-01T00:00:00-04:00", 25),
        # The clocks went forward in between.
        (HOURLY, "2027-03-14T03:30:00-04:00", 3),
    ],
)
def test_each_period_begun_after_the_grace_counts_up_to_the_cap(policy, sent, percent):
    assert lateness(Late(**policy), Timing(sent)).percent == percent


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("due = 2027-02-01T23:59:00", "needs a time zone"),
        ('due = "1/2/2027"\ntimezone = "UTC"', "not a time like"),
        ('timezone = "America/Detriot"', 'did you mean "America/Detroit"'),
        ("percent_per_day = 10", "needs a due date"),
        ("percent_a_day = 10", 'did you mean "percent_per_day"'),
    ],
)
def test_a_doubtful_policy_is_refused_with_its_line(course, table, said):
    with pytest.raises(GramianError, match=rf"assignment.toml, line \d+: .*{said}"):
        course.add("assignment.toml", f"\n[late]\n{table}\n").build()


def scores(course):
    return [row["score"] for row in course.grades().values()]


def test_the_penalty_follows_the_deadline_and_extensions_and_the_raw_score_stays(course, tmp_path):
    course.add("assignment.toml", POLICY).build()
    for student in ("s01", "s02"):
        course.submit(student, course.solution(student))
    course.submit("s03", course.handout("s03"))
    assert "No time is known for 3" in in_process("grade", course.folder, course.inbox).stdout
    rows = "s01,2027-02-02T04:30:00Z\ns02,2027-02-03 09:00\ns03,2027-02-03 09:00\n"
    (times := tmp_path / "times.csv").write_text(f"id,time\n{rows}")
    assert course.grade(times=times)["s02"]["flags"] == "late:20%"
    course.grade()
    assert scores(course) == ["11", "8.8", "0"]
    course.edit("assignment.toml", "2027-02-01", "2027-02-02")
    [change] = regrade(course.folder).changes
    assert str(change) == "s02: 8.8/11 -> 9.9/11 (late penalty 2.2 to 1.1)"
    with graded_class(course.folder) as grading:
        standings = map(grading.book.standing, grading.assignment.roster)
        assert [standing.raw_score for standing in standings] == [11, 11, 0]
    assert gramian("extend", course.folder, "s02", "2027-02-03", "09:00").returncode == 0
    assert scores(course) == ["11", "11", "0"]
    extend(course.folder, "s02", None, "", "ana")
    assert scores(course) == ["11", "9.9", "0"]
    course.submit("s01", course.solution("s01").append("print(1)"))
    row = course.grade()["s01"]
    assert (row["status"], row["flags"]) == ("review", "late-unknown")
    accept(course.folder, "s01", None, False, "", "ana")
    assert course.grades()["s01"]["status"] == "graded"


def test_a_late_mark_without_a_time_is_flagged_and_never_priced():
    marked = Timing("", marked_late=True)
    for policy, expected in ((Late(**DAILY), ("late-unknown", True)), (Late(), ("late", False))):
        _, percent, [note] = lateness(policy, marked)
        assert (percent, note.label, note.review) == (0, *expected)
    assert lateness(Late(**DAILY), Timing("", [WAIVED], marked_late=True)) == (None, 0, [])


def test_an_extension_keeps_the_assignment_open_even_after_starting_over(course):
    course.add("assignment.toml", POLICY).build().submit("s01", course.solution("s01"))
    with pytest.raises(GramianError, match="before the due date"):
        extend(course.folder, "s02", "2026-02-05", "", "ana")
    extend(course.folder, "s02", "2027-02-05", "", "ana")
    course.grade(start_over=True)
    with open_assignment(course.folder) as assignment:
        days = (datetime.fromisoformat(f"2027-02-0{day}T12:00-05:00") for day in (1, 5, 6))
        assert [still_open(assignment, day) for day in days] == [True, True, False]
    later = datetime.fromisoformat("2028-01-01T12:00+00:00")
    for student, is_open in (("s01", False), ("s03", True)):
        extend(course.folder, student, WAIVED, "", "ana")
        with open_assignment(course.folder) as assignment:
            assert still_open(assignment, later) == is_open


def test_gradescope_applies_the_same_policy_and_both_kinds_of_extension(course, tmp_path):
    extend(course.add("assignment.toml", POLICY).folder, "s02", "2027-02-05", "", "ana")
    tree = InProcessTree(course.build(), tmp_path / "autograder")

    def submit(student, due):
        return tree.submit(
            {"hw1.ipynb": course.solution(student).bytes()},
            [{"sid": student, "assignment": {"due_date": due}}],
            created_at="2027-02-02T22:00:00.000000-08:00",
            assignment={"due_date": "2027-02-01T20:59:00.000000-08:00"},
        )

    late = submit("s01", "2027-02-01T20:59:00.000000-08:00")
    assert total(late) == 8.8
    assert "The penalty is 20%" in at_once(late)
    assert total(submit("s02", None)) == 11
    extended = submit("s01", "2027-02-02T20:59:00.000000-08:00")
    assert total(extended) == 9.9
    home = course.inbox / "assignment_1_export"
    course.solution("s01").save(home / "submission_1/hw1.ipynb")
    (home / "submission_metadata.yml").write_text(
        "submission_1:\n  :submitters:\n  - :sid: s01\n  :created_at: 2027-02-03 06:00:00.000000000 Z\n"
        f"  :results:\n    extra_data:\n      extension: '{extended['extra_data']['extension']}'\n"
    )
    assert course.grade(home)["s01"]["score"] == "9.9"
