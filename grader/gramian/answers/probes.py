"""Probes: code that is run on a notebook's variables, and brings back snapshots of values.

A probed part's first call is a `Header`, which holds no secret. Each further call is a probe. The
variables are copied at the question, and the probes run on the copies once the notebook has ended.
So a probe changes nothing that a cell sees, and no cell can learn of one.
"""

import copy
import io
import json
import random
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout, suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .calls import Answer, Call, Fault, error_message, is_stub, observe
from .snapshots import snapshot
from .values import BLANK, Plain

MARK = "probes of "
ANSWERED = {"type": "answer"}
# What a probe calls with the number of a check and its values, and to list what is in something.
RECORD, MEMBERS = "_record", "_members"
# The number under which a probe's printed text is recorded.
PRINTED = -1
MOST_RECORDS, MOST_PRINTED = 5_000, 10_000
# In characters of JSON.
MOST_RECORDED = 4_000_000
# A slip such as `np.random.seed = 1` replaces the real ones.
_SEEDERS = np.random.seed, random.seed
_encode = json.JSONEncoder().encode


class Header(NamedTuple):
    # The names that the student is to set. While all are blank, so is the answer.
    asked: Sequence[str]
    # The names whose snapshots are the result of the first call.
    shown: Sequence[str]
    # The names that the probes read.
    read: Sequence[str]

    @property
    def source(self) -> str:
        return MARK + json.dumps(self)


def is_probed(calls: Sequence[str]) -> bool:
    return bool(calls) and calls[0].startswith(MARK)


def _members(container: Any) -> Any:
    """What `in` looks through, found without asking the container."""
    if isinstance(container, str):
        return container
    if isinstance(container, pd.Series):
        container = container.index
    if isinstance(container, np.ndarray | pd.Index):
        return pd.unique(np.ravel(container)).tolist()
    return list(container)


def _is_open(value: Any) -> bool:
    """Whether it is the handout's `...`, or a table, a list or a dict that still holds one."""
    if isinstance(value, pd.DataFrame):
        value = value.iloc[0].tolist() if len(value) else []
    entries = value.values() if type(value) is dict else value if type(value) is list else [value]
    return any(entry is ... for entry in entries)


class Probing:
    """A notebook's variables as they stand at one question."""

    def __init__(self, header: str, variables: Mapping[str, Any]) -> None:
        self.header = Header(*json.loads(header.removeprefix(MARK)))
        self.variables = dict(variables)
        copies: dict[int, Any] = {}
        for name in variables.keys() & {*self.header.shown, *self.header.read}:
            # A module or a generator cannot be copied, and is used as it is.
            with suppress(Exception):
                self.variables[name] = copy.deepcopy(variables[name], copies)
        self._scope = dict(self.variables)

    def _value_of(self, name: str) -> Any:
        value = self.variables.get(name, ...)
        return ... if is_stub(value) else value

    @property
    def value(self) -> Plain:
        blanks = [_is_open(self._value_of(name)) for name in self.header.asked]
        return BLANK if blanks and all(blanks) else ANSWERED

    def run(self, source: str) -> str:
        """The result of one call, as JSON. What a probe raises is left to the caller."""
        if source.startswith(MARK):
            return _encode({name: snapshot(self._value_of(name)) for name in self.header.shown})
        records: list[str] = []
        size = 0

        def record(check: int, *values: object) -> None:
            nonlocal size
            records.append(_encode([check, *map(snapshot, values)]))
            size += len(records[-1])
            if len(records) > MOST_RECORDS or size > MOST_RECORDED:
                raise OverflowError("there are too many values to check")

        for seed in _SEEDERS:
            seed(0)
        self._scope.update({RECORD: record, MEMBERS: _members})
        with redirect_stdout(io.StringIO()) as screen:
            exec(source, self._scope)
        printed = screen.getvalue().strip()[:MOST_PRINTED]
        records.append(_encode([PRINTED, snapshot(printed)]))
        return f"[{', '.join(records)}]"


def probe(namespace: Mapping[str, Any], sources: Sequence[str]) -> Answer:
    """An answer as seen from inside the student's own kernel, which is where otter runs tests."""
    probing, calls = Probing(sources[0], namespace), []
    for source in sources:
        try:
            calls.append(Call(probing.run(source)))
        except KeyboardInterrupt:
            raise
        # Pytest's failures are not among the usual exceptions.
        except BaseException as error:
            calls.append(Call(fault=Fault(error_message(error))))
    return Answer(probing.value, tuple(calls))


def answer_in(namespace: Mapping[str, Any], name: str, calls: Sequence[str]) -> Answer:
    """A part's answer in the student's own kernel, whether its calls are probes or arguments."""
    return probe(namespace, calls) if is_probed(calls) else observe(namespace, name, calls)
