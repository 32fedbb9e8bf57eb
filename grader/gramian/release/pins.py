"""The Python and the libraries that an autograder zip installs: those of this build."""

import sys
from collections.abc import Iterable
from functools import cache

import importlib_metadata as metadata
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import NormalizedName, canonicalize_name
from packaging.version import InvalidVersion, Version

from ..assignment.settings import Settings
from ..running.libraries import COMMON
from ..running.versions import versions

PYTHON = ".".join(map(str, sys.version_info[:3]))
# Where the zips run, whatever system builds them.
LINUX = {
    "os_name": "posix",
    "sys_platform": "linux",
    "platform_system": "Linux",
    "platform_machine": "x86_64",
}
# They change what pandas can do, or notebooks use them unannounced. Each goes if it is here.
OPTIONAL = ("pyarrow", "xlrd", "lxml", "patsy", "polars", "autograd", "cvxpy", "numba")


@cache
def _installed(name: str) -> tuple[str, list[Requirement]]:
    """The version to ask for, if there is one, and what the library requires."""
    try:
        found = metadata.distribution(name)
        about = found.metadata
        version = Version(about["Version"])
    except (metadata.PackageNotFoundError, InvalidVersion):
        return "", []
    # A local suffix, as in 2.5.1+cpu, names a build that the public index does not have.
    # Conda's builds sometimes lose their version, and call themselves 0.0.0.
    pin = version.public if any(version.release) else ""
    lines = about.get_all("Requires-Dist") or found.requires or ()
    return pin, [wanted for wanted in map(_parsed, lines) if wanted]


def _parsed(line: str) -> Requirement | None:
    try:
        return Requirement(line)
    except InvalidRequirement:
        return None


def _applies(wanted: Requirement, extra: str = "") -> bool:
    return not wanted.marker or wanted.marker.evaluate(LINUX | {"extra": extra})


def pinned(lines: Iterable[str]) -> list[str]:
    """These requirements and all that they need on Linux, each at the version installed here.

    A line for what is not installed here, or for an address, stays as it is.
    """
    kept, waiting = [], []
    for line in lines:
        wanted = _parsed(line)
        if not wanted or wanted.url:
            kept.append(line)
        elif _applies(wanted):
            waiting.append(wanted)
            if not _installed(canonicalize_name(wanted.name))[0]:
                kept.append(line)
    addressed = {canonicalize_name(r.name) for r in map(_parsed, kept) if r and r.url}
    extras: dict[NormalizedName, set[str]] = {}
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        for extra in {"", *wanted.extras} - extras.setdefault(name, set()):
            extras[name].add(extra)
            waiting += [needed for needed in _installed(name)[1] if _applies(needed, extra)]
    pins = []
    for name in sorted(extras.keys() - addressed):
        if version := _installed(name)[0]:
            # With its extras, pip adds whatever of them is not installed here.
            named = ",".join(sorted(extras[name] - {""}))
            pins.append(f"{name}[{named}]=={version}" if named else f"{name}=={version}")
    return [*pins, *dict.fromkeys(kept)]


@cache
def _versions(packages: tuple[str, ...]) -> dict[str, str]:
    return versions(packages)


def libraries(settings: Settings, without: Iterable[str] = ()) -> list[str]:
    """What Gramian, its banks and the notebooks need, less the libraries that `without` names."""
    banks = [point.dist for point in metadata.entry_points(group="gramian.banks")]
    # These travel in the zip, and the index may have a stranger's package of the same name.
    carried = {"gramian", *(canonicalize_name(bank.name) for bank in banks if bank)}
    needed = [r for name in sorted(carried) for r in _installed(name)[1] if _applies(r)]
    left_out = {"python", *carried, *without}
    lines = [str(r) for r in needed if canonicalize_name(r.name) not in left_out]
    # Whatever students commonly import is there, so that nobody loses marks for lack of it.
    lines += [name.replace("sklearn", "scikit-learn") for name in COMMON]
    lines += [name for name in OPTIONAL if _installed(name)[0]]
    named = _versions(tuple(settings.packages))
    lines += [name for name in named if canonicalize_name(name) not in left_out]
    return [*lines, "nbformat"]


def versions_in_words(settings: Settings) -> str:
    """The build's versions, as "Python 3.12, numpy 2.4.6 and pandas 3.0.1"."""
    found, usual = _versions(tuple(settings.packages)), _versions(())
    main = {"numpy", "pandas", "scikit-learn", "scipy", "matplotlib"}
    main |= {name.partition(".")[0] for name in settings.packages} | found.keys() - usual.keys()
    *first, last = (f"{name} {version}" for name, version in found.items() if name in main)
    return f"{', '.join(['Python ' + found['python'], *first])} and {last}"
