"""Trying a posed problem on answers whose marks are known."""

import json
from collections.abc import Iterable
from contextlib import suppress

from ..answers.calls import Answer
from ..answers.forms import complaint
from ..answers.values import BLANK
from ..authoring.exercise import RedrawError, require
from ..authoring.marks import Outcome
from ..authoring.part import Part, Sample
from ..authoring.readers import public_module
from .turns import Task


def _try(part: Part, sample: Sample) -> None:
    mark, where = part.mark(sample.answer, {}), f'on "{part.name}", {sample.label}'
    if sample.right:
        if mark.outcome not in (Outcome.CORRECT, Outcome.AWAITING):
            raise ValueError(f"{where} does not earn full marks ({mark.detail or 'wrong'})")
    elif sample.mistake:
        require(mark.mistake == sample.mistake, f"{where} looks like another answer")
    else:
        require(mark.credit == 0, f"{where} earns marks")


def verify_public_check(part: Part) -> None:
    """Raise unless the check can go into a handout, and passes there on a right answer."""
    options = dict(part.form)
    if reader := options.pop("reader", None):
        public_module(reader)
    form = {**part.form, **json.loads(json.dumps(options))}
    if problem := complaint(part.name, next(part.samples()).answer, form):
        raise ValueError(f'on "{part.name}", the public check refuses the key: {problem}')


def verifying(parts: Iterable[Part], *, fresh: bool) -> Task[None]:
    """Raise if a solution fails, and raise RedrawError if fresh givens make the marks ambiguous.

    Givens that are already issued cannot be drawn again. There the key simply wins.
    """
    for part in parts:
        with suppress(*(() if fresh else (RedrawError,))):
            for sample in part.samples():
                yield
                _try(part, sample)
                yield
            _try(part, Sample("a blank", Answer(BLANK)))
