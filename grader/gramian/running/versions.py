"""The versions of Python and of the libraries that a notebook's run depends on."""

import sys
from collections.abc import Iterable, Mapping
from importlib.util import find_spec

from importlib_metadata import PackageNotFoundError, packages_distributions, version

from .libraries import COMMON, TEACHING

# Raise it with any fix that changes what a run gives, and the next regrade runs them again.
RUNNER = 5
ALWAYS = ("numpy", "pandas", "IPython", *COMMON, *TEACHING)
# Finding a module's distribution means reading every one that is installed.
DISTRIBUTIONS = {"sklearn": "scikit-learn", "IPython": "ipython"}


def _providers(module: str) -> dict[str, str]:
    """The distributions that provide a top-level module, with their versions."""
    name = DISTRIBUTIONS.get(module, module)
    try:
        return {name: version(name)}
    except PackageNotFoundError:
        if module in sys.stdlib_module_names or not find_spec(module):
            return {}
        return {name: version(name) for name in packages_distributions().get(module, ())}


def versions(packages: Iterable[str] = ()) -> dict[str, str]:
    """Python's version, as "3.12", and those of the usual libraries and of the modules `packages`.

    A library is under the name that pip knows, and is left out if it is not installed. Each call
    reads the disk, so make one for a whole class.
    """
    found = {"python": f"{sys.version_info.major}.{sys.version_info.minor}"}
    for module in sorted({name.partition(".")[0] for name in (*ALWAYS, *packages)}):
        found |= _providers(module)
    return found


def differences(here: Mapping[str, str], there: Mapping[str, str]) -> list[str]:
    """The versions that differ, each as "numpy 2.0.2, not 2.4.6", with that of `here` first."""
    return [
        f"{name} {here.get(name, 'missing')}, not {there.get(name, 'missing')}"
        for name in {**there, **here}
        if here.get(name) != there.get(name)
    ]
