"""What an instructor should know of a master that builds: a line each, by question and cell."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...authoring.kinds.probed import Key
from ...variants.frozen import WHOLE, Draw
from .files import Files
from .flow import DRAWN, read_statements
from .master import MasterCell, MasterQuestion
from .solution import Solution, judged_by

NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?(?![\w]|\.\d)")
RANDOM = re.compile(r"\brandom\.|\brng\b|\.sample\(")
SEEDED = re.compile(r"seed|random_state|default_rng\(|RandomState\(")
# Headings, references, addresses, quotes and tags hold numbers that say nothing of the data.
NOT_PROSE = re.compile(
    r"^#.*|\b(question|part|section|figure|problem|task|exercise|lab|q)s? *[\d.]+|\]\([^)]*\)"
    r"|https?:\S+|\{\{ .*? \}\}|<[^<>]*>|```.*?```",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass
class Survey:
    """What a class's draws have in common, gathered one draw at a time."""

    draws: int = 0
    givens: set[int] = field(default_factory=set)
    keys: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    rejected: Counter[tuple[int, str]] = field(default_factory=Counter)
    failures: Counter[tuple[int, str]] = field(default_factory=Counter)
    unconverted: Counter[tuple[str, int]] = field(default_factory=Counter)
    example: dict[str, Key] = field(default_factory=dict)

    def add(self, draw: Draw, solution: Solution) -> None:
        self.draws += 1
        self.givens.add(hash(draw.givens))
        self.rejected.update(map(tuple, draw.layouts[WHOLE].get("rejected", ())))
        self.failures.update(map(tuple, draw.layouts[WHOLE].get("failures", ())))
        for name, part in solution.probed.items():
            self.example[name] = key = Key(*draw.layouts[name])
            self.keys[name].add(judged_by(key))
            for place, (case, records) in enumerate(zip(part.cases, key.records, strict=True)):
                self.unconverted[name, place] += bool(case.probe and records is None)


def _typed(question: MasterQuestion, asked: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The answers that the solution states, and does not work out."""
    for cell in question.solution_cells:
        for statement in read_statements(cell.source):
            is_stated = isinstance(statement.node, ast.Assign) and not statement.reads
            value = getattr(statement.node, "value", None)
            if is_stated and value and ast.unparse(value) not in ("[]", "{}"):
                yield from ((cell.raw.number, name) for name in asked if name in statement.binds)


def _numbers(text: str) -> dict[str, float]:
    return {found: float(found.replace(",", "")) for found in NUMBER.findall(text)}


def _quoted_numbers(cell: MasterCell, results: set[float], settings: set[float]) -> list[str]:
    """The numbers in some prose that look like results: one that was saved, or a precise one."""
    found = []
    for written, value in _numbers(NOT_PROSE.sub("", cell.source)).items():
        places = len(written.partition(".")[2])
        digits = len(re.sub(r"\D", "", written).lstrip("0"))
        is_result = digits > 1 and any(round(result, places) == value for result in results)
        if value not in settings and (is_result or (places and digits > 2)):
            found.append(written.rstrip(","))
    return found


def _on_prose(solution: Solution) -> Iterator[tuple[int, str]]:
    flow, cells = solution.flow, solution.flow.master.cells
    drawn = [cell for cell in cells if cell.is_code and cell.raw.number in flow.drawn_cells]
    # A table's own entries are too many to tell anything by.
    texts = [cell.raw.shown(kind) for cell in drawn for kind in ("execute_result", "stream")]
    texts = [text if len(text) < 400 else text.rpartition("\n")[2] for text in texts]
    for question in flow.master.questions:
        if DRAWN in flow.questions[question.name].origins:
            texts += [test.written.code for test in question.tests]
    results = {value for text in texts for value in _numbers(text).values()}
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    settings = set(_numbers(code).values())
    for cell in cells:
        is_after = flow.givens and cell.raw.number > min(flow.givens)
        if is_after and not cell.is_code and (found := _quoted_numbers(cell, results, settings)):
            listed = ", ".join(found[:5])
            yield (
                cell.raw.number,
                f"{listed} may depend on the data; quote it, as in {{{{ len(df) }}}}",
            )


def _on_question(
    question: MasterQuestion, solution: Solution, survey: Survey
) -> Iterator[tuple[int, str]]:
    name, flow = question.name, solution.flow
    if question.is_unmarked:
        yield question.number, f"{name} has no # SOLUTION marker, so all of its code is hidden"
    if not (part := solution.probed.get(name)):
        if not question.config.manual:
            is_marked = any(other.name == name for other in solution.parts)
            fate = (
                "a person marks it"
                if is_marked
                else "it has no points; give it some, for a person to mark"
            )
            yield question.number, f"{name} has no test and no value to compare, so {fate}"
        return
    if not part.can_judge(survey.example[name]):
        yield question.number, f"{name} has no value that can be compared, so a person marks it"
        return
    for place, (case, test) in enumerate(zip(part.cases, question.tests, strict=False)):
        if count := survey.unconverted[name, place]:
            names = ", ".join(part.comparable(case, survey.example[name]))
            way = f"compares {names} with the solution's" if names else "goes by the other tests"
            where = f"on {count} of {survey.draws} draws"
            yield test.number, f"this test of {name} cannot be converted {where}, and there {way}"
    if flow.givens and question.number > min(flow.givens) and not question.config.fixed:
        for number, answer in _typed(question, part.header.asked):
            advice = "if it depends on the data, work it out, and if not, add `fixed: true`"
            yield number, f"{name} has a typed answer, {answer}; {advice}"


def _on_chance(solution: Solution) -> Iterator[tuple[int, str]]:
    """Questions whose random numbers go on from where an earlier question's left off."""
    earlier = ""
    for question in solution.flow.master.questions:
        code = "\n".join(cell.source for cell in question.solution_cells)
        if RANDOM.search(code):
            if earlier and question.name in solution.probed and not SEEDED.search(code):
                said = f"{question.name} has no seed of its own, so its key rests on how"
                yield question.number, f"{said} a student answers {earlier}; give it one"
            earlier = question.name


def _by_cell(counts: Counter[tuple[int, str]]) -> Iterator[tuple[int, str, int]]:
    """Each cell's commonest message, and how many it had in all."""
    messages: dict[int, Counter[str]] = defaultdict(Counter)
    for (number, message), count in counts.items():
        messages[number][message] += count
    return (
        (number, found.most_common()[0][0], found.total()) for number, found in messages.items()
    )


def _on_runs(solution: Solution, survey: Survey) -> Iterator[tuple[int, str]]:
    for number, message, count in _by_cell(survey.rejected):
        yield number, f"{message}, on {count} draws, which were drawn again"
    raws = (cell.raw for cell in solution.flow.master.cells)
    meant = {c.number for c in raws if any(o.get("output_type") == "error" for o in c.outputs)}
    for number, message, count in _by_cell(survey.failures):
        if number not in meant:
            yield number, f"it fails with {message}, on {count} of {survey.draws} draws"


def proofread(solution: Solution, files: Files, draws: Iterable[Draw]) -> Iterator[str]:
    flow, master, survey = solution.flow, solution.flow.master, Survey()
    for draw in draws:
        survey.add(draw, solution)
    for number, names in flow.givens.items():
        listed = ", ".join(names) or "nothing"
        yield f"{master.name}, cell {number} draws for each student: {listed}"
    if not flow.givens:
        yield f"{master.name} has no # DRAW cell, so everybody has the same paper."
    elif len(survey.givens) == 1 < survey.draws:
        yield "Everybody has drawn the same data: a # DRAW cell should be random, and set no seed."
    for what, names in zip(("Handed out", "Kept from students"), files, strict=True):
        if names:
            yield f"{what}: {', '.join(names[:20])}{', …' if names[20:] else ''}"
    found = [*_on_runs(solution, survey), *_on_prose(solution), *_on_chance(solution)]
    found += [note for q in master.questions for note in _on_question(q, solution, survey)]
    yield from (f"{master.name}, cell {number}: {said}" for number, said in sorted(found))
    same = [
        n
        for n, keys in survey.keys.items()
        if len(keys) == 1 and not solution.questions[n].config.fixed
    ]
    if same and len(survey.givens) > 1:
        yield f"Keys that never vary: {', '.join(same)}"
    if master.config.plugins:
        yield "Otter's plugins are not run."
