"""What the grader and a notebook's process say to each other."""

from dataclasses import dataclass, field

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
class Tests:
    """An imported otter assignment's tests, each under the name that `grader.check` takes."""

    sources: dict[str, str] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)
    seed: int | None = None
    seed_variable: str = ""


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
