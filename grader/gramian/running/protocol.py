"""What the grader and a notebook's process say to each other."""

from dataclasses import dataclass, field, replace

from ..answers.calls import Answer, Fault

# Lines without this prefix are a notebook writing to descriptors at random, and are ignored.
PREFIX = b"gramian-report "
MB = 2**20

# The process keeps its place in this file, where it can be read even after a crash. A place is
# "cell:3:0:7" (cell, statement, line), "call:NAME:2", "look:NAME:0" or "case:5:1" (check, case).
# A word after it names a limit that the process found it had met.
PLACE_FILE = ".place"
PLACE_SIZE = 256
WORK_FOLDER = "work"
MESSAGE_LENGTH = 2_000
# Room for a number's digits.
BYTES_PER_ENTRY = 32
# What a protected case calls in place of a comparison, and what stands for its expected output.
EXPECT, PRINTS = "_gramian_expect", "<expectation {}>\n"


@dataclass(frozen=True)
class Cell:
    source: str
    # The parts whose answer cell it is.
    answers: tuple[str, ...] = ()
    # The otter tests that are to run after it.
    tests: tuple[str, ...] = ()
    # False where otter would not see the start of a cell, and so would not set its seed.
    seeded: bool = True


@dataclass(frozen=True)
class Expectation:
    """One thing that a case of an otter test expects, and that is judged outside the notebook."""

    # As the test has it, and as the notebook's process does.
    written: str
    sent: str
    # The comparison, with `_value` for what the notebook gives. Without one, it gives printed text.
    comparison: str = ""
    # What has to be printed, with doctest's options. If nothing, the comparison has to be true.
    want: str = ""
    options: int = 0
    # The functions that the comparison calls by a bare name, such as `abs`.
    functions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Protected:
    """A test with its expectations taken out. Each is numbered by its place in its case."""

    source: str
    expectations: list[list[Expectation]]
    hidden: list[bool]

    def for_notebook(self) -> "Protected":
        """With only what students have been given, from which `grader.check` has its result."""
        cases = zip(self.expectations, self.hidden, strict=True)
        return replace(self, expectations=[[] if hidden else case for case, hidden in cases])


@dataclass(frozen=True)
class Tests:
    """An imported otter assignment's tests, each under the name that `grader.check` takes."""

    sources: dict[str, str] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)
    seed: int | None = None
    seed_variable: str = ""
    protected: dict[str, Protected] = field(default_factory=dict)

    def for_notebook(self) -> "Tests":
        """What a notebook's process may know of them."""
        protected = {stem: test.for_notebook() for stem, test in self.protected.items()}
        sources = self.sources | {stem: test.source for stem, test in protected.items()}
        return replace(self, sources=sources, protected=protected)


@dataclass(frozen=True)
class Report:
    """What a notebook was seen to hold. It travels in pieces, of which the last is `done`."""

    answers: dict[str, Answer] = field(default_factory=dict)
    # By the cell that each one stopped. The fault's own cell may be that of a function.
    errors: dict[int, Fault] = field(default_factory=dict)
    # A digest of each given variable, as the notebook left it.
    data: dict[str, str] = field(default_factory=dict)
    done: bool = False
    # What otter tests stand on, and the notebook replaced.
    replaced: tuple[str, ...] = ()
    # By cell, the first line with a chained assignment, which pandas 3 leaves without effect.
    chained: dict[int, int] = field(default_factory=dict)
