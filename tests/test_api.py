"""The Python API, and docs/api.md as an instructor's notebook."""

import inspect
import json
import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import gramian
from classroom import Course
from imported import doctests, notebook, write_zip

PAGE = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")
OWN = """
from gramian import Numeric, Problem, exercise

@exercise(draw=lambda rng: {"n": int(rng.integers(2, 10**6))})
def doubled(n):
    return Problem("Double it.", [Numeric("twice", "Find $2n$.", 3 * n)], given={"n": n})
"""


def test_the_page_runs_in_a_real_kernel(tmp_path):
    cells = map(nbformat.v4.new_code_cell, re.findall(r"```python\n(.*?)```", PAGE, re.S))
    document = nbformat.v4.new_notebook(cells=list(cells))
    NotebookClient(document, timeout=200, resources={"metadata": {"path": tmp_path}}).execute()
    table, changes, error = (json.dumps(cell.outputs) for cell in document.cells)
    assert "graded" in table
    assert "11/11" in changes
    assert "no student has the id" in error
    assert '"stderr"' not in table + changes


def test_the_page_gives_every_function_with_its_parameters():
    functions = [getattr(gramian, name) for name in dir(gramian)]
    ours = {f.__name__: f for f in functions if f.__module__ == "gramian.api"}
    listed = dict(re.findall(r"^\| `(\w+)\((.*?)\)`", PAGE, re.M))
    assert {name: re.findall(r"\w+", listed[name]) for name in listed} == {
        name: list(inspect.signature(function).parameters) for name, function in ours.items()
    }


def test_the_table_is_grades_csv_and_decisions_show_in_it(course):
    course.build().submit("s01", course.solution("s01").answer(best_mse="best_mse = -1"))
    course.submit("s02", course.solution("s03"))
    table = gramian.grade(str(course.folder), str(course.inbox))
    saved = pd.read_csv(course.folder / "results/grades.csv", index_col="id").fillna({"flags": ""})
    pd.testing.assert_frame_equal(table, saved, check_dtype=False)
    assert list(table.status) == ["graded", "review", "missing"]

    marked = gramian.override(course.folder, "s01", "best_mse", 0.5, reason="Close")
    assert marked.score["s01"] == 10.5
    assert gramian.override(course.folder, "s01", "best_mse", None, reason="").score["s01"] == 10
    assert gramian.accept(course.folder, "s02", variant=True).score["s02"] == 11
    assert "Close" in "".join(gramian.history(course.folder, "s01"))
    assert "2 final scores" in gramian.export(course.folder, "Canvas")[0]


def test_a_key_that_is_edited_between_calls_counts_at_once(tmp_path):
    course = Course(tmp_path, 1).own_exercise(OWN, "doubled")
    gramian.build(course.folder)
    course.submit("s01", course.handout("s01").answer(twice="twice = 2 * n"))
    assert gramian.grade(course.folder, course.inbox).twice["s01"] == 0
    course.edit("own.py", "3 * n", "2 * n")
    assert gramian.regrade(course.folder).twice["s01"] == 1
    assert gramian.verify(str(course.folder), variants=5).passed.to_dict() == {"doubled": True}


def test_an_imported_class_needs_no_roster_to_be_extended_or_exported(tmp_path):
    source = write_zip(tmp_path / "a.zip", {"q1": doctests("q1", ">>> x\n1")}, pdf=True)
    with pytest.warns(UserWarning, match="PDF"):
        folder = gramian.new(tmp_path / "hw", from_otter=source)
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "42.ipynb").write_bytes(notebook("x = 1"))
    assert gramian.grade(folder, inbox).score.to_dict() == {"42": 1}
    assert gramian.extend(folder, 42, "waived") == "42 pays no late penalty."
    gramian.export(folder, "parts", out=tmp_path / "parts.csv")
    assert pd.read_csv(tmp_path / "parts.csv").q1.tolist() == [1]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda folder: gramian.export(folder, "canvass"), 'did you mean "canvas"'),
        (lambda folder: gramian.export(folder, "gradescope"), "takes no file of grades"),
        (lambda folder: gramian.grade(folder, folder / "release", cell_timeout=0), "from 0.1"),
        (lambda folder: gramian.grade(folder, folder, jobs=-1), "jobs is from 1"),
        (lambda folder: gramian.verify("best_line", variants=0), "variants is from 1"),
    ],
)
def test_a_bad_argument_is_named(course, call, said):
    with pytest.raises(gramian.GramianError, match=said):
        call(course.build().folder)


def test_a_type_checker_is_told_of_exactly_the_public_names():
    source = Path(gramian.__file__).read_text("utf-8")
    told = {name: home for home, name in re.findall(r"from \.([\w.]+) import (\w+) as", source)}
    assert told == gramian._HOMES
