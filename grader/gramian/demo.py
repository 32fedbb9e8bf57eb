"""`gramian demo`: the main job, on a sample class."""

from pathlib import Path

from .assignment.new import new_assignment
from .errors import GramianError
from .grading.grade import grade
from .grading.pipeline import Graded
from .release.build import Built, build
from .release.simulate import simulate
from .running.backends import CannotConfineError

STUDENTS = 30
MARKER = ".demo"


def demo(folder: Path) -> tuple[Built, Graded]:
    if not (folder / MARKER).exists():
        if folder.exists() and any(folder.iterdir()):
            raise GramianError(f"{folder} has files in it that no demo made; choose another folder")
        new_assignment(folder, students=STUDENTS)
        (folder / MARKER).touch()
    built, submissions = build(folder), folder / "simulated"
    simulate(folder, submissions)
    try:
        return built, grade(folder, submissions)
    except CannotConfineError:
        # The only code in these notebooks is our own.
        return built, grade(folder, submissions, confined=False)
