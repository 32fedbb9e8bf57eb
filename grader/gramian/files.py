"""Reading what people saved, and writing so that an interruption loses nothing."""

import errno
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from .errors import GramianError

MAX_TEXT_BYTES = 20 * 2**20
MANIFEST = ".contents.json"
MANIFEST_FORMAT = 1
# A file system commits at one time all the files that are waiting for it.
SYNCED_AT_ONCE = 16


def decode(data: bytes) -> str | None:
    """Text as editors and spreadsheets save it, or None for what is not text."""
    from bs4.dammit import UnicodeDammit

    # It goes by a byte-order mark, or takes the first of these that fits. Any bytes fit the last.
    found = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])
    return None if found.original_encoding == "latin-1" else found.unicode_markup


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise GramianError(f"{path.name}: larger than the limit of {MAX_TEXT_BYTES >> 20} MB")
    text = decode(path.read_bytes())
    if text is None or "\0" in text:
        raise GramianError(f"{path.name}: this is not a text file; save it as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def sync(path: Path) -> None:
    """Force a file's contents, or a folder's list of names, to the disk."""
    try:
        descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        # Windows cannot open a folder, and some network drives cannot sync one.
        if error.errno not in (errno.EACCES, errno.EINVAL, errno.ENOTSUP):
            raise


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` once it is complete."""
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    try:
        yield draft
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _beside(folder: Path, state: str) -> Path:
    return folder.with_name(f".{folder.name}.{state}")


def recover_folder(folder: Path) -> None:
    """Clear up after a `replacing_folder` that was killed."""
    if _beside(folder, "old").exists() and not folder.exists():
        _beside(folder, "old").rename(folder)
    for state in ("old", "draft"):
        shutil.rmtree(_beside(folder, state), ignore_errors=True)


def _listing(folder: Path) -> list[str]:
    """The folder's files and links, at any depth."""
    found = []
    for parent, folders, files in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name).relative_to(folder).as_posix() for name in files + links]
    return sorted(found)


def _unlisted(folder: Path, problem: str) -> GramianError:
    return GramianError(
        f"{folder / MANIFEST} {problem}, so old output cannot be told from files of your own; "
        f"move {folder} elsewhere and run the command again, which writes it afresh"
    )


def _written(folder: Path) -> set[str]:
    """The files that `replacing_folder` last put there."""
    if not (folder / MANIFEST).exists():
        return set()
    try:
        contents = json.loads((folder / MANIFEST).read_bytes())
    except (ValueError, RecursionError):
        contents = None
    match contents:
        case {"format": int(number)} if number > MANIFEST_FORMAT:
            raise _unlisted(folder, "is from a later version of Gramian")
        case {"files": list(names)} if all(isinstance(name, str) for name in names):
            return {*names, MANIFEST}
    raise _unlisted(folder, "is damaged")


def _carry_over(folder: Path, written: set[str], draft: Path) -> None:
    others = set(_listing(folder)) - written
    kept = {name for name in others if not (draft / name).exists()}
    # Some of it is our output, though nothing lists it, and so the rest may be.
    if not written and kept and kept != others:
        raise _unlisted(folder, "is missing")
    for name in kept:
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder / name, draft / name, follow_symlinks=False)


def _sync_all(folder: Path) -> None:
    paths = [path for path in (folder, *folder.rglob("*")) if not path.is_symlink()]
    with ThreadPoolExecutor(SYNCED_AT_ONCE) as pool:
        list(pool.map(sync, paths))


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """An empty folder to fill, which then takes the place of `folder`.

    Files that somebody else put in the old one are carried over.
    """
    written = _written(folder)
    draft = _beside(folder, "draft")
    draft.mkdir()
    try:
        yield draft
        contents = {"format": MANIFEST_FORMAT, "files": _listing(draft)}
        (draft / MANIFEST).write_text(json.dumps(contents))
        _carry_over(folder, written, draft)
        _sync_all(draft)
        if folder.exists():
            folder.rename(_beside(folder, "old"))
        draft.rename(folder)
        sync(folder.parent)
    finally:
        recover_folder(folder)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write each at its relative path. It is not atomic, so `folder` is a draft or temporary."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
