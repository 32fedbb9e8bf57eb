"""Feedback pages, and both kinds of page in a browser."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from classroom import Course
from gramian.assignment.folder import open_assignment
from gramian.gradebook.flags import Flag, Note
from gramian.gradebook.standing import Override, Stop
from gramian.grading.chart import HEIGHT, WIDTH, chart
from gramian.grading.describe import feedback_of, standing_of
from gramian.media.notebook import wording
from gramian.reports.feedback import feedback_page
from gramian.reports.markup import markdown
from gramian.reports.results import write_report
from marked_class import keys_of, marked, paper_of


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("pages"), 6)
    for name in ("equal_inputs", "unique_solution"):
        course.add("assignment.toml", f'\n[[question]]\nexercise = "{name}"\n')
    with open_assignment(course.build().folder) as assignment:
        yield assignment


def page_of(assignment, result, **options):
    records = standing_of(result, assignment), feedback_of(result, assignment)
    return feedback_page(assignment.settings, *records, **options)


def result_of(assignment, **values):
    return marked(assignment, assignment.roster[0], **values)


def part_of(assignment, name):
    return next(p for p in paper_of(assignment, assignment.roster[0]).parts if p.name == name)


def all_misjudged(assignment):
    parts = [part_of(assignment, name) for name in ("equal_inputs_claims", "unique_designs")]
    answers = {part.name: part.written([not truth for truth in part.truths]) for part in parts}
    reasons = {claim.mistake.feedback for part in parts for claim in part.statements}
    return result_of(assignment, **answers), [markdown(text).strip()[3:-4] for text in reasons]


def test_the_lines_are_drawn_where_they_lie_among_the_data(assignment):
    part = part_of(assignment, "w_star")
    x, y = part.sketch.points.T
    drawn = chart(part, [float(part.key[0] + y.std()), float(part.key[1])])
    points, yours, right = (
        np.array([pair.split(",") for pair in drawn[name]], dtype=float).T
        for name in ("points", "yours", "right")
    )
    assert ((points >= 0) & (points <= [[WIDTH], [HEIGHT]])).all()
    assert np.corrcoef(x, points[0])[0, 1] > 0.9999 < -np.corrcoef(y, points[1])[0, 1]
    assert np.polyval(np.polyfit(*points, 1), right[0]) == pytest.approx(right[1], abs=0.5)
    assert right[1] - yours[1] == pytest.approx(points[1].std(), abs=0.5)


@pytest.mark.parametrize(
    ("value", "drawn", "said"),
    [
        ([1e300, 1], True, "too far above"),
        ([-1e9, 0], True, "too far below"),
        ([0, 1e-320], True, ""),
        ([1e308, 1e308], False, ""),
        ([np.nan, 1], False, ""),
        ([1, 2, 3], False, ""),
        ("<svg>", False, ""),
    ],
)
def test_absurd_answers_are_drawn_sanely_or_not_at_all(assignment, value, drawn, said):
    page = page_of(assignment, result_of(assignment, w_star=value))
    assert ("<svg" in page, said in page) == (drawn, True)
    coordinates = re.split("[ ,]", " ".join(re.findall('points="([^"]*)"', page)) or "0")
    assert all(abs(float(number)) < 1e5 for number in coordinates)


def test_a_right_answer_needs_no_sketch(assignment):
    assert "<svg" not in page_of(assignment, result_of(assignment))


def test_each_misjudged_claim_is_explained_once(assignment):
    result, reasons = all_misjudged(assignment)
    page = page_of(assignment, result)
    assert [page.count(reason) for reason in reasons] == [1] * len(reasons)


def test_without_keys_a_page_names_mistakes_and_gives_nothing_away(assignment):
    result, reasons = all_misjudged(assignment)
    page = page_of(assignment, result, keys=False)
    assert not any(text in page for text in (*reasons, "You misjudged", "Expected<", "def "))
    key = part_of(assignment, "w_star").key
    result = result_of(
        assignment, w_star=key[::-1], best_mse="HIDDEN", prediction={"type": "HIDDEN"}
    )
    result.parts[2] = replace(result.parts[2], stop=Stop("HIDDEN", "code cell 4"))
    result = replace(result, stops=[Stop("HIDDEN")])
    full, held = (page_of(assignment, result, keys=keys) for keys in (True, False))
    for secret in ("HIDDEN", f"{abs(key[1]):.6g}", "<svg", "Called with"):
        assert secret in full
        assert secret not in held
    assert markdown(result.parts[6].mark.mistake.feedback) in held


def test_without_keys_a_page_does_not_say_what_is_wrong_with_an_option(assignment):
    options = part_of(assignment, "norm_expression").options
    letter, mistake = next((k, o.mark.mistake) for k, o in options.items() if o.mark.mistake)
    result = result_of(assignment, norm_expression=letter)
    full, held = (page_of(assignment, result, keys=keys).lower() for keys in (True, False))
    assert (mistake.name.lower() in full, mistake.name.lower() in held) == (True, False)
    assert "another option" in held


def test_a_worked_solution_takes_the_statements_in_the_students_order(assignment):
    part = part_of(assignment, "equal_inputs_claims")
    lines = zip(
        part.why.splitlines(), wording.instructions(part).split("\n\n")[0].splitlines(), strict=True
    )
    assert all(explained.startswith(asked) for explained, asked in lines)


def test_penalties_and_peoples_marks_are_shown_to_two_decimals(assignment):
    result = result_of(assignment, w_star=[1, 1])
    result.parts[6] = replace(result.parts[6], override=Override(4 / 3, "Fair <b>try", "Ada"))
    page = page_of(assignment, replace(result, penalty=1 / 7))
    assert f"earned {result.raw_score:.2f}, less a late penalty of 0.14." in page
    assert all(text in page for text in ("1.33 / 2", "Ada marked this", "Fair &lt;b&gt;try"))


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_both_pages_fit_a_phone_and_open_by_keyboard(assignment, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    results = [result_of(assignment, **keys_of(assignment, assignment.roster[1]))]
    results += [marked(assignment, student) for student in assignment.roster[1:]]
    write_report(tmp_path, assignment, [standing_of(r, assignment) for r in results], [])
    report = (tmp_path / "report.html").read_text("utf-8")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for html, inside in (
            (report, "#copying table"),
            (page_of(assignment, results[0]), "details table"),
        ):
            page = browser.new_page(viewport={"width": 390, "height": 800})
            page.set_content(html)
            assert not page.locator(inside).first.is_visible()
            for _ in range(page.locator("a, summary").count()):
                page.keyboard.press("Tab")
                if page.locator("details:not([open]) > summary:focus").count():
                    page.keyboard.press("Enter")
            assert page.locator(inside).first.is_visible()
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_parts_that_await_a_person_share_one_note(assignment):
    notes = [Note(Flag.AWAITING, "Wait.", review=True, about=part) for part in ("why", "how")]
    page = page_of(assignment, replace(result_of(assignment), notes=notes))
    assert re.findall(r"yet to mark[^<]*", page) == ["yet to mark why, how."]
