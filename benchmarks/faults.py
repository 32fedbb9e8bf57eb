"""A class in which every tenth submission has one of the tests' faults: `faults.py STUDENTS`."""

import random
import shutil
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from measure import measure

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from classroom import Course, lost
from intake.test_files import FULL_MARKS, REVIEW, UNREADABLE
from running.test_faults import CASES, LIMITS

GRAMIAN = Path(sys.executable).with_name("gramian")


def as_file(change):
    return lambda solution, _: {".ipynb": change(solution).bytes()}


# Each makes a student's files, and has the status and the lost parts that must come of them.
FAULTS = [
    *((as_file(change), "graded", costs) for change, costs, _ in CASES.values()),
    *((make, "graded", set()) for make in FULL_MARKS.values()),
    *((make, "unreadable", None) for name, (make, _) in UNREADABLE.items() if name != "symlink"),
    *((make, "review", None) for make, _ in REVIEW.values()),
]


def main(students: int = 1000) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        course = Course(Path(temporary), students)
        (course.folder / "data").mkdir()
        (course.folder / "data/x.csv").write_text("a\n1\n")
        course.edit("assignment.toml", "title =", 'files = ["data"]\ntitle =')
        course.add("assignment.toml", LIMITS).build()
        measure(GRAMIAN, "simulate", course.folder, "--out", course.inbox)
        grade = GRAMIAN, "grade", course.folder, course.inbox, "--cell-timeout", 2, "--start-over"
        clean_cost, clean = measure(*grade), course.grades()
        mixed = random.Random(0).sample(FAULTS, len(FAULTS))
        planted = dict(zip(list(clean)[::10], cycle(mixed), strict=False))
        for student, (make, _, _) in planted.items():
            for earlier in course.inbox.glob(f"{student}.*"):
                earlier.unlink()
            for ending, data in make(course.solution(student), course.handout(student)).items():
                (path := course.inbox / f"{student}{ending}").parent.mkdir(exist_ok=True)
                path.write_bytes(data)
        shutil.rmtree(course.folder / "results")
        cost, rows = measure(*grade), course.grades()
    right = [
        student
        for student, (_, status, costs) in planted.items()
        if rows[student]["status"] == status and costs in (None, lost(rows[student]))
    ]
    same = sum(rows[student] == clean[student] for student in clean if student not in planted)
    print(f"{len(right)} of {len(planted)} faulty rows right", *sorted(set(planted) - set(right)))
    print(f"{same} of {len(clean) - len(planted)} other rows as in the clean run")
    for label, spent in (("Clean", clean_cost), ("With faults", cost)):
        print(f"{label}: {spent.wall:.0f} s, {spent.cpu:.0f} s of CPU, {spent.megabytes:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
