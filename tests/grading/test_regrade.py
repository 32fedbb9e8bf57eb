"""A regrade runs only what has to be run, and ends where grading afresh would."""

import pandas as pd
import pytest

from classroom import Course
from essay import SOURCE, essay_course, state
from gramian.grading import pipeline
from gramian.grading.grade import regrade
from gramian.grading.override import override
from gramian.release.simulate import simulate
from gramian.running import runner


def pages(course):
    found = (course.folder / "results").rglob("*.*")
    return {
        p.name: p.read_bytes() for p in found if p.name not in ("changes.csv", ".contents.json")
    }


def test_regraded_results_are_those_of_a_fresh_start_on_any_number_of_cores(tmp_path):
    course = Course(tmp_path, 20).build()
    simulate(course.folder, tmp_path / "sent")
    course.grade(tmp_path / "sent", jobs=2)
    assert regrade(course.add("assignment.toml", "points = 9\n").folder, jobs=2).changes
    regraded = pages(course)
    course.grade(tmp_path / "sent", jobs=1, start_over=True)
    assert pages(course) == regraded


def test_new_points_keys_and_questions_need_no_notebook_to_be_run(tmp_path, monkeypatch):
    (course := essay_course(tmp_path)).grade(cell_timeout=7)
    monkeypatch.setattr(runner, "run_trial", None)
    regrade(course.add("assignment.toml", "points = 5\n").folder)
    regrade(course.edit("own.py", "4 * a", "3 * a").folder)
    assert state(course, "s01") == ("review", "2")
    course.edit("assignment.toml", '[[question]]\nexercise = "words"\npoints = 5\n', "")
    assert "2/7 review -> 2/2 (reason was dropped" in str(regrade(course.folder).changes[0])


def test_other_versions_run_the_notebooks_again_but_not_for_an_override(tmp_path, monkeypatch):
    (course := essay_course(tmp_path)).grade()
    ran, attempt, versions = [], runner.run_trial, pipeline.versions
    monkeypatch.setattr(runner, "run_trial", lambda *a: ran.extend(a[1].parts) or attempt(*a))
    monkeypatch.setattr(pipeline, "versions", lambda named: versions(named) | {"numpy": "9.9"})
    override(course.folder, "s01", "reason", "1", "Fair.", "ana")
    assert ran == []
    regrade(course.folder)
    regrade(course.folder)
    assert ran.count("double") == 3


@pytest.mark.parametrize(
    ("defined", "factor"),
    [
        ("FACTOR = int(PATH.read_text())", "FACTOR"),
        ("import pandas", "pandas.read_csv(PATH, header=None).iat[0, 0]"),
        # As with a library's C code, Python does not see the file being read.
        ("", "PATH.stat().st_size"),
    ],
)
def test_a_key_from_outside_data_leaves_no_stale_mark(tmp_path, defined, factor):
    (path := tmp_path / "factor").write_text("4   ")
    source = f"from pathlib import Path\nPATH = Path({str(path)!r})\n{defined}"
    course = Course(tmp_path, 2).own_exercise(SOURCE, "arithmetic").build()
    (course.folder / "own.py").write_text(source + SOURCE.replace("4 *", f"{factor} *"))
    for student in ("s01", "s02"):
        course.submit(student, course.solution(student).answer(triple="triple = 3 * a"))
    assert [row["score"] for row in course.grade().values()] == ["1", "1"]
    path.write_text("3  ")
    assert [change.after for change in regrade(course.folder).changes] == ["2/2", "2/2"]


def test_a_blank_that_becomes_an_error_is_told_as_the_error(course):
    for code in ("prediction = ...", "prediction = 1 / 0"):
        course.build().submit("s01", course.solution("s01").answer(prediction=code))
        course.grade()
    assert "Not attempted" not in course.feedback("s01")
    marks = pd.read_csv(course.folder / "results/marks.csv", index_col=["id", "part"])
    assert "ZeroDivisionError" in marks.diagnosis["s01", "prediction"]
