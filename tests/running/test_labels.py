"""Labels travel from a notebook to its marks, and stay in the stored run."""

import json

import gramian

EXERCISE = """
import pandas as pd
from gramian import Numeric, Problem, exercise

@exercise(draw=lambda rng: {"n": int(rng.integers(2, 99))})
def pets(n):
    key = pd.Series({"cat": n, "dog": 2 * n})
    parts = [Numeric("reordered", "", key), Numeric("mislabelled", "", key, points=2)]
    return Problem("", parts, {"counts": key})
"""
TYPED = {"reordered": "counts.iloc[::-1]", "mislabelled": "counts.set_axis(['dog', 'cat'])"}


def test_a_series_is_marked_by_its_labels(tmp_path):
    folder = tmp_path / "hw"
    gramian.new(folder)
    (folder / "pets.py").write_text(EXERCISE)
    settings = 'name = "hw"\nbanks = ["pets.py"]\n[[question]]\nexercise = "pets"\n'
    (folder / "assignment.toml").write_text(settings)
    handout = min(gramian.build(folder).glob("students/*/hw.ipynb"))
    notebook, student = json.loads(handout.read_bytes()), handout.parent.name
    for cell in notebook["cells"]:
        name = cell["id"].removeprefix("answer-")
        if name in TYPED:
            cell["source"] = f"{name} = {TYPED[name]}"
    (tmp_path / "sent").mkdir()
    (tmp_path / f"sent/{student}.ipynb").write_text(json.dumps(notebook))
    assert gramian.grade(folder, tmp_path / "sent").loc[student, "score"] == 1
    assert gramian.regrade(folder).loc[student, "score"] == 1
