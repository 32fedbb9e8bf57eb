"""A mistake in a master gets one line with its cell, and the build proofreads the rest."""

import inspect

import pytest
from otter.assign.solutions import replace_solutions

import gramian
from gramian import GramianError
from gramian.release.build import build
from gramian.sources.notebook.files import files_of
from gramian.sources.notebook.master import read_master
from gramian.sources.notebook.stubs import stub
from gramian_exercises import best_line
from masters import master_course, question, write_master

ONE = question("q1", "a = 1  # SOLUTION", "a == 1")
DRAW = "--- code\n# DRAW\nx = np.random.default_rng().normal(size=9)\n"
FAULTS = {
    "cell 1: this is otter's old format": "--- markdown\nQ\n```\nBEGIN QUESTION\nname: q\n```\n",
    "cell 1: it has no # END QUESTION": ONE.removesuffix("--- raw\n# END QUESTION\n"),
    "cell 5: # BEGIN TESTS comes before # END SOLUTION": ONE.replace("--- raw\n# END SOLUTION\n", ""),
    "cell 1: this marker has to be in a raw cell": ONE.replace("--- raw", "--- markdown", 1),
    'cell 10: "q1" is also the name in cell 1': ONE + ONE,
    'cell 1: unknown setting "pionts"; did you mean "points"': question("q", "a = 1", settings="pionts: 2"),
    "cell 4: # BEGIN SOLUTION has no # END SOLUTION": question("q", "# BEGIN SOLUTION\na = 1"),
    "cell 4: `a = 1 # solution` would reach students": question("q", "a = 1 # solution"),
    "cell 4: `a = 1 # SOLUTON` would reach students": question("q", "a = 1 # SOLUTON"),
    "cell 2: this would reach students": question("q", "a = 1  # SOLUTION", prompt="**SOLUTION:** One."),
    "cell 7: this test is not plain Python": question("q", "a = 1  # SOLUTION", "a =="),
    "cell 1: # DRAW has to be the first line": "--- code\nimport os\n# DRAW\nx = 1\n" + ONE,
    'cell 1: # DRAW sets "a", which is also an answer to q1': "--- code\n# DRAW\na = 2\n" + ONE,
    "cell 6: otter has no marker # BEGIN TEST": ONE.replace("TESTS", "TEST"),
    "cell 1: this test would reach students": "--- code\n# HIDDEN\na == 1\n" + ONE,
    'cell 2: to quote from "x" would hand out all of it': DRAW + "--- markdown\nOf {{ len(x) }}.\n" + ONE,
    'cell 5: to quote from "x" would hand out all': DRAW + question("q", "**SOLUTION:** {{ x }}", settings="manual: true"),
    "has no raw cell that says # BEGIN QUESTION": DRAW,
}  # fmt: skip
SOLUTIONS = {
    "cell 5: the solution of q fails with IndexError.*6 draws in a row": DRAW + question("q", "a = x[9]  # SOLUTION"),
    "cell 2: the key of q changes from run to run": DRAW + question("q", "a = np.random.choice(x, 5)  # SOLUTION"),
    "cell 7: the solution of q fails this test": question("q", "a = 2  # SOLUTION", "a == 1"),
    r"cell 5: Stopped.*\[limits\]": DRAW + question("q", "a = bytearray(2**40)  # SOLUTION"),
    "students do not get d.csv": "--- code\n# DRAW\nd = pd.read_csv('d.csv')\n" + question("q", "a = len(pd.read_csv('d.csv'))  # SOLUTION"),
}  # fmt: skip


@pytest.mark.parametrize("said", FAULTS)
def test_a_master_that_cannot_be_read_starts_nothing(tmp_path, said):
    with pytest.raises(GramianError, match=f"^m.ipynb,? {said}"):
        gramian.new(tmp_path / "hw", from_notebook=write_master(tmp_path / "m.ipynb", FAULTS[said]))
    assert not (tmp_path / "hw").exists()


@pytest.mark.usefixtures("warm")
@pytest.mark.parametrize("said", SOLUTIONS)
def test_a_failing_solution_or_an_unstable_key_stops_the_build(tmp_path, said):
    course = master_course(tmp_path, SOLUTIONS[said], {"d.csv": "a\n1\n"})
    with pytest.raises(GramianError, match=said):
        build(course.folder)
    assert not (course.folder / "release").exists()


@pytest.mark.usefixtures("warm")
def test_doubts_are_named_by_cell_and_bank_questions_follow_the_notebooks(tmp_path):
    text = "".join(
        [
            DRAW + "--- markdown\nThe mean is 0.372, as in Question 1.25.\n",
            question("rare", "a = 1 / int(x[0] > -0.7)  # SOLUTION"),
            question("typed", "best = 'c'  # SOLUTION", "best == 'c'"),
            question("row", "y = x.round(2)  # SOLUTION", "y[30] == 2"),
            question("plot", "print(x)  # SOLUTION"),
            question("odd", "thing = iter(x)  # SOLUTION", settings="points: 0\nprivate_points: 2"),
        ]
    )
    course = master_course(tmp_path, text)
    (course.folder / "own.py").write_text(inspect.getsource(best_line))
    course.edit("assignment.toml", "[notebook]", 'banks = ["own.py"]\n[notebook]')
    course.add("assignment.toml", '[[question]]\nexercise = "best_line"\n')
    remarks = "\n".join(build(course.folder).remarks)
    for said in (
        "cell 2: 0.372 may depend on the data",
        "cell 6: the solution of rare fails with ZeroDivisionError",
        "cell 12: typed has a typed answer, best",
        "cell 24: this test of row cannot be converted on 7 of 7 draws, and there compares y",
        "cell 27: plot has no test and no value to compare",
        "Keys that never vary: rare, typed",
    ):
        assert said in remarks
    course.solution("s01").save(course.inbox / "s01.ipynb")
    row = gramian.grade(course.folder, course.inbox).loc["s01"]
    assert (row.status, row.score, row.max_score, row["flags"]) == ("graded", 7, 7, "")


@pytest.mark.usefixtures("warm")
def test_what_one_draw_leaves_for_the_next_stays_with_staff(tmp_path):
    text = (
        "--- code\n# DRAW\nfrom making import rows\nx = rows()\n"
        "--- code\n# DRAW\nimport math\nx = np.random.choice(x[:9], 3)\n"
    ) + question("q", "a = math.fsum(x)  # SOLUTION")
    course = master_course(tmp_path, text, {"making.py": "rows = lambda: [*range(9), 987654321]"})
    assert "Kept from students: making.py" in build(course.folder).remarks
    code = "\n".join(cell["source"] for cell in course.handout("s01").cells)
    assert ["987654321" in code, "making" in code, "import math" in code] == [False, False, True]


def test_stubs_are_otters():
    lines = [
        *("a, b.c = 1, 2 # SOLUTION", "d['k = 1'][0] = 3  #SOLUTION", "    return 4 # SOLUTION"),
        *("e += 1 # SOLUTION", "f(g=1) # SOLUTION", "h = 5 # SOLUTION NO PROMPT", "i = 6 # given"),
        *("  # BEGIN SOLUTION", "  j = 7", "  # END SOLUTION", "# BEGIN SOLUTION NO PROMPT", "k = 8"),
        *("# END SOLUTION", '""" # BEGIN PROMPT', "k = ...", '"""; # END PROMPT', "m == 1 # SOLUTION"),
    ]  # fmt: skip
    assert stub("\n".join(lines)).split("\n") == replace_solutions(lines, "python")


@pytest.mark.parametrize(
    ("solution", "shown"),
    [
        ("m = (x.mean()  # SOLUTION\n     + 4242)\nm", "m = ...\nm"),
        ("def f(x):\n    return (4242\n        + x)  # SOLUTION", "def f(x):\n    ..."),
        ("m = fit(\n    x,\n    k=4242  # SOLUTION\n)", "m = fit(\n    x,\n    k= ...\n)"),
        ("m = 4242", "..."),
    ],
)
def test_no_piece_of_a_solution_is_left_in_its_stub(tmp_path, solution, shown):
    master = read_master(write_master(tmp_path / "m.ipynb", question("q", solution)))
    assert [cell.stub for cell in master.cells if cell.is_code] == [shown]


def test_a_file_that_only_a_draw_reads_through_a_name_stays_with_staff(tmp_path):
    for name in ("all.csv", "small.csv"):
        (tmp_path / name).touch()
    paths = "--- code\nDATA = 'all.csv'\nMORE = 'small.csv'\nopen(MORE)\n"
    text = f"{paths}--- code\n# DRAW\nd = read(DATA, MORE)\n{ONE}"
    master = read_master(write_master(tmp_path / "m.ipynb", text))
    assert files_of(master, tmp_path) == (["small.csv"], ["all.csv"])
