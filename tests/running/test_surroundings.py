"""What a notebook finds around it: its folder, other files, data sets and Colab's helpers."""

import io

import joblib
import numpy as np
import pytest

from gramian.running.job import Job
from gramian.running.limits import Limits
from gramian.running.protocol import Cell
from gramian.running.runner import Runner
from imported import notebook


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


def test_a_notebook_can_run_another(runner):
    files = {"helpers.ipynb": notebook("%matplotlib inline\na = 2", "def double(n): return a * n")}
    assert answer(runner, "%run helpers.ipynb", "answer = double(4)", files=files) == 8


@pytest.mark.parametrize("code", ["%run broken.py", "%%capture\nimport broken"])
def test_an_error_that_a_magic_swallows_is_reported(runner, code):
    seen = run(runner, code, files={"broken.py": b"import not_installed_here"})
    assert "No module named 'not_installed_here'" in seen.errors[0].message


def test_a_folder_beside_the_notebook_supplies_seaborns_data(runner):
    files = {"hw/seaborn-data/tips.csv": b"tip,day,sex,time,smoker\n3,Sun,Male,Lunch,No\n"}
    code = "import os, seaborn as sns\nos.chdir('..')\nanswer = sns.load_dataset('tips').tip.sum()"
    assert answer(runner, code, files=files, folder="hw") == 3


def test_a_folder_beside_the_notebook_supplies_scikit_learns_data(runner):
    joblib.dump(np.full((2, 9), 200_000.0), cached := io.BytesIO())
    files = {"scikit_learn_data/cal_housing_py3.pkz": cached.getvalue()}
    code = "from sklearn.datasets import *\nanswer = fetch_california_housing().target"
    assert answer(runner, code, files=files) == [2, 2]


def test_colabs_helpers_leave_a_notebook_with_the_files_beside_it(runner):
    cells = (
        "from google.colab import drive, files\nimport google.colab.output\n"
        "drive.mount('/content/drive', force_remount=True)\n%cd /content/drive/MyDrive/hw1\n"
        "answer = [open('x.csv').read(), files.upload()['x.csv'].decode()]\nfiles.download('x.csv')"
    )
    assert answer(runner, cells, files={"x.csv": b"1"}) == ["1", "1"]


def test_a_notebook_that_asks_whether_it_is_on_colab_finds_that_it_is_not(runner):
    code = "try:\n    import google.colab\nexcept ImportError:\n    answer = 'elsewhere'"
    assert answer(runner, code) == "elsewhere"
