"""Stored answers. A notebook is run again only when they cannot serve."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from importlib.util import find_spec

from ..errors import GramianError
from ..running.job import Job, Observation
from ..running.limits import Limits
from .environment import missing_modules
from .gradebook import Gradebook, Run
from .marker import Observer

# Raise it with any fix that changes what a notebook does, and the next regrade runs them again.
RUNNER = 2


def _lacked_what_is_here(seen: Observation) -> bool:
    """Looking for a submodule would import its package, at a student's word."""
    return any("." not in name and find_spec(name) for name in missing_modules(seen))


def _asked(job: Job) -> list[str]:
    calls = (sha256(json.dumps(part).encode()).hexdigest()[:16] for part in job.parts.items())
    return [*calls, *job.given]


@dataclass(frozen=True)
class Answers:
    """With nothing to `run` a notebook, its last answers serve whatever the limits were."""

    book: Gradebook
    limits: Limits
    packages: Sequence[str]
    run: Observer | None = None

    def observe(self, job: Job) -> Observation:
        notebook, asked = job.fingerprint(), _asked(job)
        limits = json.dumps([vars(self.limits), self.packages, RUNNER])
        kept = next((r for r in self.book.runs(notebook) if set(asked) <= set(r.asked)), None)
        if kept and not self.run:
            return kept.seen
        if kept and kept.limits == limits and not _lacked_what_is_here(kept.seen):
            return kept.seen
        if not self.run:
            folder = self.book.path.parent
            raise GramianError(f"some notebooks have yet to be run; run `gramian regrade {folder}`")
        seen = self.run(job)
        if (run := Run(asked, limits, seen)) != kept:
            self.book.keep_run(notebook, run)
        return seen
