"""The files that came with a notebook: all that was sent, in its own layout, up to a limit."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from hashlib import sha256
from pathlib import PurePosixPath

from ..answers.values import text
from .archive import MB, Zip
from .notebook import Notebook

MAX_BYTES = 20 * MB
MAX_NAME_BYTES, MAX_PATH_BYTES, MAX_LEFT_OUT = 250, 1000, 100
MAKES_FOLDER = re.compile(r"""\b(?:mkdir|makedirs)\(["']([^"'\n]{1,250})["']\)""")

# It is given a file's digest and its contents.
Keeper = Callable[[str, bytes], None]
Sent = Mapping[PurePosixPath, bytes]


def _unzipped(itself: PurePosixPath, sent: Sent) -> tuple[PurePosixPath, Sent]:
    """The notebook's path and the other files, once the zips that hold it are unpacked in place."""
    zips = {path for path, data in sent.items() if isinstance(data, Zip)}
    opened = zips.intersection(itself.parents)

    def unpacked(path: PurePosixPath) -> PurePosixPath:
        steps = [step.name for step in (path, *path.parents) if step not in opened]
        # macOS stores an accented letter as two characters, and code has it as one.
        return PurePosixPath(unicodedata.normalize("NFC", text(PurePosixPath(*reversed(steps)))))

    others = [
        path
        for path in sent
        if path != itself and path not in opened and zips.intersection(path.parents) <= opened
    ]
    # Of two files with one name, the one that was zipped with the notebook comes last, and wins.
    others.sort(key=lambda path: len(opened.intersection(path.parents)))
    return unpacked(itself), {unpacked(path): sent[path] for path in others}


def _can_be_written(path: PurePosixPath) -> bool:
    longest = max(len(name.encode()) for name in path.parts)
    return str(path).isprintable() and longest <= MAX_NAME_BYTES and len(str(path)) < MAX_PATH_BYTES


def with_attached_files(
    notebook: Notebook, sent: Sent, keep: Keeper, *, keeps_own: bool
) -> Notebook:
    """The notebook with the files that came with it. If not all fit, the largest go."""

    def kept(data: bytes) -> str:
        keep(digest := sha256(data).hexdigest(), data)
        return digest

    own = next((path for path in sent if text(path) == notebook.name), None)
    itself, others = _unzipped(own or PurePosixPath(notebook.name), sent)
    top = PurePosixPath(posixpath.commonpath([path.parent for path in (itself, *others)]))
    # A folder that the notebook makes is from the student's own run, and would be in its way.
    made = (
        {itself.parent / name for name in MAKES_FOLDER.findall(notebook.code)} if others else set()
    )
    files, left_out, room = {}, [], MAX_BYTES
    for path in sorted(others, key=lambda path: len(others[path])):
        if not _can_be_written(path) or made.intersection(path.parents):
            continue
        room -= len(others[path])
        if room >= 0:
            files[str(path.relative_to(top))] = kept(others[path])
        else:
            left_out.append(str(path.relative_to(top)))
    return replace(
        notebook,
        files=files,
        folder="/".join(itself.parent.relative_to(top).parts),
        own_file=kept(sent[own]) if own and keeps_own and len(sent[own]) <= MAX_BYTES else "",
        left_out=left_out[:MAX_LEFT_OUT],
    )
