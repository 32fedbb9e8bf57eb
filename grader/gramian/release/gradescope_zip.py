"""gradescope.zip: one upload for the class, which carries Gramian with it."""

import json
from collections.abc import Mapping
from importlib import metadata

from ..assignment.folder import ISSUED, Assignment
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
from ..running.launch import ENVIRONMENT
from ..running.libraries import COMMON
from .archive import zipped
from .bundle import issued_copy, requirements
from .texts import render

# A stand-in takes the place of otter there, and nobody runs a command or opens a page.
NOT_NEEDED = ("otter-grader", "click", "flask")


def _requirements(packages: list[str]) -> str:
    ours = [line for line in metadata.requires("gramian") or () if "extra ==" not in line]
    # Whatever students commonly import is there, so that nobody loses marks for lack of it.
    usual = [name.replace("sklearn", "scikit-learn") for name in COMMON]
    wanted = [*(line for line in ours if not line.startswith(NOT_NEEDED)), *usual, "nbformat"]
    return "".join(f"{line}\n" for line in [*wanted, *requirements(packages)])


def gradescope_zip(assignment: Assignment, bundle: Mapping[str, bytes], solution: bytes) -> bytes:
    settings = assignment.settings
    variables = " ".join(f"{name}={value}" for name, value in ENVIRONMENT.items())
    python = f"env -i HOME=/root PATH={VENV}/bin:/usr/bin:/bin {variables} {VENV}/bin/python"
    seconds = last_second(settings.gradescope.minutes)
    script = {"user": USER, "venv": VENV, "python": python, "seconds": seconds}
    inside = {
        **bundle,
        **{f"own/{name}": data for name, data in assignment.support_files.items()},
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
            "requirements.txt": _requirements(settings.packages),
            **{f"bundle/{name}": data for name, data in inside.items()},
        }
    )
