"""A person's mark is never lost, and refers to what they saw."""

import shutil

import pytest

import gramian
from classroom import Course
from classroom import in_process as command
from essay import SOURCE, answered, essay_course, state
from gramian import GramianError
from gramian.answers.values import PLACEHOLDER

WORDS = 'They are "orthogonal"'
AS_RELEASED = (
    "*Write your answer between the triple quotes of `reason`, and keep the `r` before them, which "
    "protects the backslashes of LaTeX. A person will mark it.*"
)


def text(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def in_code(sheet, source=PLACEHOLDER):
    """As the handouts of format 1 ask for it."""
    at = sheet.index("reason")
    sheet.cells[at - 1]["source"] = AS_RELEASED
    sheet.cells[at] |= {"cell_type": "code", "source": f'reason = r"""\n{source}"""'}
    return sheet.insert(at + 1, 'grader.check("reason")')


def below(sheet, cell, gap=1):
    sheet.cells.insert(sheet.index("reason") + gap, cell)
    return sheet


def in_prompt(sheet):
    sheet.cells[sheet.index("reason") - 1]["source"] += f"\n\n{WORDS}"
    return sheet


def stripped(sheet):
    for cell in sheet.cells:
        cell["metadata"] = {}
    return sheet


PLACES = {
    "cell": lambda s: s.answer(reason=WORDS),
    "after-placeholder": lambda s: s.answer(reason=f"{PLACEHOLDER}\n{WORDS}"),
    "new-cell": lambda s: below(s, text(WORDS)),
    "prompt": in_prompt,
    "comment": lambda s: s.insert(s.index("reason") + 1, f"# {WORDS}"),
    "at-the-end": lambda s: below(s, text(WORDS), 9),
    "stripped": lambda s: stripped(s.answer(reason=WORDS)),
    "old-string": lambda s: in_code(s, f"{WORDS}\n"),
    "old-quote": lambda s: in_code(s, WORDS),
    "old-markdown": lambda s: below(in_code(s), text(WORDS), 2),
    "old-both": lambda s: below(in_code(s, "See below."), text(WORDS), 2),
}
BLANKS = {"blank": lambda s: s, "emptied": lambda s: s.answer(reason=" "), "old-blank": in_code}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("written"), ids=PLACES | BLANKS)
    course.own_exercise(SOURCE, "words", "arithmetic").build()
    for student, write in (PLACES | BLANKS).items():
        course.submit(student, write(course.handout(student)))
    course.grade()
    return course


@pytest.mark.parametrize("student", PLACES)
def test_a_person_sees_a_written_answer_wherever_it_was_typed(written, student):
    assert written.grades()[student]["flags"] == "awaiting:reason"
    assert "orthogonal" in written.feedback(student).partition("You wrote")[2]


@pytest.mark.parametrize("student", BLANKS)
def test_no_words_at_all_need_no_person(written, student):
    assert state(written, student) == ("graded", "0")


def test_a_mark_on_a_classmates_notebook_comes_with_a_warning_and_returns_to_the_queue(tmp_path):
    course = essay_course(tmp_path)
    course.submit("s01", answered(course, "s02"))
    course.grade()
    assert (
        "Warning" in command("override", course.folder, "s01", "reason", 2, "--reason", "A").stdout
    )
    assert (
        "answer-changed:reason"
        in gramian.accept(course.folder, "s01", variant=True).loc["s01", "flags"]
    )
    assert state(course, "s01") == ("review", "1")


def test_the_same_words_on_new_values_return_to_the_queue(tmp_path):
    (course := essay_course(tmp_path)).grade()
    gramian.override(course.folder, "s01", "reason", 2, reason="Good")
    course.add("assignment.toml", "version = 2\n").build().submit("s01", answered(course, "s01"))
    assert "answer-changed:reason" in course.grade()["s01"]["flags"]


@pytest.mark.parametrize(("typed", "score"), [("1.5E+00", "2.5"), ("+1", "2"), ("5e-1", "1.5")])
def test_a_score_can_be_written_as_a_spreadsheet_writes_it(tmp_path, typed, score):
    (course := essay_course(tmp_path)).grade()
    gramian.override(course.folder, "s01", "reason", typed, reason="Fair")
    assert state(course, "s01") == ("graded", score)


@pytest.fixture
def colleagues(tmp_path):
    (course := essay_course(tmp_path)).grade()
    return course, shutil.copytree(course.folder, tmp_path / "theirs")


def test_a_colleagues_pack_is_merged_with_ones_own_marks_work_and_handouts(colleagues, tmp_path):
    ours, theirs = colleagues
    gramian.override(theirs, "s01", "reason", 2, reason="Good", by="Lee")
    gramian.override(ours.folder, "s02", "reason", 0.5, reason="Thin", by="Kim")
    ours.add("assignment.toml", "version = 2\n").build().submit("s03", answered(ours, "s03"))
    ours.grade()
    for _ in range(2):
        gramian.unpack(ours.folder, gramian.pack(theirs))
    grades = gramian.regrade(ours.folder)
    assert grades.score.tolist() == [3, 1.5, 1]
    assert grades.loc["s03", "flags"] == "awaiting:reason"
    assert sum("received" in line for line in gramian.history(ours.folder, "s03")) == 2
    gramian.unpack(theirs, gramian.pack(ours.folder))
    assert gramian.regrade(theirs).score.tolist() == [3, 1.5, 1]


def test_marks_that_disagree_are_listed_and_neither_is_dropped(colleagues):
    ours, theirs = colleagues
    gramian.override(theirs, "s01", "reason", 2, reason="Good", by="Lee")
    gramian.override(ours.folder, "s01", "reason", 1, reason="Thin", by="Kim")
    with pytest.raises(GramianError, match="s01, reason: 1 by Kim here, and 2 by Lee in the pack"):
        gramian.unpack(ours.folder, gramian.pack(theirs))
    assert gramian.regrade(ours.folder).score["s01"] == 2
    gramian.unpack(ours.folder, gramian.pack(theirs), replace=True)
    assert state(ours, "s01") == ("graded", "3")
