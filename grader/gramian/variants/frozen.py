"""A draw as it is stored."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..answers.values import Plain


@dataclass(frozen=True)
class Draw:
    """The givens as JSON, a fingerprint of the notebook's data, and each part as it was issued."""

    givens: str
    data: str
    points: dict[str, float]
    layouts: dict[str, Plain]


def freeze(givens: Mapping[str, Any]) -> str:
    def convert(value: object) -> Any:
        if isinstance(value, np.ndarray):
            return {"__array__": value.tolist()}
        if isinstance(value, np.generic):
            return value.item()
        raise TypeError(f"a draw gives numbers, strings, lists and arrays, not a {type(value)}")

    return json.dumps(dict(givens), default=convert, allow_nan=False, separators=(",", ":"))


def thaw(givens: str) -> dict[str, Any]:
    def revive(fields: dict[str, Any]) -> Any:
        return np.array(fields["__array__"]) if "__array__" in fields else fields

    return dict(json.loads(givens, object_hook=revive))
