"""An instructor's own notebook, written for otter assign, whose # DRAW cells run for each student.

`master` reads it, `flow` follows its names, and `parts` makes parts of its questions. `keys` runs
its draws and its solution, and stores what they give with each student's draw. Questions of a bank
may follow it.
"""

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...answers.calls import Answer
from ...assignment.settings import SettingError
from ...assignment.support import files_in
from ...authoring.bank import Bank
from ...authoring.document import NAME, document_exercise, outline_of
from ...authoring.part import Part
from ...errors import suggest
from ...running.job import Job
from ...variants.issued import Issued
from ...variants.paper import Paper
from ...variants.question import Question
from .. import Source
from ..bank import BankSettings, BankSource
from .files import Files, files_of
from .flow import Flow, read_statements
from .follow_through import follow_up
from .keys import Keys
from .master import read_master
from .parts import cells_of, parts_of
from .proofreading import proofread
from .solution import Solution


class NotebookOptions(BaseModel, extra="forbid", frozen=True):
    master: Annotated[str, Field(pattern=r"^[^/\\]+\.ipynb$")]
    # Raise it to draw everybody's data again.
    version: int = 1


class NotebookSettings(BankSettings, frozen=True):
    notebook: NotebookOptions


@dataclass(frozen=True)
class NotebookSource(Source):
    settings: NotebookSettings

    follows_up = True

    @cached_property
    def _flow(self) -> Flow:
        name = self.settings.notebook.master
        if not (self.folder / name).is_file():
            near = [path.name for path in self.folder.glob("*.ipynb")]
            said = f'there is no file "{name}"{suggest(name, near)}'
            raise SettingError(("notebook", "master"), said)
        return Flow(read_master(self.folder / name))

    @cached_property
    def _parts(self) -> list[Part]:
        return parts_of(self._flow)

    @cached_property
    def _files(self) -> Files:
        return files_of(self._flow.master, self.folder)

    @cached_property
    def _solution(self) -> Solution:
        return Solution(self._flow, self._parts, self.support_files)

    @cached_property
    def _question(self) -> Question:
        """An edit to what is drawn, given or asked for, but not to comments, makes new handouts."""
        draws = (cell for cell in self._flow.master.cells if cell.draws)
        code = [[s.node and ast.unparse(s.node) for s in read_statements(c.source)] for c in draws]
        asked = [names.asked for names in self._flow.questions.values()]
        parts = {
            "draws": [code, *self._flow.givens.values()],
            "given": [self._flow.given_code(), asked],
        }
        digests = {
            name: sha256(repr(part).encode()).hexdigest()[:12] for name, part in parts.items()
        }
        return Question(NAME, parameters=digests, version=self.settings.notebook.version)

    @cached_property
    def _others(self) -> list[BankSource]:
        """The source of the questions that follow the notebook's own, if there are any."""
        others = BankSource(self.folder, self.settings, self.packages)
        return [others] if self.settings.question else []

    @cached_property
    def bank(self) -> Bank:
        cells = list(cells_of(self._flow, self._parts))
        own = document_exercise(self.settings.heading, self._parts, cells)
        return {name: found for o in self._others for name, found in o.bank.items()} | {NAME: own}

    @cached_property
    def questions(self) -> list[Question]:
        _ = self.bank
        return [self._question, *(question for o in self._others for question in o.questions)]

    def prepare(self, issued: Issued, students: Sequence[str] = ()) -> list[str]:
        kept = files_in(self.folder, [self.folder / name for name in self._files.for_staff])
        keys = Keys(self._solution, self._question, self.settings, self.folder, kept)
        variants = list(map(issued.enrol, students))
        keys.update(issued, variants)
        if not variants:
            return []
        keys.choose_public_tests(issued, variants)
        draws = filter(None, (issued.draw(v, self._question.draw_key) for v in variants))
        return list(proofread(self._solution, self._files, draws))

    def worth(self, issued: Issued) -> list[tuple[Question, dict[str, float]]]:
        own = self._question, {part.name: part.points for part in self._parts}
        return [own, *(pair for others in self._others for pair in others.worth(issued))]

    @property
    def rules(self) -> list[object]:
        return [self._solution.digest, self.outlines, *(others.rules for others in self._others)]

    @property
    def outlines(self) -> Mapping[str, Any]:
        return {NAME: outline_of(self._parts)}

    @property
    def own_files(self) -> dict[str, bytes]:
        return files_in(self.folder, [self.folder / self.settings.notebook.master])

    @cached_property
    def listed_files(self) -> dict[str, bytes]:
        names: Iterable[str] = (*self.settings.files, *self._files.for_students)
        found = files_in(self.folder, [self.folder / name for name in names])
        return {name: data for name, data in found.items() if name not in self._files.for_staff}

    def follow_up(self, paper: Paper, answers: Mapping[str, Answer]) -> Job | None:
        own = (section for section in paper.sections if section.exercise.name == NAME)
        return next((follow_up(self._solution, section, answers) for section in own), None)


SOURCE, SETTINGS = NotebookSource, NotebookSettings
