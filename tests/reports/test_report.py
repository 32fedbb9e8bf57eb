"""The class report's groups and statistics."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from classroom import Course
from gramian.assignment.folder import open_assignment
from gramian.authoring.marks import Outcome
from gramian.gradebook.flags import Flag, Note
from gramian.gradebook.standing import Override, PartStanding, QuestionStanding, Standing, Status
from gramian.gradebook.store import STANDING
from gramian.grading.describe import standing_of
from gramian.people.roster import Student
from gramian.reports.analysis import part_summaries
from gramian.reports.attention import attention
from gramian.reports.families import chance_so_low, comparisons
from gramian.reports.report import report_page
from marked_class import marked, paper_of


def row(number, *scores, family="", notes=(), status=Status.GRADED):
    outcomes = {1: Outcome.CORRECT, None: Outcome.AWAITING}
    parts = {
        f"p{i}": PartStanding(1, s, outcomes.get(s, Outcome.WRONG)) for i, s in enumerate(scores)
    }
    score = sum(filter(None, scores)) if scores else None
    questions = [QuestionStanding("q", "Q", family, list(parts))]
    student = Student(f"s{number}")
    return Standing(
        student, status, len(parts), score, notes=list(notes), parts=parts, questions=questions
    )


def test_five_hundred_students_with_one_trouble_are_one_line_and_still_have_statistics():
    waiting = [Note(Flag.AWAITING, f"Mark {part}.", review=True, about=part) for part in "ab"]
    rows = [row(n, n % 2, notes=waiting, status=Status.REVIEW) for n in range(500)]
    rows += [row(500, status=Status.MISSING)]
    rows += [row(501, notes=[Note(Flag.UNREADABLE, "A PDF.")], status=Status.UNREADABLE)]
    assert [(group.urgency, len(group.cases), group.common) for group in attention(rows)] == [
        ("No score", 1, "A PDF."),
        ("To decide", 500, "Mark a. Mark b."),
        ("To know", 1, ""),
    ]
    page = report_page("T", rows, {"p0": 1}, [])
    assert page.count("Mark a.") == 1
    assert "cover 500 students" in page


def test_discrimination_leaves_the_part_itself_out_and_exposes_a_wrong_key():
    rng = np.random.default_rng(0)
    skill = rng.random((300, 1))
    table = (rng.random((300, 6)) < np.hstack([*[skill] * 4, 1 - skill, skill + 1])).astype(float)
    parts = part_summaries([f"p{i}" for i in range(6)], [row(n, *r) for n, r in enumerate(table)])
    assert parts[0].mean == pytest.approx(table[:, 0].mean())
    expected = stats.pearsonr(table[:, 0], table[:, 1:].sum(axis=1))[0]
    assert parts[0].discrimination == pytest.approx(expected)
    assert [part.name for part in parts if part.is_weak] == ["p4"]
    assert parts[5].discrimination is None


def test_on_right_or_wrong_marks_the_permutation_test_is_fishers_exact_test():
    exact = stats.fisher_exact([[3, 7], [20, 10]], alternative="less")[1]
    found = chance_so_low([1] * 3 + [0] * 7, [1] * 20 + [0] * 10)
    assert found == pytest.approx(exact, abs=0.005)


def harder(seed, size, handicap):
    rng = np.random.default_rng(seed)
    rows = [
        row(n, float(rng.random() < 0.8 - handicap * (n % 8 == 3)), family=f"f{n % 8}")
        for n in range(size)
    ]
    return [f.name for found in comparisons(rows) for f in found.families if f.harder]


def test_a_harder_family_is_named_and_eight_equal_ones_seldom_are():
    assert harder(0, 800, 0.25) == ["f3"]
    # Uncorrected, about a quarter of these classes would have one.
    assert sum(bool(harder(seed, 400, 0)) for seed in range(100)) <= 8


def test_every_misjudged_claim_is_counted_from_the_stored_standing(tmp_path):
    course = Course(tmp_path, 1)
    course.own_exercise("", "equal_inputs").edit("assignment.toml", 'banks = ["own.py"]', "")
    with open_assignment(course.build().folder) as assignment:
        part = paper_of(assignment, student := assignment.roster[0]).parts[-1]
        result = marked(assignment, student, **{part.name: [not t for t in part.truths]})
        summary = standing_of(result, assignment)
    assert STANDING.read(STANDING.write(summary)) == summary
    [found] = part_summaries([part.name], [summary, replace(summary)])
    assert set(found.slips) == {(c.mistake.name, 2, c.mistake.feedback) for c in part.statements}


@pytest.mark.parametrize("rows", [[], [row(0, status=Status.MISSING)], [row(0, 1)]])
def test_an_empty_or_tiny_class_has_a_report(rows):
    assert "Needs attention" in report_page("T", rows, {"p0": 1}, [])


def words_of(rows):
    page = report_page("T", rows, {"p0": 1, "p1": 1}, []).partition("<body>")[2]
    return " ".join(re.sub("<[^>]*>", " ", page).split())


def test_each_score_is_a_share_of_that_students_own_maximum():
    assert "Mean 100% Median" in words_of([row(0, 1), row(1, 1), row(2, 1, 1)])
    assert "Mean 75% 1.5 / 2" in words_of([row(0, 1, 0), row(1, 1, 1)])


def test_a_written_part_has_no_mean_until_it_is_marked_and_then_counts_what_was_lost():
    waiting = [Note(Flag.AWAITING, "Mark it.", review=True, about="p1")]
    rows = [row(n, 1, None, notes=waiting, status=Status.REVIEW) for n in range(3)]
    said = words_of([*rows, row(3, 1, 0)])
    assert all(text in said for text in ("p1 4 3 not marked yet", "Awaiting a person: 3 students"))
    for each, score in zip(rows, (1, 0.5, 0.5), strict=True):
        each.parts["p1"] = replace(
            each.parts["p1"], score=score, override=Override(score, "", "ana")
        )
    assert "marked down by staff (2)" in words_of(rows)
