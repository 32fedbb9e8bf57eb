"""`gramian new --from-notebook`: an assignment whose source is a copy of a master notebook."""

import json
import re
import shutil
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from ...assignment.new import refuse_if_started, start, start_roster
from ...assignment.support import files_in
from ...errors import GramianError
from ...running.libraries import COMMON
from ...statements import IMPORTS
from .drawing import render
from .files import files_of
from .flow import Flow, statements_of
from .master import Master, read_master
from .parts import parts_of

# The grader has these, or a stand-in for them, whatever an assignment says.
ALWAYS_THERE = {"numpy", "pandas", "otter", "IPython", "google", *COMMON, *sys.stdlib_module_names}


def _imports(master: Master) -> list[str]:
    nodes = (s.node for cell in master.cells for s in statements_of(cell))
    names = (
        getattr(node, "module", None) or alias.name
        for node in nodes
        if isinstance(node, IMPORTS)
        for alias in node.names
    )
    return sorted({name.partition(".")[0] for name in names} - ALWAYS_THERE)


def _title(master: Master) -> str:
    """Its first heading."""
    texts = (cell.source for cell in master.cells if cell.raw.kind == "markdown" and not cell.block)
    found = re.search(r"(?m)^#{1,2} +(.{1,100}?)[ #]*$", "\n".join(texts))
    return found[1] if found and "{{" not in found[1] else ""


def _unfound(master: Master, home: Path) -> list[str]:
    return [name for name in master.config.files if not (home / name).exists()]


def from_notebook(folder: Path, source: Path) -> list[str]:
    """Returns what to tell the instructor. Nothing is written unless the master can be read."""
    refuse_if_started(folder)
    if not source.is_file():
        raise GramianError(f"{source}: there is no such file")
    master, home = read_master(source), source.parent
    parts, (for_students, for_staff) = parts_of(Flow(master)), files_of(master, home)
    name = re.sub(r"(?i)(\.ipynb)?$", ".ipynb", source.name, count=1)
    copies = {found: home / found for found in (*for_students, *for_staff)}
    # Only for its limit.
    files_in(home, copies.values())
    copies[name] = source
    for target, original in copies.items():
        is_there = (folder / target).exists()
        if is_there and (folder / target).read_bytes() != original.read_bytes():
            raise GramianError(f"{folder / target} exists already; choose another folder")
    for target, original in copies.items():
        (folder / target).parent.mkdir(parents=True, exist_ok=True)
        if not (folder / target).exists():
            shutil.copyfile(original, folder / target)
    own = {re.split("[/.]", found)[0] for found in copies if found.endswith(".py")}
    modules = [module for module in _imports(master) if module not in own]
    lacking = [module for module in modules if not find_spec(module)]
    packages = [module for module in modules if module not in lacking]
    title = _title(master) and json.dumps(_title(master), ensure_ascii=False)
    start_roster(folder)
    start(folder, partial(render, "assignment.toml", master=name, title=title, packages=packages))
    points = sum(part.points for part in parts)
    return [
        f"Copied {', '.join(copies)}: {len(parts)} questions, {points:g} points.",
        *(
            f"It lists {found} under files, which is not beside it."
            for found in _unfound(master, home)
        ),
        *(f"It imports {module}: install that, and name it under packages." for module in lacking),
    ]
