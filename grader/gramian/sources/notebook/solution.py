"""Running a master's solution on one student's givens, for their keys."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from ...authoring.kinds.probed import Key, Probed
from ...authoring.part import Part
from ...running.job import Job, Observation
from ...running.protocol import Cell
from ...variants.frozen import WHOLE
from .drawing import OPENING, SolutionError, seeding
from .flow import DRAWN, Flow, quotes_in, split_quote
from .master import MasterCell, MasterQuestion

MAX_QUOTE = 5_000
# How a test fails that reads its expected value from a file which students do not get.
FOR_STAFF = ("FileNotFoundError", "ModuleNotFoundError")


class Step(NamedTuple):
    # The master's cell that it comes from, if any.
    origin: MasterCell | None
    cell: Cell


def _as_written(part: Part) -> str:
    """The name under which a question's own tests are tried on the solution."""
    return f"{part.name}.as-written"


@dataclass(frozen=True)
class Solution:
    flow: Flow
    parts: Sequence[Part]
    # Those beside every notebook. The solution gets no others, as no student does.
    files: Mapping[str, bytes]

    @cached_property
    def probed(self) -> dict[str, Probed]:
        return {part.name: part for part in self.parts if isinstance(part, Probed)}

    @cached_property
    def questions(self) -> dict[str, MasterQuestion]:
        return {question.name: question for question in self.flow.master.questions}

    @cached_property
    def _quotes(self) -> dict[str, tuple[MasterCell, str]]:
        """Each quote with its cell, by the variable that is to hold its text."""
        found = [(cell, quote) for cell in self.flow.master.cells for quote in quotes_in(cell)]
        return {f"_quote_{place}": pair for place, pair in enumerate(found)}

    def steps(self, drawn: Sequence[str], after: Mapping[str, str] = {}) -> Iterator[Step]:
        """The cells to run. `after` has code to run once a question's answers have been noted."""
        code = iter(drawn)
        yield Step(None, Cell(OPENING))
        for cell in self.flow.master.cells:
            if cell.is_code:
                yield Step(cell, Cell(next(code, "") if cell.draws else cell.source))
            for variable, (home, quote) in self._quotes.items():
                if home is cell:
                    expression, style = split_quote(quote) or ("", "")
                    source = f"{variable} = '_' + format(({expression}), {style!r})"
                    yield Step(cell, Cell(source, (variable,)))
            part = self.probed.get(cell.question)
            if part and cell is self.questions[part.name].cells[-1]:
                yield Step(None, Cell("", (part.name, _as_written(part))))
                yield Step(None, Cell(after.get(part.name, "")))

    def job(self, drawn: Sequence[str], seed: int | None = None) -> Job:
        """With a `seed`, chance goes another way than it does in any student's run."""
        cells = [step.cell for step in self.steps(drawn)]
        if seed is not None:
            cells[0] = Cell(f"{cells[0].source}\n{seeding(seed, existing=False).source}")
        calls: dict[str, Sequence[str]] = dict.fromkeys(self._quotes, ())
        for name, part in self.probed.items():
            calls[name] = part.calls
            if self.questions[name].tests:
                header = part.header._replace(shown=()).source
                calls[_as_written(part)] = [header, *(case.as_written for case in part.cases)]
        return Job(cells, calls, (), self.files)

    @cached_property
    def digest(self) -> str:
        """Of all that keys depend on, but for the givens and the libraries."""
        job = self.job([])
        checks = [repr([case[2:] for case in part.cases]) for part in self.probed.values()]
        fixed = [question.config.fixed for question in self.questions.values()]
        files = {name: sha256(data).hexdigest() for name, data in self.files.items()}
        names = [part.name for part in self.parts]
        whole = [[cell.source for cell in job.cells], job.parts, checks, fixed, files, names]
        return sha256(json.dumps(whole).encode()).hexdigest()[:16]

    def failures(self, seen: Observation) -> Iterator[tuple[MasterCell, str]]:
        """Each cell of the master that raised, with its error."""
        steps = list(self.steps([]))
        for place, fault in seen.errors.items():
            if origin := steps[place].origin:
                yield origin, fault.message

    def _require_sound(self, seen: Observation) -> None:
        steps = list(self.steps([]))
        for place, fault in seen.errors.items():
            origin = steps[place].origin
            if fault.limit and origin and origin.is_solution:
                # Another draw would take as long to fail in the same way.
                advice = "raise it under [limits] in assignment.toml"
                raise self.flow.master.error(origin.raw.number, f"{fault.message}; {advice}")
        failures = list(self.failures(seen))
        for cell, message in failures:
            if not cell.is_code:
                raise SolutionError(cell.raw.number, f"a value that it quotes fails with {message}")
            if cell.draws or cell.is_solution:
                earlier = [f"cell {c.raw.number} ({m})" for c, m in failures if c.raw < cell.raw]
                cause = f", after {earlier[-1]}" if earlier else ""
                whose = f"the solution of {cell.question}" if cell.question else "it"
                raise SolutionError(cell.raw.number, f"{whose} fails with {message}{cause}")
        if seen.abandoned:
            raise SolutionError(self.flow.master.cells[-1].raw.number, seen.abandoned)

    def _key(self, part: Probed, seen: Observation) -> Key:
        question, key = self.questions[part.name], part.key_from(seen.answers[part.name].calls)
        tried = seen.answers[_as_written(part)].calls[1:] if question.tests else ()
        is_same_for_all = (
            question.config.fixed or DRAWN not in self.flow.questions[part.name].origins
        )
        passed = []
        for place, (case, call) in enumerate(zip(part.cases, tried, strict=False)):
            if call.fault and is_same_for_all and not call.fault.message.startswith(FOR_STAFF):
                said = f"the solution of {part.name} fails this test with {call.fault.message}"
                raise SolutionError(question.tests[place].number, said)
            passed += [place] if case.as_written and not call.fault else []
        return key._replace(passed=passed)

    def keys(self, seen: Observation) -> dict[str, Any]:
        """Each part's layout, and under WHOLE the quotes. Raises SolutionError."""
        self._require_sound(seen)
        quotes: dict[int, dict[str, str]] = {}
        for variable, (cell, quote) in self._quotes.items():
            text = str(seen.answers[variable].value)[1:MAX_QUOTE]
            quotes.setdefault(cell.raw.number, {})[quote] = text
        layouts: dict[str, Any] = {}
        for part in self.parts:
            own = (quotes.get(cell.raw.number, {}) for cell in self.questions[part.name].cells)
            key = self._key(part, seen) if isinstance(part, Probed) else Key()
            layouts[part.name] = key._replace(quotes={q: t for d in own for q, t in d.items()})
        return layouts | {WHOLE: {"quotes": {str(number): own for number, own in quotes.items()}}}


def _digest(value: object) -> str:
    """The last digits differ with the order of rows, and from machine to machine."""
    written = re.sub(r"\d+\.\d{7,}", lambda found: f"{float(found[0]):.7g}", json.dumps(value))
    return sha256(written.encode()).hexdigest()[:12]


def value_digests(key: Key) -> dict[str, str]:
    """Of each of a key's variables, by name, and of what its probes recorded, by their digest."""
    names = {name: _digest(value) for name, value in key.names.items()}
    return names | {key.digest: _digest(key.records)}


def judged_by(key: Key) -> str:
    """A digest of a key's values, to tell whether they vary."""
    return _digest([key.records, key.names])
