"""`gramian simulate`: a class's submissions, laid out as a platform would deliver them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from .. import platforms
from ..assignment.folder import open_assignment
from ..choices import module_in
from ..errors import GramianError
from ..files import MANIFEST, recover_folder, replacing_folder, write_files
from ..intake.parcel import Upload
from ..media import medium_of


def _by_id(uploads: Iterable[Upload]) -> Iterator[tuple[str, bytes]]:
    return ((f"{sent.student.file_name}{Path(sent.name).suffix}", sent.data) for sent in uploads)


def simulate(folder: Path, out: Path, seed: int = 0, platform: str | None = None) -> int:
    """Write the submissions to `out`. Returns their number."""
    files = module_in(platform, platforms).download if platform else _by_id
    if out.exists() and any(out.iterdir()) and not (out / MANIFEST).exists():
        raise GramianError(f"{out} has files in it, which may be real submissions; choose another")
    with open_assignment(folder, built=True) as assignment:
        if not assignment.source.has_handouts:
            raise GramianError(
                f"{folder} was imported from otter, so it has no answers to simulate"
            )
        out = out.resolve()
        if out.is_relative_to(folder.resolve() / "release") or out == folder.resolve() / "results":
            raise GramianError(f"{out} belongs to the assignment; choose another folder")
        out.parent.mkdir(parents=True, exist_ok=True)
        recover_folder(out)
        uploads = list(medium_of(assignment).simulated_uploads(assignment, seed))
        with replacing_folder(out) as draft:
            write_files(draft, dict(files(uploads)))
    return len(uploads)
