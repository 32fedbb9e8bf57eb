"""Two jobs against one, in wall time."""

from course import Course, grades
from measure import expect
from rows import duration, verdict

TARGET = 1.8


def run(trial):
    first = Course(trial.folder / "hw", trial.size(500)).handed_in()
    second = first.copy("copy")
    one, two = first.grade("--jobs", 1), second.grade("--jobs", 2)
    expect(grades(first.folder) == grades(second.folder), "the number of jobs changed the grades")
    yield {
        "Work": f"`gramian grade`, {len(first.submissions())} submissions",
        "One job": f"{duration(one.wall)} ({duration(one.cpu)} of CPU)",
        "Two jobs": f"{duration(two.wall)} ({duration(two.cpu)} of CPU)",
        "Throughput": f"{one.wall / two.wall:.2f} times",
        "Target": verdict(f"{TARGET} times", one.wall >= TARGET * two.wall),
    }
