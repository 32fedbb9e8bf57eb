"""Two jobs against one, in wall time."""

from course import Course, grades
from measure import expect
from rows import duration, verdict

TARGET, PAIRS = 1.8, 3


def _pair(course, number):
    first, second = (course.copy(f"{name}-{number}") for name in ("one", "two"))
    costs = first.grade("--jobs", 1), second.grade("--jobs", 2)
    expect(grades(first.folder) == grades(second.folder), "the number of jobs changed the grades")
    return costs


def run(trial):
    course = Course(trial.folder / "hw", trial.size(500)).handed_in()
    pairs = [_pair(course, number) for number in range(PAIRS)]
    one, two = sorted(pairs, key=lambda pair: pair[0].wall / pair[1].wall)[PAIRS // 2]
    yield {
        "Work": f"`gramian grade`, {len(course.submissions())} submissions",
        "One job": f"{duration(one.wall)} ({duration(one.cpu)} of CPU)",
        "Two jobs": f"{duration(two.wall)} ({duration(two.cpu)} of CPU)",
        "Throughput": f"{one.wall / two.wall:.2f} times",
        "Target": verdict(f"{TARGET} times", one.wall >= TARGET * two.wall),
    }
