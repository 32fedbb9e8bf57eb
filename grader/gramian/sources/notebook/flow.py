"""What a master's names hold: the givens of each draw, and what each question sets and rests on."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...authoring.expressions import names_in
from ...authoring.quoting import QUOTE
from ...statements import DEFINITIONS, IMPORTS, Statement, statements
from .master import Master, MasterCell, MasterQuestion

# Among the origins of a name. No question can be called this.
DRAWN = "# DRAW"
IN_CODE = re.compile(r"`(\w+)[`(]")
read_statements = lru_cache(4096)(statements)


class QuestionNames(NamedTuple):
    # All that its solution sets and its stub does not, and those that the student is asked for.
    own: set[str]
    asked: list[str]
    # Those that are asked for, or that a later cell reads.
    shown: list[str]
    # The questions before it that it depends on, and DRAWN if it depends on a draw.
    origins: set[str]
    # The names that hold what those questions gave, and all that the notebook has set so far.
    earlier: set[str]
    variables: set[str]


def _written(found: Iterable[Statement]) -> set[str]:
    own = (s for s in found if not isinstance(s.node, IMPORTS))
    return {name for statement in own for name in statement.binds | statement.changes} - {"*"}


def _is_open(statement: Statement) -> bool:
    inside = ast.walk(statement.node) if statement.node else ()
    return not statement.node or any(getattr(node, "value", None) is ... for node in inside)


def split_quote(quote: str) -> tuple[str, str] | None:
    """A quote's expression and its format, as in an f-string. None if it is no expression."""
    for expression, style in ((quote, ""), quote.rpartition(":")[::2]):
        found = read_statements(expression.strip())
        if len(found) == 1 and isinstance(found[0].node, ast.Expr) and found[0].reads:
            return expression.strip(), style
    return None


def quotes_in(cell: MasterCell) -> list[str]:
    found = [] if cell.is_code else QUOTE.findall(cell.source)
    return [quote for quote in dict.fromkeys(found) if split_quote(quote)]


def statements_of(cell: MasterCell) -> list[Statement]:
    """What a cell runs: its code, or the expressions that its prose quotes."""
    if cell.is_code:
        return read_statements(cell.source)
    return [
        s for found in map(split_quote, quotes_in(cell)) if found for s in read_statements(found[0])
    ]


@dataclass
class Flow:
    """Follows a master from top to bottom."""

    master: Master
    questions: dict[str, QuestionNames] = field(default_factory=dict)
    # By the number of each # DRAW cell.
    givens: dict[int, list[str]] = field(default_factory=dict)
    # The numbers of the cells that depend on a draw.
    drawn_cells: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        every = [s for cell in self.master.cells for s in statements_of(cell)]
        self.modules = {name for s in every if isinstance(s.node, IMPORTS) for name in s.binds}
        self._origins: dict[str, set[str]] = {}
        # A function reads the notebook's names when it is called.
        self._inside: dict[str, set[str]] = {}
        ends = {id(q.cells[-1]): q for q in self.master.questions}
        for place, cell in enumerate(self.master.cells):
            self._follow(cell)
            if cell.draws:
                self.givens[cell.raw.number] = self._givens(place)
            if id(cell) in ends:
                self.questions[cell.question] = self._names(ends[id(cell)], place)
        for question in self.master.questions:
            self._refuse_given_answers(question)

    def _through_functions(self, names: set[str]) -> set[str]:
        found, waiting = set(names), list(names)
        while waiting:
            more = self._inside.get(waiting.pop(), set()) - found
            found |= more
            waiting += more
        return found

    def _origins_of(self, names: set[str]) -> set[str]:
        return {o for name in self._through_functions(names) for o in self._origins.get(name, ())}

    def _follow(self, cell: MasterCell) -> None:
        own = {DRAWN} if cell.draws else {cell.question} if cell.is_solution else set()
        for statement in statements_of(cell):
            origins = self._origins_of(statement.reads | statement.changes) | own
            if DRAWN in origins:
                self.drawn_cells.add(cell.raw.number)
            for name in _written([statement]) - self.modules:
                self._origins[name] = origins
                is_function = isinstance(statement.node, DEFINITIONS)
                self._inside[name] = statement.reads if is_function else set()

    def _read_later(self, names: set[str], cells: Iterable[MasterCell]) -> set[str]:
        """Those of the names that the cells read before they set them. No draw is handed out."""
        waiting, read = set(names), set()
        for cell in cells:
            for statement in statements_of(cell):
                reads = set() if cell.draws else self._through_functions(statement.reads)
                # A loop's own variable is set before it is read.
                if isinstance(statement.node, ast.For):
                    reads -= names_in(statement.node.target)
                read |= waiting & reads
                waiting -= statement.binds | read
        return read

    def _givens(self, place: int) -> list[str]:
        """Refuses a quote that would hand out more than it shows."""
        drawn = _written(statements_of(self.master.cells[place])) - self.modules
        later = self.master.cells[place + 1 :]
        givens = self._read_later(drawn, later)
        only_quoted = givens - self._read_later(drawn, (cell for cell in later if cell.is_code))
        shown = (quote for cell in later if cell.block != "solution" for quote in quotes_in(cell))
        whole = {found[0] for found in map(split_quote, shown) if found}
        for name in sorted(only_quoted - whole):
            cell = next(cell for cell in later if self._read_later({name}, [cell]))
            advice = "give what is quoted a name of its own in # DRAW, and quote that"
            advice = "leave it out of the model answer" if cell.block == "solution" else advice
            said = f'to quote from "{name}" would hand out all of it; {advice}'
            raise self.master.error(cell.raw.number, said)
        return sorted(givens)

    @cached_property
    def read_outside_draws(self) -> set[str]:
        """The names that a test reads, or a cell other than a draw."""
        tests = (test.written.code for q in self.master.questions for test in q.tests)
        found = [s for cell in self.master.cells if not cell.draws for s in statements_of(cell)]
        found += [statement for code in tests for statement in read_statements(code)]
        return self._through_functions({name for s in found for name in s.reads})

    def _names(self, question: MasterQuestion, place: int) -> QuestionNames:
        cells = question.solution_cells
        solved = [s for cell in cells for s in read_statements(cell.source)]
        stubs = [s for cell in cells for s in read_statements(cell.stub)]
        own = _written(solved) - self.modules
        tested = {
            n for t in question.tests for s in read_statements(t.written.code) for n in s.reads
        }
        bound = _written(s for s in solved if not isinstance(s.node, ast.Expr)) & own
        provided = {name for s in stubs if not _is_open(s) for name in s.binds}
        assigned = (s for s in stubs if not isinstance(s.node, ast.Expr | ast.For))
        left_open = _written(s for s in assigned if _is_open(s))
        prose = "\n".join(cell.source for cell in question.cells if not cell.is_code)
        used = self._read_later(own, self.master.cells[place + 1 :])
        # A block of solution leaves no name open, but others show which of its names are meant.
        meant = tested or {*IN_CODE.findall(prose), *used, *(n for s in stubs for n in s.reads)}
        asked = (left_open & own) | ((bound - provided) & meant)
        reads = tested.union(*(s.reads for cell in question.cells for s in statements_of(cell)))
        origins = self._origins_of(reads | own) - {question.name, ""}
        earlier = {n for n, of in self._origins.items() if of - {DRAWN, question.name}} - own
        shown = sorted(asked | used | (own & tested))
        own -= provided - left_open
        return QuestionNames(own, sorted(asked), shown, origins, earlier, set(self._origins))

    def given_code(self) -> list[str]:
        """The statements that students are given, and that some answer or test rests on."""
        cells = [cell for cell in self.master.cells if cell.is_code and not cell.draws]
        tests = (t.written.code for question in self.master.questions for t in question.tests)
        solutions = (cell.source for cell in cells if cell.is_solution)
        read = {n for code in (*tests, *solutions) for s in read_statements(code) for n in s.reads}
        needed, found = self._through_functions(read), []
        for statement in reversed([s for cell in cells for s in read_statements(cell.stub)]):
            is_needed = (_written([statement]) - self.modules) & needed
            if statement.node and is_needed and not _is_open(statement):
                needed |= statement.reads
                found.append(ast.unparse(statement.node))
        return found

    def _answers(self, question: MasterQuestion) -> Iterator[str]:
        """The names asked for, less those that the solution only works on, as in `df = df[1:]`."""
        solved = [s for cell in question.solution_cells for s in read_statements(cell.source)]
        for name in self.questions[question.name].asked:
            first = next(s for s in solved if name in s.reads | s.binds | s.changes)
            if name not in first.reads:
                yield name

    def _refuse_given_answers(self, question: MasterQuestion) -> None:
        for cell in (cell for cell in self.master.cells if cell.draws):
            set_there = {name for statement in statements_of(cell) for name in statement.binds}
            for name in sorted(set_there.intersection(self._answers(question))):
                raise self.master.error(
                    cell.raw.number,
                    f'# DRAW sets "{name}", which is also an answer to {question.name}; '
                    "give one of them another name",
                )
