"""A mark that a notebook earned in an earlier run is not lost to an upgrade unseen."""

from dataclasses import replace

import pytest

import gramian
from classroom import Course
from essay import SOURCE, copy_of, state
from gramian.grading import pipeline
from gramian.grading.plan import Request

REAL_JOB = Request.job


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("built")).own_exercise(SOURCE, "arithmetic").build()


@pytest.fixture
def course(built, tmp_path):
    return copy_of(built, tmp_path)


def install(monkeypatch, version):
    """A module `lib`, whose version changes both in the record and for the notebooks."""

    def job_with_lib(*given):
        job = REAL_JOB(*given)
        return replace(job, files={**job.files, "lib.py": f"VERSION = {version}".encode()})

    monkeypatch.setattr(pipeline, "versions", lambda _: {"python": "3.11", "lib": version})
    monkeypatch.setattr(Request, "job", job_with_lib)


def test_marks_that_an_upgrade_takes_away_go_to_a_person(course, monkeypatch):
    answers = {
        "s01": "from lib import VERSION\ndouble = 2 * a // (VERSION == 1)",
        "s02": "from lib import VERSION\ndouble = 2 * a * VERSION",
        # It was wrong all along.
        "s03": "from lib import VERSION\ndouble = -VERSION",
    }
    for student, code in answers.items():
        course.submit(student, course.solution(student).answer(double=code))
    install(monkeypatch, "1")
    assert [row["score"] for row in course.grade().values()] == [*"221"]
    for version in "23":
        install(monkeypatch, version)
        grades = gramian.regrade(course.folder)
        assert grades.status.tolist() == ["review", "review", "graded"]
        assert f"lib {version}, not 1" in course.feedback("s01")
    gramian.override(course.folder, "s01", "double", 1, reason="It worked")
    gramian.accept(course.folder, "s02")
    assert [state(course, "s01"), state(course, "s02")] == [("graded", "2"), ("graded", "1")]


def test_an_earlier_run_speaks_for_its_parts_after_a_question_is_added(course, monkeypatch):
    code = "from lib import VERSION\ndouble = 2 * a * VERSION"
    course.submit("s01", course.solution("s01").answer(double=code))
    install(monkeypatch, "1")
    course.grade()
    course.add("assignment.toml", '[[question]]\nexercise = "words"\n').build()
    install(monkeypatch, "2")
    assert gramian.regrade(course.folder).status["s01"] == "review"


def test_a_later_batch_under_a_shorter_limit_does_not_settle_an_earlier_mark(course):
    slow = "import time\ntime.sleep(1.5)\ndouble = 2 * a"
    course.submit("s01", course.solution("s01").answer(double=slow))
    assert course.grade()["s01"]["score"] == "2"
    assert course.grade(cell_timeout=0.1)["s01"]["status"] == "review"
