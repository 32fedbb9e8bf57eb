"""Making a copied folder an assignment of its own, in a way that can be undone."""

import re
import shlex
import shutil
from pathlib import Path

from ..files import read_text, replacing_file
from ..variants.issued import Issued
from .folder import EXPORTS, GRADEBOOK, ISSUED, RELEASE, RESULTS, locked, new_aside, set_aside
from .settings import SETTINGS

CLASS_ID = re.compile(r"""^(\s*class_id\s*=\s*)["']([^"'\n]*)["']""", re.MULTILINE)


def change_class(folder: Path, class_id: str, aside: Path) -> None:
    """Put a class in the settings, with a copy of them as they were in `aside`."""
    settings = CLASS_ID.sub(rf'\1"{class_id}"', read_text(folder / SETTINGS), 1)
    aside.mkdir(exist_ok=True)
    shutil.copy2(folder / SETTINGS, aside)
    with replacing_file(folder / SETTINGS) as edited:
        edited.write_text(settings, "utf-8")


def former_classes(folder: Path) -> set[str]:
    """The classes that the folder has been for, by the settings that were set aside."""
    found = (CLASS_ID.search(read_text(path)) for path in folder.glob(f".*.old/{SETTINGS}"))
    return {match[2] for match in found if match}


def start_afresh(folder: Path) -> Path:
    """Give it a new secret. Returns where all that was issued and graded has been moved to."""
    with locked(folder), replacing_file(folder / ISSUED) as draft:
        with Issued(draft, create=True) as issued:
            issued.start_class()
            issued.commit()
            class_id, aside = issued.class_id, new_aside(folder)
        # From here until the new secret is in place, every other command refuses the folder.
        change_class(folder, class_id, aside)
        set_aside(folder, [GRADEBOOK, RESULTS, EXPORTS, RELEASE, ISSUED], aside)
    return aside


def how_to_undo(aside: Path) -> str:
    """What starting afresh has done, and the command that takes it back."""
    source = str(aside) if (aside / ISSUED).exists() else "PACK"
    command = shlex.join(["gramian", "unpack", str(aside.parent), source, "--replace"])
    return f"It has a new secret, and what it had is in {aside}. To undo that, run `{command}`."
