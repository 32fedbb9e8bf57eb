"""A source of questions is one file in `gramian.sources`, and nothing else."""

import csv
import os
import shutil
from pathlib import Path

import pytest

from classroom import gramian
from gramian import sources

TIMES = """
from dataclasses import dataclass
from functools import cached_property

from pydantic import BaseModel

from gramian import Numeric, Problem, exercise
from gramian.assignment.settings import Settings
from gramian.sources import Source
from gramian.variants.question import Question

class Times(BaseModel, extra="forbid"):
    file: str

class SETTINGS(Settings):
    times: Times

@exercise(draw=lambda rng, factors=(): {"x": int(rng.integers(2, 99)), "factors": factors})
def products(x, factors):
    parts = [Numeric(f"by_{k}", f"What is {k} times {x}?", k * x) for k in factors]
    return Problem("Multiply.", parts)

@dataclass(frozen=True)
class SOURCE(Source):
    bank = {"products": products}

    @cached_property
    def own_files(self):
        return {self.settings.times.file: (self.folder / self.settings.times.file).read_bytes()}

    @cached_property
    def questions(self):
        [text] = self.own_files.values()
        return [Question("products", parameters={"factors": list(map(int, text.split()))})]
"""


@pytest.fixture
def run(course, tmp_path):
    """The command of a copy of Gramian that has the new file, on an assignment that uses it."""
    shutil.copytree(Path(sources.__file__).parents[1], tmp_path / "copy/gramian")
    (tmp_path / "copy/gramian/sources/times.py").write_text(TIMES)
    (course.folder / "factors.txt").write_text("3 7")
    (course.folder / "assignment.toml").write_text('name = "hw1"\n[times]\nfile = "factors.txt"\n')
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "copy")}
    return lambda verb, *rest: gramian(verb, course.folder, *rest, env=environment)


def test_one_new_file_is_built_graded_and_carried_to_gradescope(course, run):
    assert (built := run("build")).returncode == 0, built.stderr
    course.solution("s01").save(course.inbox / "s01.ipynb")
    half = course.solution("s02").answer(by_7="by_7 = 1").save(course.inbox / "s02.ipynb")
    run("grade", course.inbox)
    rows = csv.DictReader((course.folder / "results/grades.csv").read_text("utf-8-sig").split("\n"))
    assert [row["score"] for row in rows] == ["2", "1", ""]
    assert "Total: 1\n" in run("rehearse", half).stdout


def test_its_table_is_checked_and_its_files_are_kept_from_students(course, run):
    course.edit("assignment.toml", "file =", "fiel =")
    assert 'line 3: unknown setting "fiel"; did you mean "file"' in run("build").stderr
    course.edit("assignment.toml", "[times]\nfiel", 'files = ["factors.txt"]\n[times]\nfile')
    assert "factors.txt is for staff alone" in run("build").stderr
