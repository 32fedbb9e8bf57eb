"""Running solution notebooks, as submissions will be run."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import PurePosixPath

from ...assignment.folder import Assignment
from ...authoring.marks import Outcome
from ...grading.mark import grade_one
from ...grading.ownership import Submitter
from ...intake.archive import File
from ...people.roster import Student
from ...running.runner import runner_for_own_code


def solution_faults(
    assignment: Assignment, solutions: Mapping[str, bytes]
) -> Iterator[tuple[str, str]]:
    """For each student whose solution notebook does not earn full marks, the first cause."""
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
            faults += [] if result.parts else [note.staff or note.text for note in result.notes]
            yield from ((name, fault) for fault in faults[:1])
