"""The kind that docs/answer-kinds.md defines in an instructor's own file."""

import base64
import re
import zlib
from pathlib import Path

import pytest

import gramian
from classroom import Course
from gramian.authoring.bank import load_bank
from kernel import execute

PAGE = (Path(__file__).parents[2] / "docs/answer-kinds.md").read_text("utf-8")
[SOURCE] = re.findall(r'^```python title=".*?"\n(.*?)^```', PAGE, re.M | re.S)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("own")).own_exercise(SOURCE, "square_root").build()


def test_it_is_marked_and_explained(built):
    built.submit("s01", built.solution("s01"))
    built.submit("s02", built.handout("s02").answer(bracket="bracket = (0, 100)"))
    built.submit("s03", built.handout("s03").answer(bracket="bracket = (100, 0)"))
    assert [row["bracket"] for row in built.grade().values()] == ["1", "0.5", "0"]
    assert "so is much else" in built.feedback("s02") and "Around" in built.feedback("s02")
    assert "lower end first" in built.feedback("s03")


def test_its_own_instructions_follow_the_prompt_above_a_plain_answer_cell(built):
    sheet = built.handout("s01")
    prompt = sheet.cells[sheet.index("bracket") - 1]["source"]
    assert prompt.endswith("$?\n\n*Set `bracket` to `[low, high]`, at most 1 apart.*")
    assert sheet.source("bracket") == "bracket = ..."


def test_its_reader_runs_in_a_kernel_without_gramian_and_leaves_no_folder(built, tmp_path):
    sheet = built.handout("s01").answer(bracket="bracket = (100, 0)")
    sheet.cells.pop()
    sheet.append('bracket = (0, 1)\ngrader.check("bracket")').append("print(public_checks.TESTS)")
    shown = execute(sheet.save(tmp_path / "work/hw1.ipynb"), tmp_path)
    *_, readable, folder = shown.values()
    assert "bracket should have its lower end first" in shown["check-bracket"]
    assert "passed!" in readable
    assert not Path(re.search(r"/\S*checks-\w+", folder)[0]).exists()


def test_a_handout_carries_its_reader_and_nothing_else_of_the_file(built):
    blobs = re.findall(r'"(\S{200,})"', built.handout("s01").cells[1]["source"])
    carried = b"".join(zlib.decompress(base64.b64decode(blob)) for blob in blobs)
    assert b"def read_interval" in carried
    assert [word for word in (b"TOO_WIDE", b"def judge", b"square_root") if word in carried] == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("low >= high:", "low >= high + TOO_WIDE.credit:", "cannot use TOO_WIDE"),
        ("    if low >= high:", "    import gramian\n    if low >= high:", "cannot use gramian"),
        ("read_interval(value)", "read_interval(value, key=TOO_WIDE)", "plain `def`"),
        (": read_interval}", ": lambda value: value == self.answer}", "plain `def`"),
        (": read_interval}", ": self.around}", "plain `def`"),
        (": read_interval}", ': read_array, "shape": [3]}', "refuses the key"),
    ],
)
def test_a_reader_that_would_leak_or_fail_in_a_handout_is_refused(tmp_path, old, new, said):
    (file := tmp_path / "own.py").write_text(SOURCE.replace(old, new))
    [failure] = gramian.verify_exercise(load_bank([], [file])["square_root"], 1).failures
    assert said in failure


def test_every_public_name_loads_and_no_other():
    assert {"Interval", "Numeric", "verify_exercise"} & set(dir(gramian)) == {
        "Numeric",
        "verify_exercise",
    }
    assert all(getattr(gramian, name).__name__ == name for name in dir(gramian))
    assert not hasattr(gramian, "Numerc")
