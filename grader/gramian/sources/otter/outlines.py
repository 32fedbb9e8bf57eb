"""Each test's cases and points. Loading a test runs its code, so that is confined, and kept."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...errors import GramianError
from ...files import replacing_file
from ...running.backends import LaunchError
from ...running.job import Job
from ...running.limits import Limits
from ...running.protocol import Cell, Tests
from ...running.runner import Runner, runner_for_own_code
from ...running.wire import MAX_CASES

KEPT = "outlines.json"
LOADER = "gramian.running.inside.otter_tests.loading"
# By file. One that is no test has None.
Outlines = dict[str, dict[str, Any] | None]


def read_outlines(
    sources: Mapping[str, str], files: Mapping[str, bytes], runner: Runner
) -> Outlines:
    stems, names = list(sources), [f"test_{number}" for number in range(len(sources))]
    cells = [
        Cell(f"from {LOADER} import outline\n{name} = outline{test!r}")
        for name, test in zip(names, sources.items(), strict=True)
    ]
    try:
        seen = runner.observe(Job(cells, dict.fromkeys(names, ()), (), files, Tests()))
    except LaunchError as error:
        raise GramianError(f"otter's tests cannot be run here: {error}") from error
    for number, fault in seen.errors.items():
        hint = "; install it" if fault.message.startswith("ModuleNotFound") else ""
        raise GramianError(f"tests/{stems[number]}.py cannot be loaded: {fault.message}{hint}")
    outlines = {}
    for stem, name in zip(stems, names, strict=True):
        if not isinstance(text := seen.answers[name].value, str):
            raise GramianError(f"tests/{stem}.py cannot be loaded: {seen.abandoned or 'too large'}")
        outlines[stem] = json.loads(text)
        if outlines[stem] and len(outlines[stem]["cases"]) > MAX_CASES:
            raise GramianError(f"tests/{stem}.py is over the limit of {MAX_CASES:,} cases")
    return outlines


def outlines(home: Path, sources: Mapping[str, str], files: Mapping[str, bytes]) -> Outlines:
    fingerprint = hashlib.sha256(json.dumps(sources).encode())
    for data in files.values():
        fingerprint.update(data)
    with suppress(OSError, ValueError, KeyError):
        found: Outlines = json.loads((home / KEPT).read_bytes())[fingerprint.hexdigest()]
        return found
    with runner_for_own_code(Limits(), [], [home]) as runner:
        found = read_outlines(sources, files, runner)
    with replacing_file(home / KEPT) as draft:
        draft.write_text(json.dumps({fingerprint.hexdigest(): found}))
    return found
