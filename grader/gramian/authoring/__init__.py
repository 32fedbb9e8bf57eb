"""What exercises are made of, and how each kind of part is marked."""

from .choice import Choice
from .exercise import Problem, exercise, require
from .function import Function
from .marks import Mistake
from .numeric import Numeric
from .picture import Picture
from .typeset import tex

__all__ = [
    "Choice",
    "Function",
    "Mistake",
    "Numeric",
    "Picture",
    "Problem",
    "exercise",
    "require",
    "tex",
]
