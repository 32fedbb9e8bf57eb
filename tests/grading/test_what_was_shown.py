"""A student is marked on what they were shown, and on all of it."""

import shutil

import pytest

import gramian
from classroom import Course
from essay import SOURCE, essay_course, state
from gramian import GramianError

LINE = '[[question]]\nexercise = "best_line"'


def out_of(course, student):
    row = course.grades()[student]
    return row["status"], row["score"], row["max_score"]


def copy_of(course, name):
    copy = Course.__new__(Course)
    copy.folder, copy.inbox = (
        shutil.copytree(course.folder, course.folder.with_name(name)),
        course.inbox,
    )
    return copy


@pytest.mark.parametrize("graded", [True, False])
def test_a_copied_folder_is_refused_until_it_starts_afresh(course, graded):
    course.build().submit("s01", course.solution("s01"))
    if graded:
        course.grade()
    copy = copy_of(course, "hw2").edit("assignment.toml", 'name = "hw1"', 'name = "hw2"')
    for command in (gramian.build, lambda folder: gramian.grade(folder, course.inbox)):
        with pytest.raises(GramianError, match=r'a copy of "hw1".*--afresh'):
            command(copy.folder)
    gramian.build(copy.folder, afresh=True)
    assert [row["status"] for row in copy.grade().values()] == ["unreadable", "missing", "missing"]
    assert 'another assignment, "hw1"' in copy.feedback("s01")
    assert len(list(copy.folder.glob(".*.old/issued.sqlite"))) == 1


@pytest.mark.parametrize("edit", ["version = 2", '[late]\ndue = "2027-02-08 12:00Z"'])
def test_a_graded_copy_that_keeps_its_name_is_known_when_it_is_built_otherwise(course, edit):
    course.build().submit("s01", course.solution("s01"))
    course.grade()
    copy = copy_of(course, "hw2").add("assignment.toml", f"{edit}\n")
    with pytest.raises(GramianError, match='a copy of "hw1"'):
        gramian.build(copy.folder)


def test_a_copy_that_keeps_its_name_is_known_by_its_other_questions(course):
    copy = copy_of(course.build(), "hw2").edit("assignment.toml", "vector_length", "equal_inputs")
    with pytest.raises(GramianError, match='a copy of "hw1"'):
        gramian.build(copy.folder)


def test_a_moved_folder_and_a_corrected_name_are_no_copy(course):
    course.build().submit("s01", course.solution("s01"))
    gramian.build(course.edit("assignment.toml", 'name = "hw1"', 'name = "first"').folder)
    moved = copy_of(course, "elsewhere")
    assert moved.grade()["s01"]["score"] == "11"
    moved.edit("assignment.toml", 'name = "first"', 'name = "one"')
    gramian.build(moved.folder, renamed={"first": "one"})
    assert moved.grade()["s01"]["score"] == "11"


@pytest.mark.parametrize(
    ("edits", "renamed"),
    [
        ({"arithmetic": "sums"}, {"arithmetic": "sums"}),
        ({'"double"': '"twice"'}, {"double": "twice"}),
        ({'"reason"': '"because"', "words": "essay"}, {"words": "essay", "reason": "because"}),
    ],
)
def test_a_rename_is_refused_until_it_is_declared_and_then_strands_nothing(
    tmp_path, edits, renamed
):
    (course := essay_course(tmp_path)).grade()
    gramian.override(course.folder, "s01", "reason", 2, reason="Good")
    gramian.override(course.folder, "s01", "double", 0.5, reason="Untidy")
    for name in ("own.py", "assignment.toml"):
        text = (course.folder / name).read_text()
        for old, new in edits.items():
            text = text.replace(old, new)
        (course.folder / name).write_text(text)
    old, new = next(iter(renamed.items()))
    for command in (gramian.build, gramian.regrade):
        with pytest.raises(GramianError, match=f"--renamed {old}={new}"):
            command(course.folder)
    gramian.build(course.folder, renamed=renamed)
    course.submit("s03", course.solution("s03").answer(triple="triple = 3 * a"))
    course.grade()
    assert [out_of(course, s) for s in ("s01", "s02", "s03")] == [
        ("graded", "2.5", "4"),
        ("review", "1", "4"),
        ("review", "1", "4"),
    ]


def test_a_replacement_counts_for_nobody_who_had_the_old_question(tmp_path):
    course = essay_course(tmp_path)
    course.edit("own.py", "arithmetic", "sums").edit("assignment.toml", "arithmetic", "sums")
    with pytest.raises(GramianError, match='nothing that was issued as "arithmetics"'):
        gramian.build(course.folder, renamed={"arithmetics": "sums"})
    gramian.build(course.folder, dropped=["arithmetic"])
    course.grade()
    assert out_of(course, "s01") == ("review", "0", "2")


def test_a_notebook_with_no_question_left_is_not_a_final_zero(course):
    course.own_exercise(SOURCE, "arithmetic").build().submit("s01", course.solution("s01"))
    course.edit("assignment.toml", "arithmetic", "words").build().grade()
    assert state(course, "s01")[0] == "review"


def test_a_later_question_counts_only_for_those_who_were_shown_it(course):
    course.edit("assignment.toml", LINE, "").build()
    old = {student: course.solution(student) for student in ("s01", "s02", "s03")}
    course.add("assignment.toml", LINE).build()
    course.submit("s01", old["s01"].append("w_star = [1, 2]; x = y = 3"))
    added = course.solution("s02").answer(best_mse="best_mse = ...")
    data = added.cells[3]["source"].replace("HANDOUT", "LATER")
    old["s02"].append(data).cells.extend(added.cells[added.index("w_star") :])
    course.submit("s02", old["s02"])
    course.submit("s03", old["s03"].append("prediction = 1 / 0"))
    course.grade()
    assert [out_of(course, student) for student in old] == [
        ("graded", "7", "7"),
        ("graded", "10", "11"),
        ("graded", "7", "7"),
    ]
    assert course.grades()["s01"]["flags"] == "earlier-handout"


def unstamped(sheet):
    sheet.document["metadata"] = {}
    sheet.cells[3]["source"] = sheet.cells[3]["source"].replace("HANDOUT", "# gone")
    return sheet


def test_a_notebook_without_a_stamp_is_known_by_its_data_or_goes_to_a_person(tmp_path):
    course = Course(tmp_path, 5).build()
    slip = {"prediction": "prediction = 0"}
    course.submit("s01", unstamped(course.solution("s01").answer(**slip)))
    course.submit("s02", unstamped(course.solution("s01")))
    earlier = course.solution("s04")
    course.add("assignment.toml", "version = 2\n").build()
    course.submit("s03", unstamped(course.solution("s03").answer(**slip)))
    earlier.cells += course.handout("s04").cells
    course.submit("s04", earlier)
    course.grade()
    assert [state(course, s) for s in ("s01", "s03")] == [("graded", "10")] * 2
    for student in ("s02", "s04"):
        assert state(course, student)[0] == "review"
        assert "unknown-handout" in course.grades()[student]["flags"]
