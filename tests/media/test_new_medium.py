"""A medium is one module in `gramian.media`, and nothing else."""

import sys

import pytest
from click.testing import CliRunner

import gramian
from gramian import media
from gramian.cli.preparing import build

# A sheet of prompts for each student, who hands in its first line and then their code.
SHEET = r"""
from datetime import datetime, timezone

from ..files import write_files
from ..intake import batch
from ..intake.notebook import read_script
from ..intake.parcel import Upload
from ..intake.submission import Submission

def heading(assignment, paper):
    return f"HANDOUT = '{assignment.stamp(paper.handout)}'"

def write_release(assignment, papers, release):
    for student, paper in papers:
        asked = [f"{part.prompt} {dict(part.answer_spec.options)}" for part in paper.parts]
        text = "\n".join([heading(assignment, paper), *asked])
        write_files(release, {f"{student.file_name}.txt": text.encode()})
    return {"Print the first": "s01.txt"}

def simulated_uploads(assignment, seed):
    for number, student in enumerate(assignment.roster):
        paper = assignment.paper(assignment.issued.latest(assignment.issued.variant_of(student.id)))
        answers = [next(part.attempts()).code for part in paper.parts][:number]
        text = "\n".join([heading(assignment, paper), *answers])
        yield Upload(student, "sheet.txt", text.encode(), datetime.now(timezone.utc), False)

def read_batch(path, assignment):
    return batch.read_batch(path / "sheets", assignment.directory, [])

def read_submission(files, assignment, keep):
    return Submission([read_script(file.path.name, file.read()) for file in files])
"""
OWN = """
from gramian import Choice, Numeric, Problem, exercise

@exercise(draw=lambda rng: {"n": int(rng.integers(2, 10**6))})
def doubled(n):
    twice = Numeric("twice", f"Double {n}.", 2 * n)
    return Problem("", [twice, Choice("parity", "What is that?", "even", others=["odd"])])
"""


def choose(course, medium):
    return course.own_exercise(OWN, "doubled").edit(
        "assignment.toml", "banks", f'medium = "{medium}"\nbanks'
    )


@pytest.fixture
def sheet_medium(tmp_path, monkeypatch):
    (tmp_path / "sheet.py").write_text(SHEET)
    monkeypatch.setattr(media, "__path__", [*media.__path__, str(tmp_path)])
    yield
    sys.modules.pop("gramian.media.sheet", None)


def test_one_new_module_is_built_simulated_and_graded(course, sheet_medium):
    said = (
        CliRunner()
        .invoke(build, [str(choose(course, "sheet").folder)], catch_exceptions=False)
        .output
    )
    release = course.folder / "release"
    assert "Built and verified 3 sheets of 2 parts, 2 points." in said
    assert f"Print the first         {release / 's01.txt'}" in said
    assert "'even'" in (release / "s02.txt").read_text()
    assert not list(release.rglob("*.ipynb")) + list(release.rglob("*.zip"))
    gramian.simulate(course.folder, course.inbox / "sheets")
    assert gramian.grade(course.folder, course.inbox).score.to_dict() == {
        "s01": 0,
        "s02": 1,
        "s03": 2,
    }


def test_an_unknown_medium_is_refused_with_the_nearest_name(course):
    with pytest.raises(gramian.GramianError, match=r'no medium is called "notebok".*notebook'):
        choose(course, "notebok").build()
    assert not (course.folder / "release").exists()
