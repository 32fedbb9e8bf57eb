"""Marks that a notebook earned when it was run before, and has lost to an upgrade or a limit."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ..gradebook import digests
from ..gradebook.flags import Flag, Note
from ..gradebook.store import Run
from ..running.job import Observation
from ..running.versions import differences
from .notebook_marks import MarkedNotebook
from .plan import Request


def _still_asked(run: Run, asked: Request) -> Observation:
    """What the run saw, without the answers to calls that are no longer made."""
    same = [
        name for name, calls in asked.parts.items() if digests.of_request(name, calls) in run.asked
    ]
    return replace(run.seen, answers={n: a for n, a in run.seen.answers.items() if n in same})


def _what_changed(now: Run, earlier: Run) -> str:
    if not earlier.versions:
        used = ", ".join(f"{name} {version}" for name, version in now.versions.items())
        return f"Its versions then were not recorded. It now has {used}."
    if changed := differences(now.versions, earlier.versions):
        return f"It now has {'; '.join(changed)}."
    return "Its limits or its packages have changed since, or Gramian has."


def lost_since(
    marked: MarkedNotebook,
    asked: Request,
    now: Run,
    runs: Iterable[Run],
    mark: Callable[[Observation], MarkedNotebook],
) -> Iterator[Note]:
    """A note for each part on which a run under other conditions does better, by today's keys."""
    short = {
        part.item.name: part.score
        for part in marked.parts
        if part.score is not None and part.score < part.item.points
    }
    for run in runs:
        is_alike = (run.limits, run.versions) == (now.limits, now.versions) or run.seen == now.seen
        if is_alike or not short:
            continue
        for part in mark(_still_asked(run, asked)).parts:
            name = part.item.name
            if name in short and (part.score or 0) > short[name]:
                del short[name]
                text = f"This notebook earned more for {name} when the grader ran it before."
                text += f" {_what_changed(now, run)}"
                said = f"{text} Staff will look at it."
                yield Note(Flag.ENVIRONMENT, said, text, review=True, about=name)
