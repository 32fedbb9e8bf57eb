"""What one student sent: the notebooks in it that could be their answer to this assignment."""

import base64
import hashlib
import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from ..answers.values import text
from ..variants.stamp import read_stamp
from .archive import MB, File, UnreadableError, contents
from .notebook import Notebook, looks_like_notebook, read_notebook, read_script, why_not_a_notebook

MAX_NOTEBOOKS = 8
MAX_EXTRA_BYTES = 20 * MB


@dataclass(frozen=True)
class Submission:
    notebooks: list[Notebook] = field(default_factory=list)
    # Without notebooks, why not. With them, what else was sent that may have been the real one.
    problem: str = ""

    @property
    def digest(self) -> str:
        held = [(notebook.cells, notebook.files) for notebook in self.notebooks] or self.problem
        return hashlib.sha256(json.dumps(held, default=vars).encode()).hexdigest()


def _why_foreign(notebook: Notebook, class_id: str, parts: Collection[str]) -> str | None:
    if stamp := read_stamp(notebook.stamp):
        other = f'it is a notebook for another assignment, "{stamp.assignment}" ({stamp.class_id})'
        return None if stamp.class_id == class_id else other
    if set(parts) & set(re.findall(r"^\s*?(?:def +)?(\w+) *[=(]", notebook.code, re.MULTILINE)):
        return None
    return "it answers none of the questions, and seems to be for another assignment"


def _with_files(notebook: Notebook, others: dict[PurePosixPath, bytes]) -> Notebook:
    home, code, files, room = (
        PurePosixPath(notebook.name).parent,
        notebook.code,
        {},
        MAX_EXTRA_BYTES,
    )
    for path, data in others.items():
        wanted = path.suffix == ".py" or path.name in code
        fits = len(data) <= room and len(str(path)) < 200 and str(path).isprintable()
        if wanted and fits and path.is_relative_to(home) and str(path) != notebook.name:
            room -= len(data)
            files[str(path.relative_to(home))] = base64.b64encode(data).decode()
    return replace(notebook, files=files)


def read_submission(files: Iterable[File], class_id: str, parts: Collection[str]) -> Submission:
    """Notebooks are known by their content, not their names."""
    found: list[Notebook] = []
    others: dict[PurePosixPath, bytes] = {}
    damaged: list[str] = []
    passed_over: list[str] = []
    try:
        for path, data in contents(files):
            name, suffix = text(path), path.suffix.lower()
            try:
                if suffix == ".ipynb" or looks_like_notebook(data):
                    notebook = read_notebook(name, data)
                else:
                    others[path] = data if len(data) <= MAX_EXTRA_BYTES else b""
                    if suffix != ".py":
                        raise UnreadableError(why_not_a_notebook(data))
                    notebook = read_script(name, data)
            except UnreadableError as error:
                (passed_over if path in others else damaged).append(f"{name}: {error}")
                continue
            if reason := _why_foreign(notebook, class_id, parts):
                passed_over.insert(0, f"{name}: {reason}")
            elif not any(notebook.cells == earlier.cells for earlier in found):
                found.append(notebook)
            if len(found) > MAX_NOTEBOOKS:
                raise UnreadableError(f"it holds more than {MAX_NOTEBOOKS} different notebooks")
    except UnreadableError as error:
        return Submission(problem=text(error))
    except OSError as error:
        return Submission(problem=f"a file cannot be opened ({error.strerror})")
    # A script without a stamp, beside a notebook, is a module that the notebook imports.
    found = [n for n in found if n.stamp or PurePosixPath(n.name) not in others] or found
    if not found:
        return Submission(problem="; ".join((damaged + passed_over)[:3]) or "it holds no files")
    return Submission([_with_files(n, others) for n in found], "; ".join(damaged[:3]))
