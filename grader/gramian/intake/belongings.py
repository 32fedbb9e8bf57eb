"""The files that came with a notebook, and are to lie beside it when it runs.

What is kept must not depend on what the support files hold today, or correcting one of them would
turn the same submission into a new one.
"""

import base64
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import IntEnum
from hashlib import sha256
from pathlib import PurePosixPath

from ..assignment.folder import Assignment
from .archive import MB
from .notebook import Notebook

MAX_BYTES, MAX_HINTED_BYTES, MAX_READ = 20 * MB, 2 * MB, 2 * MB
MAX_NAME_BYTES, MAX_LEFT_OUT = 250, 100
OWN_NAME = re.compile(r"""\bNotebook\(\s*(?:nb_path *= *)?["']([^"'/\\\n]{1,100}\.ipynb)""")
# With None for one that is too large to keep.
Sent = Mapping[PurePosixPath, bytes | None]


class Need(IntEnum):
    # A module, a file that the code names, or the student's own version of one of the course's.
    WORK = 0
    # Code may go looking for it: in a folder that it lists, or as the notebook's own file.
    SOUGHT = 1
    # The code names its extension or its folder, or lists folders.
    HINTED = 2
    NONE = 3


def _modules(files: Mapping[str, bytes | None]) -> str:
    """The shallowest first, so that what is cut off is a library that was zipped by mistake."""
    names = sorted((name for name in files if name.endswith(".py")), key=lambda n: n.count("/"))
    return b"\n".join(files[name] or b"" for name in names)[:MAX_READ].decode(errors="replace")


class _Mentions:
    """What some code says of files. It is read once, however many files there are."""

    def __init__(self, code: str) -> None:
        code = code.replace('"', "'")

        def found(pattern: str) -> set[str]:
            return {match[1] for match in re.finditer(pattern, code)}

        self.quoted = found(r"([^'/\\\n]+)")
        self.words, self.suffixes = found(r"([\w.-]+)"), found(r"(\.\w+)'")
        self.made = found(r"\b(?:mkdir|makedirs)\('([^'\n]{1,250})'\)")
        self.lists = bool(found(r"(glob|iterdir|listdir|scandir|walk)\("))

    def need(self, path: PurePosixPath) -> Need:
        is_zipped = any(name.lower().endswith(".zip") for name in path.parts)
        # A folder that the notebook makes is from the student's own run, and would be in its way.
        if path.suffix == ".ipynb" or is_zipped or path.parts[0] in self.made:
            return Need.NONE
        if path.suffix == ".py" or path.name in self.quoted or path.name in self.words:
            return Need.WORK
        if path.suffix in self.suffixes or self.quoted.intersection(path.parts[:-1]):
            return Need.SOUGHT if self.lists else Need.HINTED
        return Need.HINTED if self.lists else Need.NONE


def _is_changed(data: bytes | None, digest: str | None) -> bool:
    return data is not None and sha256(data).hexdigest() != digest


def _needs(
    notebook: Notebook, sent: Sent, assignment: Assignment
) -> Iterator[tuple[Need, str, bytes | None]]:
    home, suite = (itself := PurePosixPath(notebook.name)).parent, assignment.suite
    near = {
        str(path.relative_to(home)): data
        for path, data in sent.items()
        if path.is_relative_to(home) and path != itself
    }
    tests = (
        "".join(suite.tests.sources.values()) + _modules(assignment.support_files) if suite else ""
    )
    mentions = _Mentions("\n".join([notebook.code, tests, _modules(near)]) if near else "")
    for name, data in near.items():
        if name not in assignment.support_files:
            yield mentions.need(PurePosixPath(name)), name, data
        # Otter keeps a student's copy of a support folder, which may be a package to finish.
        elif suite and "/" in name and _is_changed(data, assignment.as_imported.get(name)):
            yield Need.WORK, name, data
    if "ipynb" in tests and itself in sent:
        handed_out = OWN_NAME.search(notebook.code)
        yield Need.SOUGHT, handed_out[1] if handed_out else itself.name, sent[itself]


def with_belongings(notebook: Notebook, sent: Sent, assignment: Assignment) -> Notebook:
    files, extras, left_out, room = dict[str, str](), dict[str, str](), list[str](), MAX_BYTES
    for need, name, data in sorted(_needs(notebook, sent, assignment), key=lambda found: found[0]):
        room = min(room, MAX_HINTED_BYTES) if need is Need.HINTED else room
        if not name.isprintable() or len(name.encode()) > MAX_NAME_BYTES:
            continue
        if need is not Need.NONE and data is not None and len(data) <= room:
            room -= len(data)
            (files if need is Need.WORK else extras)[name] = base64.b64encode(data).decode()
        else:
            # A zip has been opened in place, and the code knows only its name.
            left_out.append(PurePosixPath(re.sub(r"(?i)(\.zip)/.*", r"\1", name)).name)
    missing = list(dict.fromkeys(left_out))[:MAX_LEFT_OUT]
    return replace(notebook, files=files, extras=extras, left_out=missing)
