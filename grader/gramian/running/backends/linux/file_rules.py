"""Landlock's rules for what a notebook's process can read and write."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs

SYSTEM = [
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/usr/local/bin", "/usr/local/lib", "/usr/local/share", "/nix/store", "/etc/alternatives"),
    *("/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/matplotlibrc", "/etc/mime.types"),
    *("/etc/os-release", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"),
    *("/sys/fs/cgroup/cpu.max", "/dev/random", "/dev/urandom", "/dev/zero"),
]
# Older builds of conda's Python lack the name. This is its value on x86 and Arm.
O_PATH = getattr(os, "O_PATH", 0o10000000)
READ = AccessFs.READ_FILE | AccessFs.READ_DIR | AccessFs.EXECUTE
DEVICES = AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK
FOR_FILES = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.EXECUTE | AccessFs.TRUNCATE


def _python_folders() -> list[Path]:
    prefixes = [Path(prefix) for prefix in (sys.prefix, sys.base_prefix)]
    inside = [p / name for p in prefixes for name in ("bin", "lib", "lib64", "share", "pyvenv.cfg")]
    named = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    return [*inside, *map(Path, named)]


def _around(root: Path, closed: set[Path]) -> Iterator[Path]:
    """The pieces of `root` that hold none of the `closed` paths in it. Landlock can only allow."""
    holding = {parent for secret in closed for parent in secret.parents}
    waiting = [root]
    while waiting:
        path = waiting.pop()
        if path in closed:
            continue
        if path in holding:
            waiting += [entry for entry in path.iterdir() if not entry.is_symlink()]
        else:
            yield path


def _readable(libraries: Sequence[str], private: Sequence[Path]) -> Iterator[tuple[Path, int]]:
    roots = {path.resolve() for path in (*map(Path, [*SYSTEM, *libraries]), *_python_folders())}
    packages = [
        folder
        for root in roots
        for folder in (root, *root.glob("python*/*-packages"))
        if folder.name.endswith("-packages") or str(folder) in libraries
    ]
    ours = [path for folder in packages for path in folder.glob("gramian*")]
    secrets = [path.resolve() for path in (*private, *ours)]
    for root in roots:
        # A private folder that holds Python itself is closed already, all but Python's part of it.
        closed = {path for path in secrets if path.is_relative_to(root)}
        yield from ((path, READ) for path in _around(root, closed))
    yield from ((folder, AccessFs.READ_DIR) for folder in packages)


class FileRules:
    """Rules to write in `scratch`, and read the system and `libraries` but nothing `private`."""

    def __init__(self, scratch: Path, libraries: Sequence[str], private: Sequence[str]) -> None:
        rights = {1: 13, 2: 14, 3: 15, 4: 15}.get(landlock.get_abi_version(), 16)
        self.handled = (1 << rights) - 1
        self.ruleset = landlock.create_ruleset(landlock.RulesetAttr(self.handled))
        readable = _readable(libraries, [*map(Path, private), scratch.parent])
        for path, access in (*readable, (Path(os.devnull), FOR_FILES), (scratch, ~int(DEVICES))):
            with suppress(OSError):
                os.close(self._allow(path, int(access) if path.is_dir() else access & FOR_FILES))

    def _allow(self, path: Path | str, access: int) -> int:
        descriptor = os.open(path, O_PATH)
        landlock.add_rule(self.ruleset, landlock.PathBeneathAttr(access & self.handled, descriptor))
        return descriptor

    def enter(self) -> int:
        """Bind this process, which can also read its own part of /proc, as scikit-learn needs to.

        That lasts while somebody holds the returned descriptor, and leaves a spent rule behind.
        """
        own = self._allow("/proc/self", int(READ))
        landlock.restrict_self(self.ruleset, None)
        return own

    def close(self) -> None:
        os.close(self.ruleset)
