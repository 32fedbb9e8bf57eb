"""The tutorial on master notebooks, followed as a new instructor would."""

import csv
import re
import shlex
from pathlib import Path

import pytest

from classroom import in_process
from masters import write_master


def blocks(page):
    text = (Path(__file__).parents[1] / "docs" / page).read_text("utf-8")
    return re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', text, re.M | re.S)


def commands(page):
    return [line for kind, _, text in blocks(page) if kind == "sh" for line in text.splitlines()]


def run(command):
    done = in_process(*shlex.split(command)[1:])
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


def test_my_notebook_and_my_csv_end_in_grades():
    found = blocks("my-notebook.md")
    titled = {title: text for _, title, text in found}
    Path("rents.csv").write_text(titled["rents.csv"])
    cells = [f"--- {title.split()[0]}\n{text}" for _, title, text in found if "cell" in title]
    write_master(Path("rents.ipynb"), "".join(cells))
    said = {command.split()[1]: run(command) for command in commands("my-notebook.md")}
    assert said["build"].startswith(titled["output"] + "Built and verified 5 notebooks")
    rows = list(csv.DictReader(Path("hw2/results/grades.csv").read_text().splitlines()))
    assert {row["status"] for row in rows} == {"graded"}
    assert ("2", "1") in {(row["line"], row["predict"]) for row in rows}
