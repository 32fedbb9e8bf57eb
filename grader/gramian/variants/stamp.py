"""The line in a notebook that says which handout it is."""

import hashlib
import re
from typing import NamedTuple

PATTERN = re.compile(r"([\w.-]+)/([0-9a-f]{8})/([0-9a-f]{12})(?:/([0-9a-f]{16}))?", re.ASCII)
AS_ISSUED = "as_issued"


class Stamp(NamedTuple):
    assignment: str
    class_id: str
    handout: str
    # On a spare: the `alias` of the email or id that was typed to get it.
    claim: str = ""

    def __str__(self) -> str:
        return "/".join(filter(None, self))


def alias(class_id: str, name: str) -> str:
    """An email or id in a form that cannot be read. The start notebook works out the same."""
    return hashlib.sha256(f"{class_id} {name.strip().casefold()}".encode()).hexdigest()[:16]


def read_stamp(text: str) -> Stamp | None:
    found = PATTERN.fullmatch(text)
    return Stamp(*found.groups("")) if found else None


def _assigned(code: str) -> list[str]:
    return re.findall(r"""^HANDOUT *= *["']([^"'\n]{1,120})["']""", code, re.MULTILINE)


def stamps_in(code: str) -> set[Stamp]:
    return set(filter(None, map(read_stamp, _assigned(code))))


def find_stamp(code: str) -> Stamp | None:
    """The stamp that the code assigns last, since that is the data which it runs on."""
    assigned = _assigned(code)
    return read_stamp(assigned[-1]) if assigned else None


def cell_digest(source: str) -> str:
    """What a cell that students may edit holds under AS_ISSUED, to show whether they have."""
    return hashlib.sha256(source.strip().encode()).hexdigest()[:8]
