"""Proof that an instructor's own exercises work from an autograder zip's contents alone."""

import builtins
import json
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from importlib_metadata import packages_distributions
from packaging.utils import canonicalize_name

from ..answers.calls import Answer
from ..assignment.folder import ISSUED, Assignment
from ..assignment.settings import SETTINGS
from ..authoring.bank import OWN, Bank, load_bank
from ..authoring.marks import Outcome
from ..authoring.repeats import with_repeats
from ..errors import GramianError
from ..files import write_files
from ..variants.issued import Issued
from ..variants.paper import pose_paper
from ..variants.question import Question

# Every variant is posed. On this many, the build's right answers are marked too.
MARKED = 3
SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr", "/System", "/Library")
FONTS = (".ttf", ".otf", ".ttc", ".afm")
# The right answers, by variant and part.
Keys = Mapping[str, Mapping[str, Answer]]


@dataclass
class Findings:
    """What the exercises needed, and the first thing that went wrong."""

    outside: list[str] = field(default_factory=list)
    imports: set[str] = field(default_factory=set)
    fault: str = ""


def _watch(root: Path, folder: Path, found: Findings) -> None:
    """Note what the instructor's code imports, and each file that it reads from outside the zip."""
    installed = [Path(p).resolve() for p in (sys.prefix, sys.base_prefix)]
    libraries = [Path(p).resolve() for p in (*sys.path, *SYSTEM)]
    written, real_import = set(), builtins.__import__

    def is_outside(path: Path) -> bool:
        if any(map(path.is_relative_to, (root, *installed))) or path in written:
            return False
        if path.is_relative_to(folder):
            return True
        is_matplotlibs = path.suffix.lower() in FONTS or "matplotlib" in path.parent.name
        return not is_matplotlibs and not any(map(path.is_relative_to, libraries))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "sqlite3.connect") or isinstance(arguments[0], int):
            return
        path = Path(os.path.realpath(os.fsdecode(arguments[0])))
        if event == "open" and arguments[2] & os.O_CREAT:
            written.add(path)
        elif is_outside(path) and path.is_file():
            found.outside.append(str(path))

    def noting_import(name: str, *rest: Any, **options: Any) -> Any:
        module = real_import(name, *rest, **options)
        importer = sys._getframe(1).f_code.co_filename
        top = sys.modules.get(name.partition(".")[0])
        if importer.startswith(str(root / "bundle/own")) and top:
            home = getattr(top, "__file__", None) or next(iter(getattr(top, "__path__", ())), "")
            if top.__name__ not in sys.stdlib_module_names and not home.startswith(str(root)):
                found.imports.add(top.__name__)
        return module

    sys.addaudithook(audit)
    builtins.__import__ = noting_import


def _own(questions: list[Question], bank: Bank) -> list[Question]:
    return [q for q in questions if bank[q.exercise].pose.__module__.startswith(OWN)]


def _first_fault(bundle: Path, keys: Keys) -> str:
    plan = json.loads((bundle / "plan.json").read_bytes())
    bank = load_bank(plan["packages"], [bundle / "own" / name for name in plan["banks"]])
    questions = [Question(**question) for question in plan["questions"]]
    bank = with_repeats(bank, (question.exercise for question in questions))
    own = _own(
        [question for question in questions if question.exercise not in plan["outlines"]], bank
    )
    with Issued(bundle / ISSUED) as issued:
        for variant, answers in keys.items():
            for item in pose_paper(own, bank, issued, issued.latest(variant)).items:
                if not item.part:
                    return item.fault
                if item.name in answers:
                    outcome = item.part.mark(answers[item.name], {}).outcome
                    if outcome not in (Outcome.CORRECT, Outcome.AWAITING):
                        return f'"{item.name}" has another key there'
    return ""


def main(name: str, folder: str) -> None:
    """Run in a fresh process: read keys from the folder `name`, and write findings there."""
    root, found = Path(name), Findings()
    keys = pickle.loads((root / "keys").read_bytes())
    _watch(root, Path(folder), found)
    try:
        found.fault = _first_fault(root / "bundle", keys)
    except Exception as error:
        found.fault = str(error)
    (root / "findings").write_bytes(pickle.dumps(found))


def _keys(assignment: Assignment) -> Keys:
    issued, bank = assignment.issued, assignment.source.bank
    own = _own(assignment.source.questions, bank)
    ids = [*(student.id for student in assignment.roster), *issued.spares()]
    keys: dict[str, dict[str, Answer]] = {v: {} for v in map(issued.variant_of, ids) if v}
    for variant in list(keys)[:MARKED]:
        parts = pose_paper(own, bank, issued, issued.latest(variant)).parts
        keys[variant] = {part.name: next(part.samples()).answer for part in parts}
    return keys


def _run(assignment: Assignment, bundle: Mapping[str, bytes]) -> Findings:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name).resolve()
        write_files(root / "bundle", bundle)
        (root / "keys").write_bytes(pickle.dumps(_keys(assignment)))
        call = f"import sys, {__name__} as proof; proof.main(*sys.argv[1:])"
        command = [sys.executable, "-B", "-c", call, str(root), str(assignment.folder.resolve())]
        done = subprocess.run(command, cwd=root / "bundle", input=b"", capture_output=True)
        if done.returncode or not (root / "findings").exists():
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            return Findings(fault=said or "Python ended early")
        found: Findings = pickle.loads((root / "findings").read_bytes())
    found.fault = found.fault.replace(os.path.join(root, "bundle", "own", ""), "")
    return found


def _not_installed(imports: Collection[str], requirements: Collection[str]) -> list[str]:
    names = {line.partition("==")[0].partition("[")[0] for line in requirements}
    unsure = sorted(name for name in imports if canonicalize_name(name) not in names)
    providers = packages_distributions() if unsure else {}
    return [n for n in unsure if names.isdisjoint(map(canonicalize_name, providers.get(n, ())))]


def prove(
    assignment: Assignment, bundle: Mapping[str, bytes], requirements: Collection[str]
) -> None:
    """Raise unless the exercises of `banks` need only the bundle and the libraries of the zip."""
    found = _run(assignment, bundle)
    remedy = (
        f"name each file or module that it needs under staff_files in {SETTINGS}, and find it "
        'from the exercise\'s own file, as Path(__file__).parent / "name"'
    )
    if found.outside:
        raise GramianError(
            f"an exercise reads {found.outside[0]}, a path that autograder zips lack; {remedy}"
        )
    if found.fault:
        raise GramianError(f"an exercise fails from the autograder zips ({found.fault}); {remedy}")
    if missing := _not_installed(found.imports, requirements):
        raise GramianError(
            f'an exercise imports "{missing[0]}", which autograder zips lack; in {SETTINGS}, '
            "name a library under packages, or a module of your own under staff_files"
        )
