"""Whether the same givens make the same question in a second process, as they must at grading."""

import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..authoring.code import literal
from ..authoring.exercise import Exercise
from ..errors import GramianError
from .frozen import Draw
from .paper import Section

# The bank that comes with Gramian is tried by its own tests, so that its users need not wait.
SHIPPED = "gramian_exercises"
CAUSES = (
    "a pose may depend only on its givens, so sort any set, and move chance, the clock and "
    "anything else that varies to the draw"
)


class Posed(NamedTuple):
    """A variant as this process posed it."""

    draw: Draw
    section: Section


def needs_second_process(exercise: Exercise) -> bool:
    """Whether an exercise is to be posed again in a second process.

    That can find only what a module defines, and must not run a script again.
    """
    name = exercise.pose.__module__
    module = sys.modules.get(name)
    is_found = getattr(module, "__file__", None) and exercise in vars(module).values()
    return bool(is_found) and name.partition(".")[0] not in (SHIPPED, "__main__")


def digests(section: Section) -> dict[str, str]:
    """A digest of each thing that a student is shown or marked on, under its name."""
    found: dict[str, object] = {
        "the story": (section.story, [p.description for p in section.pictures], section.between)
    }
    found |= {f'the data "{name}"': literal(value) for name, value in section.given.items()}
    for part in section.parts:
        key = next(part.samples()).answer
        told = (
            part.prompt,
            part.answer_spec,
            part.instructions,
            part.points,
            part.hint,
            part.starter,
        )
        found[f'the wording of "{part.name}"'] = told
        found[f'the inputs of "{part.name}"'] = part.calls
        found[f'the key of "{part.name}"'] = key.value, [made.value for made in key.calls]
    return {name: _digest(repr(value)) for name, value in found.items()}


def _digest(written: str) -> str:
    """A digest that ignores a number's last digits, which depend on the order of a sum."""
    rounded = re.sub(r"\d+\.\d{9,}", lambda number: f"{float(number[0]):.8g}", written)
    return hashlib.sha256(rounded.encode(errors="replace")).hexdigest()[:16]


def _digests_from_second_process(variants: Sequence[Posed]) -> list[list[dict[str, str] | str]]:
    """For each variant, its digests from each of two posings, or the error in place of those."""
    requests = []
    for draw, section in variants:
        module = sys.modules[section.exercise.pose.__module__]
        where = {"module": module.__name__, "file": module.__file__, "name": section.exercise.name}
        requests.append(where | {"draw": vars(draw)})
    environment = os.environ | {"PYTHONHASHSEED": "random", "PYTHONPATH": os.pathsep.join(sys.path)}
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder, "variants.json")
        exchange.write_text(json.dumps(requests))
        command = [sys.executable, "-B", "-m", f"{__package__}.second_process", str(exchange)]
        ended = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        if ended.returncode:
            said = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise GramianError(f"the exercises could not be posed in a second process: {said}")
        return list(json.loads(exchange.read_text()))


def require_repeatable(variants: Sequence[Posed]) -> None:
    """Raise unless a second process poses each variant as this one did."""
    if not variants:
        return
    for (_, section), results in zip(variants, _digests_from_second_process(variants), strict=True):
        ours, exercise = digests(section), section.exercise
        for theirs in results:
            if theirs == ours:
                continue
            if isinstance(theirs, str):
                found = f"it fails ({theirs})"
            else:
                name = next(n for n in [*ours, *theirs] if ours.get(n) != theirs.get(n))
                found = f"{name} changes"
            code = exercise.pose.__code__
            raise GramianError(
                f'exercise "{exercise.name}": {Path(code.co_filename).name}, line '
                f"{code.co_firstlineno}: on the same givens in another process, {found}; {CAUSES}"
            )
