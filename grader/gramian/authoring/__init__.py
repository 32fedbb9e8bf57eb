"""What exercises are made of, and how each kind of part is marked."""

from .choice import Choice
from .claims import Claim
from .dimensions import Dimensions
from .exercise import Problem, exercise, require
from .function import Function
from .marks import Mistake
from .numeric import Numeric
from .picture import Picture
from .select_all import SelectAll
from .true_false import TrueFalse
from .typeset import tex

__all__ = [
    "Choice",
    "Claim",
    "Dimensions",
    "Function",
    "Mistake",
    "Numeric",
    "Picture",
    "Problem",
    "SelectAll",
    "TrueFalse",
    "exercise",
    "require",
    "tex",
]
