"""gradescope.zip: one upload for the class, which carries Gramian with it."""

import json
from collections.abc import Mapping
from importlib import metadata

from ..assignment.folder import ISSUED, OTTER, Assignment
from ..assignment.settings import Settings
from ..assignment.support import files_in
from ..gradescope import (
    EXTENSIONS_FILE,
    ROSTER_FILE,
    SELF_TEST,
    SETTINGS_FILE,
    USER,
    VENV,
    last_second,
)
from ..grading.late import extensions
from ..running.environment import ENVIRONMENT
from ..running.libraries import COMMON
from .archive import zipped
from .bundle import issued_copy, requirements
from .texts import render

# Nobody runs a command or opens a page there.
NOT_NEEDED = ("click", "flask")


def _requirements(settings: Settings) -> str:
    ours = [line for line in metadata.requires("gramian") or () if "extra ==" not in line]
    # Whatever students commonly import is there, so that nobody loses marks for lack of it.
    usual = [name.replace("sklearn", "scikit-learn") for name in COMMON]
    # Without otter's own tests to run, a stand-in takes its place.
    spared = NOT_NEEDED if settings.otter else (*NOT_NEEDED, "otter-grader")
    wanted = [*(line for line in ours if not line.startswith(spared)), *usual, "nbformat"]
    wanted += settings.otter.requirements if settings.otter else []
    return "".join(f"{line}\n" for line in [*wanted, *requirements(settings.packages)])


def _own_files(assignment: Assignment) -> dict[str, bytes]:
    """An imported assignment has them where it reads them from."""
    folder = assignment.folder
    imported = [folder / OTTER] if assignment.suite else []
    return files_in(folder, [*imported, *(folder / name for name in assignment.settings.files)])


def gradescope_zip(
    assignment: Assignment, bundle: Mapping[str, bytes], solution: bytes = b""
) -> bytes:
    settings = assignment.settings
    variables = " ".join(f"{name}={value}" for name, value in ENVIRONMENT.items())
    python = f"env -i HOME=/root PATH={VENV}/bin:/usr/bin:/bin {variables} {VENV}/bin/python"
    seconds = last_second(settings.gradescope.minutes)
    script = {"user": USER, "venv": VENV, "python": python, "seconds": seconds}
    inside = {
        **bundle,
        **{f"own/{name}": data for name, data in _own_files(assignment).items()},
        ISSUED: issued_copy(assignment, with_students=True),
        SETTINGS_FILE: settings.model_dump_json().encode(),
        ROSTER_FILE: json.dumps(
            [[s.id, "", s.email, s.other_ids] for s in assignment.roster]
        ).encode(),
        EXTENSIONS_FILE: json.dumps(extensions(assignment)).encode(),
        SELF_TEST: solution,
    }
    return zipped(
        {
            "setup.sh": render("setup.sh", **script) + "\n",
            "run_autograder": render("run_autograder.sh", **script) + "\n",
            "requirements.txt": _requirements(settings),
            **{f"bundle/{name}": data for name, data in inside.items()},
        }
    )
