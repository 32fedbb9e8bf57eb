"""Telling one copy of Gramian from another, which the version number cannot do in a checkout."""

from functools import cache
from hashlib import sha256
from pathlib import Path


@cache
def edition() -> str:
    home = Path(__file__).parent
    names = sorted(path.relative_to(home).as_posix() for path in home.rglob("*.py"))
    # Git on Windows changes the ends of lines.
    sources = ((home / name).read_bytes().replace(b"\r\n", b"\n") for name in names)
    return sha256(b"\0".join(sources)).hexdigest()[:12]
