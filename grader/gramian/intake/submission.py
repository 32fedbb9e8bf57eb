"""What one student sent: the notebooks in it that could be their answer to this assignment."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from ..answers.values import text
from ..assignment.folder import Assignment
from ..variants.stamp import read_stamp
from .archive import MB, File, UnreadableError, contents
from .notebook import Notebook, looks_like_notebook, read_notebook, read_script, why_not_a_notebook

MAX_NOTEBOOKS = 8
MAX_EXTRA_BYTES = 20 * MB
DEFINED = re.compile(r"^\s*?(?:def +)?(\w+) *[=(]", re.MULTILINE)


@dataclass(frozen=True)
class Submission:
    notebooks: list[Notebook] = field(default_factory=list)
    # Without notebooks, why not. With them, what else was sent that may have been the real one.
    problem: str = ""

    @property
    def digest(self) -> str:
        held = [(notebook.cells, notebook.files) for notebook in self.notebooks] or self.problem
        return hashlib.sha256(json.dumps(held, default=vars).encode()).hexdigest()


def _why_foreign(notebook: Notebook, assignment: Assignment) -> str | None:
    if stamp := read_stamp(notebook.stamp):
        other = f'it is a notebook for another assignment, "{stamp.assignment}" ({stamp.class_id})'
        return None if stamp.class_id == assignment.issued.class_id else other
    if suite := assignment.suite:
        ours, its = suite.options.assignment_name, notebook.otter_name
        if ours and its:
            return None if its == ours else f'it is a notebook for another assignment, "{its}"'
        checked = set(re.findall(r"""\bgrader\.check\(\s*["']([^"'\n]+)""", notebook.code))
        if not checked or checked & {*suite.tests.sources, *suite.left_out}:
            return None
    elif set(assignment.points) & set(DEFINED.findall(notebook.code)):
        return None
    return "it answers none of the questions, and seems to be for another assignment"


def _with_files(notebook: Notebook, others: dict[PurePosixPath, bytes], tests: str) -> Notebook:
    home, code = PurePosixPath(notebook.name).parent, notebook.code + tests
    files, room = {}, MAX_EXTRA_BYTES
    for path, data in others.items():
        wanted = path.suffix == ".py" or path.name in code
        fits = len(data) <= room and len(str(path)) < 200 and str(path).isprintable()
        if wanted and fits and path.is_relative_to(home) and str(path) != notebook.name:
            room -= len(data)
            files[str(path.relative_to(home))] = base64.b64encode(data).decode()
    return replace(notebook, files=files)


def _is_course_file(path: PurePosixPath, assignment: Assignment) -> bool:
    """Students send back the modules and public tests that they were given."""
    return path.name in assignment.support_files or path.parent.name == "tests"


def _driver(assignment: Assignment, script: Notebook, sent: list[Notebook]) -> Notebook | None:
    """Where students write a module, otter runs the notebook among the support files on it."""
    given = [name for name in assignment.support_files if re.fullmatch(r"[^/]+\.ipynb", name)]
    if assignment.suite and len(given) == 1 and all(n.name.endswith(given[0]) for n in sent):
        beside = str(PurePosixPath(script.name).with_name(given[0]))
        with suppress(UnreadableError):
            return read_notebook(beside, assignment.support_files[given[0]])
    return None


def read_submission(files: Iterable[File], assignment: Assignment) -> Submission:
    """Notebooks are known by their content, not their names."""
    found: list[Notebook] = []
    # A script without a stamp, beside a notebook, is a module that the notebook imports.
    scripts: list[Notebook] = []
    others: dict[PurePosixPath, bytes] = {}
    damaged: list[str] = []
    passed_over: list[str] = []
    foreign: list[str] = []
    try:
        for path, data in contents(files):
            name, suffix = text(path), path.suffix.lower()
            try:
                if suffix == ".ipynb" or looks_like_notebook(data):
                    notebook = read_notebook(name, data)
                else:
                    others[path] = data if len(data) <= MAX_EXTRA_BYTES else b""
                    if suffix != ".py" or _is_course_file(path, assignment):
                        raise UnreadableError(why_not_a_notebook(data))
                    notebook = read_script(name, data)
            except UnreadableError as error:
                (passed_over if path in others else damaged).append(f"{name}: {error}")
                continue
            kind = scripts if path in others and not notebook.stamp else found
            if reason := _why_foreign(notebook, assignment):
                (passed_over if kind is scripts else foreign).insert(0, f"{name}: {reason}")
            elif len(kind) <= MAX_NOTEBOOKS and all(notebook.cells != n.cells for n in kind):
                kind.append(notebook)
    except UnreadableError as error:
        return Submission(problem=text(error))
    except OSError as error:
        return Submission(problem=f"a file cannot be opened ({error.strerror})")
    if scripts and (driver := _driver(assignment, scripts[0], found)):
        found = [driver]
    # Any script would pass for an answer to otter's tests, so none stands in for a lost notebook.
    if not found and not (assignment.suite and (damaged or foreign)):
        found = scripts
    if len(found) > MAX_NOTEBOOKS:
        return Submission(problem=f"it holds more than {MAX_NOTEBOOKS} different notebooks")
    if not found:
        causes = [*damaged, *foreign, *passed_over]
        return Submission(problem="; ".join(causes[:3]) or "it holds no files")
    tests = "".join(assignment.suite.tests.sources.values()) if assignment.suite else ""
    return Submission([_with_files(n, others, tests) for n in found], "; ".join(damaged[:3]))
