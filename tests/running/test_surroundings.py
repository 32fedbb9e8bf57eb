"""What a notebook finds around it: its folder, other files, data sets and Colab's helpers."""

import pytest

from gramian.running.job import Job
from gramian.running.limits import Limits
from gramian.running.protocol import Cell
from gramian.running.runner import Runner


@pytest.fixture(scope="module")
def runner():
    with Runner(Limits()) as runner:
        yield runner


def run(runner, *cells, **options):
    return runner.observe(Job(list(map(Cell, cells)), {"answer": []}, **options))


def answer(runner, *cells, **options):
    seen = run(runner, *cells, **options)
    assert not seen.errors
    return seen.answers["answer"].value


def test_a_notebook_runs_in_its_own_folder_of_the_submission(runner):
    files = {"data/x.csv": b"1", "hw/one/mine.py": b"y = '2'"}
    code = "import mine\nanswer = open('../../data/x.csv').read() + mine.y"
    assert answer(runner, code, files=files, folder="hw/one") == "12"
    assert answer(runner, "answer = open('../data/x.csv').read()", files=files, folder="new") == "1"
