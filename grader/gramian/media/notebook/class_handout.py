"""class-handout.zip: one link for the class, from which each student draws their own notebook."""

import json
from collections.abc import Mapping

from ...assignment.settings import Settings
from ...people.roster import Student
from ...templating import renderer
from ...variants.stamp import Stamp, alias
from ...zips import zipped
from .cells import COLLAPSED, LOCKED, code_cell, text_cell
from .handout import UNNAMED, NotebookDocument

render = renderer(__package__)


class ClassHandout:
    """Every notebook of a class. They share most of their lines, so each line is stored once."""

    def __init__(self, settings: Settings, class_id: str) -> None:
        self.settings, self.class_id = settings, class_id
        self.lines: dict[str, int] = {}
        self.notebooks: list[tuple[str, str]] = []
        self.students: dict[str, int] = {}
        self.spares: list[int] = []

    def add(self, file: bytes, stamp: Stamp, student: Student | None) -> None:
        """Add a notebook with no name in it yet, as a student's or else as the next spare."""
        number = len(self.notebooks)
        # Cut after each line of a cell's source, at a character that JSON never leaves bare.
        lines = file.decode().replace("\\n", "\\n\0").split("\0")
        places = [self.lines.setdefault(line, len(self.lines)) for line in lines]
        self.notebooks.append((str(stamp), " ".join(map(str, places))))
        if student is None:
            self.spares.append(number)
        for name in student.names if student else ():
            self.students[alias(self.class_id, name)] = number

    def as_zip(self, support_files: Mapping[str, bytes]) -> bytes:
        data_file = f"{self.settings.name}.dat"
        values = {"settings": self.settings, "class_id": self.class_id, "data_file": data_file}
        start = [
            text_cell("opening", render("start.md", **values)),
            code_cell("student", 'me = ""  # your email or student id, between the quotes'),
            code_cell(
                "fetch", render("start.py", unnamed=UNNAMED, **values), **LOCKED, **COLLAPSED
            ),
        ]
        data = {"students": self.students, "spares": self.spares, "notebooks": self.notebooks}
        files = {"start.ipynb": NotebookDocument(start, {}).as_file(), **support_files}
        return zipped({**files, data_file: json.dumps(data | {"lines": list(self.lines)})})
