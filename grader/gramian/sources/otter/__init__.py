"""An assignment that was written for otter: one paper for everybody, whose parts are its tests."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from ...assignment.scale import Scale
from ...assignment.settings import SettingError
from ...assignment.support import files_in
from ...authoring.bank import Bank
from ...gradebook.flags import Flag, Note
from ...intake.archive import UnreadableError
from ...intake.notebook import Notebook, read_notebook
from ...running.job import Observation
from ...running.protocol import Tests
from ...running.runner import Runner
from ...variants.issued import Handout, Issued
from ...variants.paper import Paper
from ...variants.question import Question
from .. import ANSWERS_NOTHING, Source
from .options import OtterSettings
from .outlines import read_outlines
from .suite import Suite, read_suite

# The folder that holds the tests and the support files.
OTTER = "otter"
# The digest of each support file before any correction, and so as students have it.
AS_IMPORTED = "as-imported.json"
CHECKED = re.compile(r"""\bgrader\.check\(\s*["']([^"'\n]+)""")


@dataclass(frozen=True)
class OtterSource(Source):
    settings: OtterSettings

    private = (OTTER,)
    has_handouts = False

    @cached_property
    def _suite(self) -> Suite:
        return read_suite(self.folder / OTTER, self.settings.otter, self.support_files)

    @cached_property
    def bank(self) -> Bank:
        return {}

    @cached_property
    def questions(self) -> list[Question]:
        if self.settings.question:
            raise SettingError(("question",), "an imported assignment's questions are its tests")
        if self.settings.staff_files:
            message = "imported tests run with the notebook, so no file can be kept from it"
            raise SettingError(("staff_files",), message)
        return []

    def paper(self, handout: Handout, issued: Issued) -> Paper:
        return self._suite.paper()

    def worth(self, issued: Issued) -> list[tuple[Question, dict[str, float]]]:
        return [(Question(), {part.name: part.points for part in self._suite.parts})]

    @property
    def scale(self) -> Scale:
        return self.settings.otter

    @property
    def rules(self) -> list[object]:
        return [self.settings.otter.model_dump(), self.tests.sources]

    @property
    def own_files(self) -> dict[str, bytes]:
        return files_in(self.folder, [self.folder / OTTER])

    @cached_property
    def support_files(self) -> dict[str, bytes]:
        imported = self.folder / OTTER / "files"
        return files_in(imported, [imported]) | self.listed_files

    @property
    def requirements(self) -> list[str]:
        return ["otter-grader", *self.settings.otter.requirements]

    def why_foreign(self, notebook: Notebook, answer_names: Collection[str]) -> str | None:
        ours, its = self.settings.otter.assignment_name, notebook.otter_name
        if ours and its:
            return None if its == ours else f'it is a notebook for another assignment, "{its}"'
        checked = set(CHECKED.findall(notebook.code))
        is_ours = not checked or checked & {*self.tests.sources, *self._suite.left_out}
        return None if is_ours else ANSWERS_NOTHING

    def _driver(self, notebooks: list[Notebook], scripts: list[Notebook]) -> Notebook | None:
        """The course's notebook, which otter runs on the work where students write a module."""
        given = [name for name in self.support_files if re.fullmatch(r"[^/]+\.ipynb", name)]
        if len(given) == 1 and all(sent.name.endswith(given[0]) for sent in notebooks):
            # A module in a package of the course's shows where the top of the student's folder is.
            packaged = (
                script.name.removesuffix(name) + given[0]
                for script in scripts
                for name in self.support_files
                if f"/{script.name}".endswith(f"/{name}")
            )
            beside = next(packaged, str(PurePosixPath(scripts[0].name).with_name(given[0])))
            with suppress(UnreadableError):
                return read_notebook(beside, self.support_files[given[0]])
        return None

    def to_run(
        self, notebooks: list[Notebook], scripts: list[Notebook], has_unusable: bool
    ) -> list[Notebook]:
        if scripts and (driver := self._driver(notebooks, scripts)):
            return [driver]
        # Any script would pass for an answer to the tests, so none stands in for a lost notebook.
        return notebooks if notebooks or has_unusable else scripts

    @property
    def reads_notebook(self) -> bool:
        return self._suite.reads_notebook

    @cached_property
    def _as_imported(self) -> dict[str, str]:
        path = self.folder / OTTER / AS_IMPORTED
        return dict(json.loads(path.read_bytes())) if path.exists() else {}

    def keeps_students_copy(self, name: str, digest: str) -> bool:
        """Otter keeps what a student has changed in a folder."""
        return "/" in name and digest != self._as_imported.get(name)

    @property
    def tests(self) -> Tests:
        return self._suite.tests

    def load_tests(self, runner: Runner) -> None:
        read_outlines(self.tests.sources, self.support_files, runner)

    def notes(self, seen: Observation) -> Iterator[Note]:
        if replaced := [n for n in seen.replaced if n not in self.settings.otter.may_replace]:
            text = "The notebook changed or searched the code that its tests stand on"
            advice = "If the course's own code does that, list it in may_replace under [otter]."
            staff = f"{text}: {', '.join(replaced)}. {advice}"
            told = f"{text}, so staff will look at it."
            yield Note(Flag.REPLACED_LIBRARY, told, staff, review=True)
        for name, answer in seen.answers.items():
            if unjudged := next(filter(None, (case.unjudged for case in answer.cases)), None):
                told = f"An answer in {name} could not be judged, so staff will look at it."
                staff = (
                    f"A case of {name} earned nothing, since it rests on {unjudged}. If the test "
                    "is meant to, add the line PROTECT = False to its file and regrade."
                )
                yield Note(Flag.UNJUDGED, told, staff, review=True, about=name)


SOURCE, SETTINGS = OtterSource, OtterSettings
