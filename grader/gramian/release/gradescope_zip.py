"""gradescope.zip: one upload for the class, which carries Gramian with it."""

import json
from collections.abc import Mapping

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
from ..running.clean_python import FIXED_VARIABLES
from ..templating import renderer
from ..zips import zipped
from .bundle import issued_copy
from .pins import PYTHON, libraries, pinned
from .proof import prove

render = renderer(__package__)

# Nobody runs a command or opens a page there, and a stand-in takes otter's place in a notebook.
NOT_NEEDED = ("click", "flask", "otter-grader")


def gradescope_zip(
    assignment: Assignment, bundle: Mapping[str, bytes], solution: bytes = b""
) -> bytes:
    source, settings = assignment.source, assignment.settings
    variables = " ".join(f"{name}={value}" for name, value in FIXED_VARIABLES.items())
    python = f"env -i HOME=/root PATH={VENV}/bin:/usr/bin:/bin {variables} {VENV}/bin/python"
    seconds = last_second(settings.gradescope.minutes)
    script = {"user": USER, "venv": VENV, "python": python, "seconds": seconds}
    inside = {
        **bundle,
        **{f"own/{name}": data for name, data in (source.own_files | source.listed_files).items()},
        ISSUED: issued_copy(assignment, with_students=True),
        SETTINGS_FILE: settings.model_dump_json().encode(),
        ROSTER_FILE: json.dumps(
            [[s.id, "", s.email, s.other_ids] for s in assignment.roster]
        ).encode(),
        EXTENSIONS_FILE: json.dumps(extensions(assignment)).encode(),
        SELF_TEST: solution,
    }
    requirements = pinned([*libraries(settings, without=NOT_NEEDED), *source.requirements])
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
