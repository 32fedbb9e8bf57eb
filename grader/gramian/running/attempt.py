"""One run of a notebook in one process, to its end or to the first thing that stops it."""

import json
import shutil
import socket
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import BinaryIO, NamedTuple

from ..answers.calls import Answer
from ..answers.values import Bounds
from . import wire
from .job import Job
from .launch import Launcher, LaunchError
from .libraries import used_in
from .limits import Limits
from .protocol import MB, PLACE_FILE, Report
from .scratch import ENTRY_BYTES, furnish
from .watch import TICK_SECONDS, Clock, Watch, read_place


class CancelledError(Exception):
    pass


class _StoppedError(Exception):
    pass


class Attempt(NamedTuple):
    shown: Report | None
    hidden: Report | None
    # Where it stopped and why, unless it has both reports.
    place: str
    cause: str


class _Conversation:
    def __init__(self, channel: socket.socket, place: BinaryIO, watch: Watch, cells: int) -> None:
        self.channel, self.place, self.watch, self.cells = channel, place, watch, cells
        self.bounds = Bounds(watch.limits.answer_entries, watch.limits.answer_depth)
        self.junk = 0
        channel.settimeout(TICK_SECONDS)

    def _exchange(self, unsent: memoryview) -> tuple[memoryview, bytes]:
        try:
            if unsent:
                return unsent[self.channel.send(unsent) :], b""
            if received := self.channel.recv(1 << 16):
                return unsent, received
        except TimeoutError:
            return unsent, b""
        except OSError:
            pass
        raise _StoppedError("ended")

    def ask(self, question: object, calls: Mapping[str, int], cancel: threading.Event) -> Report:
        unsent = memoryview(json.dumps(question, default=vars).encode() + b"\n")
        pending, ended = bytearray(), False
        answers: dict[str, Answer] = {}
        while not cancel.is_set():
            unsent, received = self._exchange(unsent)
            pending += received
            if b"\n" in received:
                *lines, pending = pending.split(b"\n")
                for line in filter(None, lines):
                    piece = wire.decode(bytes(line), calls, self.cells, self.bounds)
                    if piece and piece.done:
                        return replace(piece, answers=answers)
                    if piece and piece.answers.keys() - answers.keys():
                        answers.update(piece.answers)
                    else:
                        self.junk += len(line) + 1000
            if len(pending) > wire.longest_line(self.bounds):
                self.junk += len(pending)
                pending.clear()
            if self.junk > self.watch.limits.output_mb * MB:
                raise _StoppedError("output")
            place = read_place(self.place)[0]
            if ended and not received:
                raise _StoppedError("ended")
            cause = self.watch.tick(place)
            # What it sent before it ended has still to be read.
            ended = ended or cause == "ended"
            if cause and not ended:
                raise _StoppedError(cause, place)
        raise CancelledError


def attempt(
    launcher: Launcher,
    job: Job,
    limits: Limits,
    skip: Mapping[str, str],
    clock: Clock,
    cancel: threading.Event,
) -> Attempt:
    def counted(inputs: Mapping[str, Sequence[str]]) -> dict[str, int]:
        return {name: len(sources) for name, sources in inputs.items()}

    examples = {name: calls[:1] for name, calls in job.parts.items()}
    hidden_inputs = {
        name: calls[1:]
        for name, calls in job.parts.items()
        if calls and f"call:{name}:0" not in skip
    }
    task: dict[str, object] = {
        "cells": job.cells,
        "parts": examples,
        "given": job.given,
        "skip": skip,
        "tests": job.tests,
        "folder": job.folder,
        "libraries": used_in(job.code, launcher.libraries) if launcher.libraries else [],
        "limits": vars(limits),
    }
    furnish(launcher.scratch, job.files, job.folder)
    shown = hidden = None
    stopped: tuple[str, ...] = ("",)
    with (launcher.scratch / PLACE_FILE).open("rb", buffering=0) as place_file:
        pid, channel = launcher.start()
        room = sum(len(data) + 2 * ENTRY_BYTES for data in job.files.values())
        watch = Watch(pid, launcher.scratch, limits, clock, room)
        try:
            talk = _Conversation(channel, place_file, watch, len(job.cells))
            shown = talk.ask(task, counted(examples), cancel)
            hidden = talk.ask(hidden_inputs, counted(hidden_inputs), cancel)
        except _StoppedError as error:
            stopped = error.args
        finally:
            place, limit = read_place(place_file)
            place_file.close()
            ending = launcher.stop()
            channel.close()
    cause = stopped[0]
    if cause == "ended":
        cause = ending.limit or limit or "crash"
    elif len(stopped) > 1:
        place = stopped[1]
    # A notebook can claim a full disk, and must not be able to stop the batch by it.
    if cause == "disk" and shutil.disk_usage(launcher.scratch).free < limits.disk_mb * MB:
        raise LaunchError(f"the disk that holds {launcher.scratch} is nearly full")
    watch.finish(place)
    return Attempt(shown, hidden, place, cause)
