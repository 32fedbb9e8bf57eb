"""The digests that the gradebook stores.

Marks, totals and times hang on these, so each spells out what it covers. To change what one gives
takes a new format and a migration.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import PurePosixPath

from ..answers.calls import Answer
from ..intake.notebook import Notebook
from ..intake.pictures import linked_pictures
from ..intake.submission import Submission
from ..running.protocol import Cell, Tests


def _digest(fields: object) -> str:
    return sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


def _files_used(notebook: Notebook) -> list[str]:
    """The digests of its modules, of files that its code names, and of its linked pictures."""
    words = set(re.findall(r"""[^"'/\\\n]+""", notebook.code)) if notebook.files else set()
    words |= set(re.findall(r"[\w.-]+", notebook.code)) if notebook.files else set()
    used = sorted(
        digest
        for name, digest in notebook.files.items()
        if name.endswith(".py") or PurePosixPath(name).name in words
    )
    return used + linked_pictures("\n".join(notebook.written.values()), notebook)


def of_work(submission: Submission) -> str:
    """A student's code, words and pictures, whatever the files are called and the cells printed."""
    notebooks = [
        [
            [cell.source for cell in notebook.cells],
            notebook.written,
            _files_used(notebook),
            notebook.stamp,
            notebook.is_solution,
            notebook.simulated,
        ]
        for notebook in submission.notebooks
    ]
    return _digest(notebooks or submission.unread or submission.problem)


def of_notebook(
    cells: Sequence[Cell], files: Mapping[str, str], folder: str, tests: Tests | None
) -> str:
    """All that is run, whatever is asked of it afterwards. `files` gives each file's digest."""
    listed = [
        {"source": cell.source, "answers": cell.answers, "tests": cell.tests, "seeded": cell.seeded}
        for cell in cells
    ]
    suite = tests and {
        "sources": tests.sources,
        "parts": tests.parts,
        "seed": tests.seed,
        "seed_variable": tests.seed_variable,
    }
    return _digest([listed, files, suite, folder] if folder else [listed, files, suite])


def of_request(part: str, calls: Sequence[str]) -> str:
    """What a run was asked about one part."""
    return _digest([part, calls])[:16]


def of_answer(variant: str, answer: Answer, code: Iterable[str]) -> str:
    """An answer as a person saw it, with the code that they marked it for."""
    return _digest([variant, answer.value, [call.value for call in answer.calls], list(code)])[:16]


def of_question(variant: str, givens: str) -> str:
    """The values that a student was asked about."""
    return _digest([variant, givens])[:16]
