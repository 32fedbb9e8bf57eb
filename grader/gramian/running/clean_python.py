"""Starting a Python for notebooks, without the instructor's environment variables."""

import os
import subprocess
import sys
from typing import Any

# Nothing else of the instructor's environment, which may hold tokens, reaches a notebook.
INHERITED = (
    *("PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "LD_LIBRARY_PATH"),
    *("PYTHONPATH", "PYTHONUSERBASE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
)
FIXED_VARIABLES = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    **dict.fromkeys(("PYTHONUTF8", "PIP_NO_INDEX", "MALLOC_ARENA_MAX", "LOKY_MAX_CPU_COUNT"), "1"),
    **dict.fromkeys(("PYTHONHASHSEED", "PYTHONBREAKPOINT", "JOBLIB_MULTIPROCESSING"), "0"),
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "BROWSER": "true",
    "LANG": "C.UTF-8",
    "MPLBACKEND": "agg",
    "USER": "student",
}
# The same copy of Gramian as this one, installed or not, and nothing else from beside it.
SOURCE_ROOT = os.path.abspath(os.path.join(__file__, "..", "..", ".."))
BOOT = (
    "import gc, sys; gc.disable(); sys.path[0] = sys.argv[1]; import gramian; del sys.path[0]; "
    "__import__('importlib').import_module(sys.argv[2]).main(*sys.argv[3:])"
)


def environment_variables() -> dict[str, str]:
    """All that such a Python gets."""
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    paths = inherited.get("PYTHONPATH")
    if paths:
        inherited["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
    # So that `!python` is this one, as it is in an activated environment.
    path = [os.path.dirname(sys.executable), *inherited.get("PATH", os.defpath).split(os.pathsep)]
    inherited["PATH"] = os.pathsep.join(dict.fromkeys(path))
    return inherited | FIXED_VARIABLES


def start_python(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    """A Python that calls a module's `main`, with the garbage collector off."""
    return subprocess.Popen(
        [sys.executable, "-c", BOOT, SOURCE_ROOT, module, *arguments],
        env=environment_variables(),
        stdout=subprocess.DEVNULL,
        # Ctrl-C is the grader's to handle.
        start_new_session=True,
        **options,
    )
