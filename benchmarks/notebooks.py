"""Reading, writing and changing notebooks, as plain JSON."""

import base64
import json
import os
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import matplotlib

MATERIAL = Path(__file__).with_name("material")
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
Cell = dict


def cell(kind: str, source: str, **metadata: object) -> Cell:
    unrun = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": source, "metadata": metadata} | unrun


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def part_of(cell: Cell) -> str | None:
    """The part that a cell answers."""
    tags = cell["metadata"].get("tags", [])
    return next((tag.removeprefix("answer:") for tag in tags if tag.startswith("answer:")), None)


def own_cells(path: Path) -> list[Cell]:
    """What is left without Gramian's stamp, its set-up for checks and the calls of `grader`."""
    cells = json.loads(path.read_bytes())["cells"]
    return [
        cell | {"source": re.sub(r"(?m)^HANDOUT = .*\n", "", source(cell))}
        for cell in cells
        if cell["cell_type"] != "code"
        or not ("import otter" in source(cell) or re.search(r"(?m)^ *grader\.", source(cell)))
    ]


def solve(cells: list[Cell]) -> Iterator[tuple[str, dict]]:
    """Run a solution here, and give each part with the variables as they stand after its cell."""
    matplotlib.use("agg")
    namespace = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*non-interactive")
                exec(source(cell), namespace)
        if part := part_of(cell):
            yield part, namespace


def write(path: Path, cells: list[Cell]) -> Path:
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    notebook = {"cells": numbered, "metadata": KERNEL, "nbformat": 4, "nbformat_minor": 5}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, indent=1))
    return path


def picture(size: int) -> dict:
    """Saved output of so many bytes, which compresses as badly as a real PNG."""
    data = base64.b64encode(os.urandom(size * 3 // 4)).decode()
    return {"output_type": "display_data", "metadata": {}, "data": {"image/png": data}}


def rewrite(path: Path, change: Callable[[list[Cell]], None]) -> None:
    """Change the cells of a notebook, zipped or not. A damaged file stays as it is."""

    def changed(data: bytes) -> bytes:
        try:
            notebook = json.loads(data)
        except ValueError:
            return data
        change(notebook["cells"])
        return json.dumps(notebook, indent=1).encode()

    if path.suffix == ".ipynb":
        path.write_bytes(changed(path.read_bytes()))
        return
    with zipfile.ZipFile(path) as archive:
        [name] = archive.namelist()
        data = changed(archive.read(name))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)


def add_to_starter(cells: list[Cell], code: str, output_bytes: int = 0) -> None:
    """The last answer is lost unless the code runs to its end, so a failure shows in the score."""
    guarded = f"asked, x_new = x_new, None\n{code}\nx_new = asked"
    outputs = [picture(output_bytes)] if output_bytes else []
    added = cell("code", guarded) | {"id": "added", "outputs": outputs}
    cells.insert(list(map(part_of, cells)).index("prediction"), added)
