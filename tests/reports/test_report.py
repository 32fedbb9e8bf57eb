"""The class report's groups and statistics."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from classroom import Course
from gramian.assignment.folder import open_assignment
from gramian.assignment.roster import Student
from gramian.authoring.marks import CORRECT, WRONG
from gramian.grading.result import Note, Status
from gramian.reports.analysis import part_summaries
from gramian.reports.attention import attention
from gramian.reports.families import chance_so_low, comparisons
from gramian.reports.grades import PartRow, Row, summarise
from gramian.reports.report import report_page
from marked_class import marked, paper_of


def row(number, *scores, family="", notes=(), status=Status.GRADED):
    parts = {f"p{i}": PartRow(s, 1, CORRECT if s == 1 else WRONG) for i, s in enumerate(scores)}
    findings = {"questions": {"q": {"title": "Q", "family": family, "parts": list(parts)}}}
    score = sum(scores) if scores else None
    return Row(
        Student(f"s{number}"), status, score, len(parts), list(notes), parts, findings=findings
    )


def test_five_hundred_students_with_one_trouble_are_one_line_and_still_have_statistics():
    waiting = [Note(f"awaiting:{part}", f"Mark {part}.", review=True) for part in "ab"]
    rows = [row(n, n % 2, notes=waiting, status=Status.REVIEW) for n in range(500)]
    rows += [row(500, status=Status.MISSING)]
    rows += [row(501, notes=[Note("unreadable", "A PDF.")], status=Status.UNREADABLE)]
    assert [(group.urgency, len(group.cases), group.common) for group in attention(rows)] == [
        ("No score", 1, "A PDF."),
        ("To decide", 500, "Mark a. Mark b."),
        ("To know", 1, ""),
    ]
    page = report_page("T", rows, {"p0": 1}, 1, [])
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


def test_every_misjudged_claim_is_counted_from_findings_that_survive_json(tmp_path):
    course = Course(tmp_path, 1)
    course.own_exercise("", "equal_inputs").edit("assignment.toml", 'banks = ["own.py"]', "")
    with open_assignment(course.build().folder) as assignment:
        part = paper_of(assignment, student := assignment.roster[0]).parts[-1]
        summary = summarise(
            marked(assignment, student, **{part.name: [not t for t in part.truths]})
        )
    assert json.loads(json.dumps(summary.findings)) == summary.findings
    [found] = part_summaries([part.name], [summary, replace(summary)])
    assert set(found.slips) == {(c.mistake.name, 2, c.mistake.feedback) for c in part.statements}


@pytest.mark.parametrize("rows", [[], [row(0, status=Status.MISSING)], [row(0, 1)]])
def test_an_empty_or_tiny_class_has_a_report(rows):
    assert "Needs attention" in report_page("T", rows, {"p0": 1}, 1, [])
