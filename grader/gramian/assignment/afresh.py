"""Making a copied folder an assignment of its own."""

import re
from pathlib import Path

from ..files import read_text, replacing_file
from ..variants.issued import Issued
from .folder import EXPORTS, GRADEBOOK, ISSUED, RELEASE, RESULTS, locked, set_aside
from .settings import SETTINGS

CLASS_ID = re.compile(r"""^(\s*class_id\s*=\s*)["'][^"'\n]*["']""", re.MULTILINE)


def start_afresh(folder: Path) -> Path | None:
    """Give it a new secret. Returns where all that was issued and graded has been moved to."""
    with locked(folder), replacing_file(folder / ISSUED) as draft:
        with Issued(draft, create=True) as issued:
            issued.start_class()
            issued.commit()
            settings = CLASS_ID.sub(rf'\1"{issued.class_id}"', read_text(folder / SETTINGS), 1)
        # From here until the new secret is in place, every other command refuses the folder.
        with replacing_file(folder / SETTINGS) as edited:
            edited.write_text(settings, "utf-8")
        return set_aside(folder, [GRADEBOOK, RESULTS, EXPORTS, RELEASE, ISSUED])
