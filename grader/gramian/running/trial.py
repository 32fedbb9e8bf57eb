"""A trial: one process runs a notebook, to its end or to the first thing that stops it."""

import json
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..answers.calls import Answer
from ..answers.values import Bounds
from . import wire
from .backends import Process
from .job import Job
from .protocol import MB, Report
from .watch import TICK_SECONDS, Watch


class CancelledError(Exception):
    """The runner was told to stop."""


@dataclass
class _StoppedError(Exception):
    """The process "ended" by itself, or passed a limit, at `place` if that is known."""

    cause: str
    place: str | None = None


class Trial(NamedTuple):
    """The reports that a process made, and where and why it stopped if it did not make both."""

    # All that a student may be shown at once.
    shown: Report | None
    # The calls of functions on hidden inputs.
    hidden: Report | None
    place: str
    cause: str


class _Conversation:
    """The grader's end of the channel to a process, which is watched while it is waited for."""

    def __init__(self, process: Process, watch: Watch, cells: int, cancel: threading.Event) -> None:
        self.process, self.watch, self.cells, self.cancel = process, watch, cells, cancel
        self.bounds = Bounds(watch.limits.answer_entries, watch.limits.answer_depth)
        self.junk_bytes = 0
        process.channel.settimeout(TICK_SECONDS)

    def _exchange(self, unsent: memoryview) -> tuple[memoryview, bytes]:
        """Send or else receive, for one tick. Returns what is still unsent, and what came."""
        try:
            if unsent:
                return unsent[self.process.channel.send(unsent) :], b""
            received = self.process.channel.recv(1 << 16)
            if received:
                return unsent, received
        except TimeoutError:
            return unsent, b""
        except OSError:
            pass
        raise _StoppedError("ended")

    def ask(self, request: object, inputs: Mapping[str, Sequence[str]]) -> Report:
        """The report that answers a request, with at most one call for each of `inputs`."""
        calls = {name: len(sources) for name, sources in inputs.items()}
        unsent = memoryview(json.dumps(request, default=vars).encode() + b"\n")
        pending, ended = bytearray(), False
        answers: dict[str, Answer] = {}
        while not self.cancel.is_set():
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
                        self.junk_bytes += len(line) + 1000
            if len(pending) > wire.longest_line(self.bounds):
                self.junk_bytes += len(pending)
                pending.clear()
            if self.junk_bytes > self.watch.limits.output_mb * MB:
                raise _StoppedError("output")
            if ended and not received:
                raise _StoppedError("ended")
            place = self.process.place()
            cause = self.watch.tick(place)
            # What it sent before it ended has still to be read.
            ended = ended or cause == "ended"
            if cause and not ended:
                raise _StoppedError(cause, place)
        raise CancelledError


def run_trial(
    watch: Watch, job: Job, libraries: list[str], skip: Mapping[str, str], cancel: threading.Event
) -> Trial:
    """Run a job in the watched process, and stop that. `skip` has the places to leave out."""
    process = watch.process
    examples = {name: calls[:1] for name, calls in job.parts.items()}
    hidden_inputs = {
        name: calls[1:]
        for name, calls in job.parts.items()
        if calls and f"call:{name}:0" not in skip
    }
    request = {
        "cells": job.cells,
        "parts": examples,
        "given": job.given,
        "skip": skip,
        "tests": job.tests and job.tests.for_notebook(),
        "folder": job.folder,
        "libraries": libraries,
        "limits": vars(watch.limits),
    }
    shown = hidden = None
    cause, place = "", None
    try:
        conversation = _Conversation(process, watch, len(job.cells), cancel)
        shown = conversation.ask(request, examples)
        hidden = conversation.ask(hidden_inputs, hidden_inputs)
    except _StoppedError as stopped:
        cause, place = stopped.cause, stopped.place
    finally:
        ending = process.stop()
    if cause == "ended":
        cause = ending.limit or "crash"
    if place is None:
        place = ending.place
    watch.finish(place)
    return Trial(shown, hidden, place, cause)
