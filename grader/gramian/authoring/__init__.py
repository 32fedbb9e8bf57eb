"""What exercises are made of, and how each kind of part is marked."""

from .choice import Choice
from .claims import Claim
from .dimensions import Dimensions
from .exercise import Problem, exercise, require
from .expression import Expression
from .function import Function
from .marks import Mistake
from .numeric import Numeric
from .picture import Picture
from .plot import Plot
from .property import Condition, Property
from .select_all import SelectAll
from .sketch import Sketch
from .true_false import TrueFalse
from .typeset import tex
from .written import Written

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
]
