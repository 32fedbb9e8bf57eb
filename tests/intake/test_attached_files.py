"""All that was sent lies beside the notebook, in its own layout."""

import unicodedata

import pytest

from classroom import Course
from essay import SOURCE
from gramian.zips import zipped

COMPUTED = "import os\nname = 'fac' + 'tor'\ndouble = a * (2 if os.path.exists(name) else 0)"
# For each student: their answer, and their files from its bytes.
SENT = {
    "computed": (COMPUTED, lambda own: {"hw1.ipynb": own, "factor": ""}),
    "mac": ("double = a * int(open('é.txt').read())", lambda own: {"a/hw1.ipynb": own, unicodedata.normalize("NFD", "a/é.txt"): "2"}),
    "above": ("double = a * int(open('../data/f').read())", lambda own: {"work/hw1.ipynb": own, "data/f": "2"}),
    "zipped-data": ("double = a * pd.read_csv('f.zip').f[0]", lambda own: {"hw1.ipynb": own, "f.zip": zipped({"f.csv": "f\n2"})}),
    "beside-export": (COMPUTED, lambda own: {"export.zip": zipped({"hw1.ipynb": own}), "factor": ""}),
    "run": ("%run helpers.ipynb\ndouble = twice(a)", lambda own: {"hw1.ipynb": own, "helpers.ipynb": HELPERS}),
}  # fmt: skip
HELPERS = """{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [{"cell_type": "code",
"metadata": {}, "outputs": [], "execution_count": null, "source": "def twice(n): return 2 * n"}]}"""


@pytest.fixture(scope="module")
def grades(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("attached"), ids=SENT)
    course.own_exercise(SOURCE, "arithmetic").build()
    for student, (code, files) in SENT.items():
        own = course.solution(student).answer(double=code).bytes()
        (course.inbox / f"{student}.zip").write_bytes(zipped(files(own)))
    return course.grade()


@pytest.mark.parametrize("student", SENT)
def test_the_notebook_finds_its_files(grades, student):
    assert (grades[student]["status"], grades[student]["score"]) == ("graded", "2")
