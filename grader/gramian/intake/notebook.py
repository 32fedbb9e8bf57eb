"""The code cells of a notebook, or of its export as a script."""

import ast
import codeop
import json
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from ..answers.values import text
from ..running.protocol import Cell
from ..variants.stamp import AS_ISSUED, cell_digest, find_stamp
from .archive import MB, UnreadableError
from .prose import MARKED_BY_HAND, Passage, read_prose
from .saved_run import SavedCell, read_saved_run
from .untouched import is_untouched

MAX_CELLS = 5_000
MAX_CODE_BYTES = 20 * MB
MAX_SCRIPT_BYTES = 2 * MB
# Parsed JSON takes many times the room of its text.
MAX_CONTAINERS, MAX_VALUES = 1_000_000, 10_000_000
PYTHON = re.compile(r"3\.\d{1,2}(\.\d{1,2})?", re.ASCII)
MARKER = re.compile(r"^# ?(?:In ?\[[ \d*]*\]:?|%%).*\n", re.MULTILINE)


@dataclass(frozen=True)
class Notebook:
    name: str
    cells: list[Cell]
    stamp: str = ""
    simulated: bool = False
    # The digest of each file that came with it, by its path from the top of the submission.
    files: dict[str, str] = field(default_factory=dict)
    # The folder among those that it lay in.
    folder: str = ""
    # The digest of its own file, if the tests may read that.
    own_file: str = ""
    # The paths of the files that did not fit within the limit.
    left_out: list[str] = field(default_factory=list)
    # The assignment that otter wrote it for.
    otter_name: str = ""
    # As in `Prose`.
    written: dict[str, str] = field(default_factory=dict)
    typed: dict[str, str] = field(default_factory=dict)
    is_solution: bool = False
    is_untouched: bool = False
    pictures: dict[str, str] = field(default_factory=dict)
    # What it shows of the student's own run, by cell, and the version of Python that saved it.
    saved: dict[int, SavedCell] = field(default_factory=dict)
    python: str = ""

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells)


def _decoded(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace")


def _notebook(
    name: str, cells: list[Cell], stamp: object = "", simulated: bool = False
) -> Notebook:
    if len(cells) > MAX_CELLS or sum(len(cell.source) for cell in cells) > MAX_CODE_BYTES:
        limits = f"{MAX_CELLS:,} cells or {MAX_CODE_BYTES // MB} MB"
        raise UnreadableError(f"its code is over the limit of {limits}")
    cells = [replace(cell, source=re.sub("\r\n?", "\n", text(cell.source))) for cell in cells]
    found = find_stamp("\n".join(cell.source for cell in cells))
    return Notebook(name, cells, text(found or stamp or "", 120), simulated)


def _within(value: Any, key: str, kind: type) -> Any:
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, kind) else kind()


def _multiline(value: Any, key: str) -> str:
    """A string, which a notebook may store as a list of its lines."""
    whole: str = _within(value, key, str) or "".join(map(str, _within(value, key, list)))
    return whole


def _attachments(cell: Any) -> list[str]:
    bundles = (
        each for each in _within(cell, "attachments", dict).values() if isinstance(each, dict)
    )
    return [text(_multiline(bundle, kind)) for bundle in bundles for kind in bundle]


def _figures(cell: Any) -> list[str]:
    bundles = (_within(output, "data", dict) for output in _within(cell, "outputs", list))
    found = (_multiline(each, "image/png") or _multiline(each, "image/jpeg") for each in bundles)
    return [text(figure) for figure in found if figure]


def _tags(cell: Any) -> list[str]:
    return list(map(text, _within(_within(cell, "metadata", dict), "tags", list)[:100]))


def _answers(cell: Any) -> tuple[str, ...]:
    return tuple(tag.removeprefix("answer:") for tag in _tags(cell) if tag.startswith("answer:"))


def _passage(cell: Any) -> Passage:
    is_code = _within(cell, "cell_type", str) == "code"
    about, source = _within(cell, "metadata", dict), text(_multiline(cell, "source"))
    source = source.replace("\r\n", "\n")
    locked = about.get("editable") is False or about.get(AS_ISSUED) == cell_digest(source)
    is_manual = MARKED_BY_HAND in _tags(cell)
    return Passage(
        source, is_code, locked, _answers(cell), _attachments(cell), is_manual, _figures(cell)
    )


def _code_cells(listed: list[Any]) -> list[Cell]:
    """Otter can be told to pass over a cell, or to run tests after one, even one of text."""
    cells: list[Cell] = []
    for cell in listed:
        tags, otter = _tags(cell), _within(cell, "metadata", dict).get("otter")
        is_ignored = "otter_ignore" in tags or _within(otter, "ignore", bool)
        tests = () if is_ignored else tuple(map(text, _within(otter, "tests", list)[:100]))
        if _within(cell, "cell_type", str) != "code":
            cells[-1:] = [replace(c, tests=(*c.tests, *tests)[:200]) for c in cells[-1:]]
        elif is_ignored or "skip-execution" in tags:
            cells.append(Cell("", tests=tests, seeded=False))
        else:
            cells.append(Cell(_multiline(cell, "source"), _answers(cell), tests))
    return cells


def looks_like_notebook(data: bytes) -> bool:
    return _decoded(data[:64]).lstrip().startswith("{") and '"cell_type"' in _decoded(data[:MB])


def read_notebook(name: str, data: bytes) -> Notebook:
    if data.count(b"[") + data.count(b"{") > MAX_CONTAINERS or data.count(b",") > MAX_VALUES:
        raise UnreadableError("it holds too much saved output; clear the outputs and save it")
    try:
        document = json.loads(_decoded(data), strict=False)
        if not (cells := _code_cells(_within(document, "cells", list))):
            raise UnreadableError("it has no code cells")
        about = _within(document, "metadata", dict)
        ours, otters = _within(about, "gramian", dict), _within(about, "otter", dict)
        code = [cell for cell in document["cells"] if _within(cell, "cell_type", str) == "code"]
        python = PYTHON.match(_within(about.get("language_info"), "version", str))
        found = _notebook(name, cells, ours.get("handout"), "simulated" in ours)
        passages = list(map(_passage, document["cells"][: 4 * MAX_CELLS]))
        prose = read_prose(passages)
        return replace(
            found,
            otter_name=text(_within(otters, "assignment_name", str), 120),
            written=prose.written,
            typed=prose.typed,
            is_solution=prose.is_solution,
            is_untouched=is_untouched(passages),
            pictures=prose.pictures,
            saved=read_saved_run(code, from_colab="colab" in about),
            python=python[0] if python else "",
        )
    except (ValueError, RecursionError) as error:
        raise UnreadableError(why_not_a_notebook(data, error)) from None


def why_not_a_notebook(data: bytes, error: Exception | None = None) -> str:
    start = data[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if not data.strip(b"\0 \t\r\n"):
        return "it is empty"
    if start.startswith(b"%pdf"):
        return "it is a PDF, not a notebook"
    if start.startswith((b"<!doctype", b"<html")):
        return "it is a web page, not a notebook"
    if re.search(b"^<<<<<<< ", data, re.MULTILINE):
        return "it has merge-conflict markers (<<<<<<<) in it"
    if error and start.startswith(b"{"):
        return f"its JSON is truncated or damaged ({error})"
    return "it is not a notebook"


def _statements(script: str) -> list[str]:
    """A script with no cell markers is cut up, so that one error does not cost all the rest."""
    lines = script.split("\n")
    try:
        nodes = ast.parse(script).body
        first = [min(n.lineno for n in (s, *getattr(s, "decorator_list", ()))) - 1 for s in nodes]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        first = [0]
        for number, line in enumerate(lines):
            if (
                re.match(r"(?!else|elif|except|finally)[\w@]", line)
                and not lines[number - 1].strip()
            ):
                unfinished = False
                with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                    piece = "\n".join([*lines[first[-1] : number], ""])
                    unfinished = number - first[-1] < 200 and not codeop.compile_command(
                        piece, symbol="exec"
                    )
                first += [] if unfinished else [number]
    return ["\n".join(lines[a:b]) for a, b in pairwise([*sorted(set(first)), len(lines)])]


def read_script(name: str, data: bytes) -> Notebook:
    if len(data) > MAX_SCRIPT_BYTES:
        raise UnreadableError(f"it is over the limit of {MAX_SCRIPT_BYTES // MB} MB for a script")
    script = re.sub("\r\n?", "\n", _decoded(data))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pieces = MARKER.split(script) if MARKER.search(script) else _statements(script)
    sources = [piece.strip("\n") for piece in pieces if piece.strip()]
    # To otter a script is one cell.
    return _notebook(name, [Cell(source, seeded=not n) for n, source in enumerate(sources)])
