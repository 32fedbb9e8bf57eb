"""The files that a master reads, and which of them only its draws may."""

import ast
import glob
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from .flow import statements_of
from .master import Master, MasterCell

IN_QUOTES = re.compile(r"""["']([^"'\n]{1,200})["']""")
LINKED = re.compile(r"""\]\(<?([^)\s>]{1,200})|src=["']?([^"'\s>]{1,200})""")
MODULE = re.compile(r"^[ \t]*(?:from|import) +(\w+)|^%run +(\S+)", re.MULTILINE)


class Files(NamedTuple):
    """Paths from the master's folder."""

    for_students: list[str]
    for_staff: list[str]


def _mentions(text: str, *, is_code: bool) -> set[str]:
    if not is_code:
        return {unquote("".join(found)) for found in LINKED.findall(text)}
    code = re.sub(r"(?m)^\s*#.*", "", text)
    found = set(IN_QUOTES.findall(code))
    for name, script in MODULE.findall(code):
        # A package's own modules, with the same gap as an f-string's.
        found |= {script} if script else {f"{name}.py", f"{name}/{{}}.py"}
    return found


def _mentioned_by(cells: Iterable[MasterCell], *, solved: bool) -> set[str]:
    texts = ((cell.source if solved else cell.stub, cell.is_code) for cell in cells)
    return set().union(*(_mentions(text, is_code=is_code) for text, is_code in texts))


def _inside(name: str) -> bool:
    path = PurePosixPath(name)
    return (
        bool(path.parts) and not path.is_absolute() and ".." not in path.parts and "\0" not in name
    )


def _listed(folder: Path, names: Iterable[str]) -> Iterator[str]:
    """The named files, and those in the named folders."""
    for name in (name for name in names if _inside(name)):
        for path in (folder / name, *sorted((folder / name).rglob("*"))):
            is_clutter = any(
                part.startswith((".", "__")) for part in path.relative_to(folder).parts
            )
            if path.is_file() and not is_clutter:
                yield path.relative_to(folder).as_posix()


def _named(folder: Path, mentions: set[str]) -> set[str]:
    """The files that these strings name, alone or as a folder and a name, as in `Path(a) / b`."""
    names = [name for name in mentions if _inside(name) and len(name.encode()) < 250]
    homes = [folder, *(folder / name for name in names if (folder / name).is_dir())]
    # A gap in an f-string may stand for anything.
    patterns = [re.sub(r"\{[^{}]*\}", "*", glob.escape(name)) for name in names]
    patterns = [p for p in patterns if re.search(r"\w\.\w|[\w/]\*+\.\w", p) and "**" not in p]
    paths = (path for home in homes for pattern in patterns for path in home.glob(pattern))
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


def _paths_for_draws(master: Master) -> set[str]:
    """The strings of lines such as `DATA = "homes.csv"`, whose names only the draws read."""
    given = [s for c in master.cells if c.is_code and not c.draws for s in statements_of(c)]
    read = {name for statement in given for name in statement.reads}
    drawn = {n for cell in master.cells if cell.draws for s in statements_of(cell) for n in s.reads}
    naming = (s.node for s in given if isinstance(s.node, ast.Assign) and s.binds & (drawn - read))
    lines = (ast.unparse(node) for node in naming)
    bare = (line for line in lines if set(re.findall(r"(\w+)\(", line)) <= {"Path", "join"})
    return {found for line in bare for found in IN_QUOTES.findall(line)}


def files_of(master: Master, folder: Path) -> Files:
    """A file that a draw names is for staff, unless a cell that students get names it too."""
    draws = [cell for cell in master.cells if cell.draws]
    others = [cell for cell in master.cells if not cell.draws]
    visible = [cell for cell in others if cell.is_code or cell.block != "solution"]
    listed = set(_listed(folder, master.config.files))
    # With the other cells' strings, since one of them may hold the folder.
    folders = {name for name in _mentioned_by(others, solved=True) if "." not in name}
    paths = _paths_for_draws(master)
    by_draws = _mentioned_by(draws, solved=True) | paths
    drawn = _named(folder, by_draws | folders)
    drawn |= {name for name in listed if PurePosixPath(name).name in by_draws}
    kept = drawn | set(_listed(folder, master.config.autograder_files))
    shown = _named(folder, _mentioned_by(visible, solved=False) - {p for p in paths if "." in p})
    # Students load the data that a solution loads, but its modules may hold the answer.
    loaded = _named(folder, _mentioned_by(visible, solved=True))
    needed = listed | {name for name in loaded if not name.endswith((".py", ".ipynb"))}
    for_students = (shown | (needed - kept)) - {master.name}
    return Files(sorted(for_students), sorted(kept - for_students - {master.name}))
