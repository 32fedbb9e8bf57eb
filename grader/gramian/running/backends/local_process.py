"""A notebook's process on this machine, for the back ends that start one here."""

import shutil
import socket
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

import psutil

from ..job import Job
from ..protocol import MB, PLACE_FILE, PLACE_SIZE
from . import BackendSetup, Ending, LaunchError, Usage
from .scratch import ENTRY_BYTES, lay_out, overflows

# Finding a notebook's processes means reading about every process on the machine.
READINGS_PER_SEARCH = 4


class LocalProcess(ABC):
    """A `Process` that is measured with psutil, and whose files are in the folder `scratch`."""

    def __init__(self, job: Job, setup: BackendSetup, scratch: Path) -> None:
        self.scratch = scratch
        self._disk_limit = setup.limits.disk_mb * MB
        self._given_bytes = sum(len(data) + 2 * ENTRY_BYTES for data in job.files.values())
        self._is_over_disk_limit = False
        self._family: list[psutil.Process] = []
        self._readings = 0
        lay_out(scratch, job.files, job.folder)
        # Opened first, since the notebook could put something else under its name.
        self._place_file = (scratch / PLACE_FILE).open("rb", buffering=0)
        try:
            self.pid, self.channel = self._start()
        except BaseException:
            self._place_file.close()
            raise

    @abstractmethod
    def _start(self) -> tuple[int, socket.socket]:
        """Start the process. Returns its id, and the channel to it."""

    @abstractmethod
    def _find_family(self) -> list[psutil.Process]:
        """The process, and all that it started."""

    @abstractmethod
    def _end(self) -> str:
        """End the family and remove its files. Returns the limit that had ended it, if any."""

    def _read_note(self) -> Ending:
        self._place_file.seek(0)
        note = self._place_file.read(PLACE_SIZE).decode("ascii", "replace")
        place, _, limit = note.strip().partition(" ")
        return Ending(place, limit)

    def place(self) -> str:
        return self._read_note().place

    def usage(self) -> Usage | None:
        if self._readings % READINGS_PER_SEARCH == 0:
            with suppress(psutil.NoSuchProcess):
                self._family = self._find_family()
        self._readings += 1
        cpu, memory, is_asleep, living = 0.0, 0, True, []
        for process in self._family:
            with suppress(psutil.Error), process.oneshot():
                status = process.status()
                if status != psutil.STATUS_ZOMBIE:
                    living.append(process.pid)
                # Only Linux tells a process that sleeps from one that waits its turn.
                is_asleep &= status != psutil.STATUS_RUNNING or not psutil.LINUX
                cpu += sum(process.cpu_times()[:4])
                # Beyond the first process, count only what is not shared with it.
                if process.pid == self.pid:
                    memory += process.memory_info().rss
                elif status != psutil.STATUS_ZOMBIE:
                    memory += process.memory_full_info().uss
        if self.pid not in living:
            return None
        room = self._disk_limit + self._given_bytes
        self._is_over_disk_limit = overflows(self.scratch, living, room)
        return Usage(cpu, memory, is_asleep, self._is_over_disk_limit)

    def stop(self) -> Ending:
        with self.channel:
            with self._place_file:
                place, noted_limit = self._read_note()
            limit = self._end() or noted_limit
        # A notebook can claim a full disk, and must not be able to stop the batch by it.
        is_short_of_disk = limit == "disk" or self._is_over_disk_limit
        if is_short_of_disk and shutil.disk_usage(self.scratch.parent).free < self._disk_limit:
            raise LaunchError(f"the disk that holds {self.scratch} is nearly full")
        return Ending(place, limit)
