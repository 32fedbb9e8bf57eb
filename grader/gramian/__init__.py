"""Per-student notebook assignments, and their grading.

The names here are what an exercise is written and tested with. They load on first use, so that the
command starts quickly and the process that runs students' code never imports the marking.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .authoring import (
        Choice,
        Claim,
        Condition,
        Dimensions,
        Expression,
        Function,
        Mistake,
        Numeric,
        Picture,
        Plot,
        Problem,
        Property,
        SelectAll,
        Sketch,
        TrueFalse,
        Written,
        exercise,
        require,
        tex,
    )
    from .variants.stress import verify_exercise

__all__ = [
    "Choice",
    "Claim",
    "Condition",
    "Dimensions",
    "Expression",
    "Function",
    "Mistake",
    "Numeric",
    "Picture",
    "Plot",
    "Problem",
    "Property",
    "SelectAll",
    "Sketch",
    "TrueFalse",
    "Written",
    "exercise",
    "require",
    "tex",
    "verify_exercise",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'gramian' has no attribute {name!r}")
    home = ".variants.stress" if name == "verify_exercise" else ".authoring"
    return getattr(import_module(home, __name__), name)
