"""A draw as it is stored, and its givens to and from JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..answers.values import Plain
from ..authoring.code import literal
from ..authoring.exercise import GivensError

# Among the layouts of a document's parts, what is stored of the document as a whole.
WHOLE = ""


@dataclass(frozen=True)
class Draw:
    """A stored draw: its givens as JSON, a fingerprint of its data, and its parts as issued."""

    givens: str
    data: str
    points: dict[str, float]
    layouts: dict[str, Plain]
    # A digest of each part's prompt as first issued. The first release stored none.
    prompts: dict[str, str] = field(default_factory=dict)

    @property
    def redraws(self) -> int:
        """How many draws its source threw away before it, if it was drawn apart."""
        whole: Any = self.layouts.get(WHOLE, {})
        return len(whole.get("rejected", ()))


def _converted(value: object) -> Any:
    if isinstance(value, np.ndarray):
        return {"__array__": value.tolist()}
    if isinstance(value, pd.DataFrame | pd.Series):
        return {"__table__": literal(value)}
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"it holds a {type(value).__name__}")


def _require_finite(name: str, value: object) -> None:
    """Raise if there is a NaN or an infinity anywhere in a given."""

    def refuse(constant: str) -> None:
        raise ValueError(f'the given "{name}" holds {constant}')

    json.loads(json.dumps(value, default=_converted), parse_constant=refuse)


def freeze(givens: Mapping[str, Any]) -> str:
    """The givens as JSON."""
    if not isinstance(givens, Mapping):
        found = "nothing" if givens is None else f"a {type(givens).__name__}"
        raise GivensError(f"the draw must return a dictionary of givens, but returns {found}")
    try:
        frozen = json.dumps(dict(givens), default=_converted, separators=(",", ":"))
        if "NaN" in frozen or "Infinity" in frozen:
            for name, value in givens.items():
                _require_finite(name, value)
    except (TypeError, ValueError) as error:
        raise GivensError(
            f"a draw gives only finite numbers, strings, lists, dictionaries, arrays, Series and "
            f"DataFrames ({error}); make anything else from those in the pose"
        ) from None
    return frozen


def thaw(givens: str) -> dict[str, Any]:
    """The givens from their JSON. Arrays and tables are so again, and tuples have become lists."""

    def revive(fields: dict[str, Any]) -> Any:
        if "__table__" in fields:
            return eval(fields["__table__"], {"np": np, "pd": pd})
        return np.array(fields["__array__"]) if "__array__" in fields else fields

    return dict(json.loads(givens, object_hook=revive))
