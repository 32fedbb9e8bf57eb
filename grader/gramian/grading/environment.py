"""Marks that a notebook may have lost to our environment, and not through its own fault."""

import re
from collections.abc import Iterator, Sequence

from ..intake.notebook import Notebook
from ..running.job import Observation
from ..running.libraries import WELL_KNOWN
from .flags import Flag, Note
from .result import Marked


def _complaints(seen: Observation) -> str:
    """Errors' messages and failed cases', but none from a function's calls on hidden inputs."""
    cases = (case.message for answer in seen.answers.values() for case in answer.cases)
    raised = (call.fault for answer in seen.answers.values() for call in answer.calls[:1])
    faults = filter(None, [*seen.errors.values(), *raised])
    return "\n".join([*(fault.message for fault in faults), *cases])


def missing_modules(seen: Observation) -> list[str]:
    return sorted(set(re.findall(r"No module named '(?!__)([\w.]+)", _complaints(seen))))


def environment_notes(
    notebook: Notebook, seen: Observation, parts: Sequence[Marked], *, imported: bool
) -> Iterator[Note]:
    """What differed between the student's computer and ours. `imported` is from otter."""
    lost_marks = any(part.score != part.item.points for part in parts)
    for name in missing_modules(seen)[:3]:
        text = f"The notebook imports {name}, which the grader lacks."
        # A misspelling is the student's to answer for. A well-known library is not.
        is_ours = name in WELL_KNOWN and any(
            part.stop and name in part.stop.message for part in parts
        )
        # What an imported assignment may use is not known, apart from Colab's own helpers.
        if imported and name.partition(".")[0] != "google":
            is_ours = lost_marks
        yield Note(Flag.NO_MODULE, text, review=is_ours, about=name)
    if notebook.left_out and lost_marks:
        text = f"{notebook.left_out[0]} came with the notebook, but is past the limit on such files"
        yield Note(Flag.FILE_LEFT_OUT, f"{text}, so staff will look at it.", review=True)
