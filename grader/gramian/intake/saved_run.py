"""What a saved notebook shows of how its cells ran for the student."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..answers.values import text

SHOWN_LENGTH = 400
# As otter's versions word a check's result, in plain text.
PASSED = re.compile(r"^(\S{1,80})(?: results: All test cases| ) ?passed!", re.MULTILINE)
ERROR = re.compile(r"\b[A-Z]\w{0,40}Error\b")


@dataclass(frozen=True)
class SavedCell:
    """The default is a cell of which nothing is known."""

    # Whether it ran to its end.
    ran: bool = False
    # Its place in the order of running, or 0.
    count: int = 0
    # The kinds of error that it raised, or that a failed check or a warning in it names.
    errors: tuple[str, ...] = ()
    # The checks that it shows to have passed.
    passed: tuple[str, ...] = ()
    # Whether its last line had a value.
    has_result: bool = False
    # That value or, without one, what it printed. Empty if it is long.
    shown: str = ""


def _text(value: Any) -> str:
    return value if isinstance(value, str) else "".join(map(str, _listed(value)))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _plain_text(output: dict[str, Any]) -> str:
    data = output.get("data")
    return _text(data.get("text/plain") if isinstance(data, dict) else output.get("text"))[:20_000]


def _saved_cell(cell: dict[str, Any]) -> SavedCell:
    outputs = [output for output in _listed(cell.get("outputs"))[-50:] if isinstance(output, dict)]
    count = cell.get("execution_count")
    count = count if type(count) is int and 0 < count < 10**9 else 0
    raised = [text(o.get("ename"), 80) for o in outputs if o.get("output_type") == "error"]
    results = [_plain_text(o) for o in outputs if o.get("output_type") == "execute_result"]
    printed = "".join(_plain_text(o) for o in outputs if o.get("name") == "stdout")
    said = "\n".join(map(_plain_text, outputs))
    # A FutureWarning names an error that is still to come.
    named = [] if "Error" not in said or "FutureWarning" in said else ERROR.findall(said)
    shown = results[-1] if results else printed
    return SavedCell(
        ran=bool(count or outputs) and not raised,
        count=count,
        errors=tuple(dict.fromkeys([*raised, *named]))[:10],
        passed=tuple(map(text, PASSED.findall(said)[:200])) if "passed!" in said else (),
        has_result=bool(results),
        shown=text(shown) if len(shown) <= SHOWN_LENGTH else "",
    )


def read_saved_run(cells: Sequence[dict[str, Any]], *, from_colab: bool) -> dict[int, SavedCell]:
    """What the saved outputs show of each code cell, by its place in `cells`, if anything."""
    saved = list(map(_saved_cell, cells))
    if from_colab or not any(cell.count for cell in saved):
        # Colab and some tools drop the counts. Then a silent cell ran if one below it did.
        last = max((index for index, cell in enumerate(saved) if cell.ran), default=0)
        saved[:last] = [replace(cell, ran=cell.ran or not cell.errors) for cell in saved[:last]]
    return {index: cell for index, cell in enumerate(saved) if cell.ran or cell.errors}
