"""Whatever bytes arrive, intake gives notebooks or a cause."""

import json
from pathlib import Path, PurePosixPath
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from gramian.gradebook import digests
from gramian.gradebook.store import SUBMISSION
from gramian.intake.archive import File
from gramian.intake.submission import read_submission
from gramian.sources.bank import BankSettings, BankSource
from gramian.zips import zipped

CELL = {"cell_type": "code", "source": ["answer = 1\n"], "metadata": {"tags": ["answer:answer"]}}
NOTEBOOK = json.dumps({"cells": [CELL], "metadata": {"gramian": {"handout": "a"}}}).encode()
SEEDS = [
    NOTEBOOK,
    zipped({"a/b.ipynb": NOTEBOOK, "c.py": "x = 1"}),
    b"def f():\n  pass\n\nanswer = 1",
]
KEYS = st.sampled_from(["cells", "cell_type", "source", "metadata", "tags", "gramian", "handout"])
SHAPES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "answer = 1", "answer:\ud800", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@st.composite
def damaged(draw):
    data = bytearray(draw(st.sampled_from(SEEDS)))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 3))] = draw(st.binary(max_size=4))
    return bytes(data)


ASSIGNMENT = SimpleNamespace(
    issued=SimpleNamespace(class_id="00000000"),
    answer_names={"answer"},
    support_files={},
    source=BankSource(Path(), BankSettings(name="a"), []),
)


def misshapen(value):
    return json.dumps(
        {"cells": [CELL, value, CELL | {"source": value, "metadata": value}], "metadata": value}
    ).encode()


@given(
    damaged() | SHAPES.map(misshapen) | st.binary(),
    st.sampled_from(["a.ipynb", "a.zip", "a.py", "a"]),
)
@settings(max_examples=1000)
def test_any_file_gives_a_submission_that_can_be_stored(data, name):
    file = File(PurePosixPath(name), len(data), lambda: data)
    submission = read_submission([file], ASSIGNMENT, {}.__setitem__)
    assert submission.notebooks or submission.problem
    assert SUBMISSION.read(SUBMISSION.write(submission)) == submission
    assert digests.of_work(submission)
