"""gradescope.zip: one upload for the class, which carries Gramian with it."""

import json
from collections.abc import Mapping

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
from ..templating import renderer
from ..zips import zipped
from .bundle import issued_copy
from .pins import PYTHON, libraries, pinned
from .proof import prove

render = renderer(__package__)

# Nobody runs a command or opens a page there.
NOT_NEEDED = ("click", "flask")


def _requirements(settings: Settings) -> list[str]:
    # Without otter's own tests to run, a stand-in takes its place.
    spared = NOT_NEEDED if settings.otter else (*NOT_NEEDED, "otter-grader")
    return pinned(libraries(settings, without=spared))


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
    requirements = _requirements(settings)
    if settings.banks:
        prove(assignment, inside, requirements)
    return zipped(
        {
            "setup.sh": render("setup.sh", version=PYTHON, **script) + "\n",
            "get_python.py": render("get_python.py") + "\n",
            "run_autograder": render("run_autograder.sh", **script) + "\n",
            "requirements.txt": "".join(f"{line}\n" for line in requirements),
            **{f"bundle/{name}": data for name, data in inside.items()},
        }
    )
