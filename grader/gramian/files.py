"""Reading what people saved, and writing so that an interruption loses nothing."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import GramianError

MAX_TEXT_BYTES = 20 * 2**20
MANIFEST = ".contents.json"
MANIFEST_FORMAT = 1


def decode(data: bytes) -> str | None:
    """Text as editors and spreadsheets save it, or None for what is not text."""
    from charset_normalizer import from_bytes

    found = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    return None if found is None else str(found).removeprefix("\ufeff")


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise GramianError(f"{path.name}: larger than the limit of {MAX_TEXT_BYTES >> 20} MB")
    text = decode(path.read_bytes())
    if text is None or "\0" in text:
        raise GramianError(f"{path.name}: this is not a text file; save it as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` once it is complete."""
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    try:
        yield draft
        draft.replace(path)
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
    return sorted(
        Path(parent, name).relative_to(folder).as_posix()
        for parent, _, names in os.walk(folder)
        for name in names
    )


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """An empty folder to fill, which then takes the place of `folder`.

    Files that somebody else put in the old one are carried over.
    """
    draft = _beside(folder, "draft")
    draft.mkdir()
    try:
        yield draft
        contents = {"format": MANIFEST_FORMAT, "files": _listing(draft)}
        (draft / MANIFEST).write_text(json.dumps(contents))
        manifest = folder / MANIFEST
        ours = json.loads(manifest.read_bytes())["files"] if manifest.exists() else []
        for name in set(_listing(folder)).difference(ours):
            if not (draft / name).exists():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(folder / name, draft / name, follow_symlinks=False)
        if folder.exists():
            folder.rename(_beside(folder, "old"))
        draft.rename(folder)
    finally:
        recover_folder(folder)
