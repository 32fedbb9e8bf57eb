"""The files in a folder or a zip, read within limits."""

import io
import os
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath

MB = 2**20
MAX_FILE_BYTES = 100 * MB
MAX_UNPACKED_BYTES = 250 * MB
MAX_FILES = 5_000
MAX_ZIP_DEPTH = 3
CLUTTER = {"__MACOSX", "__pycache__", "__zip_filename__", "Thumbs.db", "desktop.ini", "venv"}


class UnreadableError(Exception):
    """A file that cannot be read. Its message is the cause, for the student and the staff."""


class Zip(bytes):
    """The contents of a file that is also opened in place."""


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]
    is_link: bool = False


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def on_disk(path: Path, root: Path) -> Iterator[File]:
    """The file, or the files below the folder. Links are never followed."""
    pending = [path]
    while pending:
        found = (here := pending.pop()).lstat()
        if stat.S_ISDIR(found.st_mode):
            pending += [
                here / n for n in sorted(os.listdir(here), reverse=True) if not is_clutter(n)
            ]
        else:
            name = PurePosixPath(here.relative_to(root).as_posix())
            yield File(name, found.st_size, here.read_bytes, not stat.S_ISREG(found.st_mode))


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise UnreadableError("the zip is protected by a password")
    # Python unpacks the other methods without regard to the size that is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError("the zip uses an unusual kind of compression")
    try:
        with archive.open(member) as opened:
            return opened.read(member.file_size)
    except Exception as error:
        raise UnreadableError(f"the zip is damaged ({error})") from None


def in_zip(source: Path | io.BytesIO, under: str = "", whole: str = "") -> list[File]:
    """Clutter is left out, except below a folder that is called `whole`."""
    try:
        archive = zipfile.ZipFile(source)
    except Exception as error:
        raise UnreadableError(f"the zip is damaged ({error})") from None
    files = []
    for member in archive.infolist():
        name = member.filename
        # Many programs write names in UTF-8 without setting the flag that says so.
        if not member.flag_bits & 0x800:
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        path = PurePosixPath(name.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts:
            raise UnreadableError(f"the zip has a path that leads outside it ({str(path)[:100]})")
        is_wanted = not any(map(is_clutter, takewhile(whole.__ne__, path.parts)))
        if path.parts and member.filename[-1] not in "/\\" and is_wanted:
            is_link = stat.S_ISLNK(member.external_attr >> 16)
            files.append(
                File(under / path, member.file_size, partial(_member, archive, member), is_link)
            )
    return files


def contents(files: Iterable[File]) -> Iterator[tuple[PurePosixPath, bytes]]:
    """Each file of one submission. A zip comes as it is, and then opened in place."""
    room, count = MAX_UNPACKED_BYTES, 0

    def walk(level: Iterable[File], depth: int) -> Iterator[tuple[PurePosixPath, bytes]]:
        nonlocal room, count
        listed = []
        for file in level:
            room, count = room - file.size, count + 1
            if file.is_link:
                raise UnreadableError(f"{file.path} is a link, not a file")
            if file.size > MAX_FILE_BYTES:
                raise UnreadableError(f"{file.path} is over the limit of {MAX_FILE_BYTES // MB} MB")
            if room < 0 or count > MAX_FILES:
                limits = f"{MAX_UNPACKED_BYTES // MB} MB or {MAX_FILES:,} files"
                raise UnreadableError(f"it unpacks to more than the limit of {limits}")
            listed.append(file)
        for file in listed:
            data, suffix = file.read(), file.path.suffix.lower()
            if not (data.startswith(b"PK") and suffix in (".zip", ".ipynb", "")):
                yield file.path, data
            elif depth == MAX_ZIP_DEPTH:
                raise UnreadableError(f"zips are nested more than {MAX_ZIP_DEPTH} deep")
            elif data.count(b"PK\1\2") > 20 * MAX_FILES:
                raise UnreadableError(f"it holds more than the limit of {MAX_FILES:,} files")
            else:
                yield file.path, Zip(data)
                yield from walk(in_zip(io.BytesIO(data), str(file.path)), depth + 1)

    return walk(files, 0)
