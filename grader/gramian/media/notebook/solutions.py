"""Running solution notebooks, as submissions will be run."""

from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath

from ...assignment.folder import Assignment
from ...authoring.marks import Outcome
from ...errors import GramianError
from ...grading.mark import grade_one
from ...grading.ownership import Submitter
from ...intake.archive import File
from ...people.roster import Student
from ...running.runner import runner_for_own_code


def run_solutions(assignment: Assignment, solutions: Mapping[str, bytes]) -> None:
    """Raise unless each of these solution notebooks, by student, earns full marks."""
    settings = assignment.settings
    with runner_for_own_code(settings.limits, settings.packages, [assignment.folder]) as runner:
        for name, solution in solutions.items():
            file = File(PurePosixPath("solutions.ipynb"), len(solution), partial(bytes, solution))
            submitter = Submitter.named(assignment, [name])
            result = grade_one(assignment, Student(name), submitter, [file], runner)
            faults = [f"{stop.message} (in `{stop.code}`)" for stop in result.stops]
            faults += [
                f'"{part.item.name}" is marked as {part.mark.outcome.value}'
                for part in result.parts
                if part.mark.outcome not in (Outcome.CORRECT, Outcome.AWAITING)
            ]
            if not result.parts:
                faults += [note.staff or note.text for note in result.notes]
            if faults:
                raise GramianError(f"the solution notebook of {name} fails: {faults[0]}")
