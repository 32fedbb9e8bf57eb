"""Handouts and solutions, in a real kernel that has no gramian."""

import base64
import io
import re
import sqlite3
import zipfile
import zlib
from contextlib import closing

import pytest

from classroom import Course, lost
from gramian.assignment.folder import open_assignment
from kernel import execute


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("notebooks")).build()


def test_a_renamed_handout_beside_others_checks_exports_and_grades(built, tmp_path):
    solved = built.solution("s01")
    tags = [tag[7:] for cell in solved.cells for tag in cell["metadata"].get("tags", [])]
    filled = built.handout("s01").answer(**{part: solved.source(part) for part in tags})
    path = filled.save(tmp_path / "work/my homework (2).ipynb")
    built.handout("s01").save(tmp_path / "work/hw1.ipynb")
    built.solution("s02").save(tmp_path / "work/other.ipynb")
    shown = execute(path, tmp_path)
    assert all(
        "passed!" in shown[f"check-{part}"] and "Only the form" in shown[f"check-{part}"]
        for part in tags
    )
    [export] = path.parent.glob("*.zip")
    assert zipfile.ZipFile(export).namelist() == [path.name, "__zip_filename__"]
    export.rename(built.inbox / "s01.zip")
    assert lost(built.grade()["s01"]) == set()


def test_checks_speak_of_form_and_say_nothing_of_correctness(built, tmp_path):
    sheet = built.handout("s02").answer(
        w_star="w_star = [1, 2, 3]",
        best_mse="best_mse = -1",
        design_matrix="def design_matrix(x):\n    print(x)",
        error_vector="def error_vector(X, y, w):\n    return X @ w - y",
    )
    shown = execute(sheet.append("grader.check_all()").save(tmp_path / "alone/hw1.ipynb"), tmp_path)
    assert (
        "w_star should be a vector with 2 entries, but it is a vector with 3"
        in shown["check-w_star"]
    )
    assert "Only the form was checked" in shown["check-best_mse"]
    assert "printed its result" in shown["check-design_matrix"]
    assert "not [-1.0, 2.0, 2.0]" in shown["check-error_vector"]
    assert "not answered yet" in shown["check-prediction"]
    assert "not answered yet" in shown["check-mean_squared_error"]


def test_a_solution_notebook_runs_and_reasons(built, tmp_path):
    sheet = built.solution("s03")
    shown = execute(sheet.save(tmp_path / "alone/hw1.ipynb"), tmp_path)
    assert all("passed!" in output for name, output in shown.items() if name.startswith("check-"))
    assert "normal equations" in sheet.cells[sheet.index("w_star") - 1]["source"]


def test_a_handout_holds_no_key_secret_or_hidden_input(built):
    text = "\n".join(cell["source"] for cell in built.handout("s01").cells)
    blobs = re.findall(r'(?m)^ +"(\S{200,})",$', text)
    packed = b"".join(zlib.decompress(base64.b64decode(blob)) for blob in blobs)
    assert "tests/w_star.py" in zipfile.ZipFile(io.BytesIO(packed)).namelist()
    text = re.sub(r"\s", "", text + packed.decode("latin-1"))
    with closing(sqlite3.connect(built.folder / "issued.sqlite")) as issued:
        [(secret,)] = issued.execute("SELECT secret FROM class")
    with open_assignment(built.folder) as assignment:
        parts = assignment.paper(
            assignment.issued.latest(assignment.issued.variant_of("s01"))
        ).parts
    hidden = [call for part in parts for call in part.calls[1:]]
    keys = [f"{value:.9f}"[:8] for part in parts[-3:] for value in part.key.flat]
    assert len(hidden) == 16
    assert [
        leak for leak in (secret.hex(), *hidden, *keys) if re.sub(r"\s", "", leak) in text
    ] == []
    assert secret not in (built.folder / "release/staff/otter-autograder.zip").read_bytes()
