"""A regrade redoes only what changed, and ends where grading afresh would."""

import pytest

from classroom import Course
from essay import SOURCE, essay_course, state
from gramian.assignment.folder import MEMORY, open_assignment
from gramian.commands.grade import regrade
from gramian.commands.simulate import simulate
from gramian.grading import memory
from gramian.grading.sources import Sources
from gramian.running import runner


def pages(course):
    found = (course.folder / "results").rglob("*.*")
    return {
        p.name: p.read_bytes() for p in found if p.name not in ("changes.csv", ".contents.json")
    }


def test_remembered_results_are_those_of_a_fresh_start(tmp_path):
    course = Course(tmp_path, 8).build()
    simulate(course.folder, tmp_path / "sent")
    course.grade(tmp_path / "sent")
    assert regrade(course.add("assignment.toml", "points = 9\n").folder).changes
    remembered = pages(course)
    (course.folder / MEMORY).write_text("damaged")
    assert regrade(course.folder).changes == []
    assert pages(course) == remembered


def test_only_the_changed_exercise_is_posed_and_no_notebook_is_run(tmp_path, monkeypatch):
    (course := essay_course(tmp_path)).grade(cell_timeout=7)
    posed, pose = set(), memory.pose_section
    monkeypatch.setattr(memory, "pose_section", lambda *a: posed.add(a[1].name) or pose(*a))
    monkeypatch.setattr(runner, "attempt", None)
    regrade(course.add("assignment.toml", "points = 5\n").folder)
    assert posed == set()
    regrade(course.edit("own.py", "4 * a", "3 * a").folder)
    assert (posed, state(course, "s01")) == ({"arithmetic"}, ("review", "2"))
    course.edit("assignment.toml", '[[question]]\nexercise = "words"\npoints = 5\n', "")
    assert "2/7 review -> 2/2 (reason was dropped" in str(regrade(course.folder).changes[0])


@pytest.fixture
def fingerprint(course, monkeypatch):
    monkeypatch.syspath_prepend(course.folder)

    def of(source):
        with open_assignment(course.own_exercise(source, "arithmetic").folder) as assignment:
            return Sources(assignment).fingerprint(assignment.bank["arithmetic"])

    return of


def test_a_change_to_a_constant_or_an_imported_module_is_noticed(course, fingerprint):
    (factors := course.folder / "course_factors.py").write_text("FACTOR = 4")
    source = f"from course_factors import FACTOR\nOTHER = 1\n{SOURCE}"
    first = fingerprint(source)
    assert first == fingerprint(source.replace("Fit {b}", "Take {b}"))
    assert first is not None
    assert first != fingerprint(source.replace("OTHER = 1", "OTHER = 2"))
    factors.write_text("FACTOR = 3")
    assert first != fingerprint(source)


@pytest.mark.parametrize(
    "key", ["float(open('key').read())", "np.loadtxt('key')", "pd.read_csv('key')"]
)
def test_an_exercise_that_reads_files_is_never_remembered(fingerprint, key):
    assert fingerprint(SOURCE.replace("4 * a", key)) is None
