"""The files that came with a notebook, and are to lie beside it when it runs."""

import base64
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from ..assignment.folder import Assignment
from .archive import MB
from .notebook import Notebook

MAX_BYTES = 20 * MB
MAX_LEFT_OUT = 100
# Kept only if some code names them. Most are the notebook again, as it was shown.
FOR_READING = (".pdf", ".html", ".ipynb")
OWN_NAME = re.compile(r"""\bNotebook\(\s*(?:nb_path *= *)?["']([^"'/\\\n]{1,100}\.ipynb)""")
# With None for one that is too large to keep.
Sent = Mapping[PurePosixPath, bytes | None]


def _course_code(assignment: Assignment) -> str:
    if not assignment.suite:
        return ""
    modules = (data for name, data in assignment.support_files.items() if name.endswith(".py"))
    return "".join([*assignment.suite.tests.sources.values(), b"".join(modules).decode("latin-1")])


def _wanted(
    notebook: Notebook, sent: Sent, assignment: Assignment
) -> Iterator[tuple[str, bytes | None]]:
    """Modules first, then what the code names, and then the rest, whose names it may work out."""
    itself, course = PurePosixPath(notebook.name), _course_code(assignment)
    code, handout = notebook.code + course, f"{assignment.settings.name}.dat"
    near = [path for path in sent if path.is_relative_to(itself.parent) and path != itself]
    for path in sorted(near, key=lambda path: (path.suffix != ".py", path.name not in code)):
        inside = path.relative_to(itself.parent)
        is_idle = path.suffix.lower() in FOR_READING or inside.parts[0] in ("tests", handout)
        if zips := [name for name in inside.parts[:-1] if name.lower().endswith(".zip")]:
            yield zips[0], None
        elif not is_idle or path.name in code:
            yield str(inside), sent[path]
    # Otter's tests can read the notebook, by the name that it was handed out under.
    if "ipynb" in course and itself in sent:
        yield found[1] if (found := OWN_NAME.search(notebook.code)) else itself.name, sent[itself]


def with_belongings(notebook: Notebook, sent: Sent, assignment: Assignment) -> Notebook:
    files, left_out, room = {}, set[str](), MAX_BYTES
    for name, data in _wanted(notebook, sent, assignment):
        if name in assignment.support_files and data in (None, assignment.support_files[name]):
            continue
        if data is not None and len(data) <= room and len(name) < 200 and name.isprintable():
            room -= len(data)
            files[name] = base64.b64encode(data).decode()
        elif name.isprintable():
            left_out.add(PurePosixPath(name).name[:200])
    return replace(notebook, files=files, left_out=sorted(left_out)[:MAX_LEFT_OUT])
