"""The preview page."""

import re
import sys
from pathlib import Path

import pytest
from markupsafe import Markup

from gramian.authoring.bank import installed_banks, load_bank
from gramian.cli import exercises
from gramian.errors import GramianError
from gramian.exercise_tools.preview import preview

EVERY_KIND = str(Path(__file__).parents[1] / "release/every_kind.py")
OWN = """
from gramian import Mistake, Numeric, Picture, Problem, exercise

@exercise(draw=lambda rng, least=3: {"a": rng.integers(least, least + 1000)})
def doubling(a):
    slips = {Mistake("tripled", "Twice, not <b>thrice</b>.", 0.25): 3 * a}
    part = Numeric("double", f"Double {a}.", 2 * a, mistakes=slips, why="Add it to itself.")
    return Problem("Sums.", [part], pictures=[Picture("Axes.", lambda figure: figure.subplots())])
"""


def test_each_variant_has_its_own_key_mistake_solution_and_picture(course, tmp_path):
    course.own_exercise(OWN, "doubling")
    course.add("assignment.toml", "points = 7\nparameters = { least = 5000 }")
    (course.folder / "issued.sqlite").unlink()
    page = preview([str(course.folder)], 4, tmp_path / "p.html").read_text("utf-8")
    drawn = set()
    for column in page.split("<article")[1:]:
        words = Markup(column).striptags()
        drawn.add(a := int(re.search(r"Double (\d+)", words)[1]))
        assert a >= 5000
        assert "7 points" in words
        assert f"Expected{2 * a} Add it to itself. double = {2 * a}" in words
        assert f"tripled earns 25% Twice, not <b>thrice</b>. You gave{3 * a}" in words
        assert 'src="data:image/webp' in column
    assert len(drawn) == 4


def test_every_kind_and_the_whole_bank_show_a_key(tmp_path):
    page = preview([EVERY_KIND, *load_bank(installed_banks())], 1, tmp_path / "p.html")
    keys = re.findall(r'<div class="key">(.*?)</pre>', page.read_text("utf-8"), re.S)
    assert len(keys) > 20
    assert [key for key in keys if "<dt>" not in key and "<pre>def " not in key] == []


@pytest.mark.parametrize("at_terminal", [True, False])
def test_the_page_is_private_and_opens_only_at_a_terminal(course, monkeypatch, at_terminal):
    opened, before = [], set(course.folder.iterdir())
    monkeypatch.chdir(course.folder)
    monkeypatch.setattr("tempfile.tempdir", str(course.inbox))
    monkeypatch.setattr("webbrowser.open", opened.append)
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: at_terminal)
    exercises.preview.callback((".",), 1, None)
    [page] = course.inbox.rglob("*.html")
    assert page.parent.stat().st_mode & 0o077 == 0
    assert set(course.folder.iterdir()) == before
    assert opened == [page.as_uri()] * at_terminal


def test_it_does_not_write_over_a_file_of_another_kind(course):
    with pytest.raises(GramianError, match=r"end its name with \.html"):
        preview(["best_line"], 1, course.folder / "assignment.toml")


def test_a_misspelt_file_gets_a_suggestion():
    with pytest.raises(GramianError, match=r"no file .*did you mean .*every_kind\.py"):
        preview([EVERY_KIND.replace("every_kind", "evry_kind")], 1)
