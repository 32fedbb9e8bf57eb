"""A regrade redoes only what changed, and ends where grading afresh would."""

import sys

import pytest

from classroom import Course
from essay import SOURCE, essay_course, state
from gramian.assignment.folder import MEMORY, open_assignment
from gramian.authoring.bank import load_bank
from gramian.commands.grade import regrade
from gramian.commands.simulate import simulate
from gramian.grading import memory
from gramian.grading.sources import fingerprint, surroundings
from gramian.running import runner


def pages(course):
    found = (course.folder / "results").rglob("*.*")
    return {
        p.name: p.read_bytes() for p in found if p.name not in ("changes.csv", ".contents.json")
    }


def test_remembered_results_are_those_of_a_fresh_start(tmp_path):
    course = Course(tmp_path, 20).build()
    simulate(course.folder, tmp_path / "sent")
    course.grade(tmp_path / "sent", jobs=2)
    assert regrade(course.add("assignment.toml", "points = 9\n").folder, jobs=2).changes
    remembered = pages(course)
    (course.folder / MEMORY).write_text("damaged")
    assert regrade(course.folder, jobs=1).changes == []
    assert pages(course) == remembered


def test_only_the_changed_exercise_is_posed_and_no_notebook_is_run(tmp_path, monkeypatch):
    (course := essay_course(tmp_path)).grade(cell_timeout=7)
    posed, pose = set(), memory.pose_section
    monkeypatch.setattr(memory, "pose_section", lambda *a: posed.add(a[1].name) or pose(*a))
    monkeypatch.setattr(runner, "attempt", None)
    monkeypatch.setattr(memory, "SAMPLE", 0)
    regrade(course.add("assignment.toml", "points = 5\n").folder)
    assert posed == set()
    regrade(course.edit("own.py", "4 * a", "3 * a").folder)
    assert (posed, state(course, "s01")) == ({"arithmetic"}, ("review", "2"))
    course.edit("assignment.toml", '[[question]]\nexercise = "words"\npoints = 5\n', "")
    assert "2/7 review -> 2/2 (reason was dropped" in str(regrade(course.folder).changes[0])


@pytest.fixture
def fingerprint_of(course, monkeypatch):
    monkeypatch.syspath_prepend(course.folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def of(source):
        sys.modules.pop("course_factors", None)
        with open_assignment(course.own_exercise(source, "arithmetic").folder) as assignment:
            return fingerprint(assignment.bank["arithmetic"], surroundings(assignment))

    return of


@pytest.mark.parametrize(
    ("module", "key"),
    [
        ("FACTOR = 4", "course_factors.FACTOR"),
        ("import numpy\nFACTORS = {'all': numpy.array([4])}", "course_factors.FACTORS"),
        ("def factor(given=4):\n    return given", "course_factors.factor()"),
        ("class Factor:\n    @property\n    def of(self):\n        return 4", "course_factors.Factor().of"),
        ("import functools, math\nfactor = functools.wraps(math.sqrt)(lambda: 4)", "course_factors.factor()"),
        ("factor = (lambda n: lambda: n)(4)", "course_factors.factor()"),
    ],
)  # fmt: skip
def test_a_change_to_anything_that_a_key_uses_is_noticed(course, fingerprint_of, module, key):
    (factors := course.folder / "course_factors.py").write_text(module)
    source = "import course_factors" + SOURCE.replace("4 * a", key)
    assert (first := fingerprint_of(source))
    assert first == fingerprint_of("UNUSED = 1\n" + source.replace("Fit {b}", "Take {b}"))
    factors.write_text(module.replace("4", "3"))
    assert fingerprint_of(source) not in (first, None)


def test_what_cannot_be_watched_is_never_remembered(fingerprint_of):
    assert fingerprint_of("import os" + SOURCE.replace("4 * a", "os.environ['KEY']")) is None
    assert (
        fingerprint_of(SOURCE.replace("    return", "    import course_factors\n    return", 1))
        is None
    )


def test_every_exercise_in_the_bank_can_be_remembered():
    assert all(fingerprint(exercise, b"") for exercise in load_bank(["gramian_exercises"]).values())


@pytest.mark.parametrize(
    ("sample", "defined", "factor"),
    [
        (0, "FACTOR = int(PATH.read_text())", "FACTOR"),
        (0, "import numpy", "numpy.loadtxt(PATH)"),
        (0, "from functools import cache\n@cache\ndef factor():\n    return int(PATH.read_text())", "factor()"),
        # No file is opened, so only the sample can tell.
        (1, "", "PATH.stat().st_size"),
    ],
)  # fmt: skip
def test_a_key_from_outside_data_leaves_no_stale_mark(
    tmp_path, monkeypatch, sample, defined, factor
):
    monkeypatch.setattr(memory, "SAMPLE", sample)
    (path := tmp_path / "factor").write_text("4   ")
    source = f"from pathlib import Path\nPATH = Path({str(path)!r})\n{defined}"
    course = (
        Course(tmp_path, 2)
        .own_exercise(source + SOURCE.replace("4 *", f"{factor} *"), "arithmetic")
        .build()
    )
    for student in ("s01", "s02"):
        course.submit(student, course.solution(student).answer(triple="triple = 3 * a"))
    assert [row["score"] for row in course.grade().values()] == ["1", "1"]
    path.write_text("3  ")
    assert [change.after for change in regrade(course.folder).changes] == ["2/2", "2/2"]
