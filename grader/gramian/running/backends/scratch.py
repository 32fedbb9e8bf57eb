"""The one folder that a notebook can write in."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ..protocol import PLACE_FILE, WORK_FOLDER

# Even an empty file takes room, so a limit on bytes is also one on the number of files.
ENTRY_BYTES = 16 * 1024


def lay_out(scratch: Path, files: Mapping[str, bytes], folder: str) -> None:
    """Write a job's files, and make the folder that its notebook runs in."""
    (scratch / WORK_FOLDER / folder).mkdir(parents=True)
    (scratch / PLACE_FILE).touch()
    for name, contents in files.items():
        path = scratch / WORK_FOLDER / name
        # Of a file and a folder with one name, the first stays, and the course's come first.
        with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents)


def empty(scratch: Path) -> None:
    """Remove all that a notebook left."""
    for entry in scratch.iterdir():
        try:
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        except (OSError, RecursionError):
            # A notebook can make folders too deep for rmtree, or closed to their own owner.
            subprocess.run(["chmod", "-R", "u+rwX", entry], check=False, capture_output=True)
            subprocess.run(["rm", "-rf", entry], check=True)


def overflows(scratch: Path, pids: Iterable[int], most: int) -> bool:
    """Whether the folder holds more than `most` bytes, counting deleted files still open."""
    folders, deleted = [str(scratch)], {}
    for pid in pids:
        with suppress(OSError):
            for link in os.scandir(f"/proc/{pid}/fd"):
                found = link.stat()
                if found.st_nlink == 0:
                    deleted[found.st_ino] = found.st_size
    used = sum(deleted.values())
    while folders and used <= most:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    used += ENTRY_BYTES + entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    if used > most:
                        break
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            # What is too deep or too well hidden to be measured cannot be allowed.
            return True
    return used > most
