"""Practice notebooks, in a real kernel that has none of our packages."""

import json
import re
from pathlib import Path

import pytest

from classroom import Sheet
from gramian.authoring.bank import installed_banks, load_bank
from gramian.errors import GramianError
from gramian.exercise_tools import practice as command
from gramian.exercise_tools.practice import practice
from kernel import execute

EVERY_KIND = Path(__file__).parents[1] / "release/every_kind.py"


def notes(outputs):
    return "".join(o.get("data", {}).get("text/markdown", "") for o in json.loads(outputs))


def test_checks_diagnose_at_once_and_the_solution_waits_to_be_asked_for(tmp_path):
    sheet = Sheet(practice("best_line", tmp_path / "p.ipynb")).answer(
        w_star="w_star = np.polyfit(x, y, 1)",
        best_mse="best_mse = np.mean((y - w_star[0] - w_star[1] * x) ** 2)",
    )
    extras = [
        'show_solution("w_star")',
        'show_solution("wstar")',
        "show_solution(w_star)",
        'w_star = w_star[::-1]\ngrader.check("w_star")',
        "_PRACTICE, sorted(name for _, _, names in os.walk(_PRACTICE) for name in names)",
    ]
    for source in extras:
        sheet.append(source)
    shown = execute(sheet.save(tmp_path / "p.ipynb"), tmp_path)
    solution, misspelt, unquoted, corrected, carried = list(shown.values())[-5:]
    mistaken = notes(shown["check-w_star"])
    assert "Weights reversed" in mistaken and "50%" in mistaken and "column of $X$" in mistaken
    assert "Expected" not in mistaken and "normal equations" not in mistaken
    assert "passed!" not in shown["check-w_star"]
    assert "right for your w_star" in notes(shown["check-best_mse"])
    assert "Not answered yet" in notes(shown["check-prediction"])
    assert all(text in notes(solution) for text in ("normal equations", "Expected", "linalg.solve"))
    assert 'did you mean "w_star"' in notes(misspelt)
    assert "in quotes" in notes(unquoted)
    assert "Correct" in notes(corrected) and "passed!" in corrected
    assert "best_line.py" in carried
    assert not Path(re.search(r"/\S*gramian-bundle-\w+", carried)[0]).exists()
    assert not any(name in carried for name in ("length.py", "stress.py", "runner.py"))


def test_every_solution_in_the_bank_and_of_every_kind_passes_its_check(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "gramian_kinds.py").write_text(EVERY_KIND.read_text())
    kinds = load_bank(["gramian_kinds"])
    bank = {n: e for n, e in load_bank(installed_banks()).items() if n != "best_line"} | kinds
    monkeypatch.setattr(command, "load_bank", lambda _: bank)
    monkeypatch.setattr(command, "_choose", lambda *_: ("All", list(bank)))
    (folder := tmp_path / "empty").mkdir()
    sheet = Sheet(practice("all", folder / "p.ipynb"))
    names = [cell["id"][6:] for cell in sheet.cells if cell["id"].startswith("check-")]
    for name in names:
        part = f"next(p for p in _sections(_PRACTICE)[{name!r}].parts if p.name == {name!r})"
        sheet.answer(**{name: f"exec(next({part}.attempts()).code)"})
    sheet.insert(3, "from gramian.variants.practice import _sections")
    sheet.append('reason = "They cancel."\ngrader.check("reason")').cells[-1]["id"] = "words"
    shown = execute(sheet.save(folder / "p.ipynb"), tmp_path)
    assert len(names) > 20
    assert [name for name in names if "passed!" not in shown[f"check-{name}"]] == []
    assert "Words are not checked" in notes(shown["words"])


def test_each_notebook_is_new_and_none_is_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = practice("Simple REGRESSION"), practice("simple-regression")
    assert second.name == "practice-simple-regression-2.ipynb"
    assert Sheet(first).cells[2] != Sheet(second).cells[2]
    before = first.read_bytes()
    with pytest.raises(GramianError, match="exists already"):
        practice("Best Line", first)
    assert first.read_bytes() == before


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("normal equatons", 'did you mean "normal equations"'),
        ("best_lien", 'did you mean "best_line"'),
        ("zzz", "the choices are code, design matrix"),
    ],
)
def test_a_typo_gets_the_nearest_name(typed, hint):
    with pytest.raises(GramianError, match=hint):
        practice(typed)
