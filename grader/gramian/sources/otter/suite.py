"""DIR/otter: the tests and support files of an imported assignment."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ...authoring.cases import CaseOutline
from ...authoring.exercise import Exercise, Problem
from ...errors import GramianError
from ...files import read_text
from ...running.protocol import Protected, Tests
from ...variants.issued import EVERYBODYS
from ...variants.paper import Item, Paper, Section
from ...variants.question import Question
from .options import Otter
from .outlines import outlines
from .part import OtterTest
from .protecting import protect


@dataclass(frozen=True)
class Suite:
    tests: Tests
    parts: list[OtterTest]
    # Files in tests/ that count for nothing, each with the reason.
    left_out: dict[str, str]
    # Whether the tests, or the modules that come with them, may open the notebook's own file.
    reads_notebook: bool
    # How many cases have all their expected values judged outside the notebook.
    protected_cases: int

    @property
    def has_hidden(self) -> bool:
        return any(case.hidden for part in self.parts for case in part.cases)

    def paper(self) -> Paper:
        exercise = Exercise("otter", "Tests", "", dict, lambda: Problem("", self.parts))
        items = [Item(part.name, part.points, part) for part in self.parts]
        return Paper(EVERYBODYS, [Section(Question(), exercise, items)])


def _as_counted(name: str) -> list[str]:
    """A key to sort names by, so that q2 comes before q10."""
    return [piece.zfill(12) if piece.isdigit() else piece for piece in re.split(r"(\d+)", name)]


def read_suite(home: Path, options: Otter, files: Mapping[str, bytes]) -> Suite:
    sources = {path.stem: read_text(path) for path in sorted((home / "tests").glob("*.py"))}
    found = outlines(home, sources, files)
    # Otter files results under a test's own name, so of two that share one it counts the last.
    counted = {test["name"]: (stem, test) for stem, test in found.items() if test}
    if not counted:
        raise GramianError("there is no otter test in tests/")
    names, parts = {stem: name for name, (stem, _) in counted.items()}, []
    for name in sorted(counted, key=_as_counted):
        cases = [CaseOutline(**case) for case in counted[name][1]["cases"]]
        rules = counted[name][1]["all_or_nothing"], options.show_hidden
        parts.append(OtterTest(name, "", cases, *rules, points=sum(c.points for c in cases)))
    left_out = {
        stem: f'another test is also named "{test["name"]}"' if test else "it is not a test"
        for stem, test in found.items()
        if stem not in names
    }
    protected, protected_cases = dict[str, Protected](), 0
    for stem, test in counted.values():
        rewritten, count = protect(sources[stem], [case["hidden"] for case in test["cases"]])
        protected |= {stem: rewritten} if rewritten else {}
        protected_cases += count
    kept = {stem: sources[stem] for stem in names}
    tests = Tests(kept, names, options.seed, options.seed_variable, protected)
    modules = (data for name, data in files.items() if name.endswith(".py"))
    reads_notebook = "ipynb" in "".join(tests.sources.values()) or b"ipynb" in b"".join(modules)
    return Suite(tests, parts, left_out, reads_notebook, protected_cases)
