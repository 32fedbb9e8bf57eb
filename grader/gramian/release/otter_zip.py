"""otter-autograder.zip: hidden tests for stock `otter run` and `otter grade`."""

import json
from collections.abc import Mapping
from importlib import metadata
from itertools import pairwise
from pathlib import Path

from jinja2 import Template

from ..assignment.folder import ISSUED, Assignment
from ..templating import renderer
from ..zips import zipped
from .bundle import issued_copy
from .pins import PYTHON, libraries, pinned

render = renderer(__package__)

BUNDLE = "gramian-bundle"
# What otter 7 fills its own templates with.
CONTEXT = {
    "autograder_dir": "/autograder",
    "otter_env_name": "otter-env",
    "channel_priority_strict": True,
    "has_r_requirements": False,
    "miniforge_version": "25.3.1-0",
}


def _stock(name: str) -> str:
    """One of otter's set-up files. Importing otter would take longer than building a class."""
    path = metadata.distribution("otter-grader").locate_file(f"otter/generate/templates/{name}")
    template = Template(Path(str(path)).read_text("utf-8"))
    return f"{template.render(CONTEXT)}\n"


def _test(name: str, points: float, credits: set[float]) -> str:
    """A part's hidden test. Otter's cases pass or fail, so each step up in credit has one."""
    steps = [
        (high, float(points * (high - low))) for low, high in pairwise(sorted({0, *credits, 1}))
    ]
    return render("hidden_test.py", name=name, bundle=BUNDLE, steps=steps)


def otter_zip(
    assignment: Assignment,
    bundle: Mapping[str, bytes],
    parts: Mapping[str, tuple[float, set[float]]],
) -> bytes:
    """The zip. `parts` has each part's points, and every partial credit of any variant."""
    settings, runner = assignment.settings, _stock("common/run_autograder")
    if not settings.gradescope.allow_otter:
        runner = render("decline_gradescope.sh", stock=runner)
    pip = pinned(["otter-grader[grading]", *libraries(settings)])
    # Conda stops if it lacks a patch release, and otter's set-up has no second try.
    python = PYTHON.rpartition(".")[0]
    environment = {
        "name": CONTEXT["otter_env_name"],
        "channels": ["conda-forge"],
        "dependencies": [f"python={python}", "pip", {"pip": pip}],
    }
    return zipped(
        {
            "setup.sh": _stock("python/setup.sh"),
            "run_autograder": runner,
            "run_otter.py": _stock("common/run_otter.py"),
            # JSON is YAML.
            "environment.yml": json.dumps(environment, indent=2),
            "otter_config.json": json.dumps({"show_hidden": True}),
            **{f"tests/{name}.py": _test(name, *worth) for name, worth in parts.items()},
            **{f"files/{name}": data for name, data in assignment.support_files.items()},
            **{f"files/{BUNDLE}/{name}": data for name, data in bundle.items()},
            f"files/{BUNDLE}/{ISSUED}": issued_copy(assignment, with_students=False),
        }
    )
