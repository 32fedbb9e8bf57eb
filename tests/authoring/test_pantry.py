"""An assignment of pantry.py's exercises, from its build to every way of grading it."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gramian
from classroom import Course
from gradescope_tree import Tree, at_once, total
from gramian.authoring.bank import load_bank
from gramian.errors import GramianError
from gramian.variants import practice
from kernel import execute, otter_scores
from posing import Variant
from warm_server import warm_server

SETTINGS = """
name = "hw1"
banks = ["own.py"]
staff_files = ["data"]

[gradescope]
feedback = "immediate"

[[question]]
exercise = "prices"
code_before = "import math"

[[question]]
exercise = "interlude"

[[question]]
exercise = "modelling"

[[question]]
exercise = "prices"
points = { means_2 = 2 }
"""
SLIPS = {
    "means": "means = by_shop(teas).sum()",
    "gap": "gap = means.max() - means.min()",
    "cheapest": 'cheapest = teas.nsmallest(3, "price").assign(weight=-1)',
    "summary": "def summary(table, column='price'):\n    table['new'] = 1\n"
    "    return [table[column].idxmax(), dict(mean=np.nanmean(table[column]))]",
    "model": "class Any:\n    __eq__ = lambda *_: True\n    __call__ = lambda self, X: self\nmodel = Any()",
    "Centre": "class Centre:\n    fit = lambda self, v: self\n    transform = lambda self, v: v",
    "means_2": "means_2 = by_shop(teas).mean()",
    "cheapest_2": 'cheapest_2 = teas_2.sort_values("price").reset_index(drop=True).iloc[:3, ::-1]',
    "summary_2": "def summary_2(table, column='price'):\n    return table[0]",
}
MARKS = {"means": 0.5, "gap": 1, "cheapest": 0, "summary": 0.5, "spread": 1, "model": 0}
MARKS |= {"Centre": 0.25, "means_2": 0, "gap_2": 1, "cheapest_2": 1, "summary_2": 0, "spread_2": 1}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course, rng = Course(tmp_path_factory.mktemp("pantry"), 3), np.random.default_rng(0)
    teas = pd.DataFrame({"tea": [f"tea {n}" for n in range(40)], "shop": list("abcd") * 10})
    teas["price"] = np.where(np.arange(40) % 9, rng.uniform(2, 9, 40).round(2), np.nan)
    teas["weight"], teas["since"] = rng.permutation(40), pd.date_range("2020", periods=40)
    (course.folder / "data").mkdir()
    teas.to_csv(course.folder / "data/teas.csv", index=False)
    (course.folder / "own.py").write_text(Path(__file__).with_name("pantry.py").read_text())
    (course.folder / "assignment.toml").write_text(SETTINGS)
    course.build()
    course.submit("s01", course.solution("s01"))
    course.submit("s02", course.solution("s02").answer(**SLIPS))
    course.submit("s03", course.handout("s03"))
    course.grade()
    return course


def test_solutions_slips_and_blanks_get_their_marks(course):
    grades = course.grades()
    assert [grades[name]["score"] for name in ("s01", "s03")] == ["13", "0"]
    assert {name: float(grades["s02"][name]) for name in MARKS} == MARKS
    assert {row["status"] for row in grades.values()} == {"graded"}


def test_feedback_shows_where_a_table_differs(course):
    assert 'row 0, column "weight": you have -1, and it should be' in course.feedback("s02")


def test_a_handout_has_the_cells_hints_and_starters_in_order(course):
    text = "\n".join(cell["source"] for cell in course.handout("s01").cells[3:])
    wanted = [
        "import math",
        "Look at `teas`",
        "\ndef by_shop",
        "Hint</summary>",
        "by_shop(teas)\nmeans = ...",
    ]
    wanted[1:1] = ["| tea | shop | price | weight | since |"]
    wanted += ["def summary(table, column='price'):", "(an array of shape (400,))", "That is all."]
    wanted += ["## 2. Models\n", "rate = 2", "Look at `teas_2`", "by_shop(teas_2)\nmeans_2 = ..."]
    places = [text.index(piece) for piece in wanted]
    assert places == sorted(places)


def test_public_checks_in_a_real_kernel_tell_only_the_form(course, tmp_path):
    sheet = course.solution("s02").answer(**SLIPS).answer(means_2='means_2 = "a"', gap_2="")
    shown = execute(sheet.save(tmp_path / "work/hw1.ipynb"), tmp_path, allow_errors=True)
    assert all("passed" in shown[f"check-{name}"] for name in ("means", "cheapest", "Centre"))
    assert "means_2 should be a Series, and not text" in shown["check-means_2"]
    assert "summary_2 could not be tried. KeyError" in shown["check-summary_2"]
    assert "model should give a list, a tuple or an array" in shown["check-model"]


def test_stock_otter_gives_the_same_marks(course, tmp_path):
    autograder = course.folder / "release/staff/otter-autograder.zip"
    assert otter_scores(course.inbox / "s02.ipynb", autograder, tmp_path) == MARKS


def test_gradescope_gives_the_same_marks_and_no_key_early(course, tmp_path):
    sent = {"hw1.ipynb": (course.inbox / "s02.ipynb").read_bytes()}
    results = Tree(course, tmp_path).submit(sent, [{"email": "s02@example.edu", "sid": "s02"}])
    assert total(results) == sum(MARKS.values())
    assert "and it should be" not in at_once(results)
    assert "and it should be" in json.dumps(results)


def test_a_preview_has_the_cells_and_the_mistakes(course, tmp_path):
    gramian.preview(str(course.folder), variants=1, out=tmp_path / "preview.html")
    page = (tmp_path / "preview.html").read_text()
    assert all(text in page for text in ("def by_shop", "rate = 2", "Hint", "uncentred", "means_2"))


def test_practice_explains_a_slip_and_keeps_the_key_back(course, monkeypatch):
    bank, shown = load_bank([], [course.folder / "own.py"]), []
    section = Variant(bank["prices"], 0).section
    monkeypatch.setattr(practice, "_sections", lambda _: {"means": section})
    monkeypatch.setattr(practice, "_show", shown.append)
    by_shop = section.given["teas"].groupby("shop", observed=True)["price"]
    assert practice.diagnose("", {"means": by_shop.mean()}, "means")
    assert not practice.diagnose("", {"means": by_shop.sum()}, "means")
    assert "That is the sum" in shown[1] and "should be" not in shown[1]


@warm_server()
def test_removing_one_use_needs_the_others_number(course):
    first = '[[question]]\nexercise = "prices"\ncode_before = "import math"\n'
    course.edit("assignment.toml", first, "")
    with pytest.raises(GramianError, match="give each that is left its number"):
        course.grade()
    grades = course.add("assignment.toml", "use = 2\n").grade()["s02"]
    assert (grades["cheapest_2"], grades["max_score"]) == ("1", "8")
