"""Everything that git leaves out, as one file to back up or to give to a colleague."""

import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path

from ..assignment.afresh import change_class, former_classes
from ..assignment.folder import (
    GRADEBOOK,
    ISSUED,
    RELEASE,
    Assignment,
    locked,
    new_aside,
    open_assignment,
    private_names,
    set_aside,
)
from ..database import DamagedError
from ..errors import GramianError
from ..files import replacing_file, sync
from ..people.roster import ROSTER, WORKBOOK, Student, roster_path
from ..sources import read_source
from ..variants.issued import Issued
from .merge import Kept, lacked, merge
from .rosters import absent, enrolled, joined
from .store import Gradebook

LABEL = b"gramian pack, format 1"
MAX_BYTES = 20 * 2**30


def pack(folder: Path, target: Path | None = None) -> Path:
    with open_assignment(folder) as assignment:
        target = target or folder / f"{assignment.settings.name}.gramian"
        if target.exists() and not _is_pack(target):
            raise GramianError(f"{target} exists and is not a pack; choose another name")
        if (folder / GRADEBOOK).exists():
            # Opening it rolls back what a killed command left, and shows whether it is whole.
            Gradebook(folder / GRADEBOOK).close()
        if target.exists():
            try:
                _refuse_to_lose(target, assignment)
                _set_aside_inputs(target, assignment)
            except (zipfile.BadZipFile, zlib.error, DamagedError):
                raise GramianError(f"{target} exists and is damaged; choose another name") from None
        private = [folder / name for name in private_names(assignment.source)]
        paths = [path for top in private for path in (top, *sorted(top.rglob("*")))]
        with replacing_file(target) as draft:
            draft.touch(mode=0o600)
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as out:
                out.comment = LABEL
                for path in filter(Path.is_file, paths):
                    out.write(path, path.relative_to(folder))
    return target


def _is_pack(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            return archive.comment == LABEL and ISSUED in archive.namelist() and size <= MAX_BYTES
    except (zipfile.BadZipFile, IsADirectoryError):
        return False


def _refuse_to_lose(pack: Path, assignment: Assignment) -> None:
    """Raise unless the folder has every handout, submission and decision that the pack has."""
    folder = assignment.folder
    with tempfile.TemporaryDirectory(".draft", ".pack", folder) as name:
        with zipfile.ZipFile(pack) as archive:
            archive.extractall(name, {ISSUED, GRADEBOOK}.intersection(archive.namelist()))
        with Issued(Path(name, ISSUED)) as theirs:
            if theirs.class_id != assignment.issued.class_id:
                raise GramianError(f"{pack} is another assignment's pack; choose another name")
        only_there = lacked(folder, Path(name))
    if only_there:
        raise GramianError(
            f"{pack} holds {only_there} that {folder} lacks; first run "
            f"`gramian unpack {folder} {pack}`, or choose another name"
        )


def _set_aside_inputs(pack: Path, assignment: Assignment) -> None:
    """Keep the pack's roster and tests where they differ, since either side's may be the later."""
    folder, inputs = assignment.folder, (ROSTER, WORKBOOK, *assignment.source.private)
    aside = new_aside(folder)
    with zipfile.ZipFile(pack) as archive:
        for name in (name for name in archive.namelist() if name.partition("/")[0] in inputs):
            own = folder / name
            if not own.is_file() or zlib.crc32(own.read_bytes()) != archive.getinfo(name).CRC:
                archive.extract(name, aside)


def _is_set_aside(path: Path) -> bool:
    return path.suffix == ".old" and (path / ISSUED).is_file()


def _extract(pack: Path, draft: Path, folder: Path) -> str:
    """Returns the class that it is for."""
    if _is_set_aside(pack):
        shutil.copytree(pack, draft, dirs_exist_ok=True)
        if (draft / f"{GRADEBOOK}-journal").exists():
            # Opening it rolls back what a killed command left.
            Gradebook(draft / GRADEBOOK).close()
        with Issued(draft / ISSUED) as issued:
            return issued.class_id
    try:
        shutil.unpack_archive(pack, draft, "zip")
    except zipfile.BadZipFile as error:
        raise GramianError(f"{pack} is damaged: {error}") from None
    with Issued(draft / ISSUED) as issued:
        # A clone can have any name, and is no copy.
        issued.keep_fact("folder", folder.resolve().name)
        issued.commit()
        return issued.class_id


def _refuse_other_class(folder: Path, pack: Path, ours: str, theirs: str, replace: bool) -> None:
    """A folder can only go back to a class that it has been for, and only with `replace`."""
    if theirs not in former_classes(folder):
        raise GramianError(f'{pack} is for class "{theirs}", but {folder} is for "{ours}"')
    if not replace:
        raise GramianError(
            f'{pack} is for class "{theirs}", as {folder} was until it got another secret; '
            "to go back to that class, unpack with --replace"
        )


def _ids(students: list[Student]) -> str:
    return ", ".join(dict.fromkeys(student.id for student in students))


def unpack(folder: Path, pack: Path, *, replace: bool = False) -> list[str]:
    """Restore a pack, keeping the folder's own work and marks unless it is to `replace` them.

    A hidden folder that a command has set aside can stand for the pack. Returns what to tell the
    instructor.
    """
    if not (_is_set_aside(pack) or _is_pack(pack)):
        raise GramianError(f"{pack} is not a whole pack, as `gramian pack` writes them")
    with locked(folder), tempfile.TemporaryDirectory(".draft", ".unpack", folder) as name:
        draft, source = Path(name), read_source(folder)
        ours, theirs = source.settings.class_id, _extract(pack, draft, folder)
        is_other_class = ours not in ("", theirs)
        if is_other_class:
            _refuse_other_class(folder, pack, ours, theirs, replace)
        kept = Kept() if replace else merge(folder, draft)
        staying = {name for name in source.private if not (draft / name).exists()}
        staying |= {RELEASE} if kept.is_ahead else set()
        listed = [*enrolled(folder), *enrolled(draft)]
        base, other = (folder, draft) if kept.is_ahead else (draft, folder)
        newcomers = [] if replace else joined(base, other, kept.issued, draft)
        if not newcomers and (kept.is_ahead or not roster_path(draft).exists()):
            staying |= {ROSTER, WORKBOOK}
        restored = [name for name in private_names(source) if name not in staying]
        for path in draft.rglob("*"):
            sync(path)
        # The secret leaves first and arrives last, so a folder that is half done is refused.
        aside = set_aside(folder, sorted(restored, key=lambda name: name != ISSUED))
        if is_other_class:
            aside = aside or new_aside(folder)
            change_class(folder, theirs, aside)
        for name in sorted(restored, key=lambda name: name == ISSUED):
            if (draft / name).is_file():
                (draft / name).chmod(0o600)
            if (draft / name).exists():
                (draft / name).rename(folder / name)
        sync(folder)
        gone = absent(listed, folder)
    said = [f"Restored {folder}." + (f" What was there before is in {aside}." if aside else "")]
    if is_other_class:
        said.append(f'Its class_id is "{theirs}" again.')
    if kept.is_ahead:
        said.append("This folder was built after the pack's, so its roster and release stay.")
    if newcomers:
        said.append(f"Kept students whom only one roster had: {_ids(newcomers)}.")
    if gone:
        said.append(f"Not on the roster now: {_ids(gone)}. Add any who are still in the class.")
    if kept.added:
        said.append(f"Kept {kept.added} that the pack lacked. Next, run: gramian regrade {folder}")
    return said
