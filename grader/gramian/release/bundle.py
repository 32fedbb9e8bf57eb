"""Gramian and an assignment's exercises, as files that run where nothing of ours is installed."""

import json
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from ..assignment.folder import ISSUED, Assignment
from ..assignment.support import staff_files
from ..authoring.bank import OWN, installed_banks


def _package_files(name: str) -> dict[str, bytes]:
    home = Path(str(import_module(name).__file__))
    paths = sorted(home.parent.rglob("*")) if home.stem == "__init__" else [home]
    root = home.parents[name.count(".") + (home.stem == "__init__")]
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts
    }


def _packages(banks: Iterable[str]) -> list[str]:
    """The banks, and the libraries that come with Gramian, which any exercise may import."""
    ours = {name.partition(".")[0] for name in sys.modules if name.startswith("gramian_")}
    return sorted({"gramian", *banks, *(n for n in ours if not n.startswith(OWN))})


def issued_copy(assignment: Assignment, *, with_students: bool) -> bytes:
    """A copy of the record with every variant's givens, and so its keys, but not the secret."""
    with tempfile.TemporaryDirectory() as folder:
        assignment.issued.copy_for_grading(Path(folder, ISSUED), with_students=with_students)
        return Path(folder, ISSUED).read_bytes()


def bundle(assignment: Assignment) -> dict[str, bytes]:
    source, settings, banks = assignment.source, assignment.settings, installed_banks()
    files = {name: data for p in _packages(banks) for name, data in _package_files(p).items()}
    own = {name: (assignment.folder / name).read_bytes() for name in settings.banks}
    if own:
        # All that an exercise of the instructor's may find beside its own file.
        own |= staff_files(assignment.folder, settings) | assignment.support_files
    files |= {f"own/{name}": data for name, data in own.items()}
    used = {source.bank[question.exercise].pose.__module__ for question in source.questions}
    plan = {
        "packages": sorted(module for module in used if not module.startswith(OWN)),
        "banks": settings.banks,
        "outlines": source.outlines,
        "questions": list(map(asdict, source.questions)),
    }
    return files | {"plan.json": json.dumps(plan).encode()}
