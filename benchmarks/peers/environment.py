"""A virtual environment for each peer alone, since beside other packages they start slowly."""

import os
import subprocess
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

from gramian.running.clean_python import environment_variables

ROOT = Path(__file__).parents[2]
VERSIONS = {"otter-grader": version("otter-grader"), "nbgrader": "0.9.6"}
REQUIREMENTS = {
    "otter": [f"otter-grader[grading]=={VERSIONS['otter-grader']}"],
    "nbgrader": [f"nbgrader=={VERSIONS['nbgrader']}"],
}
LIBRARIES = ("numpy", "pandas", "matplotlib", "scikit-learn", "scipy")


def one_thread() -> dict[str, str]:
    """The variables of this process, with the BLAS settings of Gramian's notebooks."""
    threads = {
        name: value for name, value in environment_variables().items() if name.endswith("_THREADS")
    }
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | threads


@cache
def activated(peer: str) -> dict[str, str]:
    """Install the peer if need be, with our versions of the libraries. pip compiles bytecode."""
    venv = (ROOT / f".venv-{peer}").resolve()
    variables = one_thread() | {"PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    wanted = [*REQUIREMENTS[peer], *(f"{name}=={version(name)}" for name in LIBRARIES)]
    installed = venv / "installed"
    if not installed.exists() or installed.read_text().split() != wanted:
        if not (venv / "bin/pip").exists():
            subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "-q", *wanted], check=True, env=variables)
        installed.write_text("\n".join(wanted))
    return variables
