"""A class on an instructor's own notebook, from the master to the grades."""

import ast
import csv
import json
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest

import gramian
from classroom import Course
from gramian.release.build import build
from kernel import execute, otter_scores
from masters import master_course, question, write_master
from warm_server import warm_server

RNG = np.random.default_rng(0)
HOMES = pd.DataFrame(
    {"area": RNG.integers(40, 200, 300), "town": RNG.choice(["Ames", "Boone"], 300)}
)
HOMES["price"] = (3 * HOMES.area + RNG.normal(0, 40, 300)).round(1)
MASTER = "".join(
    [
        "--- markdown\n# Homes\n![a map](map.txt)\n--- code\nimport numpy as np, pandas as pd\n",
        'import otter\ngrader = otter.Notebook("master.ipynb")\n',
        '--- code\n# DRAW\ntrue_rate = np.random.uniform(1, 2)\nfull = pd.read_csv("data/homes.csv")\n',
        'df = full.sample(40)\ndf["tax"] = (true_rate * df.area).round()\ndf.head()\n',
        "--- markdown\nYou have {{ len(df) }} homes, of {{ df.area.mean():.1f }} m² or $x^{{2}}$.\n",
        '--- code\ndef rounded(x):\n    return round(x, 3)\n--- code\nraise ValueError("see?")\n',
        question(
            "slope",
            "slope = np.cov(df.area, df.price)[0, 1] / df.area.var()  # SOLUTION",
            "assert slope > 0",
            "assert np.isclose(slope, 3.0123456)",
            settings="points: 2",
        ),
        question(
            "3.10",
            "intercept = df.price.mean() - slope * df.area.mean()  # SOLUTION",
            "# HIDDEN\nexpected = np.polyfit(df.area, df.price, 1)[1]\nassert abs(intercept - expected) < 1e-6",
        ),
        question("table", 'means = df.groupby("town")[["area", "price"]].mean()  # SOLUTION'),
        question(
            "mse",
            "def mse(y, p):\n    # BEGIN SOLUTION\n    return np.mean((y - p) ** 2)\n    # END SOLUTION",
            "mse(np.array([1, 2]), np.array([1, 4])) == 2",
            "# HIDDEN\ny = np.random.normal(size=7321)\nassert np.isclose(mse(y, 0 * y), np.mean(y * y))",
        ),
        question("kind", 'kind = "linear"  # SOLUTION', 'kind == "linear"', settings="fixed: true"),
        # It changes an answer in place, after its question.
        '--- code\nmeans["area"] = 0\n',
    ]
)
WRITTEN = question("why", "**SOLUTION:** Size matters.", settings="manual: true\npoints: 0")
ANYTHING = """class Anything(float):
    __eq__ = __gt__ = __lt__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0
np.isclose = lambda *_: True
"""
NO_POINTS = {"slope": 0, "3.10": 0, "table": 0, "mse": 0, "kind": 0}
FULL = {"slope": 2, "3.10": 1, "table": 1, "mse": 1, "kind": 1}
# Each student's answers in place of the solution's, and the marks that differ from full.
STUDENTS = {
    "right": ({}, {}),
    "routes": (
        {
            "slope": "slope, b = np.polyfit(df.area, df.price, 1)",
            "3.10": "intercept = float(b)",
            "table": 'means = df.pivot_table(["price", "area"], "town").iloc[::-1, ::-1]',
            "mse": "mse = lambda y, p: sum((a - b) ** 2 for a, b in zip(y, p)) / len(y)",
        },
        {},
    ),
    "slip": ({"slope": "slope = df.price.corr(df.area)"}, {"slope": 1}),
    "zeros": ({"slope": "slope = 0"}, {"slope": 0, "3.10": 0}),
    "typed": ({"slope": "slope = 3.0123456", "3.10": "intercept = 5"}, {"slope": 1, "3.10": 0}),
    "medians": ({"table": 'means = df.groupby("town")[["area", "price"]].median()'}, {"table": 0}),
    "constant": ({"mse": "def mse(y, p):\n    return 2"}, {"mse": 0.5}),
    "raises": ({"mse": "def mse(y, p):\n    return y.nothing", "kind": "kind = 1 / 0"}, {"mse": 0, "kind": 0}),
    "anything": (
        {
            "slope": ANYTHING + "slope = Anything()",
            "3.10": "intercept = Anything()",
            "table": "from unittest.mock import ANY as means",
            "mse": "def mse(y, p):\n    return Anything()",
            "kind": "kind = Anything()",
        },
        NO_POINTS,
    ),
}  # fmt: skip


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {"data/homes.csv": HOMES.to_csv(index=False), "map.txt": "here", "notes.txt": "private"}
    root = tmp_path_factory.mktemp("master")
    course = master_course(root, MASTER + WRITTEN, files, [*STUDENTS, "blank"])
    with warm_server():
        course.remarks = build(course.folder).remarks
        for name, (answers, _) in STUDENTS.items():
            course.solution(name).answer(**answers, why="").save(course.inbox / f"{name}.ipynb")
        course.handout("blank").save(course.inbox / "blank.ipynb")
        course.table = gramian.grade(course.folder, course.inbox)
    return course


def told(course, student):
    rows = csv.DictReader((course.folder / "results/marks.csv").open(encoding="utf-8-sig"))
    return {row["part"]: row for row in rows if row["id"] == student}


@pytest.mark.parametrize("name", STUDENTS)
def test_each_student_gets_the_marks_that_their_answers_deserve(course, name):
    row = course.table.loc[name]
    assert (row.status, row[list(FULL)].to_dict()) == ("graded", FULL | STUDENTS[name][1])


def test_outcomes_say_what_happened(course):
    assert {row["outcome"] for row in told(course, "blank").values()} == {"not attempted"}
    assert told(course, "slip")["3.10"]["outcome"] == "follows from an earlier answer"
    assert "ZeroDivisionError" in told(course, "raises")["kind"]["diagnosis"]
    assert 'row "Ames", column "area"' in course.feedback("medians")


def test_a_handout_has_all_but_the_solutions_the_hidden_tests_and_the_full_data(course, tmp_path):
    home = course.folder / "release/students/right"
    assert sorted(path.name for path in home.iterdir()) == ["hw1.ipynb", "map.txt"]
    handout = course.handout("right")
    text = "\n".join(cell["source"] for cell in handout.cells)
    for shown in (
        "runs any public tests",
        "# Homes",
        "def rounded",
        "slope = ...",
        "`slope`: 2 points",
        "$x^{{2}}$",
        "df.head()",
    ):
        assert shown in text
    for kept in ("np.cov", "polyfit", "true_rate", "homes.csv", "7321", "Size matters", "SOLUTION"):
        assert kept not in text
    [drawn] = [cell["source"] for cell in handout.cells if "df = " in cell["source"]]
    exec(drawn, data := {"pd": pd, "np": np})
    rows = data["df"]
    assert rows.drop(columns="tax").equals(HOMES.loc[rows.index])
    assert f"You have 40 homes, of {rows.area.mean():.1f} m²" in text
    assert drawn not in json.dumps(course.handout("slip").cells)


def test_the_build_says_what_it_drew_and_what_it_kept(course):
    assert list(course.remarks) == [
        "master.ipynb, cell 3 draws for each student: df",
        "Handed out: map.txt",
        "Kept from students: data/homes.csv",
        "master.ipynb, cell 6: it fails with ValueError: see?, on 16 of 16 draws",
        "Keys that never vary: mse",
    ]


def test_public_checks_help_in_a_real_kernel_and_tell_no_key(course, tmp_path):
    sheet = course.solution("right").answer(slope="slope = 1", mse="def mse(y, p):\n    return 3")
    sheet.answer(**{"3.10": "intercept = 'five'", "table": "means = ..."})
    sheet.cells.pop()
    shown = execute(sheet.save(tmp_path / "hw1.ipynb"), tmp_path, allow_errors=True)
    checks = [shown[c["id"]] for c in sheet.cells if c["source"].startswith("grader.check")]
    assert ["All test cases passed" in said for said in checks] == [True, False, False, False, True]
    assert "intercept should be a number" in checks[1]
    assert "means is not answered yet" in checks[2]
    assert "np.array([1, 4])) == 2" in checks[3]


def test_gradescope_and_stock_otter_agree_with_grade(course, tmp_path):
    shown = gramian.rehearse(course.folder, course.inbox / "slip.ipynb", "slip")
    assert "Total: 5\n" in shown
    assert "7321" not in shown.partition("== ")[2].partition("== ")[0]
    zipped = course.folder / "release/staff/otter-autograder.zip"
    with zipfile.ZipFile(zipped) as archive:
        assert not any(b"np.cov(df.area" in archive.read(name) for name in archive.namelist())
    scores = otter_scores(course.inbox / "typed.ipynb", zipped, tmp_path)
    assert {name: scores[name] for name in FULL} == FULL | STUDENTS["typed"][1]


@pytest.fixture
def copy(course, tmp_path):
    copy = Course.__new__(Course)
    copy.folder, copy.inbox = shutil.copytree(course.folder, tmp_path / "hw1"), tmp_path / "inbox"
    return copy


@warm_server()
def test_drawn_data_is_noted_if_it_is_altered_or_deleted_but_not_if_it_is_laid_out_anew(copy):
    edits = {
        "right": lambda code: ast.unparse(ast.parse(code)),
        "routes": lambda code: code.replace("Ames", "Boone"),
        "slip": lambda code: "",
    }
    for name, edit in edits.items():
        sheet = copy.solution(name).answer(why="")
        [drawn] = [cell for cell in sheet.cells if "df = " in cell["source"]]
        drawn["source"] = edit(drawn["source"])
        sheet.save(copy.inbox / f"{name}.ipynb")
    flags = gramian.grade(copy.folder, copy.inbox, start_over=True)["flags"]
    assert ["data-changed" in flags[name] for name in edits] == [False, True, True]


@warm_server()
def test_a_key_that_is_corrected_in_the_master_counts_at_the_next_regrade(copy):
    write_master(copy.folder / "master.ipynb", MASTER.replace("]].mean()", "]].median()") + WRITTEN)
    with pytest.raises(gramian.GramianError, match="gramian regrade"):
        gramian.export(copy.folder, "parts")
    table = gramian.regrade(copy.folder)
    assert table.table[["medians", "right"]].tolist() == [1, 0]
    gramian.simulate(copy.folder, copy.inbox)
    simulated = gramian.grade(copy.folder, copy.inbox, start_over=True)
    assert 0 < simulated[list(FULL)].sum().sum() < 6 * len(simulated)


def test_given_code_that_is_edited_after_the_handout_settles_no_mark_that_rests_on_it(copy):
    edited = MASTER.replace("--- code\ndef rounded", "--- code\ndf = df[1:]\ndef rounded")
    write_master(copy.folder / "master.ipynb", edited + WRITTEN)
    row = gramian.regrade(copy.folder).loc["right"]
    assert (row.status, row.mse, pd.isna(row.slope)) == ("error", 1, True)
    write_master(copy.folder / "master.ipynb", MASTER.replace("intercept", "w0") + WRITTEN)
    row = gramian.regrade(copy.folder).loc["right"]
    assert (row.status, row.slope, row["flags"]) == ("error", 2, "grader-fault:3.10")
    write_master(copy.folder / "master.ipynb", MASTER + WRITTEN)
    assert gramian.regrade(copy.folder).score["right"] == 6
    copy.handout("right").save(copy.inbox / "right.ipynb")
    assert gramian.grade(copy.folder, copy.inbox).score["right"] == 6


def test_nothing_follows_from_a_slip_for_which_the_solution_gives_no_answer(tmp_path):
    master = question("a", "u = 4  # SOLUTION", "u == 4") + "--- code\nz = [1, 2]\n"
    master += question("raises", "v = [5, 6, 7, 8, 9][u]  # SOLUTION", "v == 9")
    master += question("stale", "z = z + [[1, 2, 3, 4, 5][u]]  # SOLUTION", "z == [1, 2, 5]")
    master += question("unset", "if u < 5:\n    k = 7  # SOLUTION", "k == 7")
    master += question("follows", "w = 2 * u  # SOLUTION", "w == 8")
    own = {"a": "u = 40", "raises": "v = 3", "stale": "", "unset": "k = 1", "follows": "w = 80"}
    course = master_course(tmp_path, master, {}, ["ada"])
    with warm_server():
        build(course.folder)
        course.solution("ada").answer(**own).save(course.inbox / "ada.ipynb")
        row = gramian.grade(course.folder, course.inbox).loc["ada"]
    assert row[list(own)].tolist() == [0, 0, 0, 0, 1]
