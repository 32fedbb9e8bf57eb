"""A real Jupyter kernel, and real otter, in which none of our packages can be imported."""

import json
import os
import subprocess
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

WITHOUT_GRAMIAN = """
import sys
from importlib.machinery import PathFinder

class NotInstalled:
    def find_spec(name, path=None, target=None):
        if name.startswith("gramian") or name == "faker":
            spec = PathFinder.find_spec(name, path)
            if not spec or "gramian-bundle" not in spec.origin:
                raise ModuleNotFoundError(name)

sys.meta_path.insert(0, NotInstalled)
"""


def bare_environment(folder):
    (site := folder / "site").mkdir(parents=True, exist_ok=True)
    (site / "sitecustomize.py").write_text(WITHOUT_GRAMIAN)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PYTHONPATH": str(site), "PATH": path}


def execute(path, folder, **options):
    """Run a notebook where it lies. Returns what each cell showed, by the cell's id."""
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    client = NotebookClient(
        notebook, timeout=100, resources={"metadata": {"path": path.parent}}, **options
    )
    client.execute(env=bare_environment(folder))
    return {
        cell.id: json.dumps(cell.get("outputs", ""), ensure_ascii=False) for cell in notebook.cells
    }


def otter_scores(notebook, autograder, folder):
    command = [
        Path(sys.executable).with_name("otter"),
        "run",
        notebook,
        "-a",
        autograder,
        "-o",
        folder,
    ]
    subprocess.run(
        command, env=bare_environment(folder), check=True, capture_output=True, timeout=200
    )
    tests = json.loads((folder / "results.json").read_text())["tests"]
    return {test["name"]: test["score"] for test in tests if "score" in test}
