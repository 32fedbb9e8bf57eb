"""A simulated class's notebooks, filled in as students would fill them in."""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone

from ...assignment.folder import Assignment
from ...authoring.part import Part
from ...errors import GramianError
from ...intake.parcel import Upload
from ...people.roster import Student
from ...zips import zipped
from .handout import NotebookDocument, addressed, answered, handout_notebook
from .wording import stub

# In every class of this many, one sends nothing, one a classmate's notebook, one a damaged file.
# Where there is a due date, one more is late.
MISHAPS_EVERY = 30
LONG_AGO = datetime(2020, 1, 15, tzinfo=timezone.utc)


def _answer(part: Part, skill: float, rng: random.Random) -> str:
    attempts = list(part.attempts())
    right = [attempt.code for attempt in attempts if not attempt.mistake]
    wrong = [attempt.code for attempt in attempts if attempt.mistake]
    if rng.random() < skill:
        return rng.choice(right)
    code, slip = rng.choice(right), rng.random()
    if slip < 0.08 or not wrong:
        return stub(part)
    if slip < 0.14 and code.endswith(")"):
        return code[:-1]
    if slip < 0.22 and "    return " in code:
        return code.replace("    return ", "    result = ") + "\n    print(result)"
    return rng.choice(wrong)


def _filled_in(assignment: Assignment, student: Student, rng: random.Random) -> bytes | None:
    variant = assignment.issued.variant_of(student.id)
    if not variant:
        return None
    paper = assignment.paper(assignment.issued.latest(variant))
    for item in paper.items:
        if item.fault:
            raise GramianError(f'"{item.name}" cannot be posed: {item.fault}')
    handout = handout_notebook(assignment.settings, paper, assignment.stamp(paper.handout))
    skill = rng.betavariate(6, 2)
    answers = {part.name: _answer(part, skill, rng) for part in paper.parts}
    cells = answered(handout, paper, answers)
    filled_in = NotebookDocument(cells, handout.metadata | {"simulated": True})
    return addressed(filled_in.as_file(), student)


def simulated_uploads(assignment: Assignment, seed: int) -> Iterator[Upload]:
    settings, earlier = assignment.settings, None
    due = settings.late.due
    for number, student in enumerate(assignment.roster):
        rng = random.Random(f"{seed} {student.id}")
        own = _filled_in(assignment, student, rng)
        mishaps = {12: None, 18: earlier, 24: own and own[: len(own) // 2]}
        if sent := mishaps.get(number % MISHAPS_EVERY, own):
            name = f"{settings.name}.ipynb"
            if rng.random() < 0.2:
                name, sent = f"{settings.name}.zip", zipped({name: sent})
            late = bool(due) and number % MISHAPS_EVERY == 6
            gap = timedelta(minutes=rng.randint(5, 3000) + settings.late.grace_minutes)
            time = (due or LONG_AGO).astimezone(timezone.utc) + (gap if late else -gap)
            yield Upload(student, name, sent, time, late)
        earlier = own
