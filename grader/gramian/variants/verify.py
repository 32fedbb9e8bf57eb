"""Trying a posed problem on answers whose marks are known."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from ..answers.calls import Answer, error_message, observe
from ..answers.forms import complaint
from ..answers.values import BLANK, labels_of, plain
from ..authoring.accuracy import UNBOUNDED
from ..authoring.code import literal
from ..authoring.exercise import RedrawError, require
from ..authoring.kinds.function import Function
from ..authoring.kinds.inspected import Inspected
from ..authoring.kinds.numeric import Numeric
from ..authoring.marks import Mark, Outcome
from ..authoring.part import Part, Sample
from ..authoring.readers import public_module


def _reason(mark: Mark) -> str:
    """A few words on why an answer got this mark."""
    return mark.detail or (mark.mistake.name if mark.mistake else mark.outcome.value)


def _try(part: Part, sample: Sample) -> None:
    """Raise unless the sample gets the mark that it is known to deserve."""
    mark = part.mark(sample.answer, {})
    where = f'on "{part.name}", {sample.label}'
    if sample.right:
        if mark.outcome not in (Outcome.CORRECT, Outcome.AWAITING):
            raise ValueError(f"{where} does not earn full marks ({_reason(mark)})")
    elif sample.mistake:
        require(mark.mistake == sample.mistake, f"{where} looks like another answer")
    else:
        require(mark.credit == 0, f"{where} earns marks")


def _verify_public_check(part: Part) -> None:
    """Raise unless the check can go into a handout, and passes there on a right answer."""
    options = dict(part.form)
    if reader := options.pop("reader", None):
        public_module(reader)
    form = {**part.form, **json.loads(json.dumps(options))}
    if problem := complaint(part.name, next(part.samples()).answer, form):
        raise ValueError(f'on "{part.name}", the public check refuses the key: {problem}')


def _verify_function_cells(part: Function) -> None:
    """Raise unless each solution is right as a notebook's cell, on inputs written as code."""
    for attempt in part.attempts():
        if attempt.mistake is None:
            namespace = {"np": np, "pd": pd}
            exec(_compiled(attempt.code), namespace)
            answer = observe(namespace, part.name, part.calls)
            _try(part, Sample("a solution that is run as in a notebook", answer, right=True))


def verify_declaration(part: Part) -> None:
    """Raise on a fault in how a part is declared, which does not depend on the numbers drawn."""
    _verify_public_check(part)
    if part.starter and part.name not in re.findall(r"\w+", part.starter):
        raise ValueError(f'the starter code of "{part.name}" does not have that name in it')
    if part.mark(Answer(BLANK), {}).credit != 0:
        raise ValueError(f'on "{part.name}", a blank earns marks')
    if isinstance(part, Function):
        _verify_function_cells(part)


@lru_cache(256)
def _compiled(cell: str) -> CodeType:
    return compile(cell, "<solution>", "exec")


def verify_solutions(given: Mapping[str, Any], parts: Sequence[Part]) -> None:
    """Run the solution cells in order on the notebook's data, and mark them in order.

    Only cells that compute a value take anything from those above.
    """
    computed = [part for part in parts if isinstance(part, Numeric | Inspected)]
    if not any(part.solutions or isinstance(part, Inspected) for part in computed):
        return
    libraries = {"np": np, "pd": pd}
    namespace = libraries | {name: eval(literal(v), dict(libraries)) for name, v in given.items()}
    earlier: dict[str, tuple[Answer, Mark]] = {}
    for part in computed:
        where = f'on "{part.name}", the cell of the solution notebook'
        code = next(part.attempts()).code
        try:
            exec(_compiled(code), namespace)
        except Exception as error:
            raise ValueError(f"{where} raises {error_message(error)}") from error
        value = namespace[part.name]
        if isinstance(part, Inspected):
            answer = part.seen(value)
        else:
            answer = Answer(plain(value, UNBOUNDED), labels=labels_of(value))
        mark = part.mark(answer, earlier)
        if mark.outcome is not Outcome.CORRECT:
            raise ValueError(f"{where} is not marked correct after those above ({_reason(mark)})")
        earlier[part.name] = answer, mark


def verify_parts(parts: Sequence[Part], *, fresh: bool) -> None:
    """Raise if a solution fails, and raise RedrawError if fresh givens make the marks ambiguous.

    Givens that are already issued cannot be drawn again. There the key simply wins.
    """
    for part in parts:
        with suppress(*(() if fresh else (RedrawError,))):
            for sample in part.samples():
                _try(part, sample)
