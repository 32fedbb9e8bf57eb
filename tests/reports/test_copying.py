"""Evidence of copying: who is named, and who never is."""

from functools import partial

import numpy as np
import pytest

from classroom import Course
from gramian.assignment.folder import open_assignment
from gramian.gradebook.standing import Status
from gramian.grading.describe import standing_of
from gramian.grading.exhibits import exhibits
from gramian.grading.result import Result
from gramian.reports.copying import copying
from gramian.reports.keys import issued_keys
from marked_class import honest_slips, keys_of, marked, rounded

OWN = """
import numpy as np
from gramian import Mistake, Numeric, Problem, exercise

@exercise(draw=lambda rng: {"a": DRAW})
def only(a):
    return Problem("", [Numeric("value", "", KEY)])
"""


def accused(assignment, answers, absent=()):
    """`answers` and `absent` go by places in the roster, as the pairs returned do."""
    roster = assignment.roster
    results = [
        Result(s, Status.MISSING, 0) if n in absent else marked(assignment, s, **answers.get(n, {}))
        for n, s in enumerate(roster)
    ]
    shown = {r.student: standing_of(r, assignment).exhibits for r in results}
    found = copying(shown, partial(issued_keys, assignment))
    return {(roster.index(case.student), roster.index(case.source)) for case in found}


@pytest.mark.parametrize(("template", "size"), [("starter", 60), ("design-matrix", 30)])
def test_planted_copiers_are_found_and_honest_slips_are_not(tmp_path, template, size):
    with open_assignment(Course(tmp_path, size, template).build().folder) as assignment:
        roster, rng = assignment.roster, np.random.default_rng(0)
        answers = {n: honest_slips(assignment, s, rng, 0.8) for n, s in enumerate(roster)}
        assert accused(assignment, answers) == set()
        for copier, source, digits in [(0, 10, 17), (1, 11, 6), (2, 12, 4), (3, 12, 17)]:
            answers[copier] = keys_of(assignment, roster[source], digits)
        assert accused(assignment, answers, absent=[11]) == {(0, 10), (1, 11), (2, 12), (3, 12)}


@pytest.mark.parametrize(
    ("draw", "key", "digits", "found"),
    [
        ("rng.uniform(1, 9)", "a", 17, True),
        ("rng.uniform(1, 9)", "a", 8, True),
        ("rng.uniform(1, 9)", "a", 3, False),
        ("rng.integers(2, 99)", "a", 17, False),
        ("rng.integers(2, 999)", "a / 7", 17, False),
        ("rng.integers(2, 999)", "a ** 0.5", 17, False),
        ("rng.integers(2, 9)", "np.exp(a / 3)", 17, False),
        ("rng.integers(1, 9, 3)", "a", 17, False),
    ],
)
def test_one_answer_counts_only_if_its_digits_are_beyond_chance(tmp_path, draw, key, digits, found):
    source = OWN.replace("DRAW", draw).replace("KEY", key)
    with open_assignment(Course(tmp_path, 12).own_exercise(source, "only").build().folder) as a:
        answers = {n: keys_of(a, a.roster[n + 6], digits) for n in range(3)}
        assert accused(a, answers) == ({(0, 6), (1, 7), (2, 8)} if found else set())


def test_what_a_students_own_paper_explains_is_never_compared(course):
    with open_assignment(course.build().folder) as assignment:
        student = assignment.roster[0]
        *_, line, error, _ = (m.item.part for m in marked(assignment, student).parts)
        for value in (line.key, *line.mistaken.values()):
            assert not exhibits(marked(assignment, student, w_star=rounded(value, 3))).wrong
        followed = error.answer(np.array([0.0, 1.5]))
        shown = exhibits(marked(assignment, student, w_star=[0, 1.5], best_mse=followed))
        assert list(shown.wrong) == ["w_star"]


def test_staff_see_both_names_and_the_values_and_nothing_else_changes(course):
    with open_assignment(course.build().folder) as assignment:
        copier, _, source = assignment.roster
        taken = keys_of(assignment, source, 7)["w_star"]
    course.submit("s01", course.solution("s01").answer(w_star=f"w_star = {taken}"))
    course.submit(
        "s02", course.solution("s02").answer(w_star=f"w_star = {[v * 1.01 for v in taken]}")
    )
    grades = course.grade()
    assert [(grades[s]["status"], grades[s]["flags"]) for s in ("s01", "s02")] == [
        ("graded", "")
    ] * 2
    report = (course.folder / "results/report.html").read_text()
    shown = report.partition('id="copying"')[2].partition("</details>")[0]
    assert all(text in shown for text in (copier.name, source.name, str(taken[0]), "1 student<"))
    assert source.name not in course.feedback("s01")
    assert "classmate" not in course.feedback("s01") + course.feedback("s03")
