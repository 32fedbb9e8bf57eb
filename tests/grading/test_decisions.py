"""Overrides and rulings: what they settle, what they outlive, and what reopens them."""

import pytest

from classroom import gramian, in_process
from essay import answered, copy_of, essay_course, state
from gramian.errors import GramianError
from gramian.grading.grade import regrade
from gramian.grading.override import accept, clear, override, override_table
from gramian.reports.history import history


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    (course := essay_course(tmp_path_factory.mktemp("graded"))).grade()
    return course


@pytest.fixture
def essays(graded, tmp_path):
    return copy_of(graded, tmp_path)


def test_a_mark_outlives_a_key_fix_and_keeps_its_share_of_new_points(essays):
    assert state(essays, "s01") == ("review", "1")
    done = gramian(
        "override", essays.folder, "S01", "reason", "1.5", "--reason", "Be exact.", "--by", "ana"
    )
    assert "s01: 1/4 review -> 2.5/4" in done.stdout
    override(essays.folder, "s01", "triple", "0.5", "Close.", "ana")
    essays.edit("own.py", "4 * a", "3 * a")
    listed = in_process("regrade", essays.folder).stdout
    assert "s02: 1/4 review -> 2/4 review (triple 0 to 1, wrong, now correct)" in listed
    assert state(essays, "s01") == ("graded", "3")
    assert essays.grades()["s01"]["flags"] == "override:triple"
    essays.add("assignment.toml", "points = 4\n")
    assert str(regrade(essays.folder).changes[0]) == "s01: 3/4 -> 4.5/6 (reason is worth 4, not 2)"
    clear(essays.folder, "s01", "triple", "", "ana")
    assert state(essays, "s01") == ("graded", "5")
    told = [line.split("  ")[1] for line in history(essays.folder, "s01")]
    assert told[:3] == [
        "received s01.ipynb",
        "result 1/4 review",
        "ana set reason to 1.5 of 2: Be exact.",
    ]
    assert told[-2] == "ana withdrew the decision on triple"


def test_only_a_different_answer_sends_a_mark_back_to_a_person(essays):
    for student in ("s01", "s02", "s03"):
        override(essays.folder, student, "reason", "2", "Good.", "ana")
    override(essays.folder, "s03", "triple", "1", "Fine.", "ana")
    essays.submit("s01", answered(essays, "s01", double="double = 0"))
    essays.submit("s02", answered(essays, "s02", "No idea."))
    essays.submit("s03", answered(essays, "s03", triple="triple = -1"))
    grades = essays.grade()
    assert [state(essays, s) for s in grades] == [("graded", "2"), ("review", "1"), ("review", "3")]
    assert grades["s03"]["flags"] == "answer-changed:triple"
    clear(essays.folder, "s03", "triple", "", "ana")
    assert state(essays, "s03") == ("graded", "3")


def test_a_mark_for_code_that_raised_does_not_pass_to_other_code(essays):
    essays.submit("s01", answered(essays, "s01", double="double = 2 * A"))
    essays.grade()
    override(essays.folder, "s01", "double", "0.5", "A slip.", "ana")
    essays.submit("s01", answered(essays, "s01", double="double = nothing"))
    assert "answer-changed:double" in essays.grade()["s01"]["flags"]


def test_each_way_of_settling_a_case_makes_it_graded(course):
    course.build().submit("s01", course.solution("s02"))
    course.solution("s02").save(course.inbox / "s02/a.ipynb")
    course.solution("s02").answer(prediction="prediction = 0").save(course.inbox / "s02/b.ipynb")
    (course.inbox / "s03.ipynb").write_text("{")
    before = course.grade()
    assert [row["status"] for row in before.values()] == ["review", "review", "unreadable"]
    accept(course.folder, "s01", None, False, "", "ana")
    assert state(course, "s01") == ("graded", before["s01"]["score"])
    accept(course.folder, "s01", None, True, "A mix-up.", "ana")
    accept(course.folder, "s02", "s02/b.ipynb", False, "", "ana")
    with pytest.raises(GramianError, match="no marks to accept"):
        accept(course.folder, "s03", None, False, "", "ana")
    override(course.folder, "s03", "total", "7", "From the PDF.", "ana")
    course.grade()
    assert [state(course, s) for s in before] == [
        ("graded", "11"),
        ("graded", "10"),
        ("graded", "7"),
    ]
    assert "From the PDF." in course.feedback("s03")
    course.submit("s01", course.solution("s03"))
    course.submit("s03", course.solution("s03"))
    assert [row["status"] for row in course.grade().values()] == ["review", "graded", "review"]
    accept(course.folder, "s03", None, False, "", "ana")
    assert state(course, "s03") == ("graded", "11")


def test_a_mark_settles_a_key_that_raises(essays):
    essays.edit("own.py", "4 * a", "a / 0")
    override(essays.folder, "s01", "triple", "1", "By hand.", "ana")
    assert [state(essays, s) for s in ("s01", "s02")] == [("review", "2"), ("error", "")]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("s09;reason;1;x", 'no student has the id or email "s09"'),
        ("s02;reson;1;x", 'did you mean "reason"'),
        ("s02;reason;15;x", "from 0 to 2, not 15"),
        ("s02;reason;nan;x", "not a number"),
        ("s02;reason;1,000;x", "not a number"),
        ("s02;reason;1;", "needs a reason"),
        ("S01;reason;1;x", "also on line 2"),
    ],
)
def test_a_table_is_entered_whole_or_not_at_all(essays, tmp_path, row, said):
    good = "ID;Part;Score;Reason\ns01;reason;1,5;Be exact.\n"
    (table := tmp_path / "marks.csv").write_text(f"{good}{row}\n")
    with pytest.raises(GramianError, match=f"marks.csv, line 3: .*{said}"):
        override_table(essays.folder, table, "ana")
    assert regrade(essays.folder).changes == []
    table.write_text(good)
    override_table(essays.folder, table, "ana")
    assert state(essays, "s01") == ("graded", "2.5")
